//! The routes and credentials of yarn 2 and later, which read no `.npmrc`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use deno_npmrc::NPM_DEFAULT_REGISTRY;

use crate::model::syntax::{Syntax, SyntaxNode};
use crate::npm::app_install::AppInstall;
use crate::npm::config_error::ConfigError;
use crate::npm::credentials::{BASIC, BEARER, bind_credential};
use crate::npm::environment::Environment;
use crate::npm::npmrc::{Npmrc, Setting};
use crate::npm::registry_address::scope_key;
use crate::npm::settings_file::{self, entries, value};
use crate::npm::variables;

const SERVER: &str = "npmRegistryServer";

/// Yarn's files, the strongest first. Maps are merged key by key.
struct Yarnrc {
    files: Vec<(PathBuf, SyntaxNode)>,
    environment: Environment,
}

/// Yarn's settings over `npm`'s, which stand in for the public registry where yarn would ask that.
pub fn read(app: &AppInstall, npm: Npmrc) -> Result<Npmrc, ConfigError> {
    let yarnrc = Yarnrc::read(app, &npm.environment)?;
    let mut own = Npmrc::empty(&npm.environment);
    let server = yarnrc.get(&[], SERVER)?;
    let general = yarnrc.credential(&[])?;
    // Yarn's default stands for npm's, so a mirror that only npm knows gets no token of yarn's.
    let address = |server: &Option<Setting>| {
        server.as_ref().map_or(NPM_DEFAULT_REGISTRY.to_owned(), |server| server.value.clone())
    };
    if let Some((field, secret)) = general.clone() {
        bind_credential(&mut own, &address(&server), "@", field, secret);
    }

    for scope in yarnrc.keys("npmScopes")? {
        let path = ["npmScopes", scope];
        let (scope, route) = (format!("@{scope}"), yarnrc.get(&path, SERVER)?);
        if let Some((field, secret)) = yarnrc.credential(&path)? {
            bind_credential(&mut own, &address(&route), &scope, field, secret);
        } else if let (Some((field, secret)), Some(route), None) = (&general, &route, &server)
            && (secret.file.is_none() || secret.file == route.file)
        {
            // With no registry of its own, the general token is meant for the scopes beside it.
            bind_credential(&mut own, &route.value, "@", field, secret.clone());
        }
        // A scope that is listed does not follow the general registry.
        let public = Setting::from_variable(SERVER, NPM_DEFAULT_REGISTRY);
        let by_npm = npm.route(&scope_key(&scope)).or(npm.get("registry")).cloned();
        own.set(scope_key(&scope), route.or(by_npm).unwrap_or(public));
    }
    for registry in yarnrc.keys("npmRegistries")? {
        if let Some((field, secret)) = yarnrc.credential(&["npmRegistries", registry])? {
            let (address, _) = variables::expand(registry, &yarnrc.environment);
            bind_credential(&mut own, &address, "@", field, secret);
        }
    }
    let has_server = server.is_some();
    for (ours, theirs) in [
        ("registry", server),
        ("https-proxy", yarnrc.get(&[], "httpsProxy")?),
        ("proxy", yarnrc.get(&[], "httpProxy")?),
        ("cafile", yarnrc.get(&[], "httpsCaFilePath")?.or(yarnrc.get(&[], "caFilePath")?)),
    ] {
        theirs.into_iter().for_each(|setting| own.set(ours, setting));
    }
    Ok(own.or(npm.only(|key, _| !(has_server && key.starts_with('@')))))
}

impl Yarnrc {
    fn read(app: &AppInstall, environment: &Environment) -> Result<Self, ConfigError> {
        let name = environment.text("YARN_RC_FILENAME").unwrap_or(".yarnrc.yml");
        let paths = app.folder.ancestors().map(|folder| folder.join(name));
        let mut files = Vec::new();
        for path in paths.chain(environment.in_home(".yarnrc.yml")) {
            files.push((path.clone(), settings_file::tree(&path, Syntax::Yaml)?));
        }
        let mut listed = files.iter().map(|(_, tree)| tree.get("injectEnvironmentFiles"));
        let injected = listed.find(|list| !list.is_null());
        let injected = injected.map_or(vec![".env.yarn"], |list| list.texts().collect());
        let mut environment = environment.clone();
        for name in injected.iter().rev() {
            let file = app.root.join(name.trim_end_matches('?'));
            environment = environment.with_defaults(&settings_file::text(&file)?);
        }
        Ok(Self { files, environment })
    }

    /// The keys of a map of maps.
    fn keys(&self, map: &str) -> Result<BTreeSet<&str>, ConfigError> {
        let mut keys = BTreeSet::new();
        for (file, tree) in &self.files {
            for (key, entry) in entries(tree, map, file)? {
                if !entry.is_map() && !entry.is_null() {
                    return Err(ConfigError::invalid(map, file, "a map of maps"));
                }
                keys.insert(key.as_str());
            }
        }
        Ok(keys)
    }

    /// The setting `key` in the map at `path`. At the top, a variable goes before the files.
    fn get(&self, path: &[&str], key: &str) -> Result<Option<Setting>, ConfigError> {
        let wanted = format!("yarn{key}");
        let is_it = |(name, _): &(&str, &str)| name.replace('_', "").eq_ignore_ascii_case(&wanted);
        if let Some((name, text)) = self.environment.texts().find(is_it).filter(|_| path.is_empty())
        {
            return Ok(Some(Setting::from_variable(name, text)));
        }
        for (file, tree) in &self.files {
            let table = path.iter().fold(tree, |table, key| table.get(key));
            if let Some(text) = value(table, key, file)? {
                let setting = Setting::in_file(key, text, file, &self.environment);
                // A scope's route that a variable leaves blank must not lead to another registry.
                let is_route = key == SERVER && !path.is_empty() && setting.uses_variable;
                return Ok(Some(setting).filter(|setting| is_route || !setting.value.is_empty()));
            }
        }
        Ok(None)
    }

    fn credential(&self, path: &[&str]) -> Result<Option<(&'static str, Setting)>, ConfigError> {
        if let Some(token) = self.get(path, "npmAuthToken")? {
            return Ok(Some((BEARER, token)));
        }
        Ok(self.get(path, "npmAuthIdent")?.map(|mut ident| {
            if ident.value.contains(':') {
                ident.value = BASE64_STANDARD.encode(&ident.value);
            }
            (BASIC, ident)
        }))
    }
}
