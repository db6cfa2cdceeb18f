//! An npm registry on loopback, with faults on demand.
//!
//! ```text
//! let registry = LoopbackRegistry::start();
//! registry.publish("left", "1.0.0", &[("index.js", "exports.a = 1")], json!({"license": "MIT"}));
//! registry.fail(".tgz", 1, Fault::Cut);
//! command.env("NPM_CONFIG_REGISTRY", registry.url());
//! ```

mod catalog;
pub mod provenance;
mod server;
pub mod tarball;

use std::sync::{Arc, Mutex, MutexGuard};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use sha1::{Digest, Sha1};
use sha2::Sha512;

use catalog::{Catalog, Published};
pub use server::{HttpAnswer, SeenRequest, Server};

/// Stops when dropped. Packages count as published in 2020 unless told otherwise.
pub struct LoopbackRegistry {
    server: Server,
    served: Arc<Mutex<Served>>,
}

/// What to do instead of answering properly.
#[derive(Clone)]
pub enum Fault {
    /// This status, with `Retry-After: 0`.
    Status(u16),
    /// Half of the body, then a closed connection.
    Cut,
    /// Half of the body, then silence until the client leaves.
    Stall,
    /// The body with one byte changed.
    Corrupt,
    /// A 307 to the same path under this base address.
    RedirectTo(String),
    /// Exactly this.
    Answer(HttpAnswer),
}

#[derive(Default)]
struct Served {
    catalog: Catalog,
    faults: Vec<(String, usize, Fault)>,
    authorization: Option<String>,
}

impl LoopbackRegistry {
    pub fn start() -> Self {
        Self::start_with(None)
    }

    /// Serves HTTPS, with a certificate of its own: see [`LoopbackRegistry::certificate`].
    pub fn start_tls() -> Self {
        Self::start_with(Some(server::Identity::generate()))
    }

    fn start_with(identity: Option<server::Identity>) -> Self {
        let served = Arc::new(Mutex::new(Served::default()));
        let shared = served.clone();
        let server = Server::start(identity, move |request| shared.lock().unwrap().answer(request));
        Self { server, served }
    }

    /// The base address, ending in `/`.
    pub fn url(&self) -> String {
        self.server.url()
    }

    /// The PEM certificate to trust.
    pub fn certificate(&self) -> &str {
        self.server.certificate()
    }

    /// Every request so far, in order.
    pub fn requests(&self) -> Vec<SeenRequest> {
        self.server.requests()
    }

    /// Publishes `files` and a package.json with the fields of `extra`, replacing any such version.
    /// Gives the tarball's hash.
    pub fn publish(
        &self,
        name: &str,
        version: &str,
        files: &[(&str, &str)],
        extra: Value,
    ) -> String {
        let mut manifest = json!({"name": name, "version": version});
        merge(&mut manifest, extra.clone());
        let mut archive =
            tarball::TarBuilder::default().file("package/package.json", manifest.to_string());
        for (path, text) in files {
            archive = archive.file(&format!("package/{path}"), text);
        }
        self.publish_tarball(name, version, archive.finish(), extra)
    }

    /// Publishes any bytes as a tarball. `extra` goes into the metadata only.
    pub fn publish_tarball(
        &self,
        name: &str,
        version: &str,
        bytes: Vec<u8>,
        extra: Value,
    ) -> String {
        let integrity = integrity_of(&bytes);
        let dist = json!({"integrity": integrity, "shasum": hex::encode(Sha1::digest(&bytes))});
        self.insert(name, version, bytes, extra, dist);
        integrity
    }

    /// Changes a version's metadata, and not its tarball. `null` removes a field.
    pub fn edit_metadata(&self, name: &str, version: &str, patch: Value) {
        merge(&mut self.served().catalog.version_mut(name, version).metadata, patch);
    }

    pub fn deprecate(&self, name: &str, version: &str, message: &str) {
        self.edit_metadata(name, version, json!({"deprecated": message}));
    }

    /// `None` makes the registry silent on when the version was published.
    pub fn set_published(&self, name: &str, version: &str, time: Option<jiff::Timestamp>) {
        self.served().catalog.version_mut(name, version).time = time.map(|time| time.to_string());
    }

    /// Sets a dist-tag. `latest` defaults to the highest version that is no prerelease.
    pub fn tag(&self, name: &str, tag: &str, version: &str) {
        self.served().catalog.package_mut(name).tags.insert(tag.into(), version.into());
    }

    /// Adds an advisory, served to anyone who asks about `name`, whatever the version.
    pub fn advise(
        &self,
        name: &str,
        ghsa: &str,
        severity: &str,
        vulnerable_versions: &str,
        title: &str,
    ) {
        let mut served = self.served();
        let advisories = &mut served.catalog.package_mut(name).advisories;
        advisories.push(json!({
            "id": 1000 + advisories.len(),
            "url": format!("https://advisories.example/{ghsa}"),
            "title": title,
            "severity": severity,
            "vulnerable_versions": vulnerable_versions,
        }));
    }

    /// Announces and serves `bundle` as a version's provenance.
    pub fn attest(&self, name: &str, version: &str, bundle: Value) {
        let path = format!("-/npm/v1/attestations/{name}@{version}");
        let kind = "https://slsa.dev/provenance/v1";
        let announced = json!({"url": self.url() + &path, "provenance": {"predicateType": kind}});
        self.edit_metadata(name, version, json!({"dist": {"attestations": announced}}));
        let attestations = json!({"attestations": [{"predicateType": kind, "bundle": bundle}]});
        self.serve(&format!("/{path}"), attestations);
    }

    /// Serves a document at a decoded path, such as `/-/npm/v1/keys`.
    pub fn serve(&self, path: &str, document: Value) {
        self.served().catalog.documents.insert(path.into(), document);
    }

    /// Answers 401 unless `Authorization` is exactly this, such as `Bearer secret`.
    pub fn require_authorization(&self, header: &str) {
        self.served().authorization = Some(header.into());
    }

    /// Applies `fault` to the next `times` requests whose decoded path contains `path_part`.
    pub fn fail(&self, path_part: &str, times: usize, fault: Fault) {
        self.served().faults.push((path_part.into(), times, fault));
    }

    pub fn clear_faults(&self) {
        self.served().faults.clear();
    }

    fn insert(
        &self,
        name: &str,
        version: &str,
        tarball: Vec<u8>,
        mut metadata: Value,
        mut dist: Value,
    ) {
        dist["tarball"] = format!("{}{name}/-/{version}.tgz", self.url()).into();
        merge(&mut metadata, json!({"name": name, "version": version, "dist": dist}));
        let published =
            Published { metadata, tarball, time: Some("2020-01-01T00:00:00.000Z".into()) };
        self.served().catalog.package_mut(name).versions.insert(version.into(), published);
    }

    fn served(&self) -> MutexGuard<'_, Served> {
        self.served.lock().unwrap()
    }
}

impl Served {
    fn answer(&mut self, request: &SeenRequest) -> HttpAnswer {
        if self
            .authorization
            .as_deref()
            .is_some_and(|wanted| request.header("authorization") != Some(wanted))
        {
            return HttpAnswer::status(401);
        }
        let mut response = self.catalog.answer(request);
        let mut faults = self.faults.iter_mut();
        let Some((_, times, fault)) =
            faults.find(|(part, times, _)| *times > 0 && request.path.contains(part))
        else {
            return response;
        };
        *times -= 1;
        match fault {
            Fault::Status(status) => {
                response = HttpAnswer::status(*status).header("retry-after", "0")
            }
            Fault::Cut => response.delivery = server::Delivery::Cut,
            Fault::Stall => response.delivery = server::Delivery::Stall,
            Fault::Corrupt => *response.body.last_mut().expect("a body to corrupt") ^= 1,
            Fault::RedirectTo(base) => {
                response = HttpAnswer::status(307)
                    .header("location", &format!("{base}{}", &request.target[1..]));
            }
            Fault::Answer(answer) => response = answer.clone(),
        }
        response
    }
}

/// The SHA-512 of `bytes`, as npm writes it.
pub fn integrity_of(bytes: &[u8]) -> String {
    format!("sha512-{}", BASE64_STANDARD.encode(Sha512::digest(bytes)))
}

/// A JSON merge patch, except that a patch of `null` changes nothing.
fn merge(target: &mut Value, patch: Value) {
    let Value::Object(fields) = patch else { return };
    for (key, value) in fields {
        match value {
            Value::Null => drop(target.as_object_mut().map(|object| object.shift_remove(&key))),
            Value::Object(_) if target[&key].is_object() => merge(&mut target[&key], value),
            _ => target[&key] = value,
        }
    }
}
