//! `patch`: make a patch of the team's own, or decide about one of the app's.

use std::collections::BTreeSet;
use std::path::PathBuf;

use nodejs_semver::Version;

use super::open::{self, OfflineFlag};
use crate::model::code::ProblemCode;
use crate::model::lock::Lock;
use crate::model::package_id::PackageId;
use crate::model::patch::{OwnPatches, Patch};
use crate::model::paths::{self, MANIFEST};
use crate::model::problem::{Problem, Problems};
use crate::model::spec::LibrarySpec;
use crate::model::wording::{list, shell_word};
use crate::output::escape::printable;
use crate::output::report::CommandReport;
use crate::output::tables;
use crate::pipeline::{BuildPlan, Pipeline};
use crate::project::{Access, EditCopy, FileChange, current_dir};
use crate::rules::blocking::ClassifiedProblems;

const EXAMPLES: &str = "\
Examples:
  cargo vendored patch uuid
  cargo vendored patch uuid --save
  cargo vendored patch uuid --port patches/uuid+13.0.2.patch
  cargo vendored patch uuid --skip patches/uuid+13.0.2.patch --reason 'only 13 has that bug'";

/// The flags of `patch`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A locked package, or the exact release that an upgrade is to bring
    #[arg(value_name = "NAME[@VERSION]")]
    target: LibrarySpec,
    /// Make the patch from the edited copy, once the suites pass with it
    #[arg(long, visible_alias = "commit", group = "action")]
    save: bool,
    /// The folder of the copy [default: vendored/.edit/NAME@VERSION]
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["port", "skip"])]
    dir: Option<PathBuf>,
    /// Take a patch that the app has for another release into this one's
    #[arg(long, value_name = "FILE", group = "action")]
    port: Vec<String>,
    /// Record that this release goes without a patch
    #[arg(long, value_name = "FILE", group = "action", requires = "reason")]
    skip: Vec<String>,
    /// Why it can go without
    #[arg(long, value_name = "WHY", requires = "skip", conflicts_with_all = ["save", "port"])]
    reason: Option<String>,
    /// Accept globals or built-in modules that a library has begun to use
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    accept: Vec<String>,
    #[command(flatten)]
    network: OfflineFlag,
}

/// Without an action, it writes a copy to edit. A failure leaves that copy as it is.
pub fn run(args: Args) -> Result<CommandReport, Problems> {
    let pipeline = open::pipeline_for_edit(Access::Write, &args.network)?;
    let id = release(&args.target, &pipeline.stored.lock)?;
    if let Some(reason) = &args.reason {
        return skip(&pipeline, &id, &args.skip, reason);
    }
    let draft = pipeline.draft(&id)?;
    if !args.port.is_empty() {
        let text = draft.text_with(&named(&pipeline, &id, &args.port)?)?;
        return save(&pipeline, &id, text, args.accept, || Ok(()));
    }

    let chosen =
        args.dir.as_ref().map(|it| format!(" --dir {}", shell_word(&it.to_string_lossy())));
    let again = format!("cargo vendored patch {id}{}", chosen.unwrap_or_default());
    let copy = EditCopy::new(&pipeline.project.files.root, &id, args.dir);
    let folder = copy.folder.strip_prefix(current_dir()?).unwrap_or(&copy.folder).display();
    match (args.save, copy.exists()) {
        (true, true) => {
            save(&pipeline, &id, draft.text_from(&copy)?, args.accept, || copy.discard())
        }
        (true, false) => {
            Err(Problem::unable(ProblemCode::Usage, format!("{folder} holds no copy of {id}"))
                .hint(format!("run `{again}`, and edit the copy that it writes"))
                .into())
        }
        (false, true) => {
            Err(Problem::refused(ProblemCode::Exists, format!("{folder} is not empty"))
                .hint(format!("save its edits with `{again} --save`, or delete it to start again"))
                .into())
        }
        (false, false) => Ok(CommandReport::default()
            .warnings(draft.write_to(&copy)?)
            .result(printable(&folder.to_string()))
            .note(format!("edit that copy of {id}, then run `{again} --save`"))),
    }
}

fn release(LibrarySpec { name, spec }: &LibrarySpec, lock: &Lock) -> Result<PackageId, Problem> {
    let locked = Vec::from_iter(lock.releases_of(name));
    let message = match (spec.as_deref().map(Version::parse), &locked[..]) {
        (Some(Ok(version)), _) => return Ok(PackageId::new(name, &version)),
        (None, [only]) => return Ok((*only).clone()),
        (Some(Err(_)), _) => "a patch is for one exact version".into(),
        (None, []) => format!("no library has the package {name}"),
        (None, several) => format!("the lock has {}", list(several)),
    };
    let example = locked.first().map_or(format!("{name}@VERSION"), ToString::to_string);
    Err(Problem::unable(ProblemCode::Usage, message)
        .hint(format!("name the release, as in `cargo vendored patch {example}`")))
}

/// Those of the patches of any release of the package whose files `files` name.
fn named(pipeline: &Pipeline, id: &PackageId, files: &[String]) -> Result<Vec<Patch>, Problem> {
    let OwnPatches { by_package, .. } = pipeline.project.own_patches()?;
    let others = by_package.into_iter().filter(|(it, _)| it.name == id.name && it != id);
    let mut known = Vec::from_iter(others.map(|(_, patch)| patch));
    for listed in pipeline.apps.iter() {
        let copies = listed.app.patches(&id.name).copies(&id.name)?;
        known.extend(copies.iter().flat_map(|copy| copy.patches.clone()));
    }
    let mut found: Vec<Patch> = Vec::new();
    for file in files {
        // The path may also start where the user stands.
        let is_meant = |it: &&Patch| std::path::Path::new(file).ends_with(&it.locked.file);
        if !known.iter().any(|it| is_meant(&it)) {
            let files = BTreeSet::from_iter(known.iter().map(|it| &it.locked.file));
            let hint = match files.is_empty() {
                true => format!("make one of your own with `cargo vendored patch {id}`"),
                false => format!("its patches are {}", list(files)),
            };
            let message = format!("{file} is no patch of {}", id.name);
            return Err(Problem::unable(ProblemCode::Usage, message).hint(hint));
        }
        for patch in known.iter().filter(is_meant) {
            if !found.iter().any(|it| it.locked.sha256 == patch.locked.sha256) {
                found.push(patch.clone());
            }
        }
    }
    Ok(found)
}

fn skip(
    pipeline: &Pipeline,
    id: &PackageId,
    files: &[String],
    reason: &str,
) -> Result<CommandReport, Problems> {
    let (mut manifest, mut report) = (pipeline.project.manifest.clone(), CommandReport::default());
    let patches = named(pipeline, id, files)?;
    for Patch { locked, .. } in &patches {
        manifest = manifest.with_skipped_patch(id, locked, reason)?;
        report = report
            .result(printable(&format!("{MANIFEST} now says that {id} goes without {locked}")));
    }
    pipeline.project.commit(&manifest, Vec::new())?;
    let entries = pipeline.stored.lock.libraries.values().filter_map(|it| it.packages.get(id));
    if entries.flat_map(|it| &it.patches).any(|it| patches.iter().any(|patch| patch.locked == *it))
    {
        report = report.note("run `cargo vendored regen` to take it out of the bundles");
    }
    Ok(report)
}

/// Writes the patch, with every library that holds the release built again, and then calls `done`.
fn save(
    pipeline: &Pipeline,
    id: &PackageId,
    text: Vec<u8>,
    accept: Vec<String>,
    done: impl FnOnce() -> Result<(), Problem>,
) -> Result<CommandReport, Problems> {
    let (project, before) = (&pipeline.project, &pipeline.stored.lock);
    let holders = before.libraries.iter().filter(|(name, library)| {
        library.packages.contains_key(id) && project.manifest.libraries.contains_key(*name)
    });
    let mut plan =
        BuildPlan { accept, ..BuildPlan::changing(holders.map(|(name, _)| name.clone())) };
    let written = format!("Wrote {}", paths::patch(id));
    if plan.targets.is_empty() {
        project.commit(&project.manifest, vec![FileChange::write(paths::patch(id), text)])?;
        done()?;
        let note =
            format!("no library has {id} yet; `check` fails until `upgrade` or `add` brings it");
        return Ok(CommandReport::default().result(written).note(note));
    }
    plan.new_patch = Some((id.clone(), text));
    let build = pipeline.build(&project.manifest, &plan)?;
    // The app's other patches may wait for a decision, and must not hold this one up.
    let ClassifiedProblems { blocking, warnings } = build.classified(before, &BTreeSet::new());
    let report = CommandReport::default().warnings(warnings);
    if !blocking.is_empty() {
        return Ok(report.note("nothing was written").errors(blocking));
    }
    pipeline.commit(&build)?;
    done()?;
    Ok(report
        .result(written)
        .result(format!("\n{}", tables::build(&build, |it| it.tests.is_some()))))
}
