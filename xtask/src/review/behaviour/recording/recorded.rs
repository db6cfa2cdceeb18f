//! One call that may enter a first suite.

use crate::pipeline::probe::{Assertion, Call, Reply};

/// A call, and the ways to assert its answer.
pub struct Recorded {
    pub call: Call,
    pub reply: Reply,
    pub assertions: Vec<Assertion>,
}
