//! Another registry for `audit`.

use url::Url;

/// The `[audit]` table.
#[derive(Clone, Debug)]
pub struct AuditRegistry {
    /// Its base address, which ends in `/` and holds no credential.
    pub url: Url,
    /// Package names, `@scope/*`, and `*` for the names without a scope.
    pub names: Vec<String>,
}

impl AuditRegistry {
    /// Whether the user lets this registry hear of the package.
    pub fn may_hear(&self, name: &str) -> bool {
        let all = name.split_once('/').map_or("*".into(), |(scope, _)| format!("{scope}/*"));
        self.names.iter().any(|listed| *listed == name || *listed == all)
    }
}
