//! pnpm's routes and credentials.

use std::path::{Path, PathBuf};

use super::npm::{NpmSources, merge, read_if_named};
use crate::model::syntax::{self, Syntax, SyntaxNode};
use crate::npm::app_install::AppInstall;
use crate::npm::config_error::ConfigError;
use crate::npm::credentials::{BEARER, bind_bare_credentials, bind_credential};
use crate::npm::environment::Environment;
use crate::npm::npmrc::{Npmrc, Setting};
use crate::npm::pnpm_workspace::{PNPM_WORKSPACE, PnpmWorkspace};
use crate::npm::registry_address::{prefix_key, scope_key};
use crate::npm::settings_file::{self, entries, value};

pub fn read(
    app: &AppInstall,
    npm: &NpmSources,
    is_11_or_later: Option<bool>,
) -> Result<Npmrc, ConfigError> {
    let environment = &npm.variables.environment;
    let workspace = PnpmWorkspace::find(&app.root)?;
    let file = workspace.folder.join(PNPM_WORKSPACE);
    if workspace.is_in_a_package("registries") {
        return Err(ConfigError::invalid("include", &file, "leaving `registries` to a local file"));
    }
    let shared = routes(&workspace.settings, &file, environment)?;
    let top = bind_bare_credentials(Npmrc::read(&workspace.folder.join(".npmrc"), environment)?);
    // pnpm passes over a setting in which a project's file uses a variable. It comes last here.
    let [shared_plain, top_plain] =
        [&shared, &top].map(|it| it.clone().only(|_, setting| !setting.uses_variable));
    let in_config = |name| Some(config_folder(environment)?.join(name));
    let rc = read_if_named(in_config("rc"), environment)?;

    if is_11_or_later == Some(false) {
        let files = [&npm.project, &npm.member, &top_plain, &npm.user, &npm.global, &rc];
        let shared_scopes = shared_plain.only(|key, _| key != "registry");
        return Ok(merge(&shared_scopes.or(npm.variables.clone()), files).or(shared).or(top));
    }

    let variables =
        auth_variable(environment)?.or(Npmrc::of_variables("pnpm_config_", environment));
    let config_file = in_config("config.yaml").unwrap_or_default();
    let config = settings_file::tree(&config_file, Syntax::Yaml)?;
    let global = routes(&config, &config_file, environment)?;
    let logins = auth(config.get("_auth"), &config_file, environment)?;
    let named_user = variables.path("npmrc-auth-file").or(global.path("npmrc-auth-file"));
    let user = match named_user {
        Some(file) => Npmrc::read(&file, environment)?,
        None => npm.user.clone(),
    };
    let user = read_if_named(in_config("auth.ini"), environment)?.or(user);
    let tokens = logins.clone().only(|key, _| key.starts_with("//"));
    // From version 11, pnpm takes no route from npm's variables. They come last, with all of npm's.
    let npm_variables = (npm.variables.clone())
        .only(|key, _| is_11_or_later.is_none() || key != "registry" && !key.starts_with('@'));
    let stronger = [&tokens, &shared_plain, &global, &npm_variables, &npm.project, &top_plain];
    let weaker = [&user, &logins, &shared, &top, &rc];
    Ok(merge(&variables, stronger.into_iter().chain(weaker)))
}

fn config_folder(environment: &Environment) -> Option<PathBuf> {
    let usual = match std::env::consts::OS {
        "macos" => "Library/Preferences/pnpm",
        "windows" => "AppData/Local/pnpm/config",
        _ => ".config/pnpm",
    };
    environment.path("XDG_CONFIG_HOME").map(|it| it.join("pnpm")).or(environment.in_home(usual))
}

/// What `pnpm-workspace.yaml` or the user's `config.yaml` says of the network.
fn routes(tree: &SyntaxNode, file: &Path, environment: &Environment) -> Result<Npmrc, ConfigError> {
    let mut npmrc = Npmrc::empty(environment);
    let invalid = |key| ConfigError::invalid(key, file, "a map of registries");
    for (prefix, address) in entries(tree, "namedRegistries", file)? {
        let address = address.text().ok_or_else(|| invalid("namedRegistries"))?;
        npmrc.set_text(&prefix_key(prefix), address, file);
    }
    // An entry is a scope with its address, or an address with what it serves.
    for (key, entry) in entries(tree, "registries", file)? {
        match entry {
            SyntaxNode::Text(address) if key == "default" => {
                npmrc.set_text("registry", address, file)
            }
            SyntaxNode::Text(address) if key.starts_with('@') => {
                npmrc.set_text(&scope_key(key), address, file);
            }
            SyntaxNode::Map(_) | SyntaxNode::Null
                if !key.starts_with('@') && !entry.get("scopes").is_map() =>
            {
                let scopes = entry.get("scopes").texts().map(scope_key);
                for route in scopes.chain(value(entry, "prefix", file)?.map(prefix_key)) {
                    npmrc.set_text(&route, key, file);
                }
            }
            _ => return Err(invalid("registries")),
        }
    }
    for (theirs, ours) in [
        ("registry", "registry"),
        ("httpsProxy", "https-proxy"),
        ("httpProxy", "proxy"),
        ("npmrcAuthFile", "npmrc-auth-file"),
    ] {
        if let Some(text) = value(tree, theirs, file)? {
            npmrc.set_text(ours, text, file);
        }
    }
    if !tree.get("noProxy").is_null() {
        npmrc.set_text("noproxy", &tree.get("noProxy").texts().collect::<Vec<_>>().join(","), file);
    }
    Ok(npmrc)
}

fn auth_variable(environment: &Environment) -> Result<Npmrc, ConfigError> {
    let json = environment.text("pnpm_config__auth").or(environment.text("PNPM_CONFIG__AUTH"));
    let place = Path::new("the environment");
    let tree = syntax::parse(Syntax::Json, json.unwrap_or("{}"))
        .map_err(|_| ConfigError::invalid("pnpm_config__auth", place, "JSON"))?;
    auth(&tree, place, environment)
}

/// `_auth` has tokens by registry and scope, and routes each scope to its registry.
fn auth(tree: &SyntaxNode, file: &Path, environment: &Environment) -> Result<Npmrc, ConfigError> {
    let mut npmrc = Npmrc::empty(environment);
    for (address, scopes) in tree.entries() {
        for (scope, entry) in scopes.entries() {
            npmrc.set_text(&scope_key(scope), address, file);
            if let Some(token) = value(entry, "authToken", file)? {
                let token = Setting::in_file("authToken", token, file, environment);
                bind_credential(&mut npmrc, address, scope, BEARER, token);
            }
        }
    }
    Ok(npmrc)
}
