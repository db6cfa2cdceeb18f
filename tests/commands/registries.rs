//! A package comes from where the app gets it, and never from a stranger of the same name.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use deno_npmrc::NPM_DEFAULT_REGISTRY;
use loopback_registry::{Fault, LoopbackRegistry, integrity_of};
use serde_json::{Value, json};
use sha1::{Digest, Sha1};

use crate::support::project::Project;

const NAME: &str = "@acme/tool";

/// An app that has `NAME` 2.0.0 from a private registry. The general one has a stranger's.
struct TwoRegistries {
    project: Project,
    private: LoopbackRegistry,
    /// The private 2.0.0.
    hash: String,
}

impl TwoRegistries {
    fn new() -> Self {
        let project = Project::new(&[&format!("{NAME}@2.0.0")]);
        project.publish_plain(&[&format!("{NAME}@1.0.0"), &format!("{NAME}@2.0.0")]);
        let private = LoopbackRegistry::start();
        let hash = publish_ours(&private);
        project.delete("app/package-lock.json");
        Self { project, private, hash }
    }

    fn npm_lock(&self, mut entry: Value) {
        entry["version"] = "2.0.0".into();
        let packages =
            json!({"": {"dependencies": {NAME: "2.0.0"}}, format!("node_modules/{NAME}"): entry});
        let lock = json!({"lockfileVersion": 3, "packages": packages});
        self.project.write("app/package-lock.json", lock.to_string());
    }

    /// Makes the private registry the app's general one, by locking a name without a scope from it.
    fn lock_plain_name(&self) {
        let (path, url) = ("app/package-lock.json", self.private.url());
        let mut lock: Value = serde_json::from_str(&self.project.read(path)).unwrap();
        lock["packages"]["node_modules/plain"] = json!({"version": "1.0.0", "resolved": url});
        self.project.write(path, lock.to_string());
    }

    fn pnpm_lock(&self, version: &str, hash: &str, settings: &str) {
        self.project
            .write("app/package.json", json!({"dependencies": {NAME: version}}).to_string());
        let lock = format!(
            "lockfileVersion: '9.0'\nsettings: {{{settings}}}\nimporters:\n  .:\n    dependencies:\n      \
             '{NAME}': {{specifier: '{version}', version: '{version}'}}\npackages:\n  \
             '{NAME}@{version}':\n    resolution: {{integrity: {hash}}}\n"
        );
        self.project.write("app/pnpm-lock.yaml", lock);
    }

    fn berry_lock(&self, parameters: &str) {
        let lock = format!(
            "__metadata:\n  version: 8\n'app@workspace:.':\n  version: 0.0.0\n  \
             resolution: 'app@workspace:.'\n  dependencies: {{'{NAME}': 'npm:2.0.0'}}\n\
             '{NAME}@npm:2.0.0':\n  version: 2.0.0\n  resolution: '{NAME}@npm:2.0.0{parameters}'\n"
        );
        self.project.write("app/yarn.lock", lock);
    }

    fn classic_lock(&self, resolved: &str) {
        let lock = format!("\"{NAME}@2.0.0\":\n  version \"2.0.0\"\n  resolved \"{resolved}\"\n");
        self.project.write("app/yarn.lock", lock);
    }

    #[track_caller]
    fn adds_ours(&self, version: &str) {
        self.project.run(&format!("add {NAME}@{version}")).ok();
        let files = self.project.files();
        let mut texts = files.values().map(|bytes| String::from_utf8_lossy(bytes));
        assert!(texts.any(|text| text.contains("isOurs")));
    }

    fn has_told_the_stranger(&self) -> bool {
        let has_scope = |text: &[u8]| String::from_utf8_lossy(text).contains("acme");
        let requests = self.project.registry.requests();
        requests.iter().any(|it| has_scope(it.path.as_bytes()) || has_scope(&it.body))
    }
}

/// Publishes 1.0.0 and 2.0.0, and gives the hash of the latter.
fn publish_ours(registry: &LoopbackRegistry) -> String {
    let files = [("index.js", "exports.isOurs = true;"), ("LICENSE", "Ours.")];
    let publish = |version| registry.publish(NAME, version, &files, json!({"license": "MIT"}));
    publish("1.0.0");
    publish("2.0.0")
}

fn tarball(registry: &LoopbackRegistry) -> Vec<u8> {
    let answer = ureq::get(format!("{}{NAME}/-/2.0.0.tgz", registry.url())).config().proxy(None);
    answer.build().call().unwrap().into_body().read_to_vec().unwrap()
}

#[test]
fn each_manager_routes_a_scope_to_its_registry() {
    type WriteLock = fn(&TwoRegistries);
    let bun_lock: WriteLock = |world| {
        let workspaces = json!({"": {"dependencies": {NAME: "2.0.0"}}});
        let packages = json!({NAME: [format!("{NAME}@2.0.0"), "", {}, world.hash]});
        let lock = json!({"lockfileVersion": 1, "workspaces": workspaces, "packages": packages});
        world.project.write("app/bun.lock", lock.to_string());
    };
    let cases: [(WriteLock, &str, &str); 5] = [
        (|it| it.berry_lock(""), ".yarnrc.yml", "npmScopes: {acme: {npmRegistryServer: 'URL'}}"),
        (|it| it.classic_lock(&it.private.url()), ".yarnrc", r#""@acme:registry" "URL""#),
        (bun_lock, "bunfig.toml", "install.scopes.acme = 'URL'"),
        (
            |it| it.pnpm_lock("2.0.0", &it.hash, ""),
            "pnpm-workspace.yaml",
            "registries: {'@acme': 'URL'}",
        ),
        (
            |it| it.pnpm_lock("work:2.0.0", &it.hash, ""),
            "pnpm-workspace.yaml",
            "registries: {'URL': {prefix: work}}",
        ),
    ];
    for (write_lock, file, text) in cases {
        let world = TwoRegistries::new();
        write_lock(&world);
        world.project.write(&format!("app/{file}"), text.replace("URL", &world.private.url()));
        world.adds_ours("1.0.0");
        assert!(!world.has_told_the_stranger(), "{file}");
    }
}

#[test]
fn another_origin_with_no_hash_stops_before_the_name_is_told() {
    let locks: [fn(&TwoRegistries, &str); 3] = [
        |it, url| it.npm_lock(json!({"resolved": url})),
        |it, url| it.classic_lock(url),
        |it, url| {
            it.berry_lock(&format!(
                "::__archiveUrl={}",
                url.replace(':', "%3A").replace('/', "%2F")
            ))
        },
    ];
    for write_lock in locks {
        let world = TwoRegistries::new();
        let url = world.private.url();
        write_lock(&world, &(url.replace("//", "//me:s3cret@") + "s3cret.tgz"));
        let refusal = world.project.refuses(&format!("add {NAME}"), 1);
        assert!(
            !refusal.says(&[url.trim_end_matches('/'), "nothing shows"]).stderr.contains("s3cret")
        );
        assert!(!world.has_told_the_stranger());

        world.project.write(".npmrc", format!("@acme:registry={}", world.project.registry.url()));
        world.project.refuses(&format!("add {NAME}"), 1).says(&["nothing shows"]);
    }
}

#[test]
fn a_prefix_without_a_registry_stops() {
    let world = TwoRegistries::new();
    world.pnpm_lock("work:2.0.0", &world.hash, "");
    world
        .project
        .refuses(&format!("add {NAME}@1.0.0"), 2)
        .says(&["\"work\", which has no address"]);
    assert!(!world.has_told_the_stranger());
}

#[test]
fn the_hash_of_the_apps_version_tells_a_mirror_from_a_stranger() {
    let locks: [fn(&TwoRegistries); 4] = [
        |it| {
            it.npm_lock(json!({"resolved": it.private.url(), "integrity": it.hash}));
            it.lock_plain_name();
        },
        |it| it.pnpm_lock("2.0.0", &it.hash, ""),
        |it| {
            let sha1 = hex::encode(Sha1::digest(tarball(&it.private)));
            it.classic_lock(&format!("{}tool.tgz#{sha1}", it.private.url()));
            it.project.write(".npmrc", format!("@acme:registry={}", it.project.registry.url()));
        },
        |it| {
            let mut tar = Vec::new();
            flate2::read::GzDecoder::new(&*tarball(&it.private)).read_to_end(&mut tar).unwrap();
            it.pnpm_lock("2.0.0", &integrity_of(&tar), "integrityTarget: tar");
        },
    ];
    for write_lock in locks {
        let world = TwoRegistries::new();
        write_lock(&world);
        world.project.refuses(&format!("add {NAME}@1.0.0"), 1).says(&["nothing shows"]);
        publish_ours(&world.project.registry);
        world.adds_ours("1.0.0");
        world.project.run(&format!("upgrade {NAME}@2.0.0")).ok();
    }
}

#[test]
fn a_weaker_hash_in_the_apps_lockfile_is_compared_too() {
    let world = TwoRegistries::new();
    let sha1 = BASE64_STANDARD.encode(Sha1::digest(tarball(&world.private)));
    world.npm_lock(json!({"integrity": format!("sha1-{sha1}")}));
    world.project.refuses(&format!("add {NAME}"), 1).says(&["a different integrity hash"]);
}

#[test]
fn the_public_registrys_address_stands_for_its_mirror() {
    let world = TwoRegistries::new();
    publish_ours(&world.project.registry);
    world.npm_lock(json!({"resolved": format!("{NPM_DEFAULT_REGISTRY}/{NAME}/-/tool-2.0.0.tgz")}));
    world.project.write("app/.npmrc", "replace-registry-host=never");
    world.project.refuses(&format!("add {NAME}"), 1).says(&["nothing shows"]);
    world.project.delete("app/.npmrc");
    world.adds_ours("2.0.0");
}

#[test]
fn a_private_scope_whose_route_is_missing_is_named_to_no_registry() {
    let mut world = TwoRegistries::new();
    world.npm_lock(json!({"resolved": world.private.url(), "integrity": world.hash}));
    world.project.write(".npmrc", format!("@acme:registry={}", world.private.url()));
    world.adds_ours("1.0.0");
    world.project.delete(".npmrc");
    world.project.use_empty_cache();
    for command in ["audit", "status", "check", "add @acme/other --sandbox-only why"] {
        world
            .project
            .refuses(command, 2)
            .says(&["could not", world.private.url().trim_end_matches('/')]);
        assert!(!world.has_told_the_stranger(), "{command}");
    }
}

#[test]
fn a_route_that_a_variable_leaves_blank_does_not_fall_back() {
    for (file, route) in [
        (".npmrc", "@acme:registry=${ACME?}"),
        ("app/.yarnrc.yml", "npmScopes: {acme: {npmRegistryServer: '${ACME:-}'}}"),
    ] {
        let world = TwoRegistries::new();
        world.berry_lock("");
        world.project.write(file, route);
        world
            .project
            .run_after(&format!("export ACME={}", world.private.url()), &format!("add {NAME}"))
            .ok();
        for command in ["audit", "status"] {
            world.project.refuses(command, 2).says(&["is not an http"]);
            assert!(!world.has_told_the_stranger(), "{command} with {file}");
        }
    }
}

#[test]
fn a_lockfile_written_behind_another_mirror_is_audited() {
    let world = TwoRegistries::new();
    publish_ours(&world.project.registry);
    world.npm_lock(json!({"resolved": world.private.url(), "integrity": world.hash}));
    world.lock_plain_name();
    world.adds_ours("1.0.0");
    world.project.refuses("audit", 0);
    world.project.refuses("status", 0);
}

#[test]
fn a_locked_and_cached_stranger_is_found_once_the_scope_is_routed() {
    let world = TwoRegistries::new();
    let project = &world.project;
    world.berry_lock("");
    project.run(&format!("add {NAME}")).ok();
    let requests = project.registry.requests().len();
    project.refuses("check", 0);
    assert_eq!(project.registry.requests().len(), requests);

    let route = format!("npmScopes: {{acme: {{npmRegistryServer: '{}'}}}}", world.private.url());
    project.write("app/.yarnrc.yml", route);
    for command in ["check", "regen --update-engine"] {
        project.refuses(command, 1).says(&["does not serve the locked", "add"]);
    }
    world.private.fail("tool", usize::MAX, Fault::Status(403));
    project.refuses("check", 2);
    world.private.clear_faults();

    // The cure that the hint gives.
    let manifest = project.read("registry.toml");
    project.write("registry.toml", &manifest[..manifest.find("[libraries.").unwrap()]);
    project.run("regen --update-engine").ok();
    project.set_suite(NAME, &format!("assert.ok(require('{NAME}').isOurs);"));
    world.adds_ours("2.0.0");
    project.refuses("check", 0);
}
