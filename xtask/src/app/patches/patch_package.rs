//! patch-package's files. Each is named for a folder in `node_modules`, and is applied to whichever
//! release is there, whatever version its name gives.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use nodejs_semver::Version;
use walkdir::WalkDir;

use super::copies::{CopyUsers, PatchedCopies, read_patch, shown, unknown};
use super::scripts::{self, DEFAULT_FOLDER};
use crate::app::inputs::{InstallInputs, WorkspaceMember};
use crate::app::lockfile::{LockedFolders, LockfileLayout, YarnGraph};
use crate::app::manager::PackageManager;
use crate::app::manifest::AppManifest;
use crate::app::resolve;
use crate::app::spec::{Installed, split_last_package};
use crate::app::unresolved::UnresolvedReason;
use crate::model::package_id::PackageId;
use crate::model::patch::{Patch, PatchDialect};
use crate::model::problem::Problem;

/// A file named `[PARENT++]NAME+VERSION[+NUMBER[+TITLE]][.dev].patch`. A scope ends in `+` too.
struct NamedFile {
    path: PathBuf,
    /// The packages that lead to its folder, the patched one last.
    chain: Vec<String>,
    version: Option<Version>,
    number: u32,
}

/// Also gives the files that nothing applies, each after its package's name.
pub fn read(inputs: &InstallInputs) -> (PatchedCopies, Vec<(String, String)>) {
    let (mut copies, mut idle) = (PatchedCopies::default(), Vec::new());
    let runs = scripts::runs(inputs).unwrap_or_else(|problem| {
        copies.fail(None, problem);
        Vec::new()
    });
    let root = &inputs.found.root;
    for member in inputs.members() {
        let folder = root.join(&member.path);
        let mut files = Vec::new();
        for run in runs.iter().filter(|run| run.package == folder) {
            match files_in(root, &run.patches) {
                Ok(found) => files.extend(found),
                Err(problem) => copies.fail(None, problem),
            }
        }
        let usual = folder.join(DEFAULT_FOLDER);
        if runs.iter().all(|run| run.patches != usual) {
            let files = files_in(root, &usual).unwrap_or_default();
            idle.extend(files.iter().map(|file| (file.name().into(), shown(root, &file.path))));
        }
        if files.is_empty() {
            continue;
        }
        let own_inputs = (member.path != inputs.app.path).then(|| inputs_of(&folder, inputs));
        let seen_from_member = own_inputs.as_ref().map_or(Some(inputs), Option::as_ref);
        let install = MemberInstall { inputs, member, seen_from_member };
        let mut by_chain = BTreeMap::<Vec<String>, Vec<NamedFile>>::new();
        for mut file in files {
            // A package that ships inside another is part of that one's files.
            while install.is_shipped(&file.chain) {
                file.chain.pop();
                file.version = None;
            }
            by_chain.entry(file.chain.clone()).or_default().push(file);
        }
        by_chain.values().for_each(|files| install.add(files, &mut copies));
    }
    (copies, idle)
}

fn inputs_of(folder: &Path, app: &InstallInputs) -> Option<InstallInputs> {
    InstallInputs::load(folder, AppManifest::read(folder).ok()??, &app.found).ok()
}

/// In the order in which they are applied.
fn files_in(root: &Path, folder: &Path) -> Result<Vec<NamedFile>, Problem> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter(|_| folder.is_dir()) {
        let entry = entry.map_err(|error| {
            unknown(format!("{} cannot be listed: {error}", shown(root, folder)))
                .hint("check the permissions of that folder")
        })?;
        files.extend(NamedFile::parse(&shown(folder, entry.path()), entry.path()));
    }
    files.sort_by_key(|file| file.number);
    Ok(files)
}

impl NamedFile {
    /// `None` for a name that patch-package passes over.
    fn parse(name: &str, path: &Path) -> Option<Self> {
        let stem = name.strip_suffix(".dev.patch").or(name.strip_suffix(".patch"))?;
        let mut chain = Vec::from_iter(stem.split("++").map(|part| part.replace('+', "/")));
        let last = chain.pop()?;
        let parts = Vec::from_iter(last.split('/'));
        let at = if last.starts_with('@') { 2 } else { 1 };
        let version = parts.get(at).filter(|it| it.starts_with(|c: char| c.is_ascii_digit()))?;
        let number = match parts[at + 1..] {
            [] => 0,
            [number] | [number, _] => number
                .split(|c: char| !c.is_ascii_digit())
                .next()?
                .parse()
                .ok()
                .filter(|n| *n > 0)?,
            _ => return None,
        };
        chain.push(parts[..at].join("/"));
        Some(Self { path: path.into(), chain, version: Version::parse(version).ok(), number })
    }

    fn name(&self) -> &str {
        self.chain.last().expect("`parse` pushed one")
    }

    fn folder(&self) -> String {
        folder_of(&self.chain)
    }
}

/// The `node_modules` of one workspace.
struct MemberInstall<'a> {
    inputs: &'a InstallInputs,
    member: &'a WorkspaceMember,
    /// The inputs with the member in the app's place.
    seen_from_member: Option<&'a InstallInputs>,
}

impl MemberInstall<'_> {
    /// Notes the patches of one folder.
    fn add(&self, files: &[NamedFile], copies: &mut PatchedCopies) {
        let (root, first) = (&self.inputs.found.root, &files[0]);
        let dialect = PatchDialect::PatchPackage { folder: first.folder() + "/" };
        let read = files.iter().map(|file| read_patch(root, &file.path, dialect.clone()));
        let read = read.collect::<Result<Vec<_>, _>>();
        for patch in read.iter().flatten() {
            for other in strays(patch, &first.chain[0]) {
                let why = format!("{} also changes {other}", patch.locked.file);
                let hint = format!("move that part to a patch of its own: `patch-package {other}`");
                copies.fail(Some(&other), unknown(why).hint(hint));
            }
        }
        match self.installed(first) {
            Some(Installed::Release { name, version }) => {
                copies.add(PackageId::new(&name, &version), self.users(&first.chain), read);
            }
            Some(Installed::Other(_)) => {}
            None if self.inputs.lockfile.locked(first.name()).is_empty() => {}
            None => {
                let (file, lockfile) = (shown(root, &first.path), self.inputs.found.file);
                let why = format!(
                    "{file} is for {}, and {lockfile} shows no such folder there",
                    first.folder()
                );
                let hint = "make the patch again with patch-package, in the package whose \
                    node_modules holds that folder, or delete it";
                copies.fail(Some(first.name()), unknown(why).hint(hint));
            }
        }
    }

    fn is_shipped(&self, chain: &[String]) -> bool {
        let [_, .., name] = chain else { return false };
        match self.recorded_folders() {
            Some(locked) => locked.shipped.contains(&self.nested_key(chain)),
            None => self.inputs.lockfile.locked(name).is_empty(),
        }
    }

    /// What the file's folder holds, if the lockfile shows that.
    fn installed(&self, file: &NamedFile) -> Option<Installed> {
        let (name, is_nested) = (file.name(), file.chain.len() > 1);
        if let Some(locked) = self.recorded_folders() {
            return match is_nested {
                true => locked.nested.get(&self.nested_key(&file.chain)).cloned(),
                false => locked.folders.get(&self.member.path)?.installed.get(name).cloned(),
            };
        }
        let on_top = match self.seen_from_member.map(|it| resolve::version(it, name)) {
            Some(Ok(version)) => Some(version),
            Some(Err(UnresolvedReason::NotFromRegistry(origin))) if !is_nested => {
                return Some(Installed::Other(origin));
            }
            _ => None,
        };
        let version = on_top.clone().filter(|_| !is_nested).or_else(|| {
            // A package is nested only where the copy on top will not do.
            let locked = self.inputs.lockfile.locked(name).iter().map(|it| &it.version);
            let others = Vec::from_iter(locked.filter(|it| Some(*it) != on_top.as_ref()));
            let named = others.iter().find(|it| Some(**it) == file.version.as_ref());
            named.or(others.first().filter(|_| others.len() == 1)).map(|it| (*it).clone())
        })?;
        Some(Installed::Release { name: name.into(), version })
    }

    /// A nested copy is loaded by its parent, and by the packages that are nested beside it.
    fn users(&self, chain: &[String]) -> CopyUsers {
        let (parents, name) = chain.split_at(chain.len() - 1);
        let Some(parent) = parents.last() else { return CopyUsers::Alias(name[0].clone()) };
        let mut names = BTreeSet::from([parent.clone()]);
        match &self.inputs.lockfile.layout {
            LockfileLayout::Folders(locked) => {
                let above = self.nested_key(parents) + "/";
                let beside = locked.nested.keys().filter(|key| key.starts_with(&above));
                names.extend(beside.map(|key| split_last_package(key).1.to_owned()));
            }
            LockfileLayout::Graph(graph) => add_nested(graph, parent, &mut names),
        }
        CopyUsers::Packages(names)
    }

    /// The lockfile, if it records the very folders that an install makes.
    fn recorded_folders(&self) -> Option<&LockedFolders> {
        let is_recorded = self.inputs.settings.linker.hoists()
            && self.inputs.found.manager != PackageManager::Pnpm;
        match &self.inputs.lockfile.layout {
            LockfileLayout::Folders(locked) if is_recorded => Some(locked),
            _ => None,
        }
    }

    /// How the lockfile names the folder at the end of `chain`.
    fn nested_key(&self, chain: &[String]) -> String {
        let (above, key) = match self.inputs.found.manager {
            PackageManager::Bun => (self.member.manifest.get("name").text(), chain.join("/")),
            _ => (Some(&*self.member.path), folder_of(chain)),
        };
        let above = above.filter(|_| !self.member.path.is_empty());
        above.map_or(key.clone(), |above| format!("{above}/{key}"))
    }
}

fn folder_of(chain: &[String]) -> String {
    format!("node_modules/{}", chain.join("/node_modules/"))
}

/// Yarn records no folders. What `parent` leads to can be nested in it only if it has several copies.
fn add_nested(graph: &YarnGraph, parent: &str, names: &mut BTreeSet<String>) {
    let mut pending = vec![parent];
    while let Some(name) = pending.pop() {
        for (name, _) in graph.copies(name).flat_map(|at| graph.packages[at].dependencies()) {
            if BTreeSet::from_iter(graph.copies(name)).len() > 1 && names.insert(name.into()) {
                pending.push(name);
            }
        }
    }
}

/// The packages other than `own` whose files a patch names. Only a person writes such a patch.
fn strays(patch: &Patch, own: &str) -> BTreeSet<String> {
    let text = String::from_utf8_lossy(&patch.text);
    let paths = text.lines().filter_map(|line| line.strip_prefix("diff --git a/node_modules/"));
    let names = paths.map(|path| {
        let parts = path.split('/').take(if path.starts_with('@') { 2 } else { 1 });
        Vec::from_iter(parts).join("/")
    });
    names.filter(|name| name != own).collect()
}
