//! What a dependency's spec asks for, and where an installed package came from.

use std::borrow::Cow;

use globset::Glob;
use nodejs_semver::{Range, Version};
use percent_encoding::percent_decode_str;

use crate::model::spec::split_name;

/// `yarn patch` patches a patched package once more; nobody goes deeper than this.
pub const MAX_PATCH_DEPTH: usize = 8;

/// What is installed under a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Installed {
    /// A release, under the name it has in the registry.
    Release { name: String, version: Version },
    /// Anything else, whose version number says nothing about a release.
    Other(NonRegistry),
}

impl Installed {
    /// The release `name@version`, or what stands in the version's place.
    pub fn of(name: &str, version: &str) -> Installed {
        match Version::parse(version) {
            Ok(version) => Installed::Release { name: name.into(), version },
            Err(_) => Installed::Other(NonRegistry::of(version)),
        }
    }
}

/// A source that is not a registry. The address is not kept, because it may hold a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NonRegistry {
    #[error("a local folder or file")]
    Local,
    #[error("a git repository")]
    Git,
    #[error("a tarball's address")]
    Tarball,
    #[error("a source without a registry version")]
    Unknown,
}

impl NonRegistry {
    pub fn of(address: &str) -> NonRegistry {
        let is_repository = || {
            let path = address.split('#').next().unwrap_or_default();
            path.ends_with(".git") || path.contains("/tar.gz/") || address.contains("#commit=")
        };
        match address.split_once(':').map(|(protocol, _)| protocol) {
            Some("file" | "link" | "portal" | "workspace" | "root") => NonRegistry::Local,
            Some("http" | "https") if is_repository() => NonRegistry::Git,
            Some("http" | "https") => NonRegistry::Tarball,
            Some("gist" | "bitbucket" | "ssh") => NonRegistry::Git,
            Some(protocol) if protocol.starts_with("git") => NonRegistry::Git,
            Some(_) => NonRegistry::Unknown,
            None if address.starts_with(['.', '/', '~']) || is_archive(address) => {
                NonRegistry::Local
            }
            None if address.contains('/') => NonRegistry::Git,
            None => NonRegistry::Unknown,
        }
    }
}

fn is_archive(spec: &str) -> bool {
    [".tgz", ".tar.gz", ".tar"].iter().any(|extension| spec.ends_with(extension))
}

/// What a spec asks for.
#[derive(Debug)]
pub enum Requirement {
    /// A release of `name`: one in `range`, or any where the spec is a tag.
    Release {
        name: String,
        range: Option<Range>,
    },
    Other(NonRegistry),
}

impl Requirement {
    /// Reads the spec of the dependency `name`.
    pub fn parse(name: &str, spec: &str) -> Requirement {
        let spec = unpatched(name, spec);
        let (name, wanted) = match spec.strip_prefix("npm:").map(split_name) {
            Some((range, None)) if Range::parse(range).is_ok() => (name, range),
            Some((target, wanted)) => (target, wanted.unwrap_or_default()),
            None => (name, &*spec),
        };
        if wanted.contains([':', '/']) || wanted.starts_with('.') || is_archive(wanted) {
            return Requirement::Other(NonRegistry::of(wanted));
        }
        // npm lets these two accept a prerelease, which as ranges they would not.
        let range = if matches!(wanted, "" | "*") { None } else { Range::parse(wanted).ok() };
        Requirement::Release { name: name.into(), range }
    }

    /// Whether installing this requirement could have given `source`.
    pub fn accepts(&self, source: &Installed) -> bool {
        match (self, source) {
            (
                Requirement::Release { name, range },
                Installed::Release { name: locked, version },
            ) => name == locked && range.as_ref().is_none_or(|range| range.satisfies(version)),
            // A range may be met by a workspace.
            (_, Installed::Other(_)) => true,
            (Requirement::Other(_), Installed::Release { .. }) => false,
        }
    }
}

/// Whether `name` matches a pattern in which `*` stands for any text, slashes too.
pub fn matches_wildcards(pattern: &str, name: &str) -> bool {
    pattern == name
        || pattern.contains('*')
            && Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(name))
}

/// The catalog that a spec refers to.
pub fn catalog_name(spec: &str) -> Option<&str> {
    let name = spec.strip_prefix("catalog:")?.trim();
    Some(if name.is_empty() { "default" } else { name })
}

/// Splits pnpm's `registry:rest`, where the prefix names a registry and no other protocol.
pub fn split_registry(spec: &str) -> Option<(&str, &str)> {
    #[rustfmt::skip]
    const PROTOCOLS: &[&str] = &[
        "aqua", "bitbucket", "catalog", "crate", "custom", "file", "gh-release", "gist", "git",
        "github", "gitlab", "http", "https", "jsr", "link", "npm", "pkg", "pypi", "runtime", "ssh",
        "tool", "workspace",
    ];
    let is_word = |it: &str| it.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
    spec.split_once(':').filter(|(prefix, _)| is_word(prefix) && !PROTOCOLS.contains(prefix))
}

/// One spelling for specs that yarn treats alike: unpatched, and without the `npm:` that it puts
/// before a plain range or tag.
pub fn canonical<'a>(name: &str, spec: &'a str) -> Cow<'a, str> {
    let spec = unpatched(name, spec);
    match spec.strip_prefix("npm:") {
        Some(range) if !range.contains('@') && range != name => Cow::Owned(range.into()),
        _ => spec,
    }
}

/// The spec under yarn's `patch:`, without its `::` parameters.
fn unpatched<'a>(name: &str, spec: &'a str) -> Cow<'a, str> {
    let mut spec = Cow::Borrowed(spec.split("::").next().unwrap_or_default());
    for _ in 0..MAX_PATCH_DEPTH {
        let Some(patch) = spec.strip_prefix("patch:") else { break };
        let base = percent_decode_str(patch.split('#').next().unwrap_or_default());
        let base = base.decode_utf8_lossy();
        let (target, wanted) = split_name(base.split("::").next().unwrap_or_default());
        let wanted = wanted.unwrap_or_default();
        spec = Cow::Owned(match target == name {
            true => wanted.into(),
            false => format!("npm:{target}@{}", wanted.trim_start_matches("npm:")),
        });
    }
    spec
}

/// Splits a path of packages before its last one, which may have a scope.
pub fn split_last_package(path: &str) -> (&str, &str) {
    let start = |end: usize| path[..end].rfind('/').map_or(0, |slash| slash + 1);
    let last = start(path.len());
    let before = start(last.saturating_sub(1));
    let has_scope = path[before..].starts_with('@');
    path.split_at(if has_scope { before } else { last })
}
