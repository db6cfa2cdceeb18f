//! Finds QuickJS's C sources, which rquickjs-sys copies into its own build folder.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

const FILES: [&str; 18] = [
    "quickjs.c",
    "libregexp.c",
    "libunicode.c",
    "dtoa.c",
    "builtin-array-fromasync.h",
    "builtin-iterator-zip-keyed.h",
    "builtin-iterator-zip.h",
    "cutils.h",
    "dtoa.h",
    "libregexp-opcode.h",
    "libregexp.h",
    "libunicode-table.h",
    "libunicode.h",
    "list.h",
    "quickjs-atom.h",
    "quickjs-c-atomics.h",
    "quickjs-opcode.h",
    "quickjs.h",
];

/// The hash of those files of rquickjs-sys 0.15.0, joined in that order.
const SHA256: &str = "69df78015244353251482ff4f53496e2f2ad203e3b17b2a826cdd25bba595e35";

/// Names the folder, for a build system that lays its files out otherwise than cargo.
const VARIABLE: &str = "VENDORED_QUICKJS_SOURCES";

/// Each file's name and text.
pub type Sources = Vec<(&'static str, String)>;

pub fn find() -> Result<Sources, Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed={VARIABLE}");
    let folders = match env::var_os(VARIABLE) {
        Some(folder) => vec![folder.into()],
        None => build_folders(&env::current_exe()?),
    };
    folders.iter().find_map(|folder| read_verified(folder)).ok_or_else(|| {
        format!(
            "the C sources of rquickjs-sys 0.15.0 are in none of {folders:?}; \
             set {VARIABLE} to the quickjs folder of that package"
        )
        .into()
    })
}

/// Cargo does not tell where a dependency was built. But in every layout and in a cross build, it
/// keeps a build script and the outputs of its dependencies under one folder named `build`.
fn build_folders(build_script: &Path) -> Vec<PathBuf> {
    let Some(build) = build_script.ancestors().find(|folder| folder.ends_with("build")) else {
        return Vec::new();
    };
    let entries = WalkDir::new(build).min_depth(1).max_depth(3).into_iter().filter_entry(|entry| {
        entry.depth() > 1 || entry.file_name().to_string_lossy().starts_with("rquickjs-sys")
    });
    entries.flatten().map(|entry| entry.into_path()).filter(|path| path.ends_with("out")).collect()
}

/// Gives nothing for another version's folder, or for one that a build is still writing.
fn read_verified(folder: &Path) -> Option<Sources> {
    let read = |name| Some((name, fs::read_to_string(folder.join(name)).ok()?));
    let sources: Sources = FILES.into_iter().map(read).collect::<Option<_>>()?;
    let hash = sources.iter().fold(Sha256::new(), |hash, (_, text)| hash.chain_update(text));
    (hex::encode(hash.finalize()) == SHA256).then_some(sources)
}
