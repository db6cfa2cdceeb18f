//! Keeps the calls of a suite from depending on each other, so that any of them can be deleted.

use super::recorded::Recorded;
use crate::model::problem::Problem;
use crate::pipeline::probe::{Batch, Side};

/// Each search costs about ten runs of the suite.
const MOST_SEARCHES: usize = 12;

/// The calls that answer after all the others as they do alone. Where one does not, the call that
/// changed the library's state goes, since it would disturb tests that people add, too.
pub fn independent(mut calls: Vec<Recorded>, side: &dyn Side) -> Result<Vec<Recorded>, Problem> {
    for searches in 0.. {
        // In the second half, each call comes after every call, itself included.
        let twice = Vec::from_iter(calls.iter().chain(&calls));
        let agree = agreeing(&twice, side)?;
        let Some(first) = agree.iter().position(|agrees| !agrees) else { break };
        if searches < MOST_SEARCHES {
            let culprit = culprit(&twice[..first], twice[first], side)?;
            calls.remove(culprit % calls.len());
        } else {
            let (early, late) = agree.split_at(calls.len());
            let mut verdicts = early.iter().zip(late);
            calls.retain(|_| verdicts.next() == Some((&true, &true)));
        }
    }
    Ok(calls)
}

/// Whether each gives its recorded answer, when they run in this order.
fn agreeing(calls: &[&Recorded], side: &dyn Side) -> Result<Vec<bool>, Problem> {
    let replies = side.answer(&Batch::of(calls.iter().map(|it| &it.call)))?;
    Ok(replies.iter().zip(calls).map(|(now, it)| now.answer == it.reply.answer).collect())
}

/// The place of the call after which `victim` answers otherwise.
fn culprit(earlier: &[&Recorded], victim: &Recorded, side: &dyn Side) -> Result<usize, Problem> {
    let (mut harmless, mut harmful) = (0, earlier.len());
    while harmless + 1 < harmful {
        let middle = harmless.midpoint(harmful);
        match agreeing(&[&earlier[..middle], &[victim]].concat(), side)?[middle] {
            true => harmless = middle,
            false => harmful = middle,
        }
    }
    Ok(harmless)
}
