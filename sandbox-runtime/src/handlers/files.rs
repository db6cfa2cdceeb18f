//! `context.util.readFile` and `writeFile`, confined to folders that the host names.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cap_std::fs::{Dir, File, OpenOptions, OpenOptionsExt};

use super::util::from_bytes;
use crate::{Builder, Data, HostCall, HostError, Limit, Method};

impl Builder {
    /// Lets plugins with `fs-read` read files in these folders, and in no other.
    pub fn allow_read(
        self,
        folders: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> io::Result<Self> {
        Ok(self.confine(Method::ReadFile, Folders::open(folders)?, read))
    }

    /// Lets plugins with `fs-write` create and replace files in these folders, and in no other.
    pub fn allow_write(
        self,
        folders: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> io::Result<Self> {
        Ok(self.confine(Method::WriteFile, Folders::open(folders)?, write))
    }

    fn confine(
        self,
        method: Method,
        folders: Folders,
        work: fn(&Folders, &HostCall) -> Result<Data, HostError>,
    ) -> Self {
        let folders = Arc::new(folders);
        self.handle(method, move |call| std::future::ready(work(&folders, &call)))
    }
}

fn read(folders: &Folders, call: &HostCall) -> Result<Data, HostError> {
    let limits = call.scope.sandbox.limits();
    let file = folders.open_file(&call.arg::<String>(0)?, OpenOptions::new().read(true))?;
    if file.metadata()?.len() > limits.message as u64 {
        return Err(limits.exceeded(Limit::Message).into());
    }
    let mut bytes = Vec::new();
    file.take(limits.message as u64 + 1).read_to_end(&mut bytes)?;
    from_bytes(bytes, call.arg::<Option<String>>(1)?.as_deref().unwrap_or("utf8"))
}

fn write(folders: &Folders, call: &HostCall) -> Result<Data, HostError> {
    let content = call.bytes(1)?;
    let mut file = folders.open_file(
        &call.arg::<String>(0)?,
        OpenOptions::new().write(true).create(true).truncate(true),
    )?;
    Ok(file.write_all(&content)?.into())
}

/// Each folder by the name that it was given, by its real path, and open.
struct Folders(Vec<([PathBuf; 2], Dir)>);

impl Folders {
    fn open(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> io::Result<Self> {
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
        // Without this, opening a named pipe would wait for ever.
        options.custom_flags(libc::O_NONBLOCK);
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
