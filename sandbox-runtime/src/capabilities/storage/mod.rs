//! `context.store`: one file of keys and values for each plugin.

mod items;
mod log;
mod text;

use std::collections::HashMap;
use std::future::ready;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use sandbox_protocol::{Datum, Limit, Method};
use sha2::{Digest, Sha256};

use self::log::{LockedStore, StoreLog};
use self::text::StoredText;
use super::call::{HostCall, HostError};
use super::handlers::Handlers;
use crate::sync::lock;

type StoreOperation = fn(&mut LockedStore<'_>, &HostCall) -> Result<Datum, HostError>;

const OPERATIONS: [(Method, StoreOperation); 6] = [
    (Method::StoreHasItem, |store, call| {
        Ok(Datum::json(&store.items().get(&text(call, 0)?).is_some()))
    }),
    (Method::StoreGetItem, |store, call| {
        Ok(store.items().get(&text(call, 0)?).map_or_else(null, StoredText::to_datum))
    }),
    (Method::StoreSetItem, set_item),
    (Method::StoreRemoveItem, |store, call| {
        Ok(store.change(text(call, 0)?, None).map(|()| null())?)
    }),
    (Method::StoreClear, |store, _| Ok(store.clear().map(|()| null())?)),
    (Method::StoreAll, all_items),
];

/// Keeps each plugin's store in `folder`.
pub(crate) fn keep_in(handlers: &mut Handlers, folder: PathBuf) {
    let stores = Arc::new(Stores { folder, open: Mutex::default() });
    for (method, operation) in OPERATIONS {
        let stores = stores.clone();
        handlers.insert_exact(method, move |call| ready(stores.run(operation, &call)));
    }
}

struct Stores {
    folder: PathBuf,
    open: Mutex<HashMap<String, Arc<Mutex<StoreLog>>>>,
}

impl Stores {
    fn run(&self, operation: StoreOperation, call: &HostCall) -> Result<Datum, HostError> {
        let id = call.plugin().id();
        let open = || {
            let stem = self.folder.join(hex::encode(Sha256::digest(id)));
            Arc::new(Mutex::new(StoreLog::new(stem, id)))
        };
        let log = lock(&self.open).entry(id.into()).or_insert_with(open).clone();
        operation(&mut lock(&log).lock()?, call)
    }
}

fn set_item(store: &mut LockedStore<'_>, call: &HostCall) -> Result<Datum, HostError> {
    let (key, value, most) = (text(call, 0)?, text(call, 1)?, call.limits().storage);
    if store.items().size_with(&key, &value) > most {
        return Err(Limit::Storage.describe(most).into());
    }
    Ok(store.change(key, Some(value)).map(|()| null())?)
}

fn all_items(store: &mut LockedStore<'_>, _: &HostCall) -> Result<Datum, HostError> {
    let item = |(key, value): (&StoredText, &StoredText)| {
        format!(r#"{{"key":{},"value":{}}}"#, key.to_json(), value.to_json())
    };
    let items: Vec<_> = store.items().in_order().map(item).collect();
    Ok(Datum::Json(format!("[{}]", items.join(","))))
}

/// A string argument, exactly as the plugin passed it.
fn text(call: &HostCall, index: usize) -> Result<StoredText, HostError> {
    match call.ill_formed_texts.iter().find(|(at, _)| *at == index) {
        Some((_, json)) => Ok(serde_json::from_str(json)?),
        None => call.arg::<String>(index).map(Into::into),
    }
}

fn null() -> Datum {
    Datum::json(&())
}
