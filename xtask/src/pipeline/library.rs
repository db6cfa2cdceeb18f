//! One library, from its tree to its bytecode.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::esbuild::{Bundle, Esbuild};
use super::folder::{BUILD, ENTRY, Folder};
use super::tree::Tree;
use super::{Job, notices, scope};
use crate::lock::{self, PackageId};
use crate::manifest::{Library, names};
use crate::problem::Problem;
use crate::project::{paths, sha256};
use crate::snapshot::Snapshot;
use crate::{npm, parallel};

/// What a library was built from, and the readable files that go with its bytecode.
pub struct Sources {
    /// The bundle's text.
    pub bundle: String,
    /// The licence texts of the bundled packages.
    pub notices: String,
    /// Every package of the tree, bundled or not.
    pub packages: BTreeMap<PackageId, Arc<npm::Package>>,
    /// The files that reach the bundle, by package.
    pub inputs: BTreeMap<PackageId, BTreeSet<String>>,
}

/// A library's bytecode and its entry in the lock.
pub struct Compiled {
    pub locked: lock::Library,
    pub for_runtime: sandbox_runtime::Library,
    pub origin: Origin,
}

pub enum Origin {
    Built(Sources),
    /// Taken from `dist/`, with its snapshot.
    Reused(Snapshot),
}

impl Compiled {
    /// Bundles and compiles; `shared` are the specifiers that other libraries import from this one.
    pub fn build(
        job: &Job,
        esbuild: &Path,
        library: &Library,
        tree: &Tree,
        shared: BTreeSet<String>,
    ) -> Result<Self, Problem> {
        let _step = job.progress.step("Building", &tree.root);
        refuse_shadowed_modules(library)?;
        let folder = Folder::read(&job.pipeline.project, &library.name)?;
        let mut esbuild = Esbuild::new(esbuild, tree)?;
        let bundle = bundle(&mut esbuild, library, &folder, &shared)?;
        if !bundle.inputs.contains_key(&tree.root) {
            let message = format!("no code of {} reaches its bundle", tree.root);
            return Err(Problem::refused("bundle", message)
                .hint("check `modules`, and that any entry.js requires the package"));
        }
        // Deleting the scratch files waits on the disk, so it goes beside the compiler.
        let ((), bytecode) = parallel::join(|| drop(esbuild), || compile(library, &bundle));
        let bytecode = bytecode?;
        let packages = tree.to_lock(&bundle.inputs);
        let from_peer =
            |specifier: &String| tree.peers.iter().any(|peer| names::is_within(specifier, peer));
        let own = |name: &str| format!("{}/{name}", paths::folder(&library.name));
        let locked = lock::Library {
            version: library.version.clone(),
            modules: library.modules.clone(),
            dynamic_code: library.dynamic_code,
            overrides: library.overrides.clone(),
            peers: tree.peers.clone(),
            peer_imports: bundle.imports.into_iter().filter(from_peer).collect(),
            shared_modules: shared,
            packages_sha256: lock::Library::seal_of(&packages),
            bundle_sha256: sha256(&bundle.text),
            bytecode_sha256: sha256(&bytecode),
            files: folder.hashes(|name| bundle.own_inputs.contains(&own(name))),
            packages,
        };
        let packages = tree
            .nodes
            .iter()
            .map(|(id, node)| (id.clone(), node.fetched.package.clone()))
            .collect();
        let notices = notices::of(&tree.root, &packages, &bundle.inputs);
        let sources = Sources { bundle: bundle.text, notices, packages, inputs: bundle.inputs };
        let for_runtime = sandbox_runtime::Library {
            name: library.name.clone(),
            version: library.version.to_string(),
            modules: library.modules.clone(),
            peers: tree.peers.iter().cloned().collect(),
            dynamic_code: library.dynamic_code,
            bytecode,
        };
        Ok(Self { locked, for_runtime, origin: Origin::Built(sources) })
    }
}

/// As in Node, a built-in wins its name: plugins and the suite would never see the library.
fn refuse_shadowed_modules(library: &Library) -> Result<(), Problem> {
    let is_built_in =
        |module: &&String| sandbox_runtime::BUILTIN_MODULES.contains(&module.as_str());
    let Some(module) = library.modules.iter().find(is_built_in) else { return Ok(()) };
    let message = format!("`require('{module}')` gives the sandbox's built-in, never this package");
    Err(Problem::refused("built-in", message).hint(format!(
        "use the built-in; or, as in Node, list `{module}/` in `modules` (`--module` for `add`)"
    )))
}

fn bundle(
    esbuild: &mut Esbuild,
    library: &Library,
    folder: &Folder,
    shared: &BTreeSet<String>,
) -> Result<Bundle, Problem> {
    let own = paths::folder(&library.name);
    for (name, text) in &folder.0 {
        esbuild.add(&format!("{own}/{name}"), text)?;
    }
    if let Some(script) = folder.0.get(BUILD) {
        for (name, text) in generate(esbuild, library, script)? {
            esbuild.add(&format!("{own}/generated/{name}"), &text)?;
        }
    }
    let mut modules = plain(library.modules.iter().chain(shared));
    if folder.0.contains_key(ENTRY) {
        modules.insert(library.main_module(), format!("./{own}/{ENTRY}"));
    }
    esbuild.bundle(&modules)
}

/// Runs the build step in the sandbox, against the parts of the plain package that it requires.
fn generate(
    esbuild: &mut Esbuild,
    library: &Library,
    script: &str,
) -> Result<BTreeMap<String, String>, Problem> {
    let file = format!("{}/{BUILD}", paths::folder(&library.name));
    let failed = |why: String| Problem::refused("build-step", format!("{file} failed: {why}"));
    let required =
        crate::authority::analyze(script).map_err(|error| failed(error.to_string()))?.modules;
    let modules: Vec<String> =
        required.into_iter().filter(|each| names::is_within(each, &library.name)).collect();
    let bytecode = compile(library, &esbuild.bundle(&plain(&modules))?)?;
    let (name, version) = (library.name.clone(), library.version.to_string());
    // Generating code is this step's purpose, whatever the library may do once it is built.
    let plain = sandbox_runtime::Library {
        name,
        version,
        modules,
        peers: Vec::new(),
        dynamic_code: true,
        bytecode,
    };
    let sandbox = scope::sandbox_of(&[plain])?;
    let exports = sandbox
        .evaluate(&file, script)
        .map_err(|error| failed(super::describe::explain(&error)))?;
    let files = serde_json::from_value::<BTreeMap<String, String>>(exports).ok();
    let is_file_name = |name: &String| Path::new(name).file_name() == Some(name.as_ref());
    files.filter(|files| files.keys().all(is_file_name)).ok_or_else(|| {
        failed("its exports are not file names with texts".into())
            .hint("end it with `module.exports = { 'name.js': text }`")
    })
}

/// Each specifier as the package itself gives it.
fn plain<'a>(specifiers: impl IntoIterator<Item = &'a String>) -> BTreeMap<&'a str, String> {
    specifiers.into_iter().map(|specifier| (specifier.as_str(), specifier.clone())).collect()
}

fn compile(library: &Library, bundle: &Bundle) -> Result<Vec<u8>, Problem> {
    sandbox_runtime::compile(&library.name, &bundle.text).map_err(|error| {
        Problem::refused("compile", format!("the engine cannot compile {}: {error}", library.name))
    })
}
