//! How far each pin, and each dependency that differs from the app's, could move.

use nodejs_semver::Version;
use rayon::prelude::*;

use crate::model::code::ProblemCode;
use crate::model::problem::Problem;
use crate::model::spec::LibrarySpec;
use crate::npm::{Client, NpmError};
use crate::pipeline::MinimumAge;
use crate::rules::guardrail::{Comparison, DependencyComparison, Guardrail, PinStatus};
use crate::rules::versions;

pub struct StatusRow<'a> {
    pub pin: &'a Comparison,
    /// `None` for a library.
    pub dependency: Option<&'a DependencyComparison>,
    pub reach: Result<Reach, Problem>,
}

/// What the registry has.
pub struct Reach {
    /// The highest version that the rules allow.
    pub allowed: Option<Version>,
    pub newest: Option<Version>,
}

/// Each library, and below it the dependencies that `upgrade --all` would move.
pub fn rows<'a>(guardrail: &'a Guardrail, client: &Client, age: &MinimumAge) -> Vec<StatusRow<'a>> {
    let mut rows = Vec::new();
    for library in &guardrail.libraries {
        let own = guardrail.dependencies.iter().filter(|each| each.library == library.name);
        let moving = own.filter(|each| each.can_follow && each.pin.status != PinStatus::Equal);
        rows.push((library, None));
        rows.extend(moving.map(|each| (&each.pin, Some(each))));
    }
    let row = |(pin, dependency)| StatusRow { pin, dependency, reach: reach(pin, client, age) };
    rows.into_par_iter().map(row).collect()
}

fn reach(pin: &Comparison, client: &Client, age: &MinimumAge) -> Result<Reach, Problem> {
    let packument = client.packument(&pin.name).map_err(|error| match error {
        NpmError::OtherOrigin { .. } => {
            Problem::unable(ProblemCode::Registry, format!("could not check: {error}"))
                .hint(error.hint())
        }
        error => error.into(),
    })?;
    let allowed = match versions::highest_pin(pin, &packument) {
        Some(highest) if pin.status == PinStatus::SandboxOnly => {
            age.highest_pin(&LibrarySpec { name: pin.name.clone(), spec: None }, highest)?
        }
        highest => highest.cloned(),
    };
    Ok(Reach { allowed, newest: versions::newest(&packument).cloned() })
}
