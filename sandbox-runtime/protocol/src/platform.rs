//! This system, by Node's names.

use std::env::consts;

/// `process.platform`
pub fn name() -> &'static str {
    match consts::OS {
        "macos" => "darwin",
        other => other,
    }
}

/// `process.arch`
pub fn arch() -> &'static str {
    match consts::ARCH {
        "x86_64" => "x64",
        "x86" => "ia32",
        "aarch64" => "arm64",
        other => other,
    }
}
