//! Where a library answers otherwise in the sandbox than its plain package does in Node.

use std::collections::BTreeMap;

use super::causes::Causes;
use super::contrast::Judge;
use super::finds::{Finder, Rank, Suspect};
use super::pair::Pair;
use super::search::Budget;
use super::{Behaviour, Difference};
use crate::model::code::ProblemCode;
use crate::model::problem::Problem;
use crate::pipeline::probe::{Answer, Batch, Explorer, Reply, Side, Subject, Trial};
use crate::pipeline::{Progress, ShownTask};

const BUDGET: Budget = Budget { calls: 5_000, steps: 5_000_000 };
/// Each batch costs a start of Node.
const CALLS_PER_BATCH: usize = 1_000;
/// Each call that hangs in Node costs a deadline, so this many batches with one end the search.
const MOST_HANGING_BATCHES: usize = 2;

/// How many suspects the sandbox looks at again, and how many of them go on to Node.
const MOST_RECHECKED: usize = 400;
const MOST_SHORTLISTED: usize = 24;
const SHORTLISTED_PER_FUNCTION: usize = 2;

/// A side as this comparison sees it. Both run the same code, so every error counts, whoever threw
/// it, and so does one that says that a global or a module is missing.
struct Strict<'a>(&'a dyn Side);

impl Side for Strict<'_> {
    fn answer(&self, batch: &Batch) -> Result<Vec<Reply>, Problem> {
        Ok(self.0.answer(batch)?.into_iter().map(strictly).collect())
    }
}

fn strictly(mut reply: Reply) -> Reply {
    reply.deliberate = true;
    if let Some(error) = reply.lack.take() {
        reply.answer = Answer::Threw(error);
    }
    reply
}

impl Behaviour {
    /// `before` is the sandbox's answer, and `after` is Node's. `calls` counts those that both
    /// answered.
    pub fn against_node(
        subject: &Subject,
        node: &dyn Side,
        suite: Option<&str>,
        progress: &dyn Progress,
    ) -> Result<Self, Problem> {
        let _task = ShownTask::start(progress, "Probing", &subject.library().name);
        let (mut explorer, real) = (Explorer::new(&[subject], suite)?, subject.side()?);
        let (node, judge) = (&Strict(node), &Judge::default());
        let (mut calls, mut suspects, mut hanging) = (0, Vec::new(), 0);
        let mut is_over = false;
        while !is_over && hanging < MOST_HANGING_BATCHES {
            let mut trials = Vec::new();
            while !is_over && trials.len() < CALLS_PER_BATCH {
                let round = explorer.round()?;
                is_over = round.is_empty()
                    || explorer.calls >= BUDGET.calls
                    || explorer.steps() >= BUDGET.steps
                    || explorer.is_spent();
                trials.extend(round);
            }
            trials.iter_mut().for_each(|it| it.replies[0] = strictly(it.replies[0].clone()));
            // What hangs in the sandbox would hang in Node, and at greater cost.
            trials.retain(|trial| trial.replies[0].answer != Answer::Unknown);
            let replies = node.answer(&Batch::of(trials.iter().map(|trial| &trial.call)))?;
            hanging += usize::from(replies.last().is_some_and(|it| it.answer == Answer::Unknown));
            for (trial, reply) in trials.into_iter().zip(replies) {
                calls += usize::from(reply.answer != Answer::Unknown);
                if let Some(contrast) = judge.contrast(&trial.replies[0], &reply) {
                    let examples = &explorer.generator.examples;
                    let rank = Rank::of(&trial.call, contrast.kind, trial.origin, examples);
                    suspects.push(Suspect { trial, rank, is_confirmed: false });
                }
            }
        }
        if calls == 0 {
            let message = "no call was answered both in the sandbox and in Node";
            return Err(Problem::unable(ProblemCode::Node, message)
                .hint("leave out `--probe`, and compare the two with tests in the suite"));
        }
        let finder = Finder {
            traced: Pair { before: &Strict(&explorer.sides[0]), after: node, judge },
            real: Pair { before: &Strict(&real), after: node, judge },
            examples: &explorer.generator.examples,
        };
        let finds = finder.select(
            shortlist(suspects, finder.real.before)?,
            &Causes::new(explorer.code.clone()),
        )?;
        let differences = finds.iter().map(Difference::of).collect();
        Ok(Self { calls, differences, ..Self::default() })
    }
}

/// The best suspects that the sandbox repeats in a fresh state. Asking Node costs a start of it.
fn shortlist(mut suspects: Vec<Suspect>, real: &dyn Side) -> Result<Vec<Suspect>, Problem> {
    suspects.sort_by_key(|suspect| suspect.rank);
    let (mut kept, mut counts, mut rechecked) = (Vec::new(), BTreeMap::<String, usize>::new(), 0);
    for suspect in suspects {
        let Trial { call, replies, .. } = &suspect.trial;
        let count = counts.entry(call.function().to_owned()).or_default();
        if *count == SHORTLISTED_PER_FUNCTION {
            continue;
        }
        if real.answer_alone(call, 1)?.answer == replies[0].answer {
            *count += 1;
            kept.push(suspect);
        }
        rechecked += 1;
        if kept.len() == MOST_SHORTLISTED || rechecked == MOST_RECHECKED {
            break;
        }
    }
    Ok(kept)
}
