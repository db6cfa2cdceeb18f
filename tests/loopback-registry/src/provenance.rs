//! Signing keys and attestations, served as npm serves them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use rcgen::{KeyPair, PKCS_ECDSA_P256_SHA256, PublicKeyData, SigningKey};
use serde_json::{Value, json};

/// The folder of real bundles that the verifier's crate comes with.
static SAMPLES: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--format-version=1", "--frozen", "--filter-platform=host-tuple"]);
    let output = cargo.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let mut packages = metadata["packages"].as_array().unwrap().iter();
    let verifier = packages.find(|package| package["name"] == "sigstore-verify").unwrap();
    Path::new(verifier["manifest_path"].as_str().unwrap()).with_file_name("test_data/bundles")
});

/// A file of the verifier's test data. Only Sigstore can make a bundle that the tool believes.
pub fn sample(file: &str) -> Vec<u8> {
    std::fs::read(SAMPLES.join(file)).unwrap()
}

/// npm's provenance bundle of the package `sigstore` 2.0.0.
pub fn real_bundle() -> Value {
    serde_json::from_slice(&sample("sigstore.js@2.0.0-provenance.sigstore.json")).unwrap()
}

/// A registry's signing key.
pub struct TestKey {
    id: String,
    pair: KeyPair,
}

impl TestKey {
    pub fn generate(id: &str) -> Self {
        Self { id: id.into(), pair: KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256).unwrap() }
    }

    /// An entry of `/-/npm/v1/keys`.
    pub fn listed(&self, expires: Option<&str>) -> Value {
        let key = BASE64_STANDARD.encode(self.pair.subject_public_key_info());
        json!({"keyid": self.id, "key": key, "expires": expires, "scheme": "ecdsa-sha2-nistp256"})
    }

    /// The metadata that signs the release `id`, whose tarball has this hash.
    pub fn signed(&self, id: &str, integrity: &str) -> Value {
        let signature = self.pair.sign(format!("{id}:{integrity}").as_bytes()).unwrap();
        json!({"dist": {"signatures": [{"keyid": self.id, "sig": BASE64_STANDARD.encode(signature)}]}})
    }
}
