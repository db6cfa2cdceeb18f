//! Why a registry was refused.

use std::path::PathBuf;

use crate::engine::ENGINE;

/// Why a registry was refused. Each text ends with the cure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum RegistryError {
    #[error("cannot read {}: {source}; {REBUILD}", path.display())]
    Read { path: PathBuf, source: std::io::Error },
    #[error("cannot take the registry's digests from {}: {cause}; run `cargo vendored regen`", path.display())]
    Lock { path: PathBuf, cause: String },
    #[error("registry.bin is truncated or damaged; {REBUILD}")]
    Damaged,
    #[error(
        "registry.bin is stale or was altered: its digest is {found}, not {expected}; {REBUILD}"
    )]
    Digest { expected: String, found: String },
    #[error("registry.bin is stale or was altered: {cause}; {REBUILD}")]
    Stale { cause: String },
    #[error(
        "registry.bin was compiled for the engine {found:?}, but this runtime has {ENGINE:?}; install \
         the tool from this runtime's git repository and commit (`cargo install --git URL --rev \
         COMMIT cargo-vendored`) and run `cargo vendored regen --update-engine`, or else move the \
         runtime to the commit of the tool that built it"
    )]
    Engine { found: String },
}

const REBUILD: &str =
    "run `cargo vendored regen --locked` (or `cargo xtask vendored regen --locked`) to rebuild it";
