//! The code under probe: one bundle or two, with one numbering of their points and functions.

mod changes;
mod outline;
mod reader;
mod tracing;

use std::collections::BTreeSet;

use changes::Changes;
pub use changes::Nearness;
pub use outline::{Outline, Word};
pub use reader::read_outline;

use super::answer::Reply;

pub struct CodeMap {
    pub bundles: Vec<MappedBundle>,
    pub points: Vec<Point>,
}

pub struct MappedBundle {
    pub outline: Outline,
    pub changes: Changes,
    first_point: usize,
}

#[derive(Clone, Copy)]
pub struct Point {
    pub function: FunctionId,
    pub nearness: Nearness,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId {
    pub bundle: usize,
    pub index: usize,
}

impl CodeMap {
    /// Of two outlines, each is compared with the other. One alone has no changes.
    pub fn new(outlines: Vec<Outline>) -> Self {
        let pairs = outlines.iter().zip(outlines.iter().rev());
        let changes = Vec::from_iter(pairs.map(|(own, other)| Changes::of(own, other)));
        let mut map = Self { bundles: Vec::new(), points: Vec::new() };
        for (bundle, (outline, changes)) in outlines.into_iter().zip(changes).enumerate() {
            let first_point = map.points.len();
            let points = outline.points.iter().zip(&changes.points);
            map.points.extend(points.map(|(&index, &nearness)| Point {
                function: FunctionId { bundle, index },
                nearness,
            }));
            map.bundles.push(MappedBundle { outline, changes, first_point });
        }
        map
    }

    /// The points that a call passed, given its reply from each bundle.
    pub fn passed(&self, replies: &[Reply]) -> Vec<usize> {
        let mut passed = Vec::new();
        for (bundle, reply) in self.bundles.iter().zip(replies) {
            let own = reply.points().filter(|point| *point < bundle.outline.points.len());
            passed.extend(own.map(|point| bundle.first_point + point));
        }
        passed
    }

    pub fn has_changes(&self) -> bool {
        self.bundles.iter().any(|bundle| bundle.changes.functions.contains(&true))
    }

    /// The names of the functions that changed, or that use what did.
    pub fn names_near_changes(&self) -> BTreeSet<&str> {
        let near = self.points.iter().filter(|point| point.nearness != Nearness::Far);
        near.map(|point| self.name_of(point.function)).collect()
    }

    /// Empty for a function without a name.
    pub fn name_of(&self, FunctionId { bundle, index }: FunctionId) -> &str {
        let name = &self.bundles[bundle].outline.functions[index].name;
        name.trim_end_matches(|c: char| c.is_ascii_digit())
    }

    /// The literals that look like the number of a release, and that only one bundle has.
    pub fn changed_versions(&self) -> impl Iterator<Item = &String> {
        let [first, last] =
            [0, self.bundles.len() - 1].map(|at| &self.bundles[at].outline.versions);
        first.symmetric_difference(last)
    }
}
