//! Reading a file, or stdin, as text or JSON.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::failure::FailedCommand;

const MAX_MIB: u64 = 64;

/// Reads `file`, or stdin when there is none or it is `-`. A byte order mark is dropped.
pub fn text(file: Option<&Path>) -> Result<String, FailedCommand> {
    let read = || -> io::Result<String> {
        let source: Box<dyn Read> = match named(file) {
            Some(path) => Box::new(File::open(path)?),
            None => Box::new(io::stdin()),
        };
        let mut bytes = Vec::new();
        if source.take((MAX_MIB << 20) + 1).read_to_end(&mut bytes)? as u64 > MAX_MIB << 20 {
            return Err(io::Error::other(format!("it is past the limit of {MAX_MIB} MiB")));
        }
        String::from_utf8(bytes).map_err(|_| io::Error::other("it is not UTF-8; save it as UTF-8"))
    };
    let mut text = read().map_err(|error| {
        FailedCommand::unusable(format!("cannot read {}: {error}", name(file)))
            .hint(format!("give a readable UTF-8 file of at most {MAX_MIB} MiB, or `-` for stdin"))
    })?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

/// Reads JSON that should look like `example`.
pub fn json<T: DeserializeOwned>(file: Option<&Path>, example: &str) -> Result<T, FailedCommand> {
    serde_json::from_str(&text(file)?).map_err(|error| {
        FailedCommand::unusable(format!("cannot use {}: {error}", name(file)))
            .hint(format!("give JSON such as {example}"))
    })
}

fn named(file: Option<&Path>) -> Option<&Path> {
    file.filter(|path| path.as_os_str() != "-")
}

fn name(file: Option<&Path>) -> String {
    named(file).map_or_else(|| "stdin".into(), |path| path.display().to_string())
}
