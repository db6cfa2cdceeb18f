//! `overrides` and `resolutions`: rules that replace the spec of a dependency.

use nodejs_semver::{Range, Version};

use super::manifest::{AppManifest, DEV_FIRST};
use super::spec::{canonical, split_last_package};
use super::syntax::SyntaxNode;
use crate::model::spec::split_name;

/// The rules of a project, the one that wins first.
#[derive(Debug, Default)]
pub struct Overrides {
    rules: Vec<OverrideRule>,
    /// Yarn compares a rule's range with the declared one as text, the others by overlap.
    compares_text: bool,
}

/// Each selector is `name` or `name@range`.
#[derive(Debug)]
struct OverrideRule {
    parent: Option<String>,
    package: String,
    spec: String,
}

impl Overrides {
    /// npm's objects, which nest under the parent's name, and pnpm's `parent>name` keys.
    pub fn nested(tables: &[&SyntaxNode], root: &AppManifest) -> Overrides {
        let mut rules = Vec::new();
        for (key, value) in tables.iter().flat_map(|table| table.entries()) {
            let (parent, package) = split_parent(key);
            rules.extend(OverrideRule::new(parent, package, value, root));
            let children = value.entries().iter().filter(|(child, _)| child != ".");
            rules.extend(
                children.filter_map(|(child, to)| OverrideRule::new(Some(key), child, to, root)),
            );
        }
        Overrides { rules, compares_text: false }.most_specific_first()
    }

    /// Yarn's `parent/name` keys, in which `**` stands for any parent.
    pub fn paths<'a>(
        entries: impl IntoIterator<Item = &'a (String, SyntaxNode)>,
        root: &AppManifest,
    ) -> Overrides {
        let rule = |(path, value): &(String, SyntaxNode)| {
            let (parents, package) = split_last_package(path);
            let parent = parents.trim_start_matches("**/").trim_end_matches("**");
            let parent = Some(parent.trim_end_matches('/')).filter(|parent| !parent.is_empty());
            OverrideRule::new(parent, package, value, root)
        };
        Overrides { rules: entries.into_iter().filter_map(rule).collect(), compares_text: true }
    }

    fn most_specific_first(mut self) -> Overrides {
        self.rules
            .sort_by_key(|rule| (rule.parent.is_none(), split_name(&rule.package).1.is_none()));
        self
    }

    /// The spec that replaces `spec` where `parent` asks for `name`.
    pub fn replacement(&self, parent: &AppManifest, name: &str, spec: &str) -> Option<&str> {
        let applies = |rule: &&OverrideRule| {
            let (package, range) = split_name(&rule.package);
            package == name
                && range.is_none_or(|range| self.selects(name, range, spec))
                && rule.parent.as_deref().is_none_or(|selector| is_parent(selector, parent))
        };
        self.rules.iter().find(applies).map(|rule| rule.spec.as_str())
    }

    /// The spec that replaces every spec of `name`, when no narrower rule makes an exception.
    pub fn blanket(&self, name: &str) -> Option<&str> {
        let mut rules = self.rules.iter().filter(|rule| split_name(&rule.package).0 == name);
        let only = rules.next().filter(|_| rules.next().is_none())?;
        (only.parent.is_none() && only.package == name).then_some(only.spec.as_str())
    }

    fn selects(&self, name: &str, selector: &str, spec: &str) -> bool {
        let overlap = || Some(Range::parse(selector).ok()?.allows_any(&Range::parse(spec).ok()?));
        canonical(name, selector) == canonical(name, spec)
            || (!self.compares_text && overlap() == Some(true))
    }
}

impl OverrideRule {
    fn new(
        parent: Option<&str>,
        package: &str,
        value: &SyntaxNode,
        root: &AppManifest,
    ) -> Option<OverrideRule> {
        let spec = value.text().or_else(|| value.get(".").text())?;
        let spec = match spec.strip_prefix('$') {
            Some(reference) => root.declared(reference, DEV_FIRST).or(root.peer(reference))?,
            None => spec,
        };
        Some(OverrideRule {
            parent: parent.map(Into::into),
            package: package.into(),
            spec: spec.into(),
        })
    }
}

fn is_parent(selector: &str, parent: &AppManifest) -> bool {
    let (name, range) = split_name(selector);
    let version = parent.get("version").text().and_then(|version| Version::parse(version).ok());
    let range = range.and_then(|range| Range::parse(range).ok());
    parent.get("name").text() == Some(name)
        && range.is_none_or(|range| version.is_some_and(|version| range.satisfies(&version)))
}

/// Splits `parent>name`, but not at the `>` of a range such as `name@>=1 || >2`.
fn split_parent(key: &str) -> (Option<&str>, &str) {
    let separator = key.match_indices('>').find(|&(at, _)| !key[..at].ends_with(['@', ' ', '|']));
    separator.map_or((None, key), |(at, _)| (Some(&key[..at]), &key[at + 1..]))
}
