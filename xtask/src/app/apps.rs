//! The apps that share one registry. Each bounds it by itself, so the lowest version counts.

use std::fmt;
use std::path::Path;

use nodejs_semver::Version;

use super::label::AppLabel;
use super::loaded::App;
use super::unresolved::Unresolved;
use crate::model::manifest::AppPath;
use crate::model::problem::Problem;

/// Every app under `[app]`, in the order of `registry.toml`. There is at least one.
#[derive(Debug)]
pub struct Apps(Vec<ListedApp>);

/// One of the [`Apps`].
#[derive(Debug)]
pub struct ListedApp {
    pub app: App,
    pub label: AppLabel,
}

/// A version, and the app that has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AppVersion {
    pub version: Version,
    pub app: AppLabel,
}

impl Apps {
    /// Reads each app of the project in `root`.
    pub fn load(root: &Path, paths: &[AppPath]) -> Result<Self, Problem> {
        let load = |AppPath { path, line }: &AppPath| {
            let app = App::load(root.join(path)).map_err(|it| Problem::from(it).at(*line))?;
            Ok(ListedApp { app, label: AppLabel((paths.len() > 1).then(|| path.clone())) })
        };
        paths.iter().map(load).collect::<Result<_, _>>().map(Self)
    }

    pub fn iter(&self) -> impl Iterator<Item = &ListedApp> {
        self.0.iter()
    }

    /// The lowest version that `require(name)` gives in any app. An app that surely lacks the
    /// package bounds nothing, but one whose version is unknown leaves the answer unknown.
    pub fn resolve(&self, name: &str) -> Result<AppVersion, Unresolved> {
        let (mut found, mut absent) = (Vec::new(), None);
        for ListedApp { app, label } in self.iter() {
            match app.resolve(name) {
                Ok(version) => found.push(AppVersion { version, app: label.clone() }),
                Err(why) if why.is_absent() => absent = absent.or(Some(why.in_app(label))),
                Err(why) => return Err(why.in_app(label)),
            }
        }
        lowest(found).ok_or_else(|| absent.expect("there is an app, and it gave no version"))
    }

    /// The lowest of the versions that `version_in` finds, one for each app that has any.
    pub fn lowest(&self, version_in: impl Fn(&App) -> Option<Version>) -> Option<AppVersion> {
        lowest(self.iter().filter_map(|ListedApp { app, label }| {
            Some(AppVersion { version: version_in(app)?, app: label.clone() })
        }))
    }
}

fn lowest(versions: impl IntoIterator<Item = AppVersion>) -> Option<AppVersion> {
    versions.into_iter().min_by(|a, b| a.version.cmp(&b.version))
}

impl fmt::Display for AppVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.version)?;
        self.app.0.as_ref().map_or(Ok(()), |path| write!(f, " ({path})"))
    }
}
