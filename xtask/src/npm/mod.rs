//! A client for the npm registry protocol, and its cache.
//!
//! Bytes become a `Tarball` only by matching a hash, and an [`UnpackedPackage`] only through
//! `Tarball::unpack`. Work that the cache can answer reads no `.npmrc` and opens no socket.

mod advisories;
mod app_install;
mod archive;
mod audit;
mod cache;
mod checksum;
mod client;
mod config_error;
mod connection;
mod credentials;
mod dns;
mod environment;
mod error;
mod executable;
mod http;
pub mod ini;
mod metadata;
mod npmrc;
mod package_json;
mod packument;
mod pnpm_workspace;
mod provenance;
mod registry_address;
mod request_error;
mod routes;
mod same_package;
mod settings_file;
mod sources;
mod tarballs;
#[cfg(test)]
mod tests;
mod transport;
mod variables;

pub use advisories::{Advisory, Severity};
pub use app_install::{AppInstall, ManagerDialect};
pub use archive::{PackageFile, UnpackedPackage, path_in_package, refuse_collisions};
pub use audit::AuditedRelease;
pub use client::{Client, ClientSettings};
pub use environment::Environment;
pub use error::NpmError;
pub use package_json::PackageJson;
pub use packument::Packument;
pub use pnpm_workspace::{PNPM_WORKSPACE, PnpmWorkspace};
pub use provenance::ProvenanceAnswer;
pub use tarballs::Tarball;
