//! npm's bulk advisory endpoint.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use flate2::bufread::MultiGzDecoder;
use serde_json::json;

use super::advisories::{self, Advisory};
use super::connection::Connection;
use super::error::{NpmError, Result};
use super::http::{JSON, RegistryQuery};
use super::registry_address::RegistryAddress;
use super::request_error::{MAX_BODY_BYTES, RequestFault};
use super::routes::AppRoutes;
use crate::model::manifest::AuditRegistry;
use crate::model::package_id::PackageId;

/// Releases with advisories of many years' standing. Some mirrors answer `{}` to everything, and
/// only a question with a known answer tells that from a clean bill.
const KNOWN_VULNERABLE: [(&str, &str); 2] = [("lodash", "4.17.4"), ("minimist", "0.0.8")];

/// A release to ask about.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct AuditedRelease {
    pub id: PackageId,
    /// The package whose tarball brought it. Only that one's registry is known to know its name.
    pub fetched_as: String,
}

/// What the registries said.
#[derive(Default)]
pub struct AuditAnswers {
    /// The advisories that affect each release for which an answer came, the most severe first.
    pub advisories: BTreeMap<PackageId, Vec<Advisory>>,
    /// Why some releases may have advisories beyond those.
    pub failures: Vec<NpmError>,
}

/// Asks each registry about its own packages, and `other` about those that it may hear of.
pub(super) fn ask(
    routes: &AppRoutes,
    releases: &BTreeSet<AuditedRelease>,
    other: Option<&AuditRegistry>,
) -> AuditAnswers {
    let mut answers = AuditAnswers::default();
    let mut questions = BTreeMap::<RegistryAddress, (&Connection, BTreeSet<&PackageId>)>::new();
    for AuditedRelease { id, fetched_as } in releases {
        let connection = &*routes.of(fetched_as).connection;
        let registry = match other.filter(|it| it.may_hear(&id.name) && it.may_hear(fetched_as)) {
            Some(other) => Ok(RegistryAddress::at(other.url.clone())),
            None => connection.registry_of(fetched_as),
        };
        match registry {
            Ok(registry) => {
                questions.entry(registry).or_insert((connection, BTreeSet::new())).1.insert(id);
            }
            Err(error) => answers.failures.push(error),
        }
    }
    for (registry, (connection, ids)) in &questions {
        match ask_one(connection, registry, ids) {
            Ok(reply) => answers.add(registry, ids, &reply),
            Err(error) => answers.failures.push(error),
        }
    }
    answers
}

type Reply = BTreeMap<String, Vec<Advisory>>;

impl AuditAnswers {
    fn add(&mut self, registry: &RegistryAddress, ids: &BTreeSet<&PackageId>, reply: &Reply) {
        let about = |name: &str| reply.get(name).into_iter().flatten();
        if KNOWN_VULNERABLE.iter().all(|(name, _)| about(name).next().is_none()) {
            let registry = registry.base().origin().ascii_serialization();
            self.failures.push(NpmError::NoAdvisories { registry });
        }
        if reply.values().all(Vec::is_empty) {
            return;
        }
        for id in ids {
            let known = self.advisories.entry((*id).clone()).or_default();
            known.extend(about(&id.name).filter(|it| it.affects(&id.version)).cloned());
            known.sort_by(|a, b| b.severity.cmp(&a.severity).then_with(|| a.id.cmp(&b.id)));
            known.dedup_by(|a, b| {
                (&a.id, &a.vulnerable_versions) == (&b.id, &b.vulnerable_versions)
            });
        }
    }
}

fn ask_one(
    connection: &Connection,
    registry: &RegistryAddress,
    ids: &BTreeSet<&PackageId>,
) -> Result<Reply> {
    let mut question = BTreeMap::<&str, BTreeSet<String>>::new();
    let known = KNOWN_VULNERABLE.map(|(name, version)| (name, version.to_owned()));
    for (name, version) in ids.iter().map(|id| (&*id.name, id.version.to_string())).chain(known) {
        question.entry(name).or_default().insert(version);
    }
    let (what, body) = ("security advisories", json!(question).to_string());
    let url = registry.url("-/npm/v1/security/advisories/bulk");
    let query = RegistryQuery { what, registry, url, accept: JSON, body: Some(&body) };
    gunzipped(connection.http()?.send(&query)?)
        .and_then(|json| advisories::parse(&json))
        .map_err(|fault| NpmError::request(fault, registry.base(), what))
}

/// Some registries compress this reply and send no `Content-Encoding`. No JSON starts like gzip.
fn gunzipped(body: Vec<u8>) -> Result<Vec<u8>, RequestFault> {
    if !body.starts_with(&[0x1f, 0x8b]) {
        return Ok(body);
    }
    let mut json = Vec::new();
    match MultiGzDecoder::new(&*body).take(MAX_BODY_BYTES + 1).read_to_end(&mut json) {
        Ok(length) if length as u64 > MAX_BODY_BYTES => Err(RequestFault::TooLarge),
        Ok(_) => Ok(json),
        Err(_) => Err(RequestFault::Malformed("it is damaged gzip".into())),
    }
}
