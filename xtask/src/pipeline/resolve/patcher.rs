//! Patches each package as it joins a tree, before its dependencies are read.

use std::sync::Arc;

use super::tree::DependencyTree;
use crate::model::code::ProblemCode;
use crate::model::lock::LockedLibrary;
use crate::model::package_id::PackageId;
use crate::model::patch::{LockedPatch, Patch};
use crate::model::problem::Problem;
use crate::model::spec::DependencySpec;
use crate::npm::UnpackedPackage;
use crate::pipeline::patch::apply;
use crate::rules::guardrail;
use crate::rules::patches::PatchRules;

/// Patches the packages of one library.
pub struct PackagePatcher<'a> {
    pub rules: PatchRules<'a>,
    /// If set, only the patches that this records are applied.
    pub only_locked: Option<&'a LockedLibrary>,
}

impl PackagePatcher<'_> {
    pub fn patch(&self, id: &PackageId, tree: &mut DependencyTree) -> Result<(), Problem> {
        let mut patches = self.wanted(id, tree)?;
        if let Some(locked) = self.only_locked {
            let recorded = locked.packages.get(id).map_or(&[][..], |package| &package.patches);
            // Each may build on those before it, so the first that is gone ends the list.
            let find =
                |then: &LockedPatch| patches.iter().find(|now| now.locked.sha256 == then.sha256);
            patches = recorded.iter().map_while(find).cloned().collect();
        }
        let entry = tree.packages.get_mut(id).expect("it has joined the tree");
        for patch in patches {
            let package = &mut entry.fetched.package;
            let patched = apply(package, &patch).map_err(|error| error.problem(id, &patch))?;
            self.refuse_leading_dependencies(package, &patched, &patch)?;
            *package = Arc::new(patched);
            entry.patches.push(patch.locked);
        }
        Ok(())
    }

    /// Fails if a package that asked for another late would have had it patched otherwise.
    pub fn check_agreement(&self, tree: &DependencyTree) -> Result<(), Problem> {
        tree.packages.keys().try_for_each(|id| self.wanted(id, tree).map(drop))
    }

    fn wanted(&self, id: &PackageId, tree: &DependencyTree) -> Result<Vec<Patch>, Problem> {
        self.rules.wanted(&tree.root, id, tree.edges())
    }

    /// A range that admits none of the app's versions has no bound, so a patch could use one to
    /// step out of the guardrail.
    fn refuse_leading_dependencies(
        &self,
        before: &UnpackedPackage,
        after: &UnpackedPackage,
        patch: &Patch,
    ) -> Result<(), Problem> {
        let (apps, known) = (self.rules.apps, &before.package_json.dependencies);
        for (alias, spec) in &after.package_json.dependencies {
            let wanted = DependencySpec::parse(alias, spec);
            if !known.contains_key(alias)
                && guardrail::bound(apps, wanted.name, &wanted.range()).is_none()
                && let Some(app) = apps.lowest(|app| guardrail::highest_locked(app, wanted.name))
            {
                let (file, name) = (&patch.locked.file, wanted.name);
                let message =
                    format!("{file} adds {name} at {spec}, which leaves out the app's {app}");
                return Err(Problem::refused(ProblemCode::Patch, message)
                    .hint("give it a range that admits the app's version"));
            }
        }
        Ok(())
    }
}
