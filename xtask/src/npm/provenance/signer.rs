//! Which certificates stand for a CI build. Sigstore certifies anyone with an e-mail address too.

use sigstore_verify::SubjectAltName;
use sigstore_verify::crypto::CertificateInfo;

use super::invalid::InvalidProvenance;
use crate::model::provenance::Provenance;

/// The issuers that npm takes provenance from, each with the forge that it may speak for.
const ISSUERS: [(&str, &str); 2] = [
    ("https://token.actions.githubusercontent.com", "https://github.com/"),
    ("https://gitlab.com", "https://gitlab.com/"),
];

/// The build that a verified certificate was issued to.
pub fn build_of(certificate: &CertificateInfo) -> Result<Provenance, InvalidProvenance> {
    read_build(certificate).ok_or_else(|| {
        let identity = certificate.identity.as_ref().map_or("no name", SubjectAltName::as_str);
        let issuer = certificate.issuer.as_deref().unwrap_or("no issuer");
        InvalidProvenance::Signer(format!("{identity} ({issuer})"))
    })
}

fn read_build(certificate: &CertificateInfo) -> Option<Provenance> {
    let issuer = certificate.issuer.as_deref()?;
    let (_, forge) = ISSUERS.into_iter().find(|(known, _)| *known == issuer)?;
    let Some(SubjectAltName::Uri(signer)) = &certificate.identity else { return None };
    // Certificates from before 2023 have only the older claims.
    let (claims, older) = (&certificate.ci_claims, &certificate.ci_claims.deprecated_github);
    let repository = (claims.source_repository_uri.clone())
        .or_else(|| Some(format!("{forge}{}", older.workflow_repository.as_ref()?)))
        .filter(|repository| repository.starts_with(forge))?;
    // The signer may be a shared workflow that the repository's own one called.
    let workflow = claims.build_config_uri.as_ref().unwrap_or(signer);
    let inside = workflow.strip_prefix(&format!("{repository}/"));
    Some(Provenance {
        workflow: inside.map_or(&**workflow, |path| path.trim_start_matches('/')).to_owned(),
        commit: claims.source_repository_digest.as_ref().or(older.workflow_sha.as_ref())?.clone(),
        repository_id: claims.source_repository_identifier.clone(),
        repository,
    })
}
