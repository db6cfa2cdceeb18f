//! The licences of a bundle's code, and the texts that must be shipped with it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::shipped;
use crate::model::package_id::PackageId;
use crate::model::text;
use crate::npm::UnpackedPackage;

/// The notices of each package that has files in `inputs`.
pub fn of(
    library: &PackageId,
    packages: &BTreeMap<PackageId, Arc<UnpackedPackage>>,
    inputs: &BTreeMap<PackageId, BTreeSet<String>>,
) -> String {
    let mut notices = format!("Third-party notices for the bundle of {library}\n");
    for (id, package) in packages.iter().filter(|(id, _)| inputs.contains_key(id)) {
        let license = or_undeclared(&package.package_json.license);
        notices += &format!("\n{}\n{id} ({license})\n", "=".repeat(80));
        for inner in shipped::packages_in(package, inputs.get(id)).iter().filter(|it| it.bundled) {
            notices += &format!("with {inner} ({})\n", or_undeclared(&inner.license));
        }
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

fn or_undeclared(license: &Option<String>) -> &str {
    license.as_deref().unwrap_or("no licence declared")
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
