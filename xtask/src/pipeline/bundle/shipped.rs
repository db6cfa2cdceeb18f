//! Finds the packages inside a tarball, whether `bundleDependencies` names them or not.

use std::collections::{BTreeMap, BTreeSet};

use nodejs_semver::Version;
use serde_json::{Value, json};

use crate::model::lock::ShippedPackage;
use crate::model::names;
use crate::model::spec::DependencySpec;
use crate::npm::{PackageJson, UnpackedPackage};

/// The packages in `holder`, by folder. `inputs` are its files that reach the bundle.
///
/// Outside `node_modules`, most package.json files are fixtures or examples. So one there counts
/// only if its code is bundled.
pub fn packages_in(
    holder: &UnpackedPackage,
    inputs: Option<&BTreeSet<String>>,
) -> Vec<ShippedPackage> {
    let manifests = holder.files.iter().filter_map(|(path, file)| {
        let folder = path.strip_suffix("/package.json")?;
        Some((folder, identify(folder, &file.bytes, &holder.package_json.name)?))
    });
    let manifests: BTreeMap<&str, (ShippedPackage, PackageJson)> = manifests.collect();
    let owners = inputs.into_iter().flatten().filter_map(|path| {
        let mut folders = path.rmatch_indices('/').map(|(at, _)| &path[..at]);
        folders.find(|folder| manifests.contains_key(folder))
    });
    let bundled: BTreeSet<&str> = owners.collect();

    let mut asked = BTreeMap::<&str, BTreeSet<&str>>::new();
    for declared in manifests.values().map(|(_, it)| it).chain([&holder.package_json]) {
        for (alias, spec) in declared.dependencies.iter().chain(&declared.optional_dependencies) {
            asked.entry(DependencySpec::parse(alias, spec).name).or_default().insert(spec);
        }
    }
    let shipped = manifests.iter().map(|(folder, (found, _))| ShippedPackage {
        range: asked.get(&*found.name).and_then(|specs| range_of(found, specs)),
        bundled: bundled.contains(folder),
        ..found.clone()
    });
    shipped.filter(|it| it.bundled || installed_name(&it.folder).is_some()).collect()
}

/// `None` for a package.json that only says how a folder of its holder is read.
fn identify(folder: &str, bytes: &[u8], holder: &str) -> Option<(ShippedPackage, PackageJson)> {
    let text = String::from_utf8_lossy(bytes);
    let json = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok();
    let mut json = json.filter(Value::is_object).unwrap_or_else(|| json!({}));
    let stated = json["name"].as_str().map(str::trim).filter(|name| names::is_package(name));
    let version = json["version"].as_str().and_then(|text| Version::parse(text.trim()).ok());
    let name = match installed_name(folder) {
        Some(installed) => stated.unwrap_or(installed),
        None if version.is_none() || json["private"] == true => return None,
        None => stated.filter(|name| *name != holder)?,
    };
    let name = name.to_owned();
    // The other fields count even where these two are missing.
    (json["name"], json["version"]) = (name.clone().into(), "0.0.0".into());
    let declared = PackageJson::parse(json.to_string().as_bytes(), false).ok()?;
    let (folder, license) = (folder.to_owned(), declared.license.clone());
    Some((ShippedPackage { folder, name, version, range: None, license, bundled: false }, declared))
}

/// The name under which Node finds a folder that is directly in a `node_modules`.
fn installed_name(folder: &str) -> Option<&str> {
    let (above, name) = folder.rsplit_once("node_modules/")?;
    ((above.is_empty() || above.ends_with('/')) && names::is_package(name)).then_some(name)
}

/// Those of `specs` that admit the package, as one range.
fn range_of(package: &ShippedPackage, specs: &BTreeSet<&str>) -> Option<String> {
    let version = package.version.as_ref()?;
    let ranges = specs.iter().map(|spec| (spec, DependencySpec::parse(&package.name, spec)));
    let admitting = ranges.filter(|(_, parsed)| parsed.range().satisfies(version));
    // A tag, an address or an alias is no range, and leaves the package bounded by every version.
    let texts = admitting.map(|(spec, _)| nodejs_semver::Range::parse(spec).ok().map(|_| *spec));
    Some(texts.collect::<Option<Vec<_>>>()?.join(" || ")).filter(|range| !range.is_empty())
}
