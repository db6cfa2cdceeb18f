//! Each manager's routes and credentials. The orders are those in which npm 12.2, pnpm 10.34 and
//! 12.31, yarn 1.22 and 4.19, and bun 1.5 asked a loopback server.

use std::fs;

use loopback_registry::LoopbackRegistry;

use super::world::{TestWorld, assert_says, key};
use crate::npm::ManagerDialect::{self, Bun, Npm, Pnpm, YarnBerry, YarnClassic};

const PNPM_10: ManagerDialect = Pnpm { is_11_or_later: Some(false) };
const PNPM_12: ManagerDialect = Pnpm { is_11_or_later: Some(true) };

/// A file, or `$` and a variable, with its text. `URL` and `KEY` stand for a registry.
type Source<'a> = (&'a str, &'a str);

fn world_of(dialect: ManagerDialect) -> TestWorld {
    let mut world = TestWorld::new();
    world.dialect = dialect;
    for (variable, folder) in [("PREFIX", "prefix"), ("XDG_CONFIG_HOME", "config")] {
        world.set(variable, world.path(folder).to_str().unwrap());
    }
    world.set("TOKEN", "s3cret");
    world.set("EMPTY", "");
    world
}

fn put(world: &mut TestWorld, (place, text): Source, url: &str) {
    let text = text.replace("URL", url).replace("KEY/", url.trim_start_matches("http:"));
    match place.strip_prefix('$') {
        Some(variable) => world.set(variable, &text),
        None => world.write(place, &text),
    }
}

/// The path and the credential with which `registry` is asked for `name`.
fn asked(world: &TestWorld, registry: &LoopbackRegistry, name: &str) -> (String, Option<String>) {
    let before = registry.requests().len();
    let error = world.online().packument(name).unwrap_err();
    let request = registry.requests().into_iter().nth(before).unwrap_or_else(|| panic!("{error}"));
    (request.path.clone(), request.header("authorization").map(str::to_owned))
}

/// Adds the sources from the last to the first. Each must win over all that follow it.
fn assert_order(dialect: ManagerDialect, name: &str, sources: &[Source]) {
    let mut world = world_of(dialect);
    fs::remove_file(world.path("home/.npmrc")).unwrap();
    let url = world.registry.url();
    // The weakest source of all, so that a lost setting still stays on loopback.
    world.write("prefix/etc/npmrc", &format!("registry={url}"));
    for (rank, &source) in sources.iter().enumerate().rev() {
        put(&mut world, source, &format!("{url}{rank}/"));
        assert_eq!(asked(&world, &world.registry, name).0, format!("/{rank}/{name}"), "{source:?}");
    }
}

const GENERAL: &str = "registry=URL";
const SCOPED: &str = "@acme:registry=URL";

#[test]
fn npm_has_its_order() {
    let files = ["app/.npmrc", "home/.npmrc", "prefix/etc/npmrc", "app/member/.npmrc"];
    assert_order(Npm, "@acme/x", &files.map(|file| (file, SCOPED)));
}

#[cfg(unix)]
#[test]
fn npms_global_file_is_found_from_node_or_from_npms_own_settings() {
    let mut world = TestWorld::new();
    let url = world.registry.url();
    for folder in ["node", "brew"] {
        put(&mut world, (&format!("{folder}/etc/npmrc"), SCOPED), &format!("{url}{folder}/"));
    }
    world.write("node/bin/node", "");
    world.set("PATH", world.path("node/bin").to_str().unwrap());
    assert_eq!(asked(&world, &world.registry, "@acme/x").0, "/node/@acme/x");

    world.write("npm/bin/npm-cli.js", "");
    world.write("npm/npmrc", &format!("prefix={}", world.path("brew").display()));
    std::os::unix::fs::symlink(world.path("npm/bin/npm-cli.js"), world.path("node/bin/npm"))
        .unwrap();
    assert_eq!(asked(&world, &world.registry, "@acme/x").0, "/brew/@acme/x");
}

#[test]
fn pnpm_has_its_order() {
    let by_scope = "registries:\n  '@acme': URL";
    assert_order(
        PNPM_12,
        "@acme/x",
        &[
            ("$pnpm_config__auth", r#"{"URL": {"@acme": {"authToken": "t"}}}"#),
            ("app/pnpm-workspace.yaml", "registries:\n  URL:\n    scopes: ['@other', '@acme']"),
            ("config/pnpm/config.yaml", by_scope),
            ("app/.npmrc", SCOPED),
            ("config/pnpm/auth.ini", SCOPED),
            ("home/.npmrc", SCOPED),
        ],
    );
    assert_order(
        PNPM_12,
        "x",
        &[
            ("$PNPM_CONFIG_REGISTRY", "URL"),
            ("app/pnpm-workspace.yaml", "registry: URL"),
            ("config/pnpm/config.yaml", "registries:\n  URL: {scopes: ['@']}"),
            ("app/.npmrc", GENERAL),
            ("$NPM_CONFIG_REGISTRY", "URL"),
        ],
    );
    assert_order(
        PNPM_10,
        "x",
        &[("$npm_config_registry", "URL"), ("app/.npmrc", GENERAL), ("home/.npmrc", GENERAL)],
    );
    assert_order(
        PNPM_10,
        "@acme/x",
        &[
            ("app/pnpm-workspace.yaml", by_scope),
            ("app/.npmrc", SCOPED),
            ("home/.npmrc", SCOPED),
            ("prefix/etc/npmrc", SCOPED),
            ("config/pnpm/rc", SCOPED),
        ],
    );
}

#[test]
fn pnpms_routes_may_lie_above_the_lockfile_in_an_included_file() {
    let mut world = world_of(PNPM_12);
    let url = world.registry.url() + "private/";
    world.write("pnpm-workspace.yaml", "include:\n  ./more.yaml: [registries]");
    assert_says(&world.online().packument("@acme/x").unwrap_err(), &["cannot read", "more.yaml"]);
    put(&mut world, ("more.yaml", "registries:\n  '@acme': URL"), &url);
    assert_eq!(asked(&world, &world.registry, "@acme/x").0, "/private/@acme/x");
}

#[test]
fn yarn_1_has_its_order() {
    assert_order(
        YarnClassic,
        "x",
        &[("$npm_config_registry", "URL"), ("$YARN_REGISTRY", "URL"), ("app/.npmrc", GENERAL)],
    );
    assert_order(
        YarnClassic,
        "@acme/x",
        &[
            ("app/member/.npmrc", SCOPED),
            ("app/.npmrc", SCOPED),
            ("prefix/etc/npmrc", SCOPED),
            ("home/.npmrc", SCOPED),
            (".npmrc", SCOPED),
            ("app/.yarnrc", "\u{feff}# ours\r\n\"@acme:registry\" \"URL\"\r\n"),
            ("home/.yarnrc", "\"@acme:registry\" URL"),
            (".yarnrc", "\"@acme:registry\": \"URL\""),
        ],
    );
}

#[test]
fn yarn_berry_has_its_order() {
    let general = "npmRegistryServer: URL";
    assert_order(
        YarnBerry,
        "x",
        &[
            ("$YARN_NPM_REGISTRY_SERVER", "URL"),
            ("app/.yarnrc.yml", general),
            (".yarnrc.yml", general),
            ("home/.yarnrc.yml", general),
            ("$NPM_CONFIG_REGISTRY", "URL"),
        ],
    );
    assert_order(
        YarnBerry,
        "@acme/x",
        &[
            (
                "app/.yarnrc.yml",
                "npmScopes:\n  a: &a {npmRegistryServer: 'URL'}\n  acme:\n    <<: *a",
            ),
            (".yarnrc.yml", "npmScopes:\n  acme:\n    npmRegistryServer: ${UNSET:-${NONE-URL}}"),
            ("home/.yarnrc.yml", general),
            ("app/.npmrc", SCOPED),
        ],
    );
}

#[test]
fn bun_has_its_order() {
    assert_order(
        Bun,
        "x",
        &[
            ("$BUN_CONFIG_REGISTRY", "URL"),
            ("$NPM_CONFIG_REGISTRY", "URL"),
            ("app/bunfig.toml", "[install]\nregistry = 'URL'"),
            ("home/.bunfig.toml", "install.registry = { url = 'URL' }"),
            ("app/.npmrc", GENERAL),
            ("home/.npmrc", GENERAL),
        ],
    );
    assert_order(
        Bun,
        "@acme/x",
        &[
            ("app/bunfig.toml", "[install.scopes]\nacme = 'URL'"),
            ("config/.bunfig.toml", "[install.scopes]\n'@acme' = { url = 'URL' }"),
            ("app/.npmrc", SCOPED),
        ],
    );
}

#[test]
fn a_credential_goes_to_its_own_registry_alone() {
    let (bearer, basic) = ("Bearer s3cret", "Basic bWU6czNjcmV0");
    let yarn = |rest| format!("npmScopes:\n  acme:\n    npmRegistryServer: URL\n{rest}");
    let bun = |rest| format!("[install.scopes]\nacme = {{ url = 'URL', {rest} }}");
    let npmrc = |rest| format!("{SCOPED}\nKEY/:{rest}");
    let (yarnrc, bunfig) = ("app/.yarnrc.yml", "app/bunfig.toml");
    for (dialect, file, text, expected) in [
        (YarnBerry, yarnrc, yarn("    npmAuthToken: ${TOKEN}"), bearer),
        (YarnBerry, yarnrc, yarn("    npmAuthToken: ${FROM_FILE}"), bearer),
        (YarnBerry, yarnrc, yarn("    npmAuthIdent: me:${TOKEN}"), basic),
        (YarnBerry, yarnrc, yarn("npmRegistries:\n  KEY/:\n    npmAuthToken: s3cret"), bearer),
        (YarnBerry, yarnrc, yarn("npmAuthToken: s3cret"), bearer),
        (Bun, bunfig, bun("token = '$TOKEN'"), bearer),
        (Bun, bunfig, bun("token = '$FROM_FILE'"), bearer),
        (Bun, bunfig, bun("username = 'me', password = '$TOKEN'"), basic),
        (PNPM_12, "config/pnpm/auth.ini", npmrc("@acme:_authToken=${TOKEN}"), bearer),
        (
            PNPM_12,
            "config/pnpm/config.yaml",
            "_auth: {'URL': {'@acme': {authToken: s3cret}}}".into(),
            bearer,
        ),
        (PNPM_10, "app/.npmrc", npmrc("_authToken=${EMPTY:-s3cret}${EMPTY-x}"), bearer),
        (PNPM_10, "app/.npmrc", npmrc("_authToken=${TOKEN:-x}${UNSET-}"), bearer),
    ] {
        let (mut world, private) = (world_of(dialect), LoopbackRegistry::start());
        world.write("app/.env", "export FROM_FILE=\"s3cret\"");
        world.write("app/.env.yarn", "FROM_FILE=s3cret");
        put(&mut world, (file, &text), &private.url());
        assert_eq!(asked(&world, &private, "@acme/x").1.as_deref(), Some(expected), "{text}");
        assert!(world.registry.requests().is_empty(), "{text}");
        assert_eq!(asked(&world, &world.registry, "@other/x").1, None, "{text}");
    }
}

#[test]
fn scopes_on_one_registry_keep_their_own_tokens() {
    let mut world = world_of(YarnBerry);
    let (url, other) = (world.registry.url(), LoopbackRegistry::start());
    let text = format!(
        "npmRegistryServer: URL\nnpmAuthToken: general\nnpmScopes:\n  \
         a: {{npmRegistryServer: 'URL', npmAuthToken: a}}\n  \
         b: {{npmRegistryServer: '{}'}}\n  \
         public: {{npmAuthToken: public}}",
        other.url()
    );
    put(&mut world, ("app/.yarnrc.yml", &text), &format!("{url}own/"));
    let token = |registry, name| asked(&world, registry, name).1;
    assert_eq!(token(&world.registry, "@a/x").unwrap(), "Bearer a");
    assert_eq!(token(&world.registry, "@c/x").unwrap(), "Bearer general");
    assert_eq!(token(&other, "@b/x"), None);
    assert_eq!(asked(&world, &world.registry, "@public/x"), ("/@public/x".into(), None));
}

#[test]
fn a_token_that_names_no_registry_is_for_the_general_one() {
    for (dialect, source) in [
        (Bun, ("$BUN_CONFIG_TOKEN", "s3cret")),
        (YarnClassic, ("app/.npmrc", "registry=URL\n_authToken=s3cret")),
    ] {
        let (mut world, private) = (world_of(dialect), LoopbackRegistry::start());
        let url = world.registry.url();
        put(&mut world, source, &url);
        world.npmrc(&format!("@acme:registry=http:{}", key(&private)));
        assert_eq!(asked(&world, &world.registry, "x").1.unwrap(), "Bearer s3cret");
        assert_eq!(asked(&world, &private, "@acme/x").1, None);
    }
}

#[test]
fn a_route_that_cannot_be_read_never_falls_back() {
    for (dialect, file, text) in [
        (YarnBerry, "app/.yarnrc.yml", "npmScopes: [s3cret"),
        (YarnBerry, "app/.yarnrc.yml", "npmScopes:\n  acme: s3cret"),
        (YarnBerry, "app/.yarnrc.yml", "npmScopes:\n  acme:\n    npmRegistryServer: ${UNSET}"),
        (Bun, "app/bunfig.toml", "[install.scopes]\nacme = s3cret"),
        (Bun, "app/bunfig.toml", "[install.scopes]\nacme = { url = '$UNSET' }"),
        (PNPM_12, "app/pnpm-workspace.yaml", "registries: [s3cret]"),
        (PNPM_12, "app/pnpm-workspace.yaml", "include: {some-package: [registries]}"),
        (PNPM_12, "app/pnpm-workspace.yaml", "registries:\n  '@acme': {url: s3cret}"),
    ] {
        let world = world_of(dialect);
        world.write(file, text);
        let error = world.online().packument("@acme/x").unwrap_err();
        assert_says(&error, &[&file["app/".len()..]]);
        assert!(!error.to_string().contains("s3cret") && world.registry.requests().is_empty());
    }
}
