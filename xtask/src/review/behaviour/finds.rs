//! From the many calls that seemed to differ to a few that do, one for each cause.

use std::collections::BTreeMap;
use std::mem::discriminant;

use super::causes::{Cause, Causes};
use super::contrast::{ContrastKind, is_about_the_release};
use super::pair::Pair;
use super::shrink::shrink;
use crate::model::problem::Problem;
use crate::pipeline::probe::{Answer, Call, Examples, Origin, Reply, Shown, Step, Trial, Value};

const MOST_FINDS: usize = 8;
const MOST_CAUSES_TRIED: usize = 14;
const TRIES_PER_CAUSE: usize = 8;
const TRIES_PER_FUNCTION: usize = 3;

/// A trial whose replies differed.
pub struct Suspect {
    pub trial: Trial,
    pub rank: Rank,
    pub is_confirmed: bool,
}

/// The lower, the likelier a real caller is to meet it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    kind: ContrastKind,
    strangeness: usize,
    length: usize,
}

/// A call that differs in fresh states, with the real bytecode.
pub struct Find {
    pub call: Call,
    pub replies: [Reply; 2],
    rank: Rank,
}

pub struct Finder<'a> {
    /// Nothing hangs here, so every call comes here first.
    pub traced: Pair<'a>,
    pub real: Pair<'a>,
    pub examples: &'a Examples,
}

impl Rank {
    /// Whether a reviewer would take it for a change of behaviour without a second look.
    pub fn is_plain(self) -> bool {
        self.kind <= ContrastKind::Refusal
    }

    pub fn of(call: &Call, kind: ContrastKind, origin: Origin, examples: &Examples) -> Self {
        let is_data = call.invocations().next().is_none();
        Self {
            kind: if is_data { kind.max(ContrastKind::Field) } else { kind },
            strangeness: if origin == Origin::Example { 0 } else { strangeness(call, examples) },
            length: call.to_string().len(),
        }
    }
}

/// How unlike the documented calls a call is.
pub fn strangeness(call: &Call, examples: &Examples) -> usize {
    let of_step = |index: usize| {
        let (name, arguments) =
            (call.name_at(index), call.steps[index].arguments().map_or(&[][..], Vec::as_slice));
        let is_alike = |known: &Vec<Value>| {
            known.len().min(1) <= arguments.len()
                && known
                    .iter()
                    .zip(arguments)
                    .all(|(known, given)| discriminant(known) == discriminant(given))
        };
        let is_documented = matches!(name, "" | "default") || examples.documented.contains(name);
        let has_example =
            examples.arguments.get(name).is_some_and(|lists| lists.iter().any(is_alike));
        2 * usize::from(!is_documented) + usize::from(!has_example)
    };
    let is_odd = |value: &Value| match value {
        Value::Code(code) => code != "true" && code != "false",
        Value::Call(inner) => !inner.module().is_empty(),
        Value::Number(number) => !number.is_finite(),
        Value::Text(text) => {
            text.is_empty() || text.contains(|c: char| c.is_control() && !c.is_whitespace())
        }
        _ => false,
    };
    call.invocations().map(of_step).max().unwrap_or(0) + usize::from(call.has_value(&is_odd))
}

impl Finder<'_> {
    /// The best find of each cause, best first.
    pub fn select(
        &self,
        mut suspects: Vec<Suspect>,
        causes: &Causes,
    ) -> Result<Vec<Find>, Problem> {
        suspects.sort_by_key(|suspect| suspect.rank);
        let mut groups = BTreeMap::<Cause, Vec<&Suspect>>::new();
        for suspect in &suspects {
            groups
                .entry(causes.of(&suspect.trial.call, &suspect.trial.replies))
                .or_default()
                .push(suspect);
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|(_, group)| group[0].rank);
        let mut place = 0..;
        groups.retain(|(_, group)| {
            place.next() < Some(3 * MOST_CAUSES_TRIED) || group.iter().any(|it| it.is_confirmed)
        });
        let (mut finds, mut explained, mut tried) = (Vec::<Find>::new(), Vec::new(), 0);
        for (cause, group) in groups {
            let is_explained =
                |cause: &Cause, known: &[Cause]| known.iter().any(|it| causes.are_one(it, cause));
            if is_explained(&cause, &explained) {
                continue;
            }
            let Some((at, large)) = self.first_confirmed(&group)? else { continue };
            let find = self.smallest(group[at])?.unwrap_or(large);
            // Without what was cut away, the call may turn out to show a known cause.
            let own_cause = causes.of(&find.call, &find.replies);
            let repeats = |known: &Find| {
                known.is_like(&find) || causes.explains(&known.replies, &find.replies)
            };
            if !is_explained(&own_cause, &explained) && !finds.iter().any(repeats) {
                finds.push(find);
            }
            explained.extend([cause, own_cause]);
            tried += 1;
            if finds.len() == MOST_FINDS || tried == MOST_CAUSES_TRIED {
                break;
            }
        }
        finds.sort_by_key(|find| find.rank);
        // The class of an error is worth a line only where nothing else is.
        if finds.first().is_some_and(|best| best.rank.kind != ContrastKind::ErrorClass) {
            finds.retain(|find| find.rank.kind != ContrastKind::ErrorClass);
        }
        Ok(finds)
    }

    /// A cut can lead to a call that differs only by chance, so an earlier one may have to do.
    fn smallest(&self, Suspect { trial, rank, .. }: &Suspect) -> Result<Option<Find>, Problem> {
        let cost = trial.replies.iter().map(|reply| reply.steps).max().unwrap_or(0);
        let shrunk = shrink(&trial.call, cost, rank.kind, self.traced)?;
        let finds =
            shrunk.iter().rev().take(TRIES_PER_CAUSE).map(|call| self.confirm(call, trial.origin));
        finds.filter_map(Result::transpose).next().transpose()
    }

    /// The first that holds, by its place. It tries only a few, and few of any one function.
    pub fn first_confirmed(&self, suspects: &[&Suspect]) -> Result<Option<(usize, Find)>, Problem> {
        let mut tried = Vec::new();
        for (at, Suspect { trial, is_confirmed, .. }) in suspects.iter().enumerate() {
            let function = trial.call.function();
            let of_function = tried.iter().filter(|it| **it == function).count();
            if *is_confirmed || (tried.len() < TRIES_PER_CAUSE && of_function < TRIES_PER_FUNCTION)
            {
                tried.push(function);
                if let Some(find) = self.confirm(&trial.call, trial.origin)? {
                    return Ok(Some((at, find)));
                }
            }
        }
        Ok(None)
    }

    fn confirm(&self, call: &Call, origin: Origin) -> Result<Option<Find>, Problem> {
        let replies = self.traced.answer_alone(call, 0)?;
        let Some(contrast) = self.traced.contrast(&replies) else { return Ok(None) };
        let rank = Rank::of(call, contrast.kind, origin, self.examples);
        let is_narrowed = !contrast.narrowing.is_empty();
        let call = contrast.narrowing.into_iter().fold(call.clone(), Call::then);
        let replies = if is_narrowed { self.traced.answer_alone(&call, 0)? } else { replies };
        let holds = self.traced.contrast(&replies).is_some()
            && !reads_the_release(&call)
            && !self.uses_what_was_added(&call, &replies[0])?
            && self.real.repeats(&call, &replies)?;
        Ok(holds.then_some(Find { call, replies, rank }))
    }

    /// No caller of the old version uses an export or a method that it lacks.
    fn uses_what_was_added(&self, call: &Call, before: &Reply) -> Result<bool, Problem> {
        let mut calls = vec![call.clone()];
        while let Some(mut call) = calls.pop() {
            let first = call.invocations().next().unwrap_or(call.steps.len());
            let mut paths = Vec::from_iter((1..=first.min(2)).map(|length| call.prefix(length)));
            for index in call.invocations().filter(|_| !before.answer.is_returned()) {
                paths.push(match &call.steps[index] {
                    Step::Prepare(name, _) => call.prefix(index).get(name),
                    _ => call.prefix(index),
                });
            }
            for path in paths.iter().filter(|path| !path.module().is_empty()) {
                let found = self.traced.before.answer_alone(path, 0)?.answer.shown();
                // A key that an exported table gained is data that changed.
                let is_key = path.steps.len() == 2 && call.invocations().next().is_none();
                if found == Some(Shown::Code("undefined".into())) && !is_key {
                    return Ok(true);
                }
            }
            let mut values =
                Vec::from_iter(call.steps.iter_mut().filter_map(Step::arguments_mut).flatten());
            while let Some(value) = values.pop() {
                match value {
                    Value::Call(inner) => calls.push(inner.clone()),
                    _ => values.extend(value.parts_mut()),
                }
            }
        }
        Ok(false)
    }
}

/// Whether a call reads an export such as `lib.version`, which may be numbers and not a text.
pub fn reads_the_release(call: &Call) -> bool {
    let path = call
        .steps
        .iter()
        .map_while(|step| if let Step::Get(name) = step { Some(name) } else { None });
    let has_input = call.has_value(&|_| true);
    (!has_input && path.into_iter().any(|name| is_about_the_release(name)))
        || call.has_value(&|value| matches!(value, Value::Call(inner) if reads_the_release(inner)))
}

impl Find {
    /// Whether a reader would take the two for the same thing.
    fn is_like(&self, other: &Self) -> bool {
        let answers = |find: &Self| find.replies.clone().map(|reply| reply.answer);
        let says_little = |answer: &Answer| answer.to_string().len() < 6 || !answer.is_returned();
        let input = |find: &Self| find.call.steps.iter().find_map(Step::arguments).cloned();
        let is_same_use =
            self.call.function() == other.call.function() || input(self) == input(other);
        self.call == other.call
            || (answers(self) == answers(other)
                && (is_same_use || !answers(self).iter().all(says_little)))
    }
}
