//! `overrides` and `resolutions`: rules that replace the spec of a dependency.

use std::collections::{HashMap, HashSet};

use nodejs_semver::{Range, Version};

use super::manifest::{AppManifest, DEV_FIRST};
use super::spec::{canonical, catalog_name, matches_wildcards, split_last_package};
use crate::model::spec::split_name;
use crate::model::syntax::SyntaxNode;

/// The rules of a project, the one that wins first.
#[derive(Debug, Default)]
pub struct Overrides {
    rules: Vec<OverrideRule>,
    /// Yarn compares a rule's range with the declared one as text, the others by overlap.
    compares_text: bool,
}

/// Each selector is `name` or `name@range`. In pnpm's, the name may have wildcards.
#[derive(Debug)]
pub struct OverrideRule {
    parent: Option<String>,
    package: String,
    /// The only section of a manifest that the rule applies to.
    section: Option<&'static str>,
    pub spec: String,
    /// Whether pnpm's lockfile records the rule, so that the install has taken it into account.
    pub is_locked: bool,
}

impl Overrides {
    /// pnpm's flat tables, beside the one in its lockfile. It fails with a key that it cannot read.
    pub fn of_pnpm(
        tables: &[&SyntaxNode],
        locked: &SyntaxNode,
        root: &AppManifest,
    ) -> Result<Overrides, String> {
        let locked: HashMap<&str, &str> = locked.pairs().collect();
        let (mut rules, mut seen) = (Vec::new(), HashSet::new());
        let entries = tables.iter().flat_map(|table| table.entries());
        for (key, value) in entries.filter(|(key, _)| seen.insert(key)) {
            let (parent, package) = split_parent(key);
            let (package, section) = match package.rsplit_once(':') {
                Some((package, "prod")) => (package, Some("dependencies")),
                Some((package, "optional")) => (package, Some("optionalDependencies")),
                Some((package, "peer")) => (package, Some("peerDependencies")),
                None => (package, None),
                Some(_) => return Err(key.clone()),
            };
            value.text().ok_or(key)?;
            rules.extend(OverrideRule::new(parent, package, value, root).map(|rule| {
                // The lockfile has what a catalog gave, which is checked when the rule is used.
                let is_same = |it: &&str| *it == rule.spec || catalog_name(&rule.spec).is_some();
                let is_locked = locked.get(key.as_str()).is_some_and(is_same);
                OverrideRule { section, is_locked, ..rule }
            }));
        }
        Ok(Overrides { rules, compares_text: false }.most_specific_first())
    }

    /// npm's objects, which nest under the parent's name, and bun's `parent>name` keys.
    pub fn nested(table: &SyntaxNode, root: &AppManifest) -> Overrides {
        let mut rules = Vec::new();
        for (key, value) in table.entries() {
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

    /// Bun's `resolutions`, whose keys are yarn's or pnpm's, and whose ranges are as in npm.
    pub fn of_bun_resolutions(table: &SyntaxNode, root: &AppManifest) -> Overrides {
        let (nested, paths): (Vec<_>, Vec<_>) =
            table.entries().iter().cloned().partition(|(key, _)| split_parent(key).0.is_some());
        let mut overrides = Overrides::nested(&SyntaxNode::Map(nested), root);
        overrides.rules.extend(Overrides::paths(&paths, root).rules);
        overrides.most_specific_first()
    }

    fn most_specific_first(mut self) -> Overrides {
        self.rules.sort_by_key(|rule| {
            let range = split_name(&rule.package).1;
            let is_general = [rule.parent.is_none(), rule.package.contains('*'), range.is_none()];
            (range == Some(""), is_general, rule.section.is_none())
        });
        self
    }

    /// The rules that match where `parent` asks for `name` with `spec`, the one that wins first.
    pub fn matching(&self, parent: &AppManifest, name: &str, spec: &str) -> Vec<&OverrideRule> {
        let applies = |rule: &&OverrideRule| {
            let (package, range) = split_name(&rule.package);
            matches_wildcards(package, name)
                && range.is_none_or(|range| match range {
                    "" => converges(&rule.spec, spec),
                    range => self.selects(name, range, spec),
                })
                && rule.section.is_none_or(|section| !parent.get(section).get(name).is_null())
                && rule.parent.as_deref().is_none_or(|selector| is_parent(selector, parent))
        };
        self.rules.iter().filter(applies).collect()
    }

    /// The spec that yarn puts in place of `spec`. To yarn, a patched range is not the plain one.
    pub fn of_yarn(&self, parent: &AppManifest, name: &str, spec: &str) -> Option<&str> {
        let is_patched = |range: &str| range.starts_with("patch:");
        let rule = self.matching(parent, name, spec).into_iter().find(|rule| {
            split_name(&rule.package).1.is_none_or(|range| is_patched(range) == is_patched(spec))
        });
        rule.map(|rule| rule.spec.as_str())
    }

    /// The spec that replaces every spec of `name`, when no narrower rule makes an exception.
    pub fn blanket(&self, name: &str) -> Option<&str> {
        let names_it = |rule: &&OverrideRule| matches_wildcards(split_name(&rule.package).0, name);
        let mut rules = self.rules.iter().filter(names_it);
        let only = rules.next().filter(|_| rules.next().is_none())?;
        let is_general = only.parent.is_none() && only.section.is_none();
        (is_general && split_name(&only.package).1.is_none()).then_some(only.spec.as_str())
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
            section: None,
            spec: spec.into(),
            is_locked: false,
        })
    }
}

/// pnpm's `name@` rule replaces only a range that admits its version. A catalog may supply that.
fn converges(version: &str, spec: &str) -> bool {
    Range::parse(spec)
        .is_ok_and(|range| Version::parse(version).map_or(true, |it| range.satisfies(&it)))
}

fn is_parent(selector: &str, parent: &AppManifest) -> bool {
    let (name, range) = split_name(selector);
    let version = parent.get("version").text().and_then(|version| Version::parse(version).ok());
    let range = range.and_then(|range| Range::parse(range).ok());
    parent.get("name").text().is_some_and(|parent| matches_wildcards(name, parent))
        && range.is_none_or(|range| version.is_some_and(|version| range.satisfies(&version)))
}

/// Splits `parent>name`, but not at the `>` of a range such as `name@>=1 || >2`.
fn split_parent(key: &str) -> (Option<&str>, &str) {
    let separator = key.match_indices('>').find(|&(at, _)| !key[..at].ends_with(['@', ' ', '|']));
    separator.map_or((None, key), |(at, _)| (Some(&key[..at]), &key[at + 1..]))
}
