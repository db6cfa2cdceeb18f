//! Bun's routes and credentials: its variables, then each `bunfig.toml`, then each `.npmrc`.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use deno_npmrc::NPM_DEFAULT_REGISTRY;

use super::npm::{NpmSources, merge, read_if_named};
use crate::model::syntax::{Syntax, SyntaxNode};
use crate::npm::app_install::AppInstall;
use crate::npm::config_error::ConfigError;
use crate::npm::credentials::{BASIC, BEARER, bind_credential};
use crate::npm::environment::Environment;
use crate::npm::npmrc::{Npmrc, Setting};
use crate::npm::registry_address::scope_key;
use crate::npm::settings_file::{self, entries, value};

const DOTENV_FILES: [&str; 4] = [".env.production.local", ".env.local", ".env.production", ".env"];

pub fn read(app: &AppInstall, npm: &NpmSources) -> Result<Npmrc, ConfigError> {
    let mut environment = npm.variables.environment.clone();
    for name in DOTENV_FILES.iter().filter(|name| app.root.join(name).is_file()) {
        environment = environment.with_defaults(&settings_file::text(&app.root.join(name))?);
    }
    let environment = &environment;
    let in_config = |name| Some(environment.path("XDG_CONFIG_HOME")?.join(name));
    let root = Npmrc::read(&app.root.join(".npmrc"), environment)?;
    let user = read_if_named(in_config(".npmrc"), environment)?;
    let mut files = merge(&npm.project, [&root, &user, &npm.user]);
    let weakest_first = [environment.in_home(".bunfig.toml"), in_config(".bunfig.toml")];
    for file in weakest_first.into_iter().flatten().chain([app.root.join("bunfig.toml")]) {
        files = bunfig(&file, &files, environment)?.or(files);
    }

    let variables = Npmrc::of_variables("bun_config_", environment).or(npm.variables.clone());
    let mut merged = variables.clone().or(files);
    if let Some(token) = variables.get("token") {
        let address = general_registry(&merged);
        bind_credential(&mut merged, &address, "@", BEARER, token.clone());
    }
    Ok(merged)
}

fn general_registry(npmrc: &Npmrc) -> String {
    npmrc.get("registry").map_or(NPM_DEFAULT_REGISTRY, |setting| &setting.value).to_owned()
}

fn bunfig(file: &Path, weaker: &Npmrc, environment: &Environment) -> Result<Npmrc, ConfigError> {
    let tree = settings_file::tree(file, Syntax::Toml)?;
    let install = tree.get("install");
    // A value that is `$NAME` as a whole is a variable.
    let setting = |key: &str, text: &str| match text.strip_prefix('$') {
        Some(name) if !name.starts_with('{') => {
            Setting::in_file(key, &format!("${{{name}}}"), file, environment)
        }
        _ => Setting::in_file(key, text, file, environment),
    };
    let mut npmrc = Npmrc::empty(environment);
    let mut general = general_registry(weaker);
    let scopes = entries(install, "scopes", file)?.iter();
    let scopes = scopes.map(|(scope, it)| (format!("@{}", scope.trim_start_matches('@')), it));
    for (scope, entry) in [("@".to_owned(), install.get("registry"))].into_iter().chain(scopes) {
        let field = |key| Ok::<_, ConfigError>(value(entry, key, file)?.map(|it| setting(key, it)));
        let route = match entry {
            SyntaxNode::Text(address) => Some(setting(&scope_key(&scope), address)),
            SyntaxNode::List(_) => return Err(ConfigError::invalid(&scope, file, "a registry")),
            _ => field("url")?,
        };
        let address = route.as_ref().map_or(&general, |route| &route.value).clone();
        if let Some(token) = field("token")? {
            bind_credential(&mut npmrc, &address, &scope, BEARER, token);
        } else if let (Some(user), Some(mut pair)) = (field("username")?, field("password")?) {
            pair.value = BASE64_STANDARD.encode(format!("{}:{}", user.value, pair.value));
            pair.unset_variable = user.unset_variable.or(pair.unset_variable);
            bind_credential(&mut npmrc, &address, &scope, BASIC, pair);
        }
        route.into_iter().for_each(|route| npmrc.set(scope_key(&scope), route));
        if scope == "@" {
            general = address;
        }
    }
    if let Some(path) = value(install, "cafile", file)? {
        npmrc.set_text("cafile", path, file);
    }
    Ok(npmrc)
}
