//! The flags that accept a release whose provenance falls short.

use crate::model::package_id::PackageId;
use crate::pipeline::ProvenanceOptions;

/// `--accept-provenance` and its `--reason`.
#[derive(Clone, clap::Args)]
pub struct AcceptProvenanceFlags {
    /// Accept this release without provenance, or from its new repository
    #[arg(long, value_name = "NAME@VERSION", value_delimiter = ',', requires = "reason")]
    #[arg(value_parser = |text: &str| PackageId::try_from(text.to_owned()))]
    accept_provenance: Vec<PackageId>,
    /// Why that release is trusted; it is kept in registry.toml
    #[arg(long, value_name = "TEXT", requires = "accept_provenance")]
    reason: Option<String>,
}

impl AcceptProvenanceFlags {
    pub fn options(&self) -> ProvenanceOptions {
        let accept =
            self.accept_provenance.iter().cloned().zip(self.reason.iter().cloned().cycle());
        ProvenanceOptions { accept: accept.collect(), update: false }
    }
}
