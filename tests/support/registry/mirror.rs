//! Real packages on the loopback registry. They come through the ordinary client and the user's
//! cache, so only the first run of the tests needs the network.

use std::sync::LazyLock;
use std::thread;

use cargo_vendored::npm::{self, Client, Integrity, Release};
use nodejs_semver::Version;
use serde_json::json;

use super::Registry;
use super::catalog::Source;

impl Registry {
    /// Serves one real version, without its dependencies.
    pub fn mirror(&self, name: &str, version: &str) -> Release {
        let exact = Version::parse(version).unwrap();
        let release = upstream(|client| client.release(name, &exact));
        let integrity = upstream(|client| client.integrity(name, &exact));
        let metadata = json!({
            "dependencies": release.dependencies,
            "optionalDependencies": release.optional_dependencies,
        });
        let dist = json!({"integrity": integrity});
        self.insert(name, version, Source::Real(integrity), metadata, dist);
        release
    }

    /// Serves the real `esbuild` and the package of each of its platforms.
    pub fn mirror_esbuild(&self, version: &str) {
        let platforms = self.mirror("esbuild", version).optional_dependencies;
        thread::scope(|scope| {
            for platform in platforms.keys() {
                scope.spawn(|| self.mirror(platform, version));
            }
        });
    }
}

pub(super) fn real_tarball(name: &str, version: &str, integrity: &Integrity) -> Vec<u8> {
    let version = Version::parse(version).unwrap();
    upstream(|client| client.fetch(name, &version, Some(integrity))).bytes().to_vec()
}

fn upstream<T>(ask: impl Fn(&Client) -> npm::Result<T>) -> T {
    static CLIENTS: LazyLock<[Client; 2]> = LazyLock::new(|| {
        let root = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
        [true, false].map(|offline| Client::new(root, npm::default_cache_dir(), offline).unwrap())
    });
    let [cached, online] = &*CLIENTS;
    ask(cached)
        .or_else(|_| ask(online))
        .unwrap_or_else(|error| panic!("this test needs a real package: {error}"))
}
