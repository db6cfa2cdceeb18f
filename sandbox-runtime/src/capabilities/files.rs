//! `context.util.readFile` and `writeFile`, confined to folders that the host names.

use std::future::ready;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, File, OpenOptions};
use sandbox_protocol::calls::{ReadFile, WriteFile};
use sandbox_protocol::{Data, Limit};

use super::call::HostError;
use super::encoding::from_bytes;
use super::handlers::Handlers;
use crate::system;

pub(crate) fn allow_read(handlers: &mut Handlers, folders: AllowedFolders) {
    handlers.insert_typed(move |args: ReadFile, call| {
        ready(read(&folders, args, call.limits().message))
    });
}

pub(crate) fn allow_write(handlers: &mut Handlers, folders: AllowedFolders) {
    handlers.insert_typed(move |args: WriteFile, _| ready(write(&folders, args)));
}

fn read(folders: &AllowedFolders, args: ReadFile, most: usize) -> Result<Data, HostError> {
    let file = folders.open_file(&args.path, OpenOptions::new().read(true))?;
    if file.metadata()?.len() > most as u64 {
        return Err(Limit::Message.describe(most).into());
    }
    let mut bytes = Vec::new();
    file.take(most as u64 + 1).read_to_end(&mut bytes)?;
    from_bytes(bytes, args.encoding.as_deref().unwrap_or("utf8"))
}

fn write(folders: &AllowedFolders, args: WriteFile) -> Result<(), HostError> {
    let mut options = OpenOptions::new();
    options.write(true).create(true).truncate(true);
    Ok(folders.open_file(&args.path, &mut options)?.write_all(&args.content)?)
}

/// Each folder by the name that it was given, by its real path, and open.
pub(crate) struct AllowedFolders(Vec<([PathBuf; 2], Dir)>);

impl AllowedFolders {
    pub(crate) fn open(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> io::Result<Self> {
        let open = |path: &Path| {
            let names = [std::path::absolute(path)?, path.canonicalize()?];
            Ok((names, Dir::open_ambient_dir(path, cap_std::ambient_authority())?))
        };
        let named = |path: &Path| {
            open(path).map_err(|error: io::Error| {
                io::Error::new(error.kind(), format!("{}: {error}", path.display()))
            })
        };
        folders
            .into_iter()
            .map(|folder| named(folder.as_ref()))
            .collect::<io::Result<_>>()
            .map(Self)
    }

    /// `cap_std` resolves the rest of the path, so neither `..` nor a link can lead out.
    fn open_file(&self, path: &str, options: &mut OpenOptions) -> Result<File, HostError> {
        system::never_block(options);
        let absolute = std::path::absolute(path)?;
        let mut failure = "it is outside the folders that the host allows".to_owned();
        for (names, folder) in &self.0 {
            let Some(inside) = names.iter().find_map(|name| absolute.strip_prefix(name).ok())
            else {
                continue;
            };
            match folder.open_with(inside, options) {
                Ok(file) if file.metadata()?.is_file() => return Ok(file),
                Ok(_) => failure = "it is not a file".into(),
                Err(error) => failure = error.to_string(),
            }
        }
        Err(format!("Cannot open '{path}': {failure}").into())
    }
}
