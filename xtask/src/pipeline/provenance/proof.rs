//! Compares the provenance in a lock with the certificates that it was read from.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::findings::ProvenanceFindings;
use crate::model::lock::{Lock, LockedRelease};
use crate::npm::{Client, ProvenanceAnswer};
use crate::rules::provenance::{invalid, misrecorded};

/// A record that is false is a problem. One whose attestation cannot be had is a warning, since the
/// lock holds behind any mirror.
pub fn prove(lock: &Lock, client: &Client) -> ProvenanceFindings {
    let of_libraries = lock.libraries.values().flat_map(|library| library.releases());
    let mut releases = Vec::from_iter(lock.bundler.iter().flat_map(|it| it.releases()));
    releases.extend(of_libraries);
    let mut copies = BTreeMap::<_, Vec<&LockedRelease>>::new();
    for release in releases.iter().filter(|release| release.verified().is_some()) {
        copies.entry(&release.id).or_default().push(release);
    }
    let answers: Vec<_> = copies
        .par_iter()
        .map(|(id, same)| client.provenance(&id.name).verify(id, same[0].integrity))
        .collect();

    let mut findings = ProvenanceFindings::default();
    for ((id, same), answer) in copies.into_iter().zip(answers) {
        let problem = match answer {
            Err(why) => invalid(id, why),
            Ok(ProvenanceAnswer::Verified(found)) => {
                if same.iter().all(|release| release.verified() == Some(&found)) {
                    continue;
                }
                misrecorded(id, &found)
            }
            // Offline, it goes without saying that only cached attestations are at hand.
            Ok(_) if client.is_offline() => continue,
            Ok(other) => {
                findings.unchecked_provenance.insert(id.clone(), other.why_unverified());
                continue;
            }
        };
        findings.problems.insert((None, id.clone()), problem);
    }
    findings
}
