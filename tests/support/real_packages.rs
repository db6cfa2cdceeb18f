//! Published packages for the loopback registry. The tool itself downloads them, with the user's
//! npm settings, and they are kept under `target/`. So only the first run needs the network.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use flate2::read::GzDecoder;
use loopback_registry::LoopbackRegistry;
use serde_json::{Value, json};
use tempfile::TempDir;

/// Serves one real version, without its dependencies.
pub fn mirror(registry: &LoopbackRegistry, name: &str, version: &str) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("real-packages");
    fs::create_dir_all(&folder).unwrap();
    // Tests run side by side, and one download serves them all.
    let lock = File::open(&folder).unwrap();
    lock.lock().unwrap();
    let path = kept_path(&folder, name, version);
    let log = if path.exists() { String::new() } else { download(&folder, name, version) };
    let tarball =
        fs::read(path).unwrap_or_else(|_| panic!("this test needs {name}@{version}:\n{log}"));
    let declared = fs::read(kept_path(&folder, name, version).with_extension("json")).unwrap();
    drop(lock);
    let declared: Value = serde_json::from_slice(&declared).unwrap();
    let metadata = json!({
        "dependencies": declared["dependencies"],
        "optionalDependencies": declared["optionalDependencies"],
    });
    registry.publish_tarball(name, version, tarball, metadata);
}

/// Runs `add` in a scratch project, and keeps every tarball that it fetches, with its package.json.
/// Whether the package also builds does not matter. Gives the tool's errors.
fn download(folder: &Path, name: &str, version: &str) -> String {
    let project = TempDir::new_in(folder).unwrap();
    let write = |file, text| fs::write(project.path().join(file), text).unwrap();
    let run = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-vendored"));
        command.arg("vendored").args(arguments).current_dir(&project);
        command.env("CARGO_VENDORED_CACHE", project.path().join("cache"));
        String::from_utf8(command.output().unwrap().stderr).unwrap()
    };
    write("package.json", "{}");
    write("package-lock.json", r#"{"lockfileVersion": 3}"#);
    let log = run(&["init"])
        + &run(&["add", &format!("{name}@{version}"), "--sandbox-only", "tests", "--no-behaviour"]);

    let fetched = fs::read_dir(project.path().join("cache/tarballs")).into_iter().flatten();
    for tarball in fetched.map(|entry| entry.unwrap().path()) {
        if tarball.extension().is_some_and(|extension| extension == "tgz") {
            let declared = package_json(&tarball);
            let [name, version] = ["name", "version"].map(|key| declared[key].as_str().unwrap());
            let kept = kept_path(folder, name, version);
            fs::write(kept.with_extension("json"), declared.to_string()).unwrap();
            fs::rename(&tarball, kept).unwrap();
        }
    }
    log
}

fn package_json(tarball: &Path) -> Value {
    let mut archive = tar::Archive::new(GzDecoder::new(File::open(tarball).unwrap()));
    let mut entries = archive.entries().unwrap().map(Result::unwrap);
    let found = entries.find(|entry| entry.path().unwrap().iter().skip(1).eq(["package.json"]));
    serde_json::from_reader(found.unwrap()).unwrap()
}

fn kept_path(folder: &Path, name: &str, version: &str) -> PathBuf {
    folder.join(format!("{}@{version}.tgz", name.replace('/', "+")))
}
