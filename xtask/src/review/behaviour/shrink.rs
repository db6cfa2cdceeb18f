//! Makes a call smaller while its answers still differ in the same way.

use super::contrast::ContrastKind;
use super::pair::Pair;
use crate::model::problem::Problem;
use crate::pipeline::probe::{Batch, Call, Invocation, Step, Value};

const MOST_TRIES: usize = 320;
const MOST_STEPS: u64 = 400_000;
const TRIES_PER_BATCH: usize = 10;

/// Gives ever smaller calls. `cost` is the steps that `call` takes.
pub fn shrink(
    call: &Call,
    cost: u64,
    kind: ContrastKind,
    pair: Pair,
) -> Result<Vec<Call>, Problem> {
    let mut shrunk = Vec::new();
    let holds = |replies: &_| pair.contrast(replies).is_some_and(|found| found.kind <= kind);
    let (mut tries, mut steps) = (0, 0);
    // After a success it goes on from the same place, as what failed before will mostly fail again.
    let (mut place, mut has_shrunk, mut options) = (0, false, smaller_calls(call));
    while tries < MOST_TRIES && steps < MOST_STEPS {
        if place >= options.len() {
            if !std::mem::take(&mut has_shrunk) {
                break;
            }
            place = 0;
            continue;
        }
        let batch = &options[place..options.len().min(place + TRIES_PER_BATCH)];
        let replies = pair.answer(&Batch { steps: 2 * cost + 5000, ..Batch::of(batch) })?;
        tries += batch.len();
        steps += replies.iter().map(|[before, after]| before.steps.max(after.steps)).sum::<u64>();
        match replies.iter().position(holds) {
            // A later call of a batch may differ only by what an earlier one left behind.
            Some(at) if at == 0 || holds(&pair.answer_alone(&batch[at], 0)?) => {
                let call = batch[at].clone();
                (place, has_shrunk, options) = (place + at, true, smaller_calls(&call));
                shrunk.push(call);
            }
            Some(at) => place += at + 1,
            None => place += batch.len(),
        }
    }
    Ok(shrunk)
}

/// Each differs from `call` by one cut. No argument changes its type, so a call that looked like
/// real use still does.
fn smaller_calls(call: &Call) -> Vec<Call> {
    let mut calls = Vec::new();
    let mut edit = |change: &dyn Fn(&mut Vec<Step>)| {
        let mut smaller = call.clone();
        change(&mut smaller.steps);
        calls.push(smaller);
    };
    let first = call.invocations().next().unwrap_or(usize::MAX);
    for index in call.invocations() {
        if index + 1 < call.steps.len() {
            edit(&|steps| steps.truncate(index + 1));
        }
        match (&call.steps[index], call.steps[..index].last()) {
            (Step::Prepare(..), _) => edit(&|steps| drop(steps.remove(index))),
            (Step::Invoke(Invocation::InPlace | Invocation::Callback, arguments), _) => {
                edit(&|steps| steps[index] = Step::Invoke(Invocation::Plain, arguments.clone()));
            }
            (_, Some(Step::Get(_))) if index > first => {
                edit(&|steps| drop(steps.drain(index - 1..=index)))
            }
            _ => {}
        }
    }
    for index in call.invocations() {
        let arguments = call.steps[index].arguments().map_or(&[][..], Vec::as_slice);
        let kept = if index == first { 1 } else { 0 };
        let shorter = (kept..arguments.len()).map(|length| arguments[..length].to_vec());
        for smaller in shorter.chain(with_smaller_item(arguments)) {
            edit(&|steps| {
                steps[index].arguments_mut().into_iter().for_each(|it| it.clone_from(&smaller))
            });
        }
    }
    calls
}

fn with_smaller_item(items: &[Value]) -> impl Iterator<Item = Vec<Value>> {
    items.iter().enumerate().flat_map(move |(at, item)| {
        smaller_values(item)
            .into_iter()
            .map(move |smaller| [&items[..at], &[smaller], &items[at + 1..]].concat())
    })
}

fn smaller_values(value: &Value) -> Vec<Value> {
    match value {
        Value::Text(text) => {
            let chars = Vec::from_iter(text.chars());
            let plain = (chars.len() > 1).then(|| vec!['a']);
            let parts =
                plain.into_iter().chain(without_parts(&chars).filter(|rest| !rest.is_empty()));
            parts.map(|rest| Value::Text(String::from_iter(rest))).collect()
        }
        Value::Number(number) => {
            let length = |number: f64| Value::Number(number).to_string().len();
            let simpler =
                [1.0, number.trunc(), (number * 10.0).round() / 10.0, (number / 10.0).trunc()];
            simpler
                .into_iter()
                .filter(|it| length(*it) < length(*number))
                .map(Value::Number)
                .collect()
        }
        Value::List(items) => {
            without_parts(items).chain(with_smaller_item(items)).map(Value::List).collect()
        }
        Value::Object(fields) => {
            let mut smaller = Vec::from_iter(without_parts(fields));
            for (at, (name, field)) in fields.iter().enumerate() {
                // An option that is merely switched on reads best as `true`.
                let plain = if name.len() > 2 { Value::code("true") } else { Value::Number(1.0) };
                let is_plain = matches!(field, Value::Number(_)) || *field == plain;
                for value in (!is_plain).then_some(plain).into_iter().chain(smaller_values(field)) {
                    smaller.push(fields.clone());
                    smaller.last_mut().expect("just pushed")[at].1 = value;
                }
            }
            smaller.into_iter().map(Value::Object).collect()
        }
        Value::Call(call)
            if call.module().is_empty() && call.to_string().starts_with("new Date") =>
        {
            Vec::new()
        }
        Value::Call(call) => {
            let first =
                call.steps.iter().find_map(Step::arguments).and_then(|arguments| arguments.first());
            first
                .cloned()
                .into_iter()
                .chain(smaller_calls(call).into_iter().map(Value::Call))
                .collect()
        }
        Value::Code(_) => Vec::new(),
    }
}

/// The items without each half, then without each quarter, and so on down to each one.
fn without_parts<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    let halve = |size: &usize| (*size > 1).then(|| size.div_ceil(2));
    let sizes = std::iter::successors(Some(items.len().div_ceil(2).max(1)), halve);
    sizes.flat_map(move |size| {
        let without =
            move |start: usize| [&items[..start], &items[items.len().min(start + size)..]].concat();
        (0..items.len()).step_by(size).map(without)
    })
}
