//! What a plugin may reach.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::host_calls::Capability;

/// A set of modules and capabilities: what a plugin asks for, or the most that a host allows.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grants {
    /// Specifiers for `require`, without `node:`.
    pub modules: BTreeSet<String>,
    /// Branches of `context`, and `eval`.
    pub capabilities: BTreeSet<Capability>,
}

impl Grants {
    /// What every plugin has without asking.
    pub fn baseline() -> Self {
        use Capability::{Crypto, ModelsRead, Render, Util};
        Self {
            modules: ["path", "crypto"].map(String::from).into(),
            capabilities: [Render, ModelsRead, Util, Crypto].into(),
        }
    }

    /// Drops all that `other` lacks.
    pub fn retain_shared(&mut self, other: &Self) {
        self.modules.retain(|module| other.modules.contains(module));
        self.capabilities.retain(|capability| other.capabilities.contains(capability));
    }

    /// Fails, with the text that a plugin is shown, unless `capability` is granted.
    pub fn require(&self, capability: Capability) -> Result<(), String> {
        if self.capabilities.contains(&capability) {
            return Ok(());
        }
        Err(format!(
            "Capability '{capability}' not granted — add it to insomnia.permissions.capabilities"
        ))
    }
}

/// The modules, which is all that a registry needs to know.
impl AsRef<BTreeSet<String>> for Grants {
    fn as_ref(&self) -> &BTreeSet<String> {
        &self.modules
    }
}
