//! Finds the host's time zone where Node does: in `TZ`, and otherwise in the system's setting.

use std::path::{Path, PathBuf};
use std::{env, fs};

use sandbox_protocol::HostTimeZone;
use walkdir::WalkDir;

const SYSTEM_DATABASE: &str = "/usr/share/zoneinfo";
/// Real files have a few kilobytes.
const LARGEST_FILE: u64 = 1 << 20;

pub(super) fn of_host() -> HostTimeZone {
    of(&env::var("TZ").unwrap_or_else(|_| system_setting()))
}

/// The zone that this value of `TZ` stands for.
pub(super) fn of(setting: &str) -> HostTimeZone {
    let database = env::var_os("TZDIR").filter(|folder| !folder.is_empty());
    let database = database.map_or(SYSTEM_DATABASE.into(), PathBuf::from);
    let setting = setting.strip_prefix(':').unwrap_or(setting);
    let path = database.join(setting);
    let file = read_rules(&path).unwrap_or_default();
    let name = if Path::new(setting).is_absolute() {
        name_of_link(&path).or_else(|| name_of_copy(&file, &database)).unwrap_or_default()
    } else {
        setting.to_owned()
    };
    // A database holds each zone again in these folders.
    let name = name.trim_start_matches("posix/").trim_start_matches("right/").to_owned();
    HostTimeZone { name, file }
}

#[cfg(unix)]
fn system_setting() -> String {
    "/etc/localtime".into()
}

#[cfg(windows)]
fn system_setting() -> String {
    iana_time_zone::get_timezone().unwrap_or_default()
}

fn read_rules(path: &Path) -> Option<Vec<u8>> {
    fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= LARGEST_FILE)?;
    fs::read(path).ok()
}

/// The folder is `zoneinfo` on Linux, and may be `zoneinfo.default` on macOS.
fn name_of_link(path: &Path) -> Option<String> {
    let target = path.canonicalize().ok()?;
    let (_, rest) = target.to_str()?.rsplit_once("/zoneinfo")?;
    Some(rest.split_once('/')?.1.to_owned())
}

/// Containers often have a copy of a zone's file in place of a link to it.
fn name_of_copy(file: &[u8], database: &Path) -> Option<String> {
    if file.is_empty() {
        return None;
    }
    let entries = WalkDir::new(database).sort_by_file_name().into_iter().flatten();
    let original = entries
        .filter(|entry| entry.metadata().is_ok_and(|found| found.len() == file.len() as u64))
        .find(|entry| read_rules(entry.path()).is_some_and(|found| found == file))?;
    Some(original.path().strip_prefix(database).ok()?.to_str()?.to_owned())
}
