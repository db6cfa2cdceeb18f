//! Takes out of each call the arguments and options that do nothing, as generated calls have many.

use crate::model::problem::Problem;
use crate::pipeline::probe::{Batch, Call, Reply, Side, Trial, Value};

const MOST_PASSES: usize = 4;

/// Each call still runs the same code on the `traced` side, and gives the same answer.
pub fn tidy(trials: &mut [Trial], traced: &dyn Side) -> Result<(), Problem> {
    let mut untidy = Vec::from_iter(trials);
    for _ in 0..MOST_PASSES {
        let options = Vec::from_iter(untidy.iter().map(|trial| plainer_calls(&trial.call)));
        let mut replies = traced.answer(&Batch::of(options.iter().flatten()))?.into_iter();
        let mut options = options.into_iter();
        untidy.retain_mut(|trial| {
            let is_alike = |reply: Reply| {
                reply.answer == trial.replies[0].answer
                    && Reply::way(&[reply]) == Reply::way(&trial.replies)
            };
            let mut options = options.next().unwrap_or_default();
            options.retain(|_| replies.next().is_some_and(is_alike));
            let shortest = options.into_iter().min_by_key(|call| call.to_string().len());
            shortest.map(|call| trial.call = call).is_some()
        });
    }
    Ok(())
}

/// The first argument stays whole: it is the input, which a later release may treat otherwise.
fn plainer_calls(call: &Call) -> Vec<Call> {
    let mut calls = Vec::new();
    for at in call.invocations() {
        let arguments = call.steps[at].arguments().map_or(&[][..], Vec::as_slice);
        let mut lists = Vec::from_iter((1..arguments.len()).map(|end| arguments[..end].to_vec()));
        for (place, value) in arguments.iter().enumerate().skip(1) {
            let Value::Object(fields) = value else { continue };
            for dropped in 0..fields.len() {
                let rest = Value::Object([&fields[..dropped], &fields[dropped + 1..]].concat());
                lists.push([&arguments[..place], &[rest], &arguments[place + 1..]].concat());
            }
        }
        for list in lists {
            let mut plainer = call.clone();
            *plainer.steps[at].arguments_mut().expect("it is an invocation") = list;
            calls.push(plainer);
        }
    }
    calls
}
