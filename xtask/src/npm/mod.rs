//! A client for the npm registry protocol, and its cache.
//!
//! Bytes become a [`Tarball`] only by matching a hash, and a [`Package`] only through
//! [`Tarball::unpack`]. Work that the cache can answer reads no `.npmrc` and opens no socket.

mod advisories;
mod archive;
mod cache;
mod client;
mod credentials;
mod environment;
mod error;
mod executable;
mod fetch;
mod http;
mod integrity;
mod manifest;
mod name;
mod npmrc;
mod packument;
mod registry;
mod resolver;
mod transport;

pub use advisories::{Advisory, Severity};
pub use archive::{ArchiveError, File, Package};
pub use client::Client;
pub use environment::{Environment, default_cache_dir};
pub use error::{Error, Result};
pub use fetch::Tarball;
pub use http::{Failure, RequestError};
pub use integrity::{Integrity, ParseIntegrityError};
pub use manifest::PackageJson;
pub use name::validate_name;
pub use npmrc::ConfigError;
pub use packument::{Packument, Release};
