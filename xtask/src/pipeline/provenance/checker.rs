//! Decides the provenance record of each release in a build.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::prelude::*;

use super::findings::{ProvenanceFindings, ProvenanceOptions};
use crate::model::accepted::{AcceptedRelease, AcceptedReleases};
use crate::model::lock::{LockedBundler, LockedRelease, StoredLock};
use crate::model::manifest::ProjectManifest;
use crate::model::package_id::PackageId;
use crate::model::pinned_library::PinnedLibrary;
use crate::model::problem::Problem;
use crate::model::provenance::{ExpectedSource, Provenance, ProvenanceRecord};
use crate::npm::{Client, ProvenanceAnswer};
use crate::pipeline::resolve::DependencyTree;
use crate::rules::provenance::{self, Shortfall};

/// A locked release keeps its record, and costs no request. Only a new one is asked about.
pub struct ProvenanceChecker<'a> {
    manifest: &'a ProjectManifest,
    stored: &'a StoredLock,
    client: &'a Client,
    options: &'a ProvenanceOptions,
    /// Whether the lock must come out as it is.
    is_frozen: bool,
    /// The releases of every library whose lines in the lock are as the tool wrote them.
    in_libraries: OnceLock<Vec<LockedRelease<'a>>>,
    findings: Mutex<ProvenanceFindings>,
}

/// The packages of one library or of the bundler, before and after.
struct Holder<'a> {
    /// `None` for the bundler.
    library: Option<&'a PinnedLibrary>,
    accepted: &'a AcceptedReleases,
    old: Vec<LockedRelease<'a>>,
    new: Vec<LockedRelease<'a>>,
    /// Whether the records in `old` add up to their digest.
    is_intact: bool,
}

type RecordOutcome = Result<Option<ProvenanceRecord>, Problem>;

impl<'a> ProvenanceChecker<'a> {
    pub fn new(
        manifest: &'a ProjectManifest,
        stored: &'a StoredLock,
        client: &'a Client,
        options: &'a ProvenanceOptions,
        is_frozen: bool,
    ) -> Self {
        let (in_libraries, findings) = Default::default();
        Self { manifest, stored, client, options, is_frozen, in_libraries, findings }
    }

    /// The records of a library's tree. What is wrong with them is among the findings.
    pub fn records_of(
        &self,
        library: &PinnedLibrary,
        tree: &DependencyTree,
    ) -> BTreeMap<PackageId, ProvenanceRecord> {
        let locked = self.stored.lock.libraries.get(&library.name);
        let new = tree.packages.iter().map(|(id, entry)| LockedRelease {
            id: id.clone(),
            integrity: Some(&entry.fetched.integrity),
            record: None,
        });
        let holder = Holder {
            library: Some(library),
            accepted: &library.accepted_releases,
            old: locked.map(|locked| locked.releases()).unwrap_or_default(),
            new: new.collect(),
            is_intact: locked.is_none_or(|locked| locked.has_intact_hashes()),
        };
        self.records(&holder)
    }

    /// Gives the bundler its records. It runs outside any sandbox, so a problem ends the build.
    pub fn verify_bundler(&self, bundler: &mut LockedBundler) -> Result<(), Problem> {
        let locked = self.stored.lock.bundler.as_ref();
        let holder = Holder {
            library: None,
            accepted: &self.manifest.accepted_bundlers,
            old: locked.map(|locked| locked.releases()).unwrap_or_default(),
            new: bundler.releases(),
            is_intact: locked.is_none_or(|locked| locked.has_intact_hashes()),
        };
        let records = self.records(&holder).into_iter().map(|(id, record)| (id.name, record));
        bundler.set_provenance(records.collect());
        // The platforms usually all fail alike, so one problem speaks for them: esbuild's, if any.
        let problems = &mut self.findings().problems;
        let of_bundler = problems.extract_if(.., |(library, _), _| library.is_none());
        of_bundler.last().map_or(Ok(()), |(_, problem)| Err(problem))
    }

    pub fn into_findings(self) -> ProvenanceFindings {
        self.findings.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn findings(&self) -> MutexGuard<'_, ProvenanceFindings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn records(&self, holder: &Holder) -> BTreeMap<PackageId, ProvenanceRecord> {
        // A new digest must not vouch for edited lines. A merge's sides each had their own.
        let is_edited = !holder.is_intact && !self.stored.conflicted;
        let asks_again = !self.is_frozen && (self.options.update || is_edited);
        let old = BTreeMap::from_iter(holder.old.iter().map(|release| (&release.id, release)));
        let outcome = |new: &LockedRelease| match old.get(&new.id).map(|old| old.record) {
            Some(record) if !asks_again => Ok(record.cloned()),
            Some(Some(ProvenanceRecord::Verified(recorded))) => self.confirm(new, recorded),
            _ => self.admit(new, holder, asks_again),
        };
        let records = holder.new.par_iter().filter_map(|new| {
            let record = outcome(new).map_err(|problem| self.refuse(&new.id, holder, problem));
            Some((new.id.clone(), record.ok()??))
        });
        records.collect()
    }

    fn refuse(&self, id: &PackageId, holder: &Holder, problem: Problem) {
        let problem = match holder.library {
            Some(library) => problem.about(library),
            None => problem.at(self.manifest.esbuild_line),
        };
        let library = holder.library.map(|library| library.name.clone());
        self.findings().problems.insert((library, id.clone()), problem);
    }

    /// Verifies a locked release again. The certificate has the last word.
    fn confirm(&self, release: &LockedRelease, recorded: &Provenance) -> RecordOutcome {
        let id = &release.id;
        match self.ask(release)? {
            ProvenanceAnswer::Verified(found) => {
                if found != *recorded {
                    let warning = provenance::misrecorded(id, &found).hint(
                        "this command records the certificate's; find out who edited the lock",
                    );
                    self.findings().mended.insert(id.clone(), warning);
                }
                Ok(Some(ProvenanceRecord::Verified(found)))
            }
            other => Err(provenance::unconfirmed(id, &other.why_unverified())),
        }
    }

    /// Verifies a release, and holds it to what those before it make us expect.
    fn admit(&self, release: &LockedRelease, holder: &Holder, asks_again: bool) -> RecordOutcome {
        let id = &release.id;
        let elsewhere = if holder.library.is_some() { self.in_libraries() } else { &[] };
        let earlier = provenance::predecessors(id, &holder.old, &holder.new, elsewhere);
        let recorded = provenance::recorded_source(&earlier);
        let shared = elsewhere.iter().filter(|it| it.id == *id).find_map(LockedRelease::verified);
        let (answer, unrecorded) = rayon::join(
            || match shared.filter(|_| !asks_again) {
                Some(shared) => Ok(ProvenanceAnswer::Verified(shared.clone())),
                None => self.ask(release),
            },
            // A lock that was written behind a mirror, or by 0.1.0, does not know what there was.
            || {
                let nearest = earlier.first().filter(|it| recorded.is_none() && it.id != *id)?;
                match self.client.provenance(&id.name).verify(&nearest.id, nearest.integrity) {
                    Ok(ProvenanceAnswer::Verified(found)) => {
                        Some(ExpectedSource::after(&nearest.id.version, &found))
                    }
                    _ => None,
                }
            },
        );
        let is_recorded = recorded.is_some();
        let (shortfall, expected) = match (answer?, recorded.or(unrecorded)) {
            (ProvenanceAnswer::Verified(found), Some(expected)) if !expected.is_met_by(&found) => {
                (Shortfall::OtherRepository(found), expected)
            }
            (ProvenanceAnswer::Verified(found), _) => {
                return Ok(Some(ProvenanceRecord::Verified(found)));
            }
            (answer, Some(expected)) => match self.lack(id, &answer, &expected) {
                Shortfall::CouldNotTell(why) if !is_recorded => return Ok(self.go_on(id, why)),
                shortfall => (shortfall, expected),
            },
            (ProvenanceAnswer::Absent, None) => return Ok(None),
            (answer, None) => return Ok(self.go_on(id, answer.why_unverified())),
        };
        // A refused release gets its record all the same, so that the review can show it.
        if let Err(problem) = self.require_acceptance(id, holder, &shortfall, &expected) {
            self.refuse(id, holder, problem);
        }
        Ok(Some(match shortfall {
            Shortfall::OtherRepository(found) => ProvenanceRecord::Verified(found),
            Shortfall::Lost | Shortfall::CouldNotTell(_) => ProvenanceRecord::Unverified(expected),
        }))
    }

    fn ask(
        &self,
        LockedRelease { id, integrity, .. }: &LockedRelease,
    ) -> Result<ProvenanceAnswer, Problem> {
        let evidence = self
            .client
            .provenance(&id.name)
            .evidence(id, *integrity)
            .map_err(|why| provenance::invalid(id, why))?;
        let unchecked = evidence.unchecked_signature.map(|why| (id.clone(), why));
        self.findings().unchecked_signatures.extend(unchecked);
        Ok(evidence.provenance)
    }

    /// Provenance is lost only at a registry that does serve the last verified release's.
    fn lack(
        &self,
        id: &PackageId,
        answer: &ProvenanceAnswer,
        expected: &ExpectedSource,
    ) -> Shortfall {
        let last = PackageId::new(&id.name, &expected.last_verified);
        match answer {
            ProvenanceAnswer::Unknown(why) => Shortfall::CouldNotTell(why.clone()),
            _ if self.client.provenance(&id.name).is_served(&last) => Shortfall::Lost,
            _ => Shortfall::CouldNotTell(format!("no attestation could be had even for {last}")),
        }
    }

    /// With no record to hold it to, a release that cannot be verified enters with a warning.
    fn go_on(&self, id: &PackageId, why: String) -> Option<ProvenanceRecord> {
        self.findings().unchecked_provenance.insert(id.clone(), why);
        None
    }

    fn require_acceptance(
        &self,
        id: &PackageId,
        holder: &Holder,
        shortfall: &Shortfall,
        expected: &ExpectedSource,
    ) -> Result<(), Problem> {
        // esbuild's platforms are released together, so one reason covers them.
        let name = if holder.library.is_some() { &id.name } else { "esbuild" };
        let (named, repository) = (PackageId::new(name, &id.version), shortfall.repository());
        if holder.accepted.get(&named).is_some_and(|it| it.repository.as_ref() == repository) {
            return Ok(());
        }
        let refusal = || shortfall.problem(id, expected, &named);
        let reason = self.options.accept.get(&named).ok_or_else(refusal)?.clone();
        let accepted = AcceptedRelease { repository: repository.cloned(), reason };
        let library = holder.library.map(|library| library.name.clone());
        self.findings().accepted.insert((library, named), accepted);
        Ok(())
    }

    fn in_libraries(&self) -> &[LockedRelease<'a>] {
        self.in_libraries.get_or_init(|| {
            let intact = self.stored.lock.libraries.values().filter(|it| it.has_intact_hashes());
            intact.flat_map(|library| library.releases()).collect()
        })
    }
}
