//! The keys of `registry.toml` that change, and the choices that only the lock records.
//!
//! They are compared as TOML, so that no key can be left out of a review.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value as Json;
use toml::{Table, Value};

use crate::model::lock::Lock;
use crate::model::manifest::ProjectManifest;
use crate::model::toml_keys;

/// One side's settings. A library's are without its version.
#[derive(Default)]
pub struct Settings {
    project: Table,
    libraries: BTreeMap<String, Table>,
}

/// `before` or `after` is `None` where the key is not set.
#[derive(Serialize)]
pub struct SettingChange {
    pub key: String,
    pub before: Option<Json>,
    pub after: Option<Json>,
}

impl Settings {
    pub fn of(manifest: &ProjectManifest, lock: &Lock) -> Self {
        let mut project: Table = manifest.text.parse().expect("the manifest was parsed from it");
        project.insert("engine".into(), lock.registry.engine.as_str().into());
        let libraries = project.remove("libraries").and_then(|all| all.try_into().ok());
        let mut libraries: BTreeMap<String, Table> = libraries.unwrap_or_default();
        for (name, table) in &mut libraries {
            table.remove("version");
            let Some(locked) = lock.libraries.get(name) else { continue };
            table.entry("bundle-for").or_insert(locked.bundle_for.to_string().into());
            let shared = [("peers", &locked.peers), ("shared-modules", &locked.shared_modules)];
            for (key, names) in shared.into_iter().filter(|(_, names)| !names.is_empty()) {
                table.insert(key.into(), Vec::from_iter(names.iter().cloned()).into());
            }
        }
        Self { project, libraries }
    }

    /// What changes outside `[libraries]`.
    pub fn project_changes(&self, after: &Self) -> Vec<SettingChange> {
        changes([&self.project, &after.project])
    }

    pub fn library_changes(&self, after: &Self, name: &str) -> Vec<SettingChange> {
        let none = Table::new();
        changes([self, after].map(|side| side.libraries.get(name).unwrap_or(&none)))
    }
}

fn changes(tables: [&Table; 2]) -> Vec<SettingChange> {
    let change = |(key, values): (String, [Option<&Value>; 2])| {
        let [before, after] = values.map(|value| value.map(to_json));
        SettingChange { key, before, after }
    };
    toml_keys::differing(tables).into_iter().map(change).collect()
}

/// Serde would turn a date into an object.
fn to_json(value: &Value) -> Json {
    match value {
        Value::Datetime(date) => date.to_string().into(),
        Value::Array(items) => items.iter().map(to_json).collect(),
        Value::Table(table) => table.iter().map(|(key, it)| (key.clone(), to_json(it))).collect(),
        plain => serde_json::json!(plain),
    }
}
