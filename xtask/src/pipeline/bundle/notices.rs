//! The licences of a bundle's code, and the texts that must be shipped with it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::model::package_id::PackageId;
use crate::model::text;
use crate::npm::{PackageJson, UnpackedPackage};

/// The notices of each package that has files in `inputs`.
pub fn of(
    library: &PackageId,
    packages: &BTreeMap<PackageId, Arc<UnpackedPackage>>,
    inputs: &BTreeMap<PackageId, BTreeSet<String>>,
) -> String {
    let mut notices = format!("Third-party notices for the bundle of {library}\n");
    for (id, package) in packages.iter().filter(|(id, _)| inputs.contains_key(id)) {
        let license = license(package, inputs.get(id)).unwrap_or("no licence declared".into());
        notices += &format!("\n{}\n{id} ({license})\n", "=".repeat(80));
        let mut files = package.files.iter().filter(|(path, _)| is_notice(path)).peekable();
        if files.peek().is_none() {
            notices += "\nThis package ships no licence file.\n";
            notices.extend(readme_section(package));
        }
        for (path, file) in files {
            let content = text::clean(&String::from_utf8_lossy(&file.bytes));
            notices += &format!("\n--- {path}\n\n{}\n", content.trim_end());
        }
    }
    notices
}

/// The package's licence, and with it those of the `bundleDependencies` that `inputs` come from.
pub fn license(package: &UnpackedPackage, inputs: Option<&BTreeSet<String>>) -> Option<String> {
    let own = package.package_json.license.clone()?;
    let embedded = inputs.into_iter().flatten().filter_map(|path| {
        let (parent, within) = path.rsplit_once("node_modules/")?;
        let depth = if within.starts_with('@') { 2 } else { 1 };
        let name = within.split('/').take(depth).collect::<Vec<_>>().join("/");
        Some(format!("{parent}node_modules/{name}/package.json"))
    });
    let declared = embedded.collect::<BTreeSet<_>>().into_iter().filter_map(|path| {
        PackageJson::parse(&package.files.get(&path)?.bytes, false).ok()?.license
    });
    let others: BTreeSet<String> = declared.filter(|license| *license != own).collect();
    if others.is_empty() {
        return Some(own);
    }
    let grouped = |terms: String| if terms.contains(' ') { format!("({terms})") } else { terms };
    Some([own].into_iter().chain(others).map(grouped).collect::<Vec<_>>().join(" AND "))
}

/// Older packages keep their terms at the end of the README, under a heading.
fn readme_section(package: &UnpackedPackage) -> Option<String> {
    let (path, file) =
        package.files.iter().find(|(path, _)| path.to_ascii_lowercase().starts_with("readme"))?;
    let readme = text::clean(&String::from_utf8_lossy(&file.bytes));
    let is_heading = |line: &str| {
        let title = line.trim_start_matches(['#', '*', ' ']).to_ascii_lowercase();
        title.len() < 40 && ["license", "licence"].iter().any(|word| title.starts_with(word))
    };
    let section: Vec<&str> = readme.lines().skip_while(|line| !is_heading(line)).collect();
    (!section.is_empty())
        .then(|| format!("\n--- from {path}\n\n{}\n", section.join("\n").trim_end()))
}

/// `LICENSE`, `MIT-LICENSE.txt`, `NOTICE.md` and the like, at any depth: packages carry those of
/// the code that they embed.
fn is_notice(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    let is_code = [".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".json", ".map"]
        .iter()
        .any(|end| name.ends_with(end));
    !is_code && ["license", "licence", "copying", "notice"].iter().any(|word| name.contains(word))
}
