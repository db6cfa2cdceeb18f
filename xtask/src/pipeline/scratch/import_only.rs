//! Lets `require` reach what a package exports only to `import`.
//!
//! The app can `import` such a package, and a plugin has only `require`.

use serde_json::{Value, json};

/// The conditions that Node's `require` matches.
const REQUIRE_CONDITIONS: [&str; 4] = ["require", "node", "module-sync", "default"];

/// The package.json with a last resort for each such export; `None` if it has none.
pub fn opened_to_require(package_json: &Value) -> Option<String> {
    let mut changed = package_json.clone();
    match changed.get_mut("exports")? {
        Value::Object(subpaths) if subpaths.keys().any(|key| key.starts_with('.')) => {
            subpaths.values_mut().for_each(add_last_resort);
        }
        only => add_last_resort(only),
    }
    (changed != *package_json).then(|| format!("{changed:#}"))
}

/// A condition whose own conditions all fail passes on to the next, so what matched still does.
fn add_last_resort(target: &mut Value) {
    let as_import = with_import_as_require(target);
    if !can_be_required(target) && can_be_required(&as_import) {
        *target = json!({"import": target, "require": target, "default": as_import});
    }
}

fn can_be_required(target: &Value) -> bool {
    match target {
        Value::Object(conditions) => {
            REQUIRE_CONDITIONS.iter().filter_map(|key| conditions.get(*key)).any(can_be_required)
        }
        Value::Array(choices) => choices.iter().any(can_be_required),
        other => other.is_string(),
    }
}

fn with_import_as_require(target: &Value) -> Value {
    match target {
        Value::Object(conditions) => {
            let kept = conditions.iter().filter(|(key, _)| *key != "require");
            kept.map(|(key, inner)| {
                (if key == "import" { "require" } else { key }, with_import_as_require(inner))
            })
            .collect()
        }
        Value::Array(choices) => choices.iter().map(with_import_as_require).collect(),
        other => other.clone(),
    }
}
