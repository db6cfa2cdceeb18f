//! Pins esbuild like any library, for every platform, and gets this machine's binary.

use std::env::consts;
use std::path::PathBuf;

use super::{Dependencies, Job, compare};
use crate::lock::{self, Bundler, PackageId};
use crate::npm::Integrity;
use crate::problem::{Problem, closest};
use crate::{output, parallel};

/// The lock's bundler, if it is the pinned one and its hashes are as the tool wrote them.
pub fn current<'a>(job: &'a Job) -> Option<&'a Bundler> {
    let locked = job.pipeline.locked.lock.bundler.as_ref();
    locked.filter(|locked| locked.esbuild == job.manifest.esbuild && locked.is_sealed())
}

/// The bundler's entry for the lock, and its verified binary. Each platform that `registry.toml`
/// lists gets its tarball cached too.
pub fn prepare(job: &Job) -> Result<(Bundler, PathBuf), Problem> {
    let version = &job.manifest.esbuild;
    let _step = job.progress.step("Fetching", format!("esbuild@{version}"));
    let prepared = || {
        let bundler = current(job).cloned().map_or_else(|| pin(job), Ok)?;
        let (client, host) = (&job.pipeline.client, host_platform());
        for platform in job.manifest.platforms.iter().filter(|platform| **platform != host) {
            client.fetch(&package(platform), version, Some(hash_of(&bundler, platform)?))?;
        }

        let binary = client.executable(
            &package(&host),
            version,
            hash_of(&bundler, &host)?,
            "bin/esbuild",
        )?;
        Ok((bundler, binary))
    };
    prepared().map_err(|problem: Problem| problem.at(job.manifest.esbuild_line))
}

/// Asks the registry for every platform's hash. One that the lock already has must agree.
fn pin(job: &Job) -> Result<Bundler, Problem> {
    let version = &job.manifest.esbuild;
    if job.options.dependencies == Dependencies::Frozen {
        let locked = job.pipeline.locked.lock.bundler.as_ref();
        return Err(match locked.filter(|locked| locked.esbuild == *version) {
            Some(_) => compare::broken_seal("esbuild's platforms", "bundler.platforms-sha256"),
            None => compare::stale_lock(format!("it does not have the bundler esbuild {version}")),
        });
    }
    let esbuild = job.fetch(&PackageId::new("esbuild", version))?.package;
    let names = esbuild.manifest.optional_dependencies.keys();
    let platforms = names.filter_map(|name| name.strip_prefix("@esbuild/"));
    let hashes = parallel::map(platforms, |platform| {
        match published_hash(job, &PackageId::new(&package(platform), version)) {
            // A mirror may carry only some platforms; `hash_of` names any that is needed.
            Err(problem) if problem.code == "not-found" => None,
            hash => Some(hash.map(|hash| (platform.to_owned(), hash))),
        }
    });
    let platforms = hashes.into_iter().flatten().collect::<Result<_, _>>()?;
    Ok(Bundler { esbuild: version.clone(), platforms_sha256: lock::seal(&platforms), platforms })
}

fn published_hash(job: &Job, id: &PackageId) -> Result<Integrity, Problem> {
    let _step = job.progress.step("Pinning", id);
    let published = job.pipeline.client.integrity(&id.name, &id.version)?;
    match job.pipeline.locked.hashes.get(id) {
        Some(locked) if *locked != published => {
            let message = format!(
                "the registry's hash of {id} is not the lock's\nlock:     {locked}\nregistry: {published}"
            );
            Err(Problem::refused("integrity", message).hint(
                "restore the lock from version control; if it is unedited, distrust the registry",
            ))
        }
        _ => Ok(published),
    }
}

fn hash_of<'a>(bundler: &'a Bundler, platform: &str) -> Result<&'a Integrity, Problem> {
    bundler.platforms.get(platform).ok_or_else(|| {
        let known = bundler.platforms.keys().map(String::as_str);
        let hint = match closest(platform, known.clone()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("the registry has it for: {}", output::list(known)),
        };
        let message = format!("esbuild {} has no binary for `{platform}`", bundler.esbuild);
        Problem::unable("platform", message).hint(hint)
    })
}

fn package(platform: &str) -> String {
    format!("@esbuild/{platform}")
}

/// This machine in npm's words, such as `linux-x64`.
pub fn host_platform() -> String {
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
