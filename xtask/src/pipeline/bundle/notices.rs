//! Finds the licence texts of a bundle's code in its packages.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use encoding_rs::{UTF_8, WINDOWS_1252};

use super::shipped;
use crate::model::notices::{Notice, Notices};
use crate::model::package_id::PackageId;
use crate::npm::UnpackedPackage;

const NOTICE_WORDS: [&str; 6] = ["license", "licence", "copying", "copyright", "notice", "patents"];
const CODE_EXTENSIONS: [&str; 13] =
    ["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "json", "map", "css", "svg", "vue"];

/// A package's files, by their paths from its own folder.
type PackageFiles<'a> = BTreeMap<&'a str, &'a [u8]>;

/// The notices of each package that has files in `inputs`, and of each that it ships and whose code
/// is among those.
pub fn of(
    packages: &BTreeMap<PackageId, Arc<UnpackedPackage>>,
    inputs: &BTreeMap<PackageId, BTreeSet<String>>,
) -> Notices {
    let mut notices = Notices::default();
    for (id, package) in packages.iter().filter(|(id, _)| inputs.contains_key(id)) {
        let shipped = shipped::packages_in(package, inputs.get(id));
        let mut files = files_by_folder(package, shipped.iter().map(|it| &*it.folder).collect());
        let mut notice_of = |folder: &str, license: &Option<String>| {
            notice(&files.remove(folder).unwrap_or_default(), license.clone())
        };
        notices.add(id.to_string(), notice_of("", &package.package_json.license));
        for inner in shipped.iter().filter(|it| it.bundled) {
            let shipped_in = [id.to_string()].into();
            notices.add(
                inner.to_string(),
                Notice { shipped_in, ..notice_of(&inner.folder, &inner.license) },
            );
        }
    }
    notices
}

/// Gives each file to the deepest of `folders` above it, or else to the tarball's own, `""`.
fn files_by_folder<'a>(
    package: &'a UnpackedPackage,
    folders: BTreeSet<&str>,
) -> BTreeMap<&'a str, PackageFiles<'a>> {
    let mut files = BTreeMap::<_, PackageFiles>::new();
    for (path, file) in &package.files {
        let mut splits = path.rmatch_indices('/').map(|(at, _)| (&path[..at], &path[at + 1..]));
        let (folder, inside) = splits.find(|(it, _)| folders.contains(it)).unwrap_or(("", path));
        files.entry(folder).or_default().insert(inside, &file.bytes);
    }
    files
}

fn notice(files: &PackageFiles, license: Option<String>) -> Notice {
    let named = license.as_deref().and_then(|it| it.strip_prefix("SEE LICENSE IN "));
    let named = named.map(|path| path.trim().trim_start_matches("./"));
    let found = files.iter().filter(|(path, _)| is_notice(path) || Some(**path) == named);
    let texts = found.map(|(path, bytes)| (path.to_string(), readable(bytes)));
    let mut texts = Vec::from_iter(texts.filter(|(_, it)| !it.is_empty() && !it.contains('\0')));
    // A file further down is that of embedded code, and a NOTICE has no terms.
    let is_own = |path: &str| {
        let path = path.to_ascii_lowercase();
        !path.starts_with("notice") && (!path.contains('/') || path.starts_with("licen"))
    };
    let has_license_file = texts.iter().any(|(path, _)| is_own(path) || Some(&**path) == named);
    if !has_license_file {
        texts.extend(readme_section(files));
    }
    Notice { license, shipped_in: BTreeSet::new(), has_license_file, texts }
}

/// Older packages keep their terms at the end of the README, under a heading.
fn readme_section(files: &PackageFiles) -> Option<(String, String)> {
    let is_heading = |line: &str| {
        let title = line.trim_start_matches(['#', '*', ' ']).to_ascii_lowercase();
        title.len() < 40 && ["license", "licence"].iter().any(|word| title.starts_with(word))
    };
    let mut readmes = files.iter().filter(|(it, _)| it.to_ascii_lowercase().starts_with("readme"));
    readmes.find_map(|(path, bytes)| {
        let readme = readable(bytes);
        let section = Vec::from_iter(readme.lines().skip_while(|line| !is_heading(line)));
        (!section.is_empty()).then(|| (format!("from {path}"), section.join("\n")))
    })
}

/// `LICENSE`, `MIT-LICENSE.txt`, `NOTICE.md`, `LICENSES/MIT.txt` and the like, at any depth:
/// packages carry those of the code that they embed.
fn is_notice(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let mut parts = path.rsplit('/');
    let (name, folder) = (parts.next().unwrap_or_default(), parts.next());
    let is_code = name.rsplit_once('.').is_some_and(|(_, end)| CODE_EXTENSIONS.contains(&end));
    let is_named_so = NOTICE_WORDS.iter().any(|word| name.contains(word));
    !is_code && (is_named_so || matches!(folder, Some("licenses" | "licences")))
}

/// Text in UTF-8, UTF-16 or Latin-1, with `\n` for each kind of line or page break. An author's
/// name must not turn into replacement characters.
fn readable(bytes: &[u8]) -> String {
    let encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    let text = encoding.decode(bytes).0.replace("\r\n", "\n");
    text.replace(['\r', '\x0b', '\x0c', '\u{2028}', '\u{2029}'], "\n").trim_end().to_owned()
}
