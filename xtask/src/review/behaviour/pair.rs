//! Two sides, asked the same calls.

use super::contrast::{Contrast, Judge};
use crate::model::problem::Problem;
use crate::pipeline::probe::{Batch, Call, Reply, Side};

/// An answer that read the clock or randomness must stay the same under this many more seeds.
const SEEDS: u32 = 12;

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub before: &'a dyn Side,
    pub after: &'a dyn Side,
    pub judge: &'a Judge,
}

impl Pair<'_> {
    /// Both replies to each call.
    pub fn answer(&self, batch: &Batch) -> Result<Vec<[Reply; 2]>, Problem> {
        let (before, after) =
            rayon::join(|| self.before.answer(batch), || self.after.answer(batch));
        Ok(before?.into_iter().zip(after?).map(Into::into).collect())
    }

    /// Both replies to a call, in fresh states.
    pub fn answer_alone(&self, call: &Call, seed: u32) -> Result<[Reply; 2], Problem> {
        let (before, after) = rayon::join(
            || self.before.answer_alone(call, seed),
            || self.after.answer_alone(call, seed),
        );
        Ok([before?, after?])
    }

    pub fn contrast(&self, [before, after]: &[Reply; 2]) -> Option<Contrast> {
        self.judge.contrast(before, after)
    }

    /// Whether each side gives its `expected` answer in fresh states, whatever the time and the
    /// random numbers.
    pub fn repeats(&self, call: &Call, expected: &[Reply; 2]) -> Result<bool, Problem> {
        let by_chance = expected.iter().any(|reply| reply.by_chance);
        for seed in 1..=if by_chance { SEEDS } else { 1 } {
            let replies = self.answer_alone(call, seed)?;
            if replies.iter().zip(expected).any(|(reply, expected)| reply.answer != expected.answer)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
