//! A scratch copy of one of the projects in `tests/fixtures/app-lockfiles`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tempfile::TempDir;

use crate::app::App;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/app-lockfiles");

/// Versions by package name, where `None` means that there is none to compare with.
pub type Answers = BTreeMap<String, Option<String>>;

pub struct LockfileCase {
    pub name: String,
    pub app: String,
    /// What Node resolved after a real install.
    pub expected: Answers,
    root: TempDir,
}

#[derive(Deserialize)]
struct CaseFile {
    app: String,
    expect: Answers,
}

impl LockfileCase {
    pub fn all() -> Vec<LockfileCase> {
        let paths = fs::read_dir(FIXTURES).unwrap().map(|entry| entry.unwrap().path());
        let mut folders: Vec<PathBuf> = paths.filter(|path| path.is_dir()).collect();
        folders.sort();
        folders
            .iter()
            .map(|it| LockfileCase::named(it.file_name().unwrap().to_str().unwrap()))
            .collect()
    }

    pub fn named(name: &str) -> LockfileCase {
        let source = Path::new(FIXTURES).join(name);
        let read = |file: &str| fs::read_to_string(source.join(file)).unwrap();
        let CaseFile { app, expect } = serde_json::from_str(&read("case.json")).unwrap();
        let case = LockfileCase {
            name: name.into(),
            app,
            expected: expect,
            root: TempDir::new().unwrap(),
        };
        files_under(&source, "").iter().for_each(|file| case.write(file, &read(file)));
        case
    }

    pub fn load(&self) -> App {
        App::load(self.path(&self.app)).unwrap()
    }

    pub fn answers(&self) -> Answers {
        let app = self.load();
        let answer =
            |name: &String| (name.clone(), app.resolve(name).ok().map(|it| it.to_string()));
        self.expected.keys().map(answer).collect()
    }

    /// Asserts that the version of uuid is `expected`, or that the refusal contains it.
    #[track_caller]
    pub fn assert_uuid(&self, expected: &str) {
        match self.load().resolve("uuid") {
            Ok(version) => assert_eq!(version.to_string(), expected, "{}", self.name),
            Err(unresolved) => {
                let is_version = expected.starts_with(|first: char| first.is_ascii_digit());
                let text = format!("{unresolved}; {}", unresolved.hint());
                assert!(!is_version && text.contains(expected), "{}: {text}", self.name);
            }
        }
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root.path().join(file)
    }

    pub fn files(&self) -> Vec<String> {
        files_under(self.root.path(), "")
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    #[track_caller]
    pub fn edit(&self, file: &str, from: &str, to: &str) -> &LockfileCase {
        let text = self.read(file);
        assert!(text.contains(from), "{}: no {from} in {file}", self.name);
        self.write(file, &text.replace(from, to));
        self
    }
}

pub fn as_saved_on_windows(text: &str) -> String {
    let lines = text.trim_start_matches('\u{feff}').lines();
    lines.fold("\u{feff}".to_owned(), |saved, line| saved + line + "\r\n")
}

fn files_under(root: &Path, prefix: &str) -> Vec<String> {
    let mut files = Vec::new();
    for entry in fs::read_dir(root.join(prefix)).unwrap().map(Result::unwrap) {
        let path = format!("{prefix}{}", entry.file_name().display());
        match entry.path().is_dir() {
            true => files.extend(files_under(root, &format!("{path}/"))),
            false => files.push(path),
        }
    }
    files.sort();
    files
}
