//! What a dependency's spec asks for, and where an installed package came from.

use std::borrow::Cow;

use nodejs_semver::{Range, Version};
use percent_encoding::percent_decode_str;

/// Where an installed package came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A release, under the name it has in the registry.
    Registry { name: String, version: Version },
    /// Anything else, whose version number says nothing about a release.
    Other(Origin),
}

impl Source {
    /// The release `name@version`, or what stands in the version's place.
    pub fn of(name: &str, version: &str) -> Source {
        match Version::parse(version) {
            Ok(version) => Source::Registry { name: name.into(), version },
            Err(_) => Source::Other(Origin::of(version)),
        }
    }
}

/// A source that is not a registry. The address is not kept, because it may hold a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Origin {
    #[error("a local folder or file")]
    Local,
    #[error("a git repository")]
    Git,
    #[error("a tarball's address")]
    Tarball,
    #[error("a source without a registry version")]
    Unknown,
}

impl Origin {
    pub fn of(address: &str) -> Origin {
        let is_repository = || {
            let path = address.split('#').next().unwrap_or_default();
            path.ends_with(".git") || path.contains("/tar.gz/") || address.contains("#commit=")
        };
        match address.split_once(':').map(|(protocol, _)| protocol) {
            Some("file" | "link" | "portal" | "workspace" | "root") => Origin::Local,
            Some("http" | "https") if is_repository() => Origin::Git,
            Some("http" | "https") => Origin::Tarball,
            Some("gist" | "bitbucket" | "ssh") => Origin::Git,
            Some(protocol) if protocol.starts_with("git") => Origin::Git,
            Some(_) => Origin::Unknown,
            None if address.starts_with(['.', '/', '~']) || is_archive(address) => Origin::Local,
            None if address.contains('/') => Origin::Git,
            None => Origin::Unknown,
        }
    }
}

fn is_archive(spec: &str) -> bool {
    [".tgz", ".tar.gz", ".tar"].iter().any(|extension| spec.ends_with(extension))
}

/// What a spec asks for.
#[derive(Debug)]
pub enum Request {
    /// A release of `name`: one in `range`, or any where the spec is a tag.
    Registry {
        name: String,
        range: Option<Range>,
    },
    Other(Origin),
}

impl Request {
    /// Reads the spec of the dependency `name`.
    pub fn parse(name: &str, spec: &str) -> Request {
        let spec = unpatched(name, spec);
        let (name, wanted) = match spec.strip_prefix("npm:").map(split_name) {
            Some((range, None)) if Range::parse(range).is_ok() => (name, range),
            Some((target, wanted)) => (target, wanted.unwrap_or_default()),
            None => (name, &*spec),
        };
        if wanted.contains([':', '/']) || wanted.starts_with('.') || is_archive(wanted) {
            return Request::Other(Origin::of(wanted));
        }
        // npm lets these two accept a prerelease, which as ranges they would not.
        let range = if matches!(wanted, "" | "*") { None } else { Range::parse(wanted).ok() };
        Request::Registry { name: name.into(), range }
    }

    /// Whether installing this request could have given `source`.
    pub fn accepts(&self, source: &Source) -> bool {
        match (self, source) {
            (Request::Registry { name, range }, Source::Registry { name: locked, version }) => {
                name == locked && range.as_ref().is_none_or(|range| range.satisfies(version))
            }
            // A range may be met by a workspace.
            (_, Source::Other(_)) => true,
            (Request::Other(_), Source::Registry { .. }) => false,
        }
    }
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
    /// `yarn patch` patches a patched package once more; nobody goes deeper than this.
    const MAX_PATCHES: usize = 8;
    let mut spec = Cow::Borrowed(spec.split("::").next().unwrap_or_default());
    for _ in 0..MAX_PATCHES {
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

/// Splits `name@rest`, where the name may have a scope.
pub fn split_name(text: &str) -> (&str, Option<&str>) {
    match text.bytes().skip(1).position(|byte| byte == b'@') {
        Some(index) => (&text[..index + 1], Some(&text[index + 2..])),
        None => (text, None),
    }
}

/// Splits a path of packages before its last one, which may have a scope.
pub fn split_last_package(path: &str) -> (&str, &str) {
    let start = |end: usize| path[..end].rfind('/').map_or(0, |slash| slash + 1);
    let last = start(path.len());
    let before = start(last.saturating_sub(1));
    let has_scope = path[before..].starts_with('@');
    path.split_at(if has_scope { before } else { last })
}
