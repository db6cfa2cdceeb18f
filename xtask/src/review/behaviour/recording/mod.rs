//! Records what one version of a library answers, as the tests of its first suite.

mod cover;
mod lasting;
mod layout;
mod order;
mod recorded;
mod tidy;

use std::collections::BTreeSet;

use crate::model::code::ProblemCode;
use crate::model::problem::Problem;
use crate::pipeline::probe::{
    Assertion, Batch, Call, CodeMap, Explorer, Nearness, Side, Subject, read_outline, verdicts,
};
use crate::pipeline::{Progress, ShownTask};
use cover::Candidate;
use lasting::Lasting;
use recorded::Recorded;

/// The search and the suite both grow with the code that calls reach, up to these.
const MOST_CALLS: usize = 8_000;
const CALLS_PER_POINT: usize = 80;
const MOST_STEPS: u64 = 5_000_000;
const MOST_ASSERTIONS: usize = 300;
const ASSERTIONS_PER_POINT: usize = 4;

/// A call that read the clock must answer the same at each of these seeds, which span a century.
const LATER_SEEDS: std::ops::RangeInclusive<u32> = 2..=90;

#[derive(Default)]
pub struct Recording {
    /// Source text, for a file that has `assert` and `test`.
    pub tests: String,
    pub calls: usize,
}

impl Recording {
    /// `for_node` is the Node build of a library that is bundled for a browser. A call is recorded
    /// only if that gives the same answer or, where it does not load, would run the same code.
    pub fn of(
        subject: &Subject,
        for_node: Option<&Subject>,
        progress: &dyn Progress,
    ) -> Result<Self, Problem> {
        let _task = ShownTask::start(progress, "Recording", &subject.library().name);
        let mut explorer = Explorer::new(&[subject], None)?;
        let node_side = for_node.and_then(|node| node.side().ok());
        let unloaded = for_node.filter(|_| node_side.is_none());
        let builds = unloaded.map(|node| compare([&subject.bundle, &node.bundle])).transpose()?;
        let documented = explorer.generator.examples.documented.clone();
        let lasting = Lasting::new(versions(subject, &explorer.code), &documented);
        let mut candidates = Vec::new();
        loop {
            let trials = explorer.round()?;
            let is_last = trials.is_empty()
                || explorer.calls >= MOST_CALLS.min(CALLS_PER_POINT * reached(&explorer))
                || explorer.steps() >= MOST_STEPS;
            for trial in trials {
                let points = explorer.code.passed(&trial.replies);
                let is_as_in_node = builds.as_ref().is_none_or(|builds| {
                    points.iter().all(|&at| builds.points[at].nearness == Nearness::Far)
                });
                if is_as_in_node
                    && let Some(first) = lasting.assertions(&trial.call, &trial.replies[0]).first()
                {
                    candidates.push(Candidate::new(
                        trial,
                        &points,
                        &first.statement,
                        &explorer.generator.examples,
                    ));
                }
            }
            if is_last {
                break;
            }
        }
        let room = MOST_ASSERTIONS.min(ASSERTIONS_PER_POINT * reached(&explorer).max(2));
        let mut chosen = cover::choose(candidates, room);
        tidy::tidy(&mut chosen, &explorer.sides[0])?;
        let chosen = chosen.into_iter().map(|mut trial| {
            let reply = trial.replies.remove(0);
            Recorded {
                assertions: lasting.assertions(&trial.call, &reply),
                call: trial.call,
                reply,
            }
        });
        let mut chosen = Vec::from_iter(chosen);
        if chosen.is_empty() {
            return Ok(Self::default());
        }
        chosen.sort_by_cached_key(|it| layout::place(&it.call));
        chosen.dedup_by(|first, second| first.call == second.call);
        if let Some(node_side) = &node_side {
            chosen = steady(chosen, node_side)?;
        }
        let real = subject.side()?;
        let chosen = order::independent(steady(chosen, &real)?, &real)?;
        let chosen = passing(chosen, subject)?;
        Ok(Self { tests: layout::tests(&chosen), calls: chosen.len() })
    }
}

fn reached(explorer: &Explorer) -> usize {
    explorer.generator.reached_points()
}

/// The points of the first bundle have the numbers that its traced copy gives them.
fn compare(bundles: [&str; 2]) -> Result<CodeMap, Problem> {
    let outlines: Result<Vec<_>, _> = bundles.into_iter().map(read_outline).collect();
    let unread = "its Node build cannot be read";
    outlines.map(CodeMap::new).map_err(|error| error.problem(ProblemCode::Bundle, unread))
}

/// The versions of its packages and peers, and the literals that look like one.
fn versions(subject: &Subject, code: &CodeMap) -> BTreeSet<String> {
    let packages = subject.contents.packages.keys().map(|id| id.version.to_string());
    let peers = subject.libraries.iter().map(|library| library.version.clone());
    packages.chain(peers).chain(code.bundles[0].outline.versions.iter().cloned()).collect()
}

/// Those that real bytecode answers as the traced copy did, in a fresh state and at any time.
fn steady(chosen: Vec<Recorded>, real: &dyn Side) -> Result<Vec<Recorded>, Problem> {
    let mut kept = Vec::new();
    for recorded in chosen {
        let alone = real.answer_alone(&recorded.call, 1)?;
        if alone.answer == recorded.reply.answer && alone.by_chance == recorded.reply.by_chance {
            kept.push(recorded);
        }
    }
    for seed in LATER_SEEDS.step_by(4) {
        let by_chance = kept.iter().filter(|it| it.reply.by_chance).map(|it| &it.call);
        let batch = Batch { seed, ..Batch::of(by_chance) };
        if batch.calls.is_empty() {
            break;
        }
        let mut replies = real.answer(&batch)?.into_iter();
        kept.retain(|it| {
            !it.reply.by_chance || replies.next().is_some_and(|now| now.answer == it.reply.answer)
        });
    }
    Ok(kept)
}

/// Each call with the plainest of its assertions that passes everywhere, if any does.
fn passing(chosen: Vec<Recorded>, subject: &Subject) -> Result<Vec<(Call, Assertion)>, Problem> {
    let all = Vec::from_iter(chosen.iter().flat_map(|it| it.assertions.iter().cloned()));
    let mut verdicts = verdicts(&all, &subject.libraries)?.into_iter();
    let plainest = chosen.into_iter().filter_map(|Recorded { call, mut assertions, .. }| {
        assertions.retain(|_| verdicts.next() == Some(true));
        Some((call, assertions.into_iter().next()?))
    });
    Ok(plainest.collect())
}
