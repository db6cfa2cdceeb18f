//! A package's own `package.json`, in all the forms that npm has ever accepted.

use std::collections::{BTreeMap, BTreeSet};

use nodejs_semver::Version;
use serde_json::Value;

use crate::model::spec::split_name;

/// The fields that decide what is bundled and what a reviewer is told.
#[derive(Debug, Clone)]
pub struct PackageJson {
    /// Checked against the name asked for.
    pub name: String,
    /// Checked against the version asked for.
    pub version: Version,
    /// Names and ranges, without those that `optional_dependencies` overrides.
    pub dependencies: BTreeMap<String, String>,
    /// Names and ranges.
    pub optional_dependencies: BTreeMap<String, String>,
    /// Names and ranges.
    pub peer_dependencies: BTreeMap<String, String>,
    /// The names that `peerDependenciesMeta` marks optional.
    pub optional_peers: BTreeSet<String>,
    /// As written, so not always SPDX. The old list form is joined with `OR`.
    pub license: Option<String>,
    /// The commands that npm would run on install, by event. This tool never runs them.
    pub install_scripts: BTreeMap<String, String>,
    /// The whole file.
    pub json: Value,
}

impl PackageJson {
    /// The error says what is wrong with the file.
    pub fn parse(bytes: &[u8], has_binding_gyp: bool) -> Result<Self, String> {
        let text = String::from_utf8_lossy(bytes);
        let json: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| error.to_string())?;
        let lacks = |field| format!("it has no valid `{field}`");

        let optional_dependencies = string_map(&json["optionalDependencies"]);
        let mut dependencies = string_map(&json["dependencies"]);
        dependencies.retain(|name, _| !optional_dependencies.contains_key(name));
        let peer_meta = json["peerDependenciesMeta"].as_object().into_iter().flatten();

        Ok(Self {
            name: json["name"].as_str().ok_or_else(|| lacks("name"))?.trim().to_owned(),
            version: json["version"]
                .as_str()
                .and_then(|text| text.trim().parse().ok())
                .ok_or_else(|| lacks("version"))?,
            dependencies,
            optional_dependencies,
            peer_dependencies: string_map(&json["peerDependencies"]),
            optional_peers: peer_meta
                .filter(|(_, meta)| meta["optional"] == true)
                .map(|(name, _)| name.clone())
                .collect(),
            license: license(&json["license"]).or_else(|| license(&json["licenses"])),
            install_scripts: install_scripts(&json, has_binding_gyp),
            json,
        })
    }
}

/// The text values of an object. Early packages listed dependencies as `["name", "name@range"]`.
pub(super) fn string_map(value: &Value) -> BTreeMap<String, String> {
    let listed = strings(value).map(split_name).map(|(name, range)| (name, range.unwrap_or("*")));
    let keyed = value.as_object().into_iter().flatten();
    let keyed = keyed.filter_map(|(key, value)| Some((key.as_str(), value.as_str()?)));
    keyed.chain(listed).map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn license(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Object(fields) => license(fields.get("type").or_else(|| fields.get("name"))?),
        Value::Array(choices) => {
            match &choices.iter().filter_map(license).collect::<Vec<_>>()[..] {
                [] => None,
                [only] => Some(only.clone()),
                several => Some(format!("({})", several.join(" OR "))),
            }
        }
        _ => None,
    }
}

fn install_scripts(json: &Value, has_binding_gyp: bool) -> BTreeMap<String, String> {
    let mut scripts = string_map(&json["scripts"]);
    scripts.retain(|event, _| matches!(&**event, "preinstall" | "install" | "postinstall"));
    // npm supplies this script itself.
    if has_binding_gyp && json["gypfile"] != false && !scripts.contains_key("preinstall") {
        scripts.entry("install".into()).or_insert_with(|| "node-gyp rebuild".into());
    }
    scripts
}
