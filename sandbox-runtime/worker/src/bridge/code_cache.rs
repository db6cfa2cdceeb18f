//! Which modules are compiled in the heap image, and which are worth adding to it.

use std::collections::BTreeMap;

use crate::engine::PrecompiledScript;
use crate::modules::ModuleId;

#[derive(Default)]
pub(crate) struct CodeCache {
    /// None for a module that has been wanted, and is not in the image.
    known: BTreeMap<ModuleId, Option<PrecompiledScript>>,
    wanted: Vec<ModuleId>,
}

impl CodeCache {
    /// The first miss for a module makes it wanted.
    pub(super) fn get(&mut self, id: &ModuleId) -> Option<PrecompiledScript> {
        *self.known.entry(id.clone()).or_insert_with(|| {
            self.wanted.push(id.clone());
            None
        })
    }

    pub(crate) fn take_wanted(&mut self) -> Vec<ModuleId> {
        std::mem::take(&mut self.wanted)
    }

    pub(crate) fn insert(&mut self, id: ModuleId, script: PrecompiledScript) {
        self.known.insert(id, Some(script));
    }
}
