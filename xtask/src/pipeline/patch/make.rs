//! Makes a patch, in git's form, from the files of a package before and after an edit.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::code::ProblemCode;
use crate::model::problem::Problem;
use crate::model::text::lines;
use crate::npm::PackageFile;

/// Empty if nothing differs. Modes are left out, since they mean nothing in a bundle.
pub fn make(
    before: &BTreeMap<String, PackageFile>,
    after: &BTreeMap<String, PackageFile>,
) -> Result<Vec<u8>, Problem> {
    let mut text = Vec::new();
    for path in BTreeSet::from_iter(before.keys().chain(after.keys())) {
        let [old, new] = [before, after].map(|files| files.get(path).map(|file| &*file.bytes));
        if old == new {
            continue;
        }
        let is_binary = |bytes: Option<&[u8]>| bytes.is_some_and(|bytes| bytes.contains(&0));
        if new.is_some() && (is_binary(old) || is_binary(new)) || path.contains(char::is_control) {
            let message = format!("{path:?} is not a text file with a plain name");
            return Err(Problem::refused(ProblemCode::Patch, message)
                .hint("undo that change; no bundle can hold such a file"));
        }
        let [a, b] = ["a", "b"].map(|side| match path.contains('"') {
            true => format!("\"{side}/{}\"", path.replace('"', "\\\"")),
            false => format!("{side}/{path}"),
        });
        let (mode, from, to) = match (old, new) {
            (None, _) => ("new file mode 100644\n", "/dev/null", &*b),
            (_, None) => ("deleted file mode 100644\n", &*a, "/dev/null"),
            _ => ("", &*a, &*b),
        };
        text.extend(format!("diff --git {a} {b}\n{mode}").bytes());
        let [old, new] = [old.filter(|_| !is_binary(old)), new].map(Option::unwrap_or_default);
        if old != new {
            text.extend(format!("--- {from}\n+++ {to}\n").bytes());
            text.extend(lines(&diffy::create_patch_bytes(old, new).to_bytes()).skip(2).flatten());
        }
    }
    Ok(text)
}
