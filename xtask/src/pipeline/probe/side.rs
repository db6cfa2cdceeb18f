//! Something that answers calls: one version of a library, in one engine.

use serde::Serialize;

use super::answer::Reply;
use super::call::Call;
use crate::model::problem::Problem;

/// The files of the driver, by name. `driver.js` is the one to require.
pub const DRIVER_FILES: [(&str, &str); 5] = [
    ("driver.js", include_str!("js/driver.js")),
    ("circumstances.js", include_str!("js/circumstances.js")),
    ("members.js", include_str!("js/members.js")),
    ("show.js", include_str!("js/show.js")),
    ("tracer.js", include_str!("js/tracer.js")),
];

/// A call on a traced side ends after this many steps, at the same place on every machine.
const STEPS_PER_CALL: u64 = 300_000;

pub trait Side: Sync {
    /// Runs the calls in order, in one fresh state, and gives a reply to each. A call that hangs or
    /// crashes gets [`Answer::Unknown`](super::Answer::Unknown); only a failing machine is an error.
    fn answer(&self, batch: &Batch) -> Result<Vec<Reply>, Problem>;

    /// Runs one call in a fresh state.
    fn answer_alone(&self, call: &Call, seed: u32) -> Result<Reply, Problem> {
        Ok(self.answer(&Batch { seed, ..Batch::of([call]) })?.remove(0))
    }
}

/// A request to the driver, which takes it as JSON.
#[derive(Clone, Serialize)]
pub struct Batch {
    /// Each call's module and source text.
    pub calls: Vec<(String, String)>,
    /// Decides the time and the random numbers that each call finds.
    pub seed: u32,
    pub steps: u64,
    /// Asks for the members of each value, in place of its data.
    pub members: bool,
}

impl Batch {
    pub fn of<'a>(calls: impl IntoIterator<Item = &'a Call>) -> Self {
        let calls = calls.into_iter().map(|call| (call.module().to_owned(), call.to_string()));
        Self { calls: calls.collect(), seed: 0, steps: STEPS_PER_CALL, members: false }
    }

    /// Reads what the driver gave. `None` if the library broke the driver.
    pub fn replies(&self, text: &str) -> Option<Vec<Reply>> {
        let replies: Option<Vec<_>> = text.split_terminator('\n').map(Reply::parse).collect();
        replies.filter(|replies| replies.len() == self.calls.len())
    }
}
