//! Where each package of a tree goes in `node_modules`.

use std::collections::{BTreeMap, VecDeque};

use crate::model::code::ProblemCode;
use crate::model::package_id::PackageId;
use crate::model::problem::Problem;
use crate::pipeline::resolve::DependencyTree;

/// Ends the endless nesting that a cycle through two versions of a package would need.
const MAX_COPIES: usize = 10_000;

/// Where each package was put: `node_modules/a/node_modules/b`.
pub type Placement = BTreeMap<String, PackageId>;

/// The package that holds a file, and the file's path inside it.
pub fn owner<'a>(placement: &'a Placement, path: &'a str) -> Option<(&'a PackageId, &'a str)> {
    let mut splits = path.rmatch_indices('/').map(|(at, _)| (&path[..at], &path[at + 1..]));
    splits.find_map(|(folder, rest)| Some((placement.get(folder)?, rest)))
}

/// The first version of each name goes to the top; any other goes below the package that needs it.
pub fn hoist(tree: &DependencyTree) -> Result<Placement, Problem> {
    let top = format!("node_modules/{}", tree.root.name);
    let mut placement = Placement::from([(top.clone(), tree.root.clone())]);
    let mut queue = VecDeque::from([top]);
    while let Some(folder) = queue.pop_front() {
        for (alias, edge) in &tree.packages[&placement[&folder]].dependencies {
            let place = match visible(&placement, &folder, alias) {
                Some(id) if *id == edge.package => continue,
                Some(_) => format!("{folder}/node_modules/{alias}"),
                None => format!("node_modules/{alias}"),
            };
            if placement.len() > MAX_COPIES || place.matches("node_modules/").count() > 32 {
                let message =
                    format!("the dependencies of {} nest without end at {alias}", tree.root);
                return Err(Problem::refused(ProblemCode::Tree, message).hint(format!(
                    "give {alias} one range in the library's `overrides` (`--override` for `add`)"
                )));
            }
            placement.insert(place.clone(), edge.package.clone());
            queue.push_back(place);
        }
    }
    Ok(placement)
}

/// What Node finds for `alias` from `folder`.
fn visible<'a>(placement: &'a Placement, folder: &str, alias: &str) -> Option<&'a PackageId> {
    let own = format!("{folder}/node_modules/");
    let mut scopes = own.rmatch_indices("node_modules/").map(|(at, _)| &own[..at]);
    scopes.find_map(|scope| placement.get(&format!("{scope}node_modules/{alias}")))
}
