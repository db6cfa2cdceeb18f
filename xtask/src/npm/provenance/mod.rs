//! What a registry can prove of a release: its own signature, and Sigstore provenance.
//!
//! Keys and attestations are asked of the package's registry, at npm's paths. The address in the
//! metadata is never followed: a mirror passes on its upstream's, and a publisher could choose one.

mod attestations;
mod crypto;
mod invalid;
mod keys;
mod signer;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use jiff::Timestamp;
use url::Url;

pub use invalid::InvalidProvenance;

use super::cache::Cache;
use super::connection::Connection;
use super::error::NpmError;
use super::http::{JSON, RegistryQuery};
use super::metadata::Metadata;
use super::packument::Release;
use super::registry_address::RegistryAddress;
use crate::model::integrity::Integrity;
use crate::model::package_id::PackageId;
use crate::model::provenance::Provenance;
use attestations::Attestations;
use keys::RegistryKeys;

const KEYS: &str = "-/npm/v1/keys";

/// What came of asking for a release's provenance, short of a failed verification.
pub enum ProvenanceAnswer {
    Verified(Provenance),
    /// The metadata announces none.
    Absent,
    /// The metadata announces it, and the registry does not serve it.
    Withheld,
    /// The registry could not be asked, for this reason.
    Unknown(String),
}

impl ProvenanceAnswer {
    /// Why this is no verified provenance, for an answer that is not.
    pub fn why_unverified(&self) -> String {
        match self {
            Self::Verified(_) | Self::Absent => "the registry announces no attestation".into(),
            Self::Withheld => "the registry announces an attestation, and does not serve it".into(),
            Self::Unknown(why) => why.clone(),
        }
    }
}

/// All that a registry proves of a release.
pub struct ReleaseEvidence {
    pub provenance: ProvenanceAnswer,
    /// Why something that the registry signed could not be checked.
    pub unchecked_signature: Option<String>,
}

/// Asks for evidence and verifies it.
pub struct ProvenanceClient {
    connection: Arc<Connection>,
    cache: Arc<Cache>,
    metadata: Arc<Metadata>,
    /// Each registry is asked once. An error is the reason why there are no keys.
    keys: Mutex<BTreeMap<RegistryAddress, Arc<OnceLock<KeysAnswer>>>>,
}

type KeysAnswer = Result<Arc<RegistryKeys>, String>;

/// Why there is no verified provenance.
enum NotVerified {
    Answer(ProvenanceAnswer),
    Invalid(InvalidProvenance),
}

impl ProvenanceClient {
    pub(super) fn new(
        connection: Arc<Connection>,
        cache: Arc<Cache>,
        metadata: Arc<Metadata>,
    ) -> Self {
        Self { connection, cache, metadata, keys: Mutex::default() }
    }

    /// Verifies all that the registry serves for a release. Without `integrity`, the tarball is the
    /// one that the registry states.
    pub fn evidence(
        &self,
        id: &PackageId,
        integrity: Option<&Integrity>,
    ) -> Result<ReleaseEvidence, InvalidProvenance> {
        let mut unchecked_signature = None;
        let provenance = answer(self.verify_all(id, integrity, &mut unchecked_signature))?;
        Ok(ReleaseEvidence { provenance, unchecked_signature })
    }

    /// Verifies a release's provenance alone. A cached attestation costs no request.
    pub fn verify(
        &self,
        id: &PackageId,
        integrity: Option<&Integrity>,
    ) -> Result<ProvenanceAnswer, InvalidProvenance> {
        let verify = || {
            let registry = self.connection.registry_of(&id.name)?;
            if let Some((cached, integrity)) = self.cached(&registry, id).zip(integrity) {
                return Ok(cached.verify_build(id, integrity)?);
            }
            let release = self.metadata.release(&id.name, &id.version)?;
            self.verify_announced(&registry, id, &release, integrity, |_, _| Ok(()))
        };
        answer(verify())
    }

    /// Whether the registry serves provenance for a release right now. The cache has no say: it may
    /// be from before the registry began to hide attestations.
    pub fn is_served(&self, id: &PackageId) -> bool {
        let ask = || -> Result<bool, NpmError> {
            let registry = self.connection.registry_of(&id.name)?;
            let is_announced = self.metadata.release(&id.name, &id.version)?.has_attestations;
            Ok(is_announced && self.download_attestations(&registry, id)?.is_some())
        };
        ask().unwrap_or(false)
    }

    fn verify_all(
        &self,
        id: &PackageId,
        integrity: Option<&Integrity>,
        unchecked: &mut Option<String>,
    ) -> Result<Provenance, NotVerified> {
        let registry = &self.connection.registry_of(&id.name)?;
        // A registry that had keys before is asked for them at once, which saves a round trip.
        let had_keys = || self.cache.document(registry.url(KEYS).as_str());
        let (release, _) = rayon::join(
            || self.metadata.release(&id.name, &id.version),
            || had_keys().map(|_| self.keys(registry)),
        );
        let release = release?;
        if !release.signatures.is_empty() {
            *unchecked = match self.keys(registry) {
                Ok(keys) => self.verify_signatures(registry, id, &release, integrity, &keys)?,
                Err(why) => Some(why),
            };
        }
        self.verify_announced(registry, id, &release, integrity, |served, integrity| {
            match served.has_publication().then(|| self.keys(registry)) {
                Some(Ok(keys)) => served.verify_publication(id, integrity, &keys)?,
                Some(Err(why)) => *unchecked = Some(why),
                None => {}
            }
            Ok(())
        })
    }

    /// Gives the reason if a key's expiry could not be compared with the release's date.
    fn verify_signatures(
        &self,
        registry: &RegistryAddress,
        id: &PackageId,
        release: &Release,
        integrity: Option<&Integrity>,
        keys: &RegistryKeys,
    ) -> Result<Option<String>, InvalidProvenance> {
        if integrity.zip(release.integrity.as_ref()).is_some_and(|(ours, stated)| ours != stated) {
            return Err(InvalidProvenance::Signature);
        }
        let (message, mut unchecked) = (format!("{id}:{}", release.signed_hashes), None);
        for signature in &release.signatures {
            let key = keys.get(&signature.key_id)?;
            key.verify(&message, signature)?;
            if key.check_use_at(Timestamp::now()).is_err() {
                match self.published(registry, id) {
                    // As in npm, a release with no date counts as older than every key's expiry.
                    Ok(time) => time.map_or(Ok(()), |time| key.check_use_at(time))?,
                    Err(error) => unchecked = Some(error.to_string()),
                }
            }
        }
        Ok(unchecked)
    }

    /// A date never changes, and only the full metadata has it, which can be megabytes.
    fn published(
        &self,
        registry: &RegistryAddress,
        id: &PackageId,
    ) -> Result<Option<Timestamp>, NpmError> {
        let key = format!("{} published {id}", registry.base());
        let cached = self.cache.document(&key);
        if let Some(time) = cached.and_then(|text| str::from_utf8(&text).ok()?.parse().ok()) {
            return Ok(Some(time));
        }
        let time = self.metadata.published(&id.name, &id.version)?;
        Ok(time.inspect(|time| drop(self.cache.store_document(&key, time.to_string().as_bytes()))))
    }

    /// Verifies the attestations that `release` announces, and caches them once they pass. A cached
    /// copy is verified again on each use.
    fn verify_announced(
        &self,
        registry: &RegistryAddress,
        id: &PackageId,
        release: &Release,
        integrity: Option<&Integrity>,
        verify_more: impl FnOnce(&Attestations, &Integrity) -> Result<(), InvalidProvenance>,
    ) -> Result<Provenance, NotVerified> {
        if !release.has_attestations {
            return Err(NotVerified::Answer(ProvenanceAnswer::Absent));
        }
        let integrity = integrity.or(release.integrity.as_ref());
        let integrity = integrity.ok_or(InvalidProvenance::OtherTarball)?;
        let (served, fresh) = match self.cached(registry, id) {
            Some(cached) => (cached, None),
            None => match self.download_attestations(registry, id)? {
                Some((served, json)) => (served, Some(json)),
                None => return Err(NotVerified::Answer(ProvenanceAnswer::Withheld)),
            },
        };
        let provenance = served.verify_build(id, integrity)?;
        verify_more(&served, integrity)?;
        if let Some(json) = fresh {
            // Without the copy, the next command only asks again.
            let _ = self.cache.store_document(attestations_url(registry, id).as_str(), &json);
        }
        Ok(provenance)
    }

    fn cached(&self, registry: &RegistryAddress, id: &PackageId) -> Option<Attestations> {
        Attestations::parse(&self.cache.document(attestations_url(registry, id).as_str())?)
    }

    fn download_attestations(
        &self,
        registry: &RegistryAddress,
        id: &PackageId,
    ) -> Result<Option<(Attestations, Vec<u8>)>, NpmError> {
        let what = format!("the attestation of {id}");
        let json = self.download(registry, attestations_url(registry, id), &what)?;
        Ok(json.and_then(|json| Some((Attestations::parse(&json)?, json))))
    }

    /// Online, the registry's present keys, since it may have withdrawn one.
    fn keys(&self, registry: &RegistryAddress) -> KeysAnswer {
        let mut slots = self.keys.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = slots.entry(registry.clone()).or_default().clone();
        drop(slots);
        let ask = || {
            let url = registry.url(KEYS);
            let cached = self.cache.document(url.as_str());
            let json = match &cached {
                Some(json) if self.connection.offline => Some(json.clone()),
                _ => (self.download(registry, url.clone(), "the list of signing keys"))
                    .map_err(|error| error.to_string())?,
            };
            let keys = json.as_deref().and_then(RegistryKeys::parse);
            let keys = keys.ok_or("the registry serves no signing keys")?;
            if let Some(json) = json.filter(|json| cached.as_ref() != Some(json)) {
                let _ = self.cache.store_document(url.as_str(), &json);
            }
            Ok(Arc::new(keys))
        };
        slot.get_or_init(ask).clone()
    }

    /// `None` if the registry answers, and not with a document.
    fn download(
        &self,
        registry: &RegistryAddress,
        url: Url,
        what: &str,
    ) -> Result<Option<Vec<u8>>, NpmError> {
        if self.connection.offline {
            return Err(NpmError::Offline {
                what: what.into(),
                cache: self.cache.local.path.clone(),
            });
        }
        let query = RegistryQuery { what, registry, url, accept: JSON, body: None };
        match self.connection.http()?.send(&query) {
            Err(NpmError::BadAnswer(_)) => Ok(None),
            other => other.map(Some),
        }
    }
}

fn attestations_url(registry: &RegistryAddress, id: &PackageId) -> Url {
    registry.url(&format!("-/npm/v1/attestations/{}", id.to_string().replace('/', "%2f")))
}

fn answer(outcome: Result<Provenance, NotVerified>) -> Result<ProvenanceAnswer, InvalidProvenance> {
    match outcome {
        Ok(provenance) => Ok(ProvenanceAnswer::Verified(provenance)),
        Err(NotVerified::Answer(answer)) => Ok(answer),
        Err(NotVerified::Invalid(invalid)) => Err(invalid),
    }
}

impl From<NpmError> for NotVerified {
    fn from(error: NpmError) -> Self {
        Self::Answer(ProvenanceAnswer::Unknown(error.to_string()))
    }
}

impl From<InvalidProvenance> for NotVerified {
    fn from(invalid: InvalidProvenance) -> Self {
        Self::Invalid(invalid)
    }
}
