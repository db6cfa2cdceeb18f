//! Grows the heap image by the work that calls keep repeating.
//!
//! A call notes what it compiled, and what it loaded without an effect. Before the next call each
//! of those steps is done once more and saved. A step that turns out to have an effect is undone,
//! so no clock reading, random number or log line is ever frozen into the image.

use std::collections::BTreeSet;

use super::Worker;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Step {
    /// The plugin's top level. It sorts first, to see the engine as a first call does.
    Main,
    Compile(String),
    Load(String),
}

#[derive(Default)]
pub(super) struct Wishes {
    seen: BTreeSet<Step>,
    waiting: Vec<Step>,
}

impl Wishes {
    pub(super) fn add(&mut self, step: Step) {
        if self.seen.insert(step.clone()) {
            self.waiting.push(step);
        }
    }
}

impl Worker {
    pub(super) fn warm(&mut self) {
        let mut steps = std::mem::take(&mut self.bridge.wishes.borrow_mut().waiting);
        // Stable, so that modules load in the order in which they finished loading.
        steps.sort_by_key(|step| *step != Step::Main);
        for step in steps {
            let (effects, before) = (self.bridge.effects.get(), self.engine.memory_used());
            self.bridge.muted.set(true);
            match &step {
                Step::Main => self.run("main", vec![]),
                Step::Compile(id) => self.run("compile", vec![id.as_str().into()]),
                Step::Load(id) => self.run("load", vec![id.as_str().into()]),
            }
            self.run("seal", vec![]);
            self.bridge.muted.set(false);
            let failed =
                self.bridge.outcome.take().is_some() || self.bridge.effects.get() != effects;
            // Every call pays for the image, so only the top level may take much of its memory.
            let used = self.engine.memory_used();
            let too_large =
                step != Step::Main && used > before && used > self.bridge.setup.limits.memory / 4;
            if failed || too_large {
                self.engine.restore();
            } else {
                self.engine.save();
            }
        }
    }
}
