//! How a library is meant to be called, from its own documents, types and tests.

mod collection;
mod documents;
mod script;
mod types;

use std::collections::{BTreeMap, BTreeSet};

pub use collection::Examples;
pub use script::literal;

use super::call::Call;
use super::subject::Subject;
use super::surface::Surface;
use crate::pipeline::syntax::{self, ParseError};
use script::ScriptReader;

/// Of each kind of file, the changed ones first.
const MOST_BYTES: usize = 700_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FileRole {
    Document,
    Changelog,
    /// Bundled code, whose comments may hold examples.
    Source,
    Test,
    Types,
}

struct ExampleFile<'a> {
    role: FileRole,
    text: &'a str,
    /// A bit for each version that has this very file.
    versions: u8,
}

/// `suite` is the text of the library's regression suite.
pub fn gather(
    subjects: &[&Subject],
    suite: Option<&str>,
    surface: &Surface,
) -> Result<Examples, ParseError> {
    let all = (1 << subjects.len()) - 1;
    let suite = suite.map(|text| ExampleFile { role: FileRole::Test, text, versions: all });
    let files = Vec::from_iter(suite.into_iter().chain(files(subjects, all)));
    let package = &subjects[0].library().name;
    syntax::on_deep_stack(|| {
        let mut examples = Examples::default();
        let (mut calls, mut places) = (Vec::<(Call, u8)>::new(), BTreeMap::new());
        let mut texts = BTreeMap::<String, u8>::new();
        for file in files.iter().filter(|file| file.role != FileRole::Types) {
            for call in read(file, package, surface, &mut examples) {
                let place = *places.entry(call.to_string()).or_insert(calls.len());
                if place == calls.len() {
                    calls.push((call, 0));
                }
                calls[place].1 |= file.versions;
            }
            for text in std::mem::take(&mut examples.texts) {
                *texts.entry(text).or_default() |= file.versions;
            }
        }
        calls.sort_by_key(|(_, versions)| *versions == all);
        examples.new_calls = calls.iter().filter(|(_, versions)| *versions != all).count();
        examples.calls = calls.into_iter().map(|(call, _)| call).collect();
        let new_texts = texts.iter().filter(|(_, versions)| **versions != all);
        examples.new_texts = new_texts.map(|(text, _)| text.clone()).collect();
        examples.texts = texts.into_keys().collect();
        let declarations = files.iter().filter(|file| file.role == FileRole::Types);
        types::read(declarations.map(|file| file.text), &mut examples);
        examples
    })
}

fn read(
    file: &ExampleFile,
    package: &str,
    surface: &Surface,
    examples: &mut Examples,
) -> Vec<Call> {
    let snippets = match file.role {
        FileRole::Test => vec![file.text.to_owned()],
        FileRole::Source => documents::in_comments(file.text),
        _ => documents::in_markdown(file.text, &mut examples.texts),
    };
    if file.role == FileRole::Document {
        let words = file.text.split(|c: char| !c.is_ascii_alphanumeric());
        examples.documented.extend(BTreeSet::from_iter(words).into_iter().map(str::to_owned));
    }
    let mut reader = ScriptReader::new(package, surface, examples);
    snippets.iter().for_each(|snippet| reader.read(snippet));
    reader.calls
}

/// The files of the library's own package that may hold examples.
fn files<'a>(subjects: &[&'a Subject], all: u8) -> Vec<ExampleFile<'a>> {
    let mut found = BTreeMap::<_, u8>::new();
    for (index, subject) in subjects.iter().enumerate() {
        let contents = subject.contents;
        let own = contents.packages.iter().filter(|(id, _)| id.name == subject.library().name);
        for (id, package) in own {
            for (path, file) in &package.files {
                let is_bundled = contents.inputs.get(id).is_some_and(|it| it.contains(path));
                let Some(role) = role(&path.to_ascii_lowercase(), is_bundled) else { continue };
                let Ok(mut text) = str::from_utf8(&file.bytes) else { continue };
                match role {
                    FileRole::Source if !text.contains("@example") => continue,
                    FileRole::Changelog => text = &text[..text.floor_char_boundary(4000)],
                    _ => {}
                }
                let depth = path.matches('/').count();
                *found.entry((role, depth, path, text)).or_default() |= 1 << index;
            }
        }
    }
    let files = found.into_iter().map(|((role, _, _, text), versions)| ExampleFile {
        role,
        text,
        versions,
    });
    let mut files = Vec::from_iter(files);
    files.sort_by_key(|file| (file.role, file.versions == all));
    let mut bytes = BTreeMap::<_, usize>::new();
    files.retain(|file| {
        let taken = bytes.entry(file.role).or_default();
        let has_room = *taken < MOST_BYTES;
        *taken += file.text.len();
        has_room
    });
    files
}

fn role(path: &str, is_bundled: bool) -> Option<FileRole> {
    let has = |parts: &[&str]| parts.iter().any(|part| path.contains(part));
    match path.rsplit_once('.')?.1 {
        "md" | "markdown" if has(&["change", "history", "release"]) => Some(FileRole::Changelog),
        "md" | "markdown" if !has(&["licen", "contribut", "conduct"]) => Some(FileRole::Document),
        "ts" | "cts" | "mts" if has(&[".d."]) => Some(FileRole::Types),
        "js" | "cjs" | "mjs" if is_bundled => Some(FileRole::Source),
        "js" | "cjs" | "mjs" | "ts" if has(&["test", "spec.", "example"]) => Some(FileRole::Test),
        _ => None,
    }
}
