//! What a change does to a library's answers, found by calling both versions side by side.

mod against_node;
mod causes;
mod contrast;
mod finds;
mod new_tests;
mod pair;
mod recording;
mod shrink;

use serde::Serialize;

use crate::model::problem::Problem;
use crate::pipeline::probe::{Assertion, Explorer, Subject};
use crate::pipeline::{Progress, ShownTask};
use causes::Causes;
use contrast::Judge;
use finds::{Find, Finder, Rank, Suspect};
pub use new_tests::{Expecting, append};
use pair::Pair;
pub use recording::Recording;

/// How much to probe. It ends at either number.
struct Budget {
    calls: usize,
    steps: u64,
}

/// While the code has changed and no difference is known.
const SEARCHING: Budget = Budget { calls: 40_000, steps: 24_000_000 };
/// Once a difference is known, the rest of the calls look for better examples and other causes.
const AFTER_A_FIND: Budget = Budget { calls: 6_000, steps: 3_500_000 };
/// Where the bundles differ in nothing but layout, names and version strings.
const SAME_CODE: Budget = Budget { calls: 2_000, steps: 1_500_000 };

/// The shape of `behaviour` in `--format json`.
#[derive(Default, Serialize)]
pub struct Behaviour {
    /// The different calls that both versions were given: 0 for the same bytecode.
    pub calls: usize,
    pub differences: Vec<Difference>,
    /// Why it could not be probed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unprobed: Option<String>,
    /// If they were asked for, the title of the new tests and their assertions.
    #[serde(skip)]
    pub tests: Option<(String, Vec<Assertion>)>,
}

#[derive(Serialize)]
pub struct Difference {
    pub module: String,
    /// One expression over `lib`, which is `require(module)`. It may give a promise.
    pub call: String,
    pub before: String,
    pub after: String,
}

impl Behaviour {
    /// `suite` is the text of the library's regression suite, whose calls are examples too.
    pub fn between(
        old: &Subject,
        new: &Subject,
        suite: Option<&str>,
        tests: Option<Expecting>,
        progress: &dyn Progress,
    ) -> Result<Self, Problem> {
        let (calls, finds) = probe(old, new, suite, progress)?;
        let tests = tests.map(|expecting| {
            let version = &[old, new][expecting as usize].library().version;
            let title = format!("{} answers as {version} did", new.library().name);
            new_tests::assertions(&finds, [old, new], expecting)
                .map(|assertions| (title, assertions))
        });
        let differences = finds.iter().map(Difference::of).collect();
        Ok(Self { calls, differences, unprobed: None, tests: tests.transpose()? })
    }

    /// Probing only advises, so what stops it is a part of the report, and no failure.
    pub fn unprobed(why: &str) -> Self {
        Self { unprobed: Some(why.to_owned()), ..Self::default() }
    }
}

impl Difference {
    fn of(Find { call, replies: [before, after], .. }: &Find) -> Self {
        let (module, call) = (call.module().to_owned(), call.to_string());
        Self { module, call, before: before.answer.to_string(), after: after.answer.to_string() }
    }
}

fn probe(
    old: &Subject,
    new: &Subject,
    suite: Option<&str>,
    progress: &dyn Progress,
) -> Result<(usize, Vec<Find>), Problem> {
    let name = &new.library().name;
    let _task = ShownTask::start(progress, "Probing", name);
    let (explorer, (before, after)) = rayon::join(
        || Explorer::new(&[old, new], suite),
        || rayon::join(|| old.side(), || new.side()),
    );
    let (mut explorer, before, after) = (explorer?, before?, after?);
    let judge =
        &Judge::new(versions(old, new).chain(explorer.code.changed_versions().cloned()).collect());
    let real = Pair { before: &before, after: &after, judge };
    let has_changes = explorer.code.has_changes() || old.libraries[1..] != new.libraries[1..];
    let mut budget = if has_changes { SEARCHING } else { SAME_CODE };
    let (mut causes, mut suspects, mut has_found) =
        (Causes::new(explorer.code.clone()), Vec::new(), false);
    while explorer.calls < budget.calls && explorer.steps() < budget.steps && !explorer.is_spent() {
        let _round =
            ShownTask::start(progress, "Probing", format_args!("{name}: {} calls", explorer.calls));
        let (trials, known) = (explorer.round()?, suspects.len());
        if trials.is_empty() {
            break;
        }
        for trial in trials {
            let contrast = judge.contrast(&trial.replies[0], &trial.replies[1]);
            causes.count(&trial.replies, contrast.is_some());
            if let Some(contrast) = contrast {
                let rank = Rank::of(
                    &trial.call,
                    contrast.kind,
                    trial.origin,
                    &explorer.generator.examples,
                );
                suspects.push(Suspect { trial, rank });
            }
        }
        suspects[known..].sort_by_key(|suspect| suspect.rank);
        if !has_found
            && finder(&explorer, real).first_confirmed(suspects[known..].iter())?.is_some()
        {
            has_found = true;
            let (calls, steps) =
                (explorer.calls + AFTER_A_FIND.calls, explorer.steps() + AFTER_A_FIND.steps);
            budget = Budget { calls: calls.min(budget.calls), steps: steps.min(budget.steps) };
        }
    }
    Ok((explorer.calls, finder(&explorer, real).select(suspects, &causes)?))
}

fn finder<'a>(explorer: &'a Explorer, real: Pair<'a>) -> Finder<'a> {
    let traced = Pair { before: &explorer.sides[0], after: &explorer.sides[1], ..real };
    Finder { traced, real, examples: &explorer.generator.examples }
}

/// The versions of the packages that only one side has.
fn versions<'a>(old: &'a Subject, new: &'a Subject) -> impl Iterator<Item = String> {
    let only = |own: &'a Subject, other: &'a Subject| {
        own.contents.packages.keys().filter(|id| !other.contents.packages.contains_key(id))
    };
    only(old, new).chain(only(new, old)).map(|id| id.version.to_string())
}
