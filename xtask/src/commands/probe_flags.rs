//! The flags with which `diff` and `upgrade` steer the probe.

use crate::pipeline::{Build, Pipeline};
use crate::review::behaviour::Expecting;
use crate::review::diff::{Baseline, Review};

#[derive(clap::Args)]
pub struct ProbeFlags {
    /// Do not call the two versions to compare their answers
    #[arg(long)]
    no_behaviour: bool,
    /// Add a test to the library's suite for each difference, with the answer of the version that stays pinned
    #[arg(long, conflicts_with = "no_behaviour")]
    pub write_tests: bool,
}

impl ProbeFlags {
    /// Probes, unless told not to. `pinned` is the side that is pinned when the command ends.
    pub fn probe(
        &self,
        review: &mut Review,
        pipeline: &Pipeline,
        baseline: &Baseline,
        build: &Build,
        pinned: Expecting,
    ) {
        if !self.no_behaviour {
            review.probe(pipeline, baseline, build, self.write_tests.then_some(pinned));
        }
    }
}
