//! The calls that are worth changing further, and which of them to take next.

use std::collections::{BTreeSet, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;

use crate::pipeline::probe::answer::{Answer, Member, Reply};
use crate::pipeline::probe::call::{Call, Value};
use crate::pipeline::probe::code::{CodeMap, FunctionId, Nearness};

const CALLS_PER_POINT: usize = 24;

pub struct KeptCall {
    pub call: Call,
    pub functions: Vec<FunctionId>,
    /// What can be called on its answer, with the answer itself first.
    pub members: Vec<Member>,
    /// Whether the first side returned a value.
    pub is_accepted: bool,
    /// What it returned, if that is short and plain.
    pub answer: Option<Value>,
    pub steps: u64,
}

pub struct Corpus {
    pub kept: Vec<KeptCall>,
    /// For each point, some kept calls that pass it.
    by_point: Vec<Vec<usize>>,
    /// Whether a call that was accepted has passed each point.
    is_accepted_at: Vec<bool>,
    /// The points that some call has passed, by their nearness.
    pub reached: [Vec<usize>; 3],
    /// Hashes of the ways that calls took through the code, and of the kinds of their answers.
    seen: HashSet<u64>,
}

impl Corpus {
    pub fn new(code: &CodeMap) -> Self {
        let (kept, reached, seen) = Default::default();
        let points = code.points.len();
        Self {
            kept,
            by_point: vec![Vec::new(); points],
            is_accepted_at: vec![false; points],
            reached,
            seen,
        }
    }

    /// Keeps an example, and a call that did something new. Says whether it kept this one.
    pub fn offer(
        &mut self,
        call: &Call,
        replies: &[Reply],
        is_example: bool,
        code: &CodeMap,
        rng: &mut Rng,
    ) -> bool {
        if replies.iter().any(|reply| reply.answer == Answer::Unknown) {
            return false;
        }
        let is_accepted = replies[0].answer.is_returned();
        let is_new_kind = self.is_new((call.function(), kind_of(&replies[0].answer)));
        let is_new_way = self.is_new(Reply::way(replies));
        let is_wanted = is_accepted && (is_example || is_new_kind);
        if !is_new_way && !is_wanted {
            return false;
        }
        let passed = code.passed(replies);
        let is_first = |&point: &usize| {
            self.by_point[point].is_empty() || (is_accepted && !self.is_accepted_at[point])
        };
        let is_rare = |&point: &usize| {
            let room =
                if code.points[point].nearness == Nearness::Far { 2 } else { CALLS_PER_POINT };
            self.by_point[point].len() < room
        };
        if !(is_wanted
            || passed.iter().any(is_first)
            || (is_accepted && passed.iter().any(is_rare)))
        {
            return false;
        }
        let index = self.kept.len();
        for &point in &passed {
            self.is_accepted_at[point] |= is_accepted;
            let calls = &mut self.by_point[point];
            if calls.is_empty() {
                self.reached[code.points[point].nearness as usize].push(point);
            }
            match calls.len() < CALLS_PER_POINT {
                true => calls.push(index),
                false if rng.u8(..4) == 0 => calls[rng.usize(..CALLS_PER_POINT)] = index,
                false => {}
            }
        }
        let functions =
            BTreeSet::from_iter(passed.iter().map(|&point| code.points[point].function));
        let (functions, steps) = (functions.into_iter().collect(), replies[0].steps);
        self.kept.push(KeptCall {
            call: call.clone(),
            functions,
            members: Vec::new(),
            answer: None,
            is_accepted,
            steps,
        });
        true
    }

    fn is_new(&mut self, key: impl Hash) -> bool {
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        self.seen.insert(hasher.finish())
    }

    /// A call, and the point for whose sake it was chosen. Each changed point gets the same share,
    /// however few calls pass it.
    pub fn choose(&self, rng: &mut Rng) -> Option<(&KeptCall, Option<usize>)> {
        let [far, near, changed] = &self.reached;
        let points = match rng.u8(..100) {
            0..45 if !changed.is_empty() => changed,
            0..68 if !near.is_empty() => near,
            0..88 => far,
            _ => &Vec::new(),
        };
        let point = rng.choice(points).copied();
        let mut one = || match point {
            Some(point) => rng.choice(&self.by_point[point]).map(|&index| &self.kept[index]),
            None => rng.choice(&self.kept),
        };
        // Of two, it takes the one that was accepted, or else that is far cheaper.
        let better = [one()?, one()?]
            .into_iter()
            .min_by_key(|it| (!it.is_accepted, (it.steps / 200).checked_ilog(4)));
        Some((better?, point))
    }
}

/// The start of an answer's type, and its rough size.
fn kind_of(answer: &Answer) -> (Option<&str>, u32) {
    match answer {
        Answer::Returned(json) => (json.get(..7), json.len().ilog2()),
        _ => (None, 0),
    }
}
