//! Which plugin a tag in a template belongs to.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::error::Error;
use crate::plugin::{PerPlugin, Plugin};
use crate::template::TagFailure;

/// Why a plugin's tags could not be listed.
pub(super) enum DiscoveryFailure {
    /// The plugin had its full time and does not load, so it owns no tag.
    Broken(Error),
    /// It was never properly asked, as when no worker came free. It may own any tag.
    NotAsked(Error),
}

pub(super) type Discover<'a> = &'a dyn Fn(&Plugin) -> Result<BTreeSet<String>, DiscoveryFailure>;

#[derive(Clone)]
enum KnownTags {
    Names(Arc<BTreeSet<String>>),
    Broken,
}

#[derive(Default)]
pub(super) struct TagOwners(PerPlugin<KnownTags>);

impl TagOwners {
    /// Two owners are an error, so that one plugin cannot take over another's tag and arguments.
    /// A plugin that was found broken is tried again only for a tag that no other has.
    pub(super) fn find<'a>(
        &self,
        tag: &str,
        plugins: &'a [Plugin],
        discover: Discover<'_>,
    ) -> Result<&'a Plugin, TagFailure> {
        let is_broken = |plugin: &&Plugin| matches!(self.0.get(plugin), Some(KnownTags::Broken));
        let (broken, others): (Vec<_>, Vec<_>) = plugins.iter().partition(is_broken);
        let mut first_fault = None;
        for candidates in [others, broken] {
            let mut owner: Option<&Plugin> = None;
            for plugin in candidates {
                match (self.has_tag(plugin, tag, discover), owner) {
                    (Ok(true), Some(first)) if first.id() != plugin.id() => {
                        let (first, other) = (first.id(), plugin.id());
                        return Err(TagFailure::NoSingleOwner(format!(
                            "both {first} and {other} have the tag '{tag}'; load only one"
                        )));
                    }
                    (Ok(true), None) => owner = Some(plugin),
                    (Ok(_), _) => {}
                    (Err(DiscoveryFailure::Broken(error)), _) => {
                        _ = first_fault.get_or_insert(error)
                    }
                    (Err(DiscoveryFailure::NotAsked(error)), _) => {
                        return Err(TagFailure::Call(error));
                    }
                }
            }
            if let Some(owner) = owner {
                return Ok(owner);
            }
        }
        let nobody = || TagFailure::NoSingleOwner(format!("no plugin has the tag '{tag}'"));
        Err(first_fault.map_or_else(nobody, TagFailure::Call))
    }

    pub(super) fn has_tag(
        &self,
        plugin: &Plugin,
        tag: &str,
        discover: Discover<'_>,
    ) -> Result<bool, DiscoveryFailure> {
        if let Some(KnownTags::Names(names)) = self.0.get(plugin) {
            return Ok(names.contains(tag));
        }
        let names = discover(plugin).inspect_err(|failure| {
            // Another thread may have listed its tags meanwhile.
            if matches!(failure, DiscoveryFailure::Broken(_)) && self.0.get(plugin).is_none() {
                self.0.insert(plugin, KnownTags::Broken);
            }
        })?;
        let has_tag = names.contains(tag);
        self.0.insert(plugin, KnownTags::Names(names.into()));
        Ok(has_tag)
    }
}
