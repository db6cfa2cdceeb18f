//! Which parts of a bundle another version of it lacks.

use std::collections::{HashMap, HashSet};

use super::outline::{Outline, Word};

/// How close a point is to a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nearness {
    Far,
    /// In a function that changed, or that names a function or a value that did.
    Near,
    /// It has a changed statement, or one that names a changed value.
    Changed,
}

pub struct Changes {
    pub functions: Vec<bool>,
    pub pieces: Vec<bool>,
    pub points: Vec<Nearness>,
}

impl Changes {
    /// It compares by hash and ignores order, so code that only moved has not changed, and a
    /// minified file is as good as any.
    pub fn of(outline: &Outline, other: &Outline) -> Self {
        let hashes = |it: &Outline| Vec::from_iter(it.functions.iter().map(|it| Some(it.hash)));
        let functions = unmatched(&hashes(outline), &hashes(other));
        let other_functions = unmatched(&hashes(other), &hashes(outline));
        let hashes = |it: &Outline, changed: &[bool]| {
            Vec::from_iter(it.pieces.iter().map(|it| changed[it.function].then_some(it.hash)))
        };
        let pieces = unmatched(&hashes(outline, &functions), &hashes(other, &other_functions));
        let mut changes = Self { functions, pieces, points: Vec::new() };
        changes.points = changes.nearness(outline);
        changes
    }

    fn nearness(&self, outline: &Outline) -> Vec<Nearness> {
        let changed =
            outline.functions.iter().zip(&self.functions).filter(|(_, changed)| **changed);
        let functions: HashSet<_> = changed.filter_map(|(it, _)| it.variable.as_ref()).collect();
        let (mut near, mut pieces) = (self.functions.clone(), self.pieces.clone());
        // A value that is made from a changed one has changed too.
        for _ in 0..3 {
            let changed = outline.pieces.iter().zip(&pieces).filter(|(_, changed)| **changed);
            let values: HashSet<_> = changed.filter_map(|(it, _)| it.defines.as_ref()).collect();
            for (word, piece) in &outline.words {
                let Word::Mention(variable) = word else { continue };
                pieces[*piece] |= values.contains(variable);
                near[outline.pieces[*piece].function] |=
                    pieces[*piece] || functions.contains(variable);
            }
        }
        let of_function =
            |&function: &usize| if near[function] { Nearness::Near } else { Nearness::Far };
        let mut points = Vec::from_iter(outline.points.iter().map(of_function));
        for (index, piece) in outline.pieces.iter().enumerate() {
            if self.pieces[index] || (pieces[index] && !self.functions[piece.function]) {
                points[piece.point] = Nearness::Changed;
            }
        }
        points
    }
}

/// Whether `own` has each of its hashes more often than `other` does.
fn unmatched(own: &[Option<u64>], other: &[Option<u64>]) -> Vec<bool> {
    let mut surplus = HashMap::<u64, i64>::new();
    own.iter().flatten().for_each(|hash| *surplus.entry(*hash).or_default() += 1);
    other.iter().flatten().for_each(|hash| *surplus.entry(*hash).or_default() -= 1);
    own.iter().map(|hash| hash.is_some_and(|hash| surplus[&hash] > 0)).collect()
}
