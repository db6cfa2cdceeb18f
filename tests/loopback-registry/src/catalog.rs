//! What a healthy registry holds, and how it answers.

use std::collections::BTreeMap;

use nodejs_semver::Version;
use serde_json::{Map, Value, json};

use crate::server::{HttpAnswer, SeenRequest};

#[derive(Default)]
pub struct Catalog {
    packages: BTreeMap<String, PublishedPackage>,
    /// By path.
    pub documents: BTreeMap<String, Value>,
}

#[derive(Default)]
pub struct PublishedPackage {
    pub versions: BTreeMap<String, Published>,
    pub tags: Map<String, Value>,
    pub advisories: Vec<Value>,
}

pub struct Published {
    pub metadata: Value,
    pub tarball: Vec<u8>,
    pub time: Option<String>,
}

impl Catalog {
    pub fn package_mut(&mut self, name: &str) -> &mut PublishedPackage {
        self.packages.entry(name.into()).or_default()
    }

    pub fn version_mut(&mut self, name: &str, version: &str) -> &mut Published {
        self.package_mut(name).versions.get_mut(version).expect("a published version")
    }

    pub fn answer(&self, request: &SeenRequest) -> HttpAnswer {
        match (&*request.method, &*request.path) {
            ("POST", "/-/npm/v1/security/advisories/bulk") => self.advisories(request),
            ("GET", _) => self.get(request).unwrap_or_else(|| HttpAnswer::status(404)),
            _ => HttpAnswer::status(405),
        }
    }

    fn get(&self, request: &SeenRequest) -> Option<HttpAnswer> {
        if let Some(document) = self.documents.get(&request.path) {
            return Some(HttpAnswer::json(document));
        }
        let path = &request.path[1..];
        let name_parts = if path.starts_with('@') { 2 } else { 1 };
        let name_end = path.match_indices('/').nth(name_parts - 1).map_or(path.len(), |(at, _)| at);
        let (name, rest) = path.split_at(name_end);
        let package = self.packages.get(name)?;
        if rest.is_empty() {
            let abbreviated =
                request.header("accept").is_some_and(|accept| accept.contains("install-v1"));
            return Some(HttpAnswer::json(&package.packument(name, abbreviated)));
        }
        let Some(file) = rest.strip_prefix("/-/") else {
            return Some(HttpAnswer::json(&package.versions.get(&rest[1..])?.metadata));
        };
        let version = file.strip_suffix(".tgz")?;
        Some(HttpAnswer::ok(package.versions.get(version)?.tarball.clone()))
    }

    fn advisories(&self, request: &SeenRequest) -> HttpAnswer {
        let question = serde_json::from_slice::<BTreeMap<String, Vec<String>>>(&request.body);
        let (Ok(question), Some("application/json")) = (question, request.header("content-type"))
        else {
            return HttpAnswer::status(400);
        };
        let answer = question.into_keys().filter_map(|name| {
            let mut advisories =
                self.packages.get(&name).map_or(Vec::new(), |it| it.advisories.clone());
            // Every real database of advisories has this package.
            if name == "minimist" {
                advisories
                    .push(json!({"id": 1, "title": "Pollution", "vulnerable_versions": "<0.2.1"}));
            }
            (!advisories.is_empty()).then(|| (name, Value::from(advisories)))
        });
        HttpAnswer::json(&answer.collect())
    }
}

impl PublishedPackage {
    fn packument(&self, name: &str, abbreviated: bool) -> Value {
        let each = |field: fn(&Published) -> Value| -> Value {
            self.versions
                .iter()
                .map(|(version, published)| (version.clone(), field(published)))
                .collect()
        };
        let parsed = self.versions.keys().filter_map(|version| Version::parse(version).ok());
        let latest = parsed.max_by_key(|version| (!version.is_prerelease(), version.clone()));
        let mut tags = self.tags.clone();
        tags.entry("latest").or_insert(latest.map(|version| version.to_string()).into());
        let mut packument =
            json!({"name": name, "dist-tags": tags, "versions": each(|it| it.metadata.clone())});
        if !abbreviated {
            packument["time"] = each(|it| it.time.clone().into());
        }
        packument
    }
}
