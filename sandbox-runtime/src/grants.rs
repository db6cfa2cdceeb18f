//! What a plugin may reach: modules, capabilities, and the table from host call to capability.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

/// The Node modules that the sandbox offers, besides `node:test` in regression suites.
pub const BUILTIN_MODULES: &[&str] = &[
    "assert",
    "assert/strict",
    "buffer",
    "crypto",
    "events",
    "path",
    "querystring",
    "string_decoder",
    "timers",
    "url",
    "util",
];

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

    pub(crate) fn retain_shared(&mut self, other: &Self) {
        self.modules.retain(|module| other.modules.contains(module));
        self.capabilities.retain(|capability| other.capabilities.contains(capability));
    }

    pub(crate) fn require(&self, capability: Capability) -> Result<(), String> {
        if self.capabilities.contains(&capability) {
            return Ok(());
        }
        Err(format!(
            "Capability '{capability}' not granted — add it to insomnia.permissions.capabilities"
        ))
    }
}

macro_rules! table {
    ($($(#[$doc:meta])* $capability:ident $name:literal { $($method:ident $path:literal,)* })*) => {
        /// A name in `insomnia.permissions.capabilities`.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Capability {
            $($(#[$doc])* #[serde(rename = $name)] $capability,)*
        }

        impl Capability {
            /// Every capability.
            pub const ALL: &[Self] = &[$(Self::$capability,)*];

            /// The name that a manifest uses.
            pub fn name(self) -> &'static str {
                match self { $(Self::$capability => $name,)* }
            }
        }

        /// A function on a plugin's `context` that calls the host.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Method {
            $($(#[doc = concat!("`context.", $path, "`")] $method,)*)*
        }

        impl Method {
            /// Every method.
            pub const ALL: &[Self] = &[$($(Self::$method,)*)*];

            /// Where it sits under `context`.
            pub fn path(self) -> &'static str {
                match self { $($(Self::$method => $path,)*)* }
            }

            /// The capability that gates it, both in the worker and in the host.
            pub fn capability(self) -> Capability {
                match self { $($(Self::$method => Capability::$capability,)*)* }
            }
        }
    };
}

table! {
    /// Rendering templates. Baseline.
    Render "render" {
        Render "util.render",
    }
    /// Looking up the app's models. Baseline.
    ModelsRead "models.read" {
        RequestById "util.models.request.getById",
        RequestAncestors "util.models.request.getAncestors",
        WorkspaceById "util.models.workspace.getById",
        OAuth2TokenByRequestId "util.models.oAuth2Token.getByRequestId",
        CookieJarForParentId "util.models.cookieJar.getOrCreateForParentId",
        CookiesForUrl "util.models.cookieJar.getCookiesForUrl",
        LatestResponse "util.models.response.getLatestForRequestId",
        ResponseBody "util.models.response.getBodyBuffer",
        Settings "util.models.settings.get",
    }
    /// Small helpers. Baseline.
    Util "util" {
        NodeOs "util.nodeOS",
        Decode "util.decode",
        Encode "util.encode",
    }
    /// Hashes, ciphers and secure randomness. Baseline.
    Crypto "crypto" {}
    /// Sending requests.
    Network "network" {
        SendRequest "network.sendRequest",
        SendRequestWithoutSideEffects "network.sendRequestWithoutSideEffects",
    }
    /// The plugin's own store.
    Storage "storage" {
        StoreHasItem "store.hasItem",
        StoreGetItem "store.getItem",
        StoreSetItem "store.setItem",
        StoreRemoveItem "store.removeItem",
        StoreClear "store.clear",
        StoreAll "store.all",
    }
    /// Reading files in folders that the host names.
    FsRead "fs-read" {
        ReadFile "util.readFile",
    }
    /// Writing files in folders that the host names.
    FsWrite "fs-write" {
        WriteFile "util.writeFile",
    }
    /// Dialogs, the clipboard and the browser.
    App "app" {
        Alert "app.alert",
        Dialog "app.dialog",
        Prompt "app.prompt",
        GetPath "app.getPath",
        ShowSaveDialog "app.showSaveDialog",
        ClipboardRead "app.clipboard.readText",
        ClipboardWrite "app.clipboard.writeText",
        ClipboardClear "app.clipboard.clear",
        OpenInBrowser "util.openInBrowser",
    }
    /// Cloud credentials. Only for a plugin that the host marks first-party.
    Credentials "credentials" {
        CredentialById "util.models.cloudCredential.getById",
        CredentialUpdate "util.models.cloudCredential.update",
    }
    /// `eval` and the `Function` constructors.
    Eval "eval" {}
}

impl Capability {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|capability| capability.name() == name)
    }
}

impl fmt::Display for Capability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Method {
    pub(crate) fn at(path: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|method| method.path() == path)
    }

    /// Plugins pass these a whole model, of which a handler must trust nothing but the id.
    pub(crate) fn takes_model(self) -> bool {
        matches!(self, Self::RequestAncestors | Self::ResponseBody | Self::CredentialUpdate)
    }
}
