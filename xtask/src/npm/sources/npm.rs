//! npm's variables and files, which the other managers read too, each in an order of its own.

use std::path::{Path, PathBuf};

use crate::npm::app_install::{AppInstall, ManagerDialect};
use crate::npm::config_error::ConfigError;
use crate::npm::credentials::bind_bare_credentials;
use crate::npm::environment::Environment;
use crate::npm::npmrc::Npmrc;

pub struct NpmSources {
    pub variables: Npmrc,
    /// The `.npmrc` beside `registry.toml`, unless it is one of the next two.
    pub project: Npmrc,
    /// The one beside the app's lockfile.
    pub root: Npmrc,
    /// The one in the app's folder. npm ignores it in a workspace.
    pub member: Npmrc,
    pub user: Npmrc,
    pub global: Npmrc,
}

impl NpmSources {
    pub fn read(
        project: &Path,
        app: &AppInstall,
        environment: &Environment,
    ) -> Result<Self, ConfigError> {
        let read = |file: Option<PathBuf>| {
            let npmrc = read_if_named(file, environment)?;
            Ok::<_, ConfigError>(match app.dialect {
                ManagerDialect::Npm => npmrc,
                _ => bind_bare_credentials(npmrc),
            })
        };
        let is_the_apps = project.canonicalize().is_ok_and(|it| it == app.folder || it == app.root);
        let variables = Npmrc::of_variables("npm_config_", environment);
        let project = read((!is_the_apps).then(|| project.join(".npmrc")))?;
        let root = read(Some(app.root.join(".npmrc")))?;
        let member = read(Some(app.folder.join(".npmrc")))?;

        let named = |key, sources: &[&Npmrc]| sources.iter().find_map(|source| source.path(key));
        let user = named("userconfig", &[&variables, &project, &root, &member]);
        let user = read(user.or_else(|| environment.in_home(".npmrc")))?;
        let built_in = read(built_in_file(environment))?;
        let all = [&variables, &project, &root, &member, &user, &built_in];
        let prefix = || named("prefix", &all).or_else(|| default_prefix(environment));
        let global = named("globalconfig", &all).or_else(|| Some(prefix()?.join("etc/npmrc")));
        let global = read(global)?.or(built_in);
        Ok(Self { variables, project, root, member, user, global })
    }

    /// In npm's order, with the file that it ignores last.
    pub fn merged(&self) -> Npmrc {
        merge(&self.variables, [&self.project, &self.root, &self.user, &self.global, &self.member])
    }
}

/// For each setting, the first source that has it wins.
pub fn merge<'a>(first: &Npmrc, rest: impl IntoIterator<Item = &'a Npmrc>) -> Npmrc {
    rest.into_iter().cloned().fold(first.clone(), Npmrc::or)
}

pub fn read_if_named(
    file: Option<PathBuf>,
    environment: &Environment,
) -> Result<Npmrc, ConfigError> {
    file.map_or_else(|| Ok(Npmrc::empty(environment)), |file| Npmrc::read(&file, environment))
}

/// The file in npm's own folder, with which Debian, Homebrew and Windows move the global one.
fn built_in_file(environment: &Environment) -> Option<PathBuf> {
    let program = environment.program("npm")?;
    Some(match program.ends_with("bin/npm-cli.js") {
        true => program.parent()?.parent()?.join("npmrc"),
        false => program.parent()?.join("node_modules/npm/npmrc"),
    })
}

/// Where Node is installed.
fn default_prefix(environment: &Environment) -> Option<PathBuf> {
    environment.path("PREFIX").or_else(|| match cfg!(windows) {
        true => Some(environment.program("node.exe")?.parent()?.into()),
        false => Some(environment.program("node")?.parent()?.parent()?.into()),
    })
}
