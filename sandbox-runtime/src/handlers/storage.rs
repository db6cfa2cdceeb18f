//! `context.store`: one file of keys and values for each plugin.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::store_file::StoreFile;
use crate::host::lock;
use crate::{Builder, Capability, Data, HostCall, HostError, Method};

impl Builder {
    /// Keeps each plugin's `context.store` in this folder, where it survives restarts and crashes.
    /// Several processes may share the folder.
    pub fn storage(self, folder: impl Into<PathBuf>) -> Self {
        let stores = Arc::new(Stores { folder: folder.into(), open: Mutex::default() });
        let methods =
            Method::ALL.iter().filter(|method| method.capability() == Capability::Storage);
        methods.fold(self, |builder, &method| {
            let stores = stores.clone();
            builder.handle(method, move |call| std::future::ready(stores.answer(&call)))
        })
    }
}

struct Stores {
    folder: PathBuf,
    open: Mutex<HashMap<String, Arc<Mutex<StoreFile>>>>,
}

impl Stores {
    fn answer(&self, call: &HostCall) -> Result<Data, HostError> {
        let id = call.plugin().id();
        let open = || {
            Arc::new(Mutex::new(StoreFile::new(
                self.folder.join(hex::encode(Sha256::digest(id))),
                id,
            )))
        };
        let file = lock(&self.open).entry(id.into()).or_insert_with(open).clone();
        let mut file = lock(&file);
        let mut store = file.lock()?;
        let key = || {
            call.arg::<Value>(0)
                .map(|key| key.as_str().map_or_else(|| key.to_string(), str::to_owned))
        };
        Ok(match call.method {
            Method::StoreHasItem => store.items().contains_key(&key()?).into(),
            Method::StoreGetItem => store.items().get(&key()?).cloned().into(),
            Method::StoreRemoveItem => store.change(key()?, None)?.into(),
            Method::StoreClear => store.clear()?.into(),
            Method::StoreSetItem => {
                let (key, value, limits) =
                    (key()?, call.arg::<String>(1)?, call.scope.sandbox.limits());
                if store.size_with(&key, &value) > limits.storage {
                    return Err(limits.exceeded(crate::Limit::Storage).into());
                }
                store.change(key, Some(value))?.into()
            }
            _ => Value::from_iter(
                store.items().iter().map(|(key, value)| json!({ "key": key, "value": value })),
            )
            .into(),
        })
    }
}
