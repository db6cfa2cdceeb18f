//! Guesses which change is behind a difference: the changed point that most often comes with one.

use std::collections::HashSet;
use std::sync::Arc;

use crate::pipeline::probe::{Call, CodeMap, FunctionId, Nearness, Reply};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Function(FunctionId),
    /// The call ran no changed code, so data changed. This is the function that it calls.
    Data(String),
}

pub struct Causes {
    code: Arc<CodeMap>,
    /// For each point, how many ways through it gave equal answers, and how many did not.
    counts: Vec<[u32; 2]>,
    seen: HashSet<(u64, bool)>,
}

impl Causes {
    pub fn new(code: Arc<CodeMap>) -> Self {
        Self { counts: vec![[0; 2]; code.points.len()], code, seen: HashSet::new() }
    }

    pub fn count(&mut self, replies: &[Reply], differs: bool) {
        if self.seen.insert((Reply::way(replies), differs)) {
            for point in self.code.passed(replies) {
                self.counts[point][usize::from(differs)] += 1;
            }
        }
    }

    pub fn of(&self, call: &Call, replies: &[Reply]) -> Cause {
        let points = &self.code.points;
        let near = self
            .code
            .passed(replies)
            .into_iter()
            .filter(|&it| points[it].nearness != Nearness::Far);
        // Of equals it takes the last, which is in the new version.
        match near.max_by_key(|&point| (points[point].nearness, self.blame(point))) {
            Some(point) => Cause::Function(points[point].function),
            None => Cause::Data(call.function().to_owned()),
        }
    }

    /// The share of differences among the ways through a point, in thousandths. A point that few
    /// have passed gets less.
    fn blame(&self, point: usize) -> u64 {
        let [equal, different] = self.counts[point].map(u64::from);
        1000 * different / (equal + different + 3)
    }

    /// Whether two causes are one, as a function's old and new versions are.
    pub fn are_one(&self, first: &Cause, second: &Cause) -> bool {
        match (first, second) {
            (Cause::Function(first), Cause::Function(second)) if first.bundle != second.bundle => {
                self.code.name_of(*first) == self.code.name_of(*second)
            }
            _ => first == second,
        }
    }
}
