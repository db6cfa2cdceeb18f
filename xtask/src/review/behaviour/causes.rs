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

    /// Says whether no earlier call took this way with this outcome.
    pub fn count(&mut self, replies: &[Reply], differs: bool) -> bool {
        let is_new = self.seen.insert((Reply::way(replies), differs));
        if is_new {
            for point in self.code.passed(replies) {
                self.counts[point][usize::from(differs)] += 1;
            }
        }
        is_new
    }

    pub fn of(&self, call: &Call, replies: &[Reply]) -> Cause {
        match self.culprit(&self.code.passed(replies)) {
            Some(point) => Cause::Function(self.code.points[point].function),
            None => Cause::Data(call.function().to_owned()),
        }
    }

    /// Whether the point that is to blame for `known` may as well be to blame for `other`.
    pub fn explains(&self, known: &[Reply], other: &[Reply]) -> bool {
        let passed = self.code.passed(other);
        let culprits = self.culprit(&self.code.passed(known)).zip(self.culprit(&passed));
        culprits.is_some_and(|(known, own)| {
            passed.contains(&known) && 3 * self.blame(known) >= 2 * self.blame(own)
        })
    }

    fn culprit(&self, passed: &[usize]) -> Option<usize> {
        let nearness = |point: usize| self.code.points[point].nearness;
        let near = passed.iter().copied().filter(|&point| nearness(point) != Nearness::Far);
        // Of equals it takes the last, which is in the new version.
        near.max_by_key(|&point| (nearness(point), self.blame(point)))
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
