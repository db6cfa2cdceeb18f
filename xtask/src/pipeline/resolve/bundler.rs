//! Pins esbuild like any library, for every platform, and gets this machine's binary.

use std::env::consts;
use std::path::PathBuf;

use nodejs_semver::Version;
use rayon::prelude::*;

use super::fetcher::PackageFetcher;
use super::updates::AllowedUpdates;
use crate::model::code::ProblemCode;
use crate::model::integrity::Integrity;
use crate::model::lock::{Lock, LockedBundler};
use crate::model::manifest::ProjectManifest;
use crate::model::package_id::PackageId;
use crate::model::problem::Problem;
use crate::model::wording::{closest, list};
use crate::npm::Client;
use crate::pipeline::progress::{Progress, ShownTask};
use crate::rules;

/// The pinned esbuild, ready to run.
pub struct Bundler {
    pub locked: LockedBundler,
    /// This machine's verified binary.
    pub binary: PathBuf,
}

/// Gets the bundler that `manifest` pins. Each platform that it lists gets its tarball cached too.
pub fn bundler(
    manifest: &ProjectManifest,
    lock: &Lock,
    updates: AllowedUpdates,
    fetcher: &PackageFetcher,
    progress: &dyn Progress,
) -> Result<Bundler, Problem> {
    let version = &manifest.esbuild;
    let _task = ShownTask::start(progress, "Fetching", format!("esbuild@{version}"));
    let locked = match rules::lock::current_bundler(lock, version) {
        Some(current) => Ok(current.clone()),
        None if updates == AllowedUpdates::Frozen => Err(not_locked(lock, version)),
        None => pin(version, fetcher, progress),
    };
    locked
        .and_then(|locked| download(locked, &manifest.platforms, fetcher.client))
        .map_err(|problem| problem.at(manifest.esbuild_line))
}

fn download(
    locked: LockedBundler,
    platforms: &[String],
    client: &Client,
) -> Result<Bundler, Problem> {
    let (version, host) = (&locked.esbuild, host_platform());
    for platform in platforms.iter().filter(|platform| **platform != host) {
        client.fetch(&package(platform), version, Some(hash_of(&locked, platform)?))?;
    }
    let binary =
        client.executable(&package(&host), version, hash_of(&locked, &host)?, "bin/esbuild")?;
    Ok(Bundler { locked, binary })
}

fn not_locked(lock: &Lock, version: &Version) -> Problem {
    if lock.bundler.as_ref().is_some_and(|locked| locked.esbuild == *version) {
        rules::lock::edited_hashes("esbuild's platforms", "bundler.platforms-sha256")
    } else {
        rules::lock::out_of_date(format!("it does not have the bundler esbuild {version}"))
    }
}

/// Asks the registry for every platform's hash. One that the lock already has must agree.
fn pin(
    version: &Version,
    fetcher: &PackageFetcher,
    progress: &dyn Progress,
) -> Result<LockedBundler, Problem> {
    let esbuild = fetcher.fetch(&PackageId::new("esbuild", version))?.package;
    let hashes = esbuild.package_json.optional_dependencies.par_iter().filter_map(|(name, _)| {
        let (platform, id) = (name.strip_prefix("@esbuild/")?, PackageId::new(name, version));
        let _task = ShownTask::start(progress, "Pinning", &id);
        match published_hash(&id, fetcher) {
            // A mirror may carry only some platforms; `hash_of` names any that is needed.
            Err(problem) if problem.code == ProblemCode::NotFound => None,
            hash => Some(hash.map(|hash| (platform.to_owned(), hash))),
        }
    });
    // Through a list, so that the same error is reported whichever thread ends first.
    let platforms = hashes.collect::<Vec<_>>().into_iter().collect::<Result<_, _>>()?;
    Ok(LockedBundler::new(version.clone(), platforms))
}

fn published_hash(id: &PackageId, fetcher: &PackageFetcher) -> Result<Integrity, Problem> {
    let published = fetcher.client.integrity(&id.name, &id.version)?;
    match fetcher.locked_hashes.get(id) {
        Some(locked) if *locked != published => {
            let message = format!(
                "the registry's hash of {id} is not the lock's\nlock:     {locked}\nregistry: {published}"
            );
            Err(Problem::refused(ProblemCode::Integrity, message).hint(
                "restore the lock from version control; if it is unedited, distrust the registry",
            ))
        }
        _ => Ok(published),
    }
}

fn hash_of<'a>(bundler: &'a LockedBundler, platform: &str) -> Result<&'a Integrity, Problem> {
    bundler.platforms.get(platform).ok_or_else(|| {
        let known = bundler.platforms.keys().map(String::as_str);
        let hint = match closest(platform, known.clone()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("the registry has it for: {}", list(known)),
        };
        let message = format!("esbuild {} has no binary for `{platform}`", bundler.esbuild);
        Problem::unable(ProblemCode::Platform, message).hint(hint)
    })
}

fn package(platform: &str) -> String {
    format!("@esbuild/{platform}")
}

/// This machine in npm's words, such as `linux-x64`.
fn host_platform() -> String {
    let system = match consts::OS {
        "macos" => "darwin",
        "illumos" | "solaris" => "sunos",
        other => other,
    };
    let processor = match consts::ARCH {
        "x86_64" => "x64",
        "x86" => "ia32",
        "aarch64" => "arm64",
        "powerpc64" => "ppc64",
        "loongarch64" => "loong64",
        other => other,
    };
    format!("{system}-{processor}")
}
