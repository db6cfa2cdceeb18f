//! Takes the licences from the very sources that are compiled. Their hash fixes their layout.

use std::collections::BTreeSet;

use crate::sources::Sources;

/// The notice at the top of `quickjs.c`, and the copyright lines that only other files have.
pub fn of_quickjs(sources: &Sources) -> String {
    let main = notice_in(text_of(sources, "quickjs.c"));
    let notices = Vec::from_iter(sources.iter().map(|(_, text)| notice_in(text)));
    let lines = notices.iter().flat_map(|notice| notice.lines());
    let others = lines.filter(|line| line.starts_with("Copyright (c)") && !main.contains(line));
    let others = Vec::from_iter(BTreeSet::from_iter(others)).join("\n");
    format!("{main}\n\nIts other files, under the same terms:\n\n{others}")
}

/// That of the Unicode tables behind `RegExp` and `toUpperCase`.
pub fn of_unicode_tables(sources: &Sources) -> String {
    notice_in(text_of(sources, "libunicode-table.h"))
}

/// Such as `0.18.0`.
pub fn version(sources: &Sources) -> String {
    let part = |name| {
        let (_, rest) =
            text_of(sources, "quickjs.h").split_once(&format!("QJS_VERSION_{name} "))?;
        rest.split_whitespace().next()
    };
    ["MAJOR", "MINOR", "PATCH"].map(|name| part(name).expect("quickjs.h defines it")).join(".")
}

fn text_of<'a>(sources: &'a Sources, name: &str) -> &'a str {
    &sources.iter().find(|(each, _)| *each == name).expect("it is among the sources").1
}

/// The first comment that claims a copyright, without its stars; empty if there is none.
fn notice_in(source: &str) -> String {
    let mut comments = source.split("/*").filter_map(|rest| Some(rest.split_once("*/")?.0));
    let comment = comments.find(|comment| comment.contains("Copyright")).unwrap_or_default();
    let lines = comment.lines().map(|line| line.trim_start_matches([' ', '*']));
    Vec::from_iter(lines).join("\n").trim().to_owned()
}
