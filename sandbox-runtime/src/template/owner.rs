//! Which plugin a tag in a template belongs to.

use std::sync::atomic::Ordering::Relaxed;

use crate::{Error, Plugin, Sandbox, TemplateError};

impl Sandbox {
    /// Two owners are an error, so that one plugin cannot take over another's tag and arguments.
    /// A plugin that once failed to load is tried again only for a tag that no other has.
    pub(super) fn owner_of(
        &self,
        tag: &str,
        fault: impl Fn(String) -> TemplateError,
    ) -> Result<&Plugin, Error> {
        if let Some(caller) = self.plugins.first().filter(|_| self.is_nested())
            && self.has_tag(caller, tag)?
        {
            return Ok(caller);
        }
        let (doubtful, sound): (Vec<_>, Vec<_>) =
            self.plugins.iter().partition(|plugin| plugin.source.failed_discovery.load(Relaxed));
        let mut failure = None;
        for candidates in [sound, doubtful] {
            let mut owners = candidates.into_iter().filter(|plugin| {
                self.has_tag(plugin, tag).unwrap_or_else(|error| {
                    failure.get_or_insert(error);
                    false
                })
            });
            let Some(first) = owners.next() else { continue };
            let Some(other) = owners.find(|other| other.id() != first.id()) else {
                return Ok(first);
            };
            let (first, other) = (first.id(), other.id());
            return Err(fault(format!(
                "both {first} and {other} have the tag '{tag}'; load only one"
            ))
            .into());
        }
        Err(failure.unwrap_or_else(|| fault(format!("no plugin has the tag '{tag}'")).into()))
    }

    fn has_tag(&self, plugin: &Plugin, tag: &str) -> Result<bool, Error> {
        let source = &plugin.source;
        if source.tag_names.get().is_none() {
            let exports = self.discover(plugin);
            source.failed_discovery.store(
                exports.as_ref().is_err_and(|error| !matches!(error, Error::Cancelled)),
                Relaxed,
            );
            let names = exports?.tags.into_iter().map(|tag| tag.name).collect();
            source.tag_names.get_or_init(|| names);
        }
        Ok(source.tag_names.get().is_some_and(|names| names.contains(tag)))
    }
}
