//! The work that calls keep repeating, which is added to the heap image before the next call.

use std::collections::BTreeSet;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ImageStep {
    /// The plugin's top level. It sorts first, to see the engine as a first call does.
    Main,
    Compile(String),
    Load(String),
}

#[derive(Default)]
pub(crate) struct ImagePlan {
    seen: BTreeSet<ImageStep>,
    waiting: Vec<ImageStep>,
}

impl ImagePlan {
    pub(crate) fn add(&mut self, step: ImageStep) {
        if self.seen.insert(step.clone()) {
            self.waiting.push(step);
        }
    }

    pub(crate) fn take_waiting(&mut self) -> Vec<ImageStep> {
        let mut steps = std::mem::take(&mut self.waiting);
        // The sort is stable, so that modules load in the order in which they finished loading.
        steps.sort_by_key(|step| *step != ImageStep::Main);
        steps
    }
}
