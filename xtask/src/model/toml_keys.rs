//! The keys in which two TOML tables differ.

use std::collections::{BTreeMap, BTreeSet};

use toml::{Table, Value};

/// Each dotted key that differs, in order, with its value in either table.
pub fn differing(tables: [&Table; 2]) -> Vec<(String, [Option<&Value>; 2])> {
    let flat = tables.map(flatten);
    let keys: BTreeSet<&String> = flat.iter().flat_map(BTreeMap::keys).collect();
    let values = |key: &String| (key.clone(), flat.each_ref().map(|it| it.get(key).copied()));
    keys.into_iter().map(values).filter(|(_, [one, other])| one != other).collect()
}

fn flatten(table: &Table) -> BTreeMap<String, &Value> {
    let mut values = BTreeMap::new();
    for (name, value) in table {
        match value.as_table().map(flatten) {
            Some(inner) => {
                values.extend(inner.into_iter().map(|(key, it)| (format!("{name}.{key}"), it)));
            }
            None => drop(values.insert(name.clone(), value)),
        }
    }
    values
}
