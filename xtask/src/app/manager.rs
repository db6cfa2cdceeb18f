//! The package managers, and the names of their lockfiles.

use std::fmt;

pub const BINARY_LOCKFILE: &str = "bun.lockb";
pub const SHRINKWRAP: &str = "npm-shrinkwrap.json";

pub const LOCKFILES: [(PackageManager, &str); 6] = [
    (PackageManager::Npm, SHRINKWRAP),
    (PackageManager::Npm, "package-lock.json"),
    (PackageManager::Pnpm, "pnpm-lock.yaml"),
    (PackageManager::Yarn, "yarn.lock"),
    (PackageManager::Bun, "bun.lock"),
    (PackageManager::Bun, BINARY_LOCKFILE),
];

/// A package manager, and so a kind of lockfile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackageManager {
    /// `package-lock.json` and `npm-shrinkwrap.json`.
    Npm,
    /// `pnpm-lock.yaml`.
    Pnpm,
    /// `yarn.lock`, classic and berry.
    Yarn,
    /// `bun.lock`.
    Bun,
}

impl fmt::Display for PackageManager {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            PackageManager::Npm => "npm",
            PackageManager::Pnpm => "pnpm",
            PackageManager::Yarn => "yarn",
            PackageManager::Bun => "bun",
        })
    }
}
