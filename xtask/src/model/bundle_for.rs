//! Which of a package's builds a bundle takes.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The `bundle-for` key of `registry.toml` and the lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum BundleFor {
    /// The files that Node would load
    Node,
    /// The files for a browser without a DOM
    Browser,
}

impl fmt::Display for BundleFor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
