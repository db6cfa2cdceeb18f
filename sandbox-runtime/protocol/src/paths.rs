//! Node's rules for a relative `require`, over a plugin's files in memory.

use std::collections::BTreeMap;

/// The path that `specifier` names from the file `parent`, unless it climbs out of the folder.
/// One that can only name a folder ends in a slash.
pub fn join(parent: &str, specifier: &str) -> Option<String> {
    let mut parts: Vec<&str> = parent.split('/').collect();
    parts.pop();
    for part in specifier.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    if matches!(specifier.rsplit('/').next(), Some("" | "." | "..")) {
        parts.push("");
    }
    Some(parts.join("/"))
}

/// The file that `path` stands for: itself, with an extension, or as a folder.
pub fn find_file(files: &BTreeMap<String, String>, path: &str) -> Option<String> {
    let with = |path: &str, endings: &[&str]| {
        endings
            .iter()
            .map(|ending| format!("{path}{ending}"))
            .find(|candidate| files.contains_key(candidate))
    };
    let folder_of = |path: &str| {
        if path.is_empty() || path.ends_with('/') { path.into() } else { format!("{path}/") }
    };
    let as_file = |path: &str| with(path, &["", ".js", ".json"]);
    let as_index = |path: &str| with(&folder_of(path), &["index.js", "index.json"]);
    let as_package = || {
        let manifest = format!("{}package.json", folder_of(path));
        let package: serde_json::Value = serde_json::from_str(files.get(&manifest)?).ok()?;
        let main = join(&manifest, package.get("main")?.as_str()?)?;
        as_file(&main).or_else(|| as_index(&main))
    };
    as_file(path).or_else(as_package).or_else(|| as_index(path))
}
