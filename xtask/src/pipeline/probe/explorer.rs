//! Runs generated calls on traced copies of one or two versions of a library.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::answer::{Answer, Reply};
use super::call::{Call, Root, Value};
use super::code::{CodeMap, Outline, read_outline};
use super::examples;
use super::generate::{Generator, Origin};
use super::sandboxed::SandboxSide;
use super::side::{Batch, Side};
use super::subject::Subject;
use super::surface::{self, Surface};
use crate::model::code::ProblemCode;
use crate::model::problem::Problem;

const CALLS_PER_ROUND: usize = 250;
/// Costly calls come in smaller rounds, which then neither overrun a budget nor meet a deadline.
const STEPS_PER_ROUND: u64 = 250_000;
/// A generated call gets this many steps, or twice those of the costliest example.
const LEAST_STEPS_PER_CALL: u64 = 20_000;
const CALLS_PER_REACHED_POINT: usize = 400;
const LONGEST_CALL: usize = 800;
/// What a call that ends its worker counts as, and what more if that took a deadline.
const STEPS_OF_A_LOST_CALL: u64 = 400_000;
const STEPS_OF_A_LATE_CALL: u64 = 2_500_000;

/// A call, with each subject's reply. The calls of a round share a state, so a reply may depend on
/// an earlier call: ask again with [`Side::answer_alone`] before relying on it.
pub struct Trial {
    pub call: Call,
    pub origin: Origin,
    pub replies: Vec<Reply>,
}

pub struct Explorer {
    pub generator: Generator,
    pub code: Arc<CodeMap>,
    /// The traced copy of each subject.
    pub sides: Vec<SandboxSide>,
    /// How many different calls have run.
    pub calls: usize,
    steps: u64,
    round_size: usize,
    steps_per_call: u64,
    tried: HashSet<(String, String)>,
    /// How often each function has given no answer at great cost.
    hangs: BTreeMap<String, u32>,
}

impl Explorer {
    /// It calls what the first subject exports. Given two, it aims at the code in which they differ.
    pub fn new(subjects: &[&Subject], suite: Option<&str>) -> Result<Self, Problem> {
        let traced: Result<Vec<_>, Problem> = subjects.par_iter().map(|it| trace(it)).collect();
        let (outlines, sides): (Vec<_>, Vec<_>) = traced?.into_iter().unzip();
        let examples = || {
            let surface = Surface::of(&sides[0], &subjects[0].library().modules)?;
            let examples = examples::gather(subjects, suite, &surface);
            let unread = "its examples could not be read";
            Ok::<_, Problem>((
                examples.map_err(|error| error.problem(ProblemCode::Sandbox, unread))?,
                surface,
            ))
        };
        let (code, examples) = rayon::join(|| Arc::new(CodeMap::new(outlines)), examples);
        let (examples, surface) = examples?;
        let generator = Generator::new(code.clone(), surface, examples);
        let (tried, hangs) = Default::default();
        Ok(Self {
            generator,
            code,
            sides,
            calls: 0,
            steps: 0,
            round_size: 8,
            steps_per_call: LEAST_STEPS_PER_CALL,
            tried,
            hangs,
        })
    }

    /// The work done so far, in steps of the library's code. It is the same on every machine.
    pub fn steps(&self) -> u64 {
        let late_calls = self.sides.iter().map(SandboxSide::late_calls).max().unwrap_or(0);
        self.steps
            + u64::from(self.lost_calls()) * STEPS_OF_A_LOST_CALL
            + u64::from(late_calls) * STEPS_OF_A_LATE_CALL
    }

    /// Whether it has made so many calls, for so little code, that more would tell nothing.
    pub fn is_spent(&self) -> bool {
        self.calls >= 2000 + CALLS_PER_REACHED_POINT * self.generator.reached_points()
    }

    fn lost_calls(&self) -> u32 {
        self.sides.iter().map(SandboxSide::lost_calls).max().unwrap_or(0)
    }

    /// Runs some more calls. It gives none once it can think of no new one.
    pub fn round(&mut self) -> Result<Vec<Trial>, Problem> {
        let (calls, batch) = self.new_calls();
        let (lost_before, steps_before) = (self.lost_calls(), self.steps);
        let replies = self.answer(&batch)?;
        let has_lost = self.lost_calls() > lost_before;
        let (mut trials, mut objects) = (Vec::new(), Vec::new());
        for ((call, origin), replies) in calls.into_iter().zip(replies) {
            let steps = replies.iter().map(|reply| reply.steps).max().unwrap_or(0);
            let is_lost = |it: &Reply| has_lost && it.answer == Answer::Unknown && it.steps == 0;
            let is_huge = replies[0].answer.is_too_long();
            if steps > batch.steps || is_huge || replies.iter().any(is_lost) {
                *self.hangs.entry(call.function().to_owned()).or_default() += 1;
            }
            if origin == Origin::Example && replies[0].answer.is_returned() {
                self.steps_per_call = self.steps_per_call.max(2 * steps);
            }
            self.steps += steps + replies[0].overhead();
            objects.extend(self.generator.learn(&call, origin, &replies));
            trials.push(Trial { call, origin, replies });
        }
        self.calls += trials.len();
        let fitting = STEPS_PER_ROUND * trials.len() as u64 / (self.steps - steps_before).max(1);
        self.round_size = (fitting as usize).clamp(4, CALLS_PER_ROUND.min(4 * self.round_size));
        // Listing the members of an answer runs its call again.
        self.steps += objects.iter().map(|&at| self.generator.kept()[at].steps + 400).sum::<u64>();
        let kept = self.generator.kept();
        let members = surface::members(&self.sides[0], objects.iter().map(|&at| &kept[at].call))?;
        for (at, members) in objects.into_iter().zip(members) {
            members.into_iter().for_each(|members| self.generator.describe(at, members));
        }
        Ok(trials)
    }

    /// For each call of the batch, each side's reply.
    pub fn answer(&self, batch: &Batch) -> Result<Vec<Vec<Reply>>, Problem> {
        let by_side: Result<Vec<_>, Problem> =
            self.sides.par_iter().map(|side| side.answer(batch)).collect();
        let mut by_side = Vec::from_iter(by_side?.into_iter().map(Vec::into_iter));
        Ok(batch
            .calls
            .iter()
            .map(|_| by_side.iter_mut().filter_map(Iterator::next).collect())
            .collect())
    }

    fn new_calls(&mut self) -> (Vec<(Call, Origin)>, Batch) {
        let (mut calls, mut batch) = (Vec::new(), Batch::of([]));
        for _ in 0..CALLS_PER_ROUND * 20 {
            let Some((call, origin)) = self.generator.next_call() else { break };
            let written = (call.module().to_owned(), call.to_string());
            if written.1.len() < LONGEST_CALL
                && !self.may_hang(&call)
                && self.tried.insert(written.clone())
            {
                batch.calls.push(written);
                calls.push((call, origin));
            }
            if calls.len() == self.round_size {
                break;
            }
        }
        if calls.iter().all(|(_, origin)| *origin == Origin::Generated) {
            batch.steps = batch.steps.min(self.steps_per_call);
        }
        (calls, batch)
    }

    /// A large number is the usual cause of a hang, so a function that has hung gets no more of
    /// them. One that hangs all the same is left alone.
    fn may_hang(&self, call: &Call) -> bool {
        let is_large =
            |value: &Value| matches!(value, Value::Number(number) if number.abs() > 3000.0);
        let hangs = call.invocations().filter_map(|at| self.hangs.get(call.name_at(at))).max();
        let allocates = |value: &Value| matches!(value, Value::Call(it) if it.root == Root::Global("Uint8Array") && it.has_value(&is_large));
        call.has_value(&allocates)
            || hangs.is_some_and(|&hangs| hangs > 100 || call.has_value(&is_large))
    }
}

fn trace(subject: &Subject) -> Result<(Outline, SandboxSide), Problem> {
    let outline = read_outline(&subject.bundle);
    let mut outline =
        outline.map_err(|error| error.problem(ProblemCode::Bundle, "it cannot be traced"))?;
    let traced = subject.with_bundle(std::mem::take(&mut outline.traced))?;
    Ok((outline, SandboxSide::start(&traced.libraries, 0)?))
}
