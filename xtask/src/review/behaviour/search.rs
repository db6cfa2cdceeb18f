//! Spends a budget of calls on two versions of a library.

use super::causes::Causes;
use super::contrast::Judge;
use super::finds::{Find, Finder, Rank, Suspect};
use super::pair::Pair;
use crate::model::problem::Problem;
use crate::pipeline::probe::{Explorer, Subject, Trial};
use crate::pipeline::{Progress, ShownTask};

/// How much to probe. It ends at either number.
pub struct Budget {
    pub calls: usize,
    pub steps: u64,
}

/// While the code has changed and no difference is known.
const SEARCHING: Budget = Budget { calls: 30_000, steps: 9_000_000 };
/// Once a difference is known, the rest of the calls look for better examples and other causes.
const AFTER_A_FIND: Budget = Budget { calls: 5_000, steps: 2_200_000 };
/// The same, while all that is known is a changed field or an accidental error.
const AFTER_A_WEAK_FIND: Budget = Budget { calls: 12_000, steps: 4_500_000 };
/// Where the bundles differ in nothing but layout, names and version strings.
const SAME_CODE: Budget = Budget { calls: 2_000, steps: 800_000 };

/// Gives the number of calls that it made, and the finds, best first.
pub fn search(
    old: &Subject,
    new: &Subject,
    suite: Option<&str>,
    progress: &dyn Progress,
) -> Result<(usize, Vec<Find>), Problem> {
    let name = &new.library().name;
    let _task = ShownTask::start(progress, "Probing", name);
    let real_sides = || rayon::join(|| old.side(), || new.side());
    let (explorer, (before, after)) = rayon::join(|| Explorer::new(&[old, new], suite), real_sides);
    let (mut explorer, before, after) = (explorer?, before?, after?);
    let versions = versions(old, new).chain(explorer.code.changed_versions().cloned());
    let real = Pair { before: &before, after: &after, judge: &Judge::new(versions.collect()) };
    let has_changes = explorer.code.has_changes() || old.libraries[1..] != new.libraries[1..];
    let mut budget = if has_changes { SEARCHING } else { SAME_CODE };
    let (mut causes, mut suspects) = (Causes::new(explorer.code.clone()), Vec::new());
    let mut best: Option<Rank> = None;
    while explorer.calls < budget.calls && explorer.steps() < budget.steps && !explorer.is_spent() {
        let _round =
            ShownTask::start(progress, "Probing", format_args!("{name}: {} calls", explorer.calls));
        let trials = explorer.round()?;
        if trials.is_empty() {
            break;
        }
        let finder = finder(&explorer, real);
        let (mut novel, repeated) = suspects_among(trials, &finder, &mut causes);
        // Confirming is costly, so it is done here only where it would cut the budget.
        let would_cut =
            |it: &&Suspect| best.is_none_or(|best| it.rank.is_plain() && !best.is_plain());
        if let Some((at, _)) =
            finder.first_confirmed(&Vec::from_iter(novel.iter().take_while(would_cut)))?
        {
            novel[at].is_confirmed = true;
            best = Some(novel[at].rank);
            let more = if novel[at].rank.is_plain() { AFTER_A_FIND } else { AFTER_A_WEAK_FIND };
            budget.calls = budget.calls.min(explorer.calls + more.calls);
            budget.steps = budget.steps.min(explorer.steps() + more.steps);
        }
        suspects.extend(novel.into_iter().chain(repeated));
    }
    Ok((explorer.calls, finder(&explorer, real).select(suspects, &causes)?))
}

/// The trials that differ, best first: those that took a new way through the code, and the others.
fn suspects_among(
    trials: Vec<Trial>,
    finder: &Finder,
    causes: &mut Causes,
) -> (Vec<Suspect>, Vec<Suspect>) {
    let (mut novel, mut repeated) = (Vec::new(), Vec::new());
    for trial in trials {
        let contrast = finder.real.judge.contrast(&trial.replies[0], &trial.replies[1]);
        let list = if causes.count(&trial.replies, contrast.is_some()) {
            &mut novel
        } else {
            &mut repeated
        };
        if let Some(contrast) = contrast {
            let rank = Rank::of(&trial.call, contrast.kind, trial.origin, finder.examples);
            list.push(Suspect { trial, rank, is_confirmed: false });
        }
    }
    novel.sort_by_key(|suspect| suspect.rank);
    (novel, repeated)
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
