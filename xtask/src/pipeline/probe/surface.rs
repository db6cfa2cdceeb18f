//! What a library offers to call, found by looking at its loaded modules.

use std::collections::BTreeMap;

use super::answer::{Answer, Member, MemberKind, Members};
use super::call::Call;
use super::side::{Batch, Side};
use crate::model::problem::Problem;

/// `lib.a.b.c` is the longest path.
const DEEPEST: usize = 3;
const MOST_PATHS_PER_LEVEL: usize = 1500;

pub struct Surface {
    /// Each function and class, by its path. Those nearest to `lib` come first.
    pub functions: Vec<(Call, Member)>,
    /// The exports that are data.
    pub data: Vec<Call>,
    modules: Vec<String>,
    /// The members of each module and of its default export.
    exports: BTreeMap<String, Call>,
    /// What a default import of each module gives.
    mains: BTreeMap<String, Call>,
}

impl Surface {
    pub fn of(side: &dyn Side, modules: &[String]) -> Result<Self, Problem> {
        let (functions, data, exports, mains) = Default::default();
        let mut surface = Self { functions, data, modules: modules.to_vec(), exports, mains };
        let mut level = Vec::from_iter(modules.iter().map(|module| Call::of_module(module)));
        for depth in 0..DEEPEST {
            let mut next = Vec::new();
            for (holder, found) in level.iter().zip(members(side, &level)?) {
                found.into_iter().for_each(|found| surface.add(holder, found, depth, &mut next));
            }
            next.truncate(MOST_PATHS_PER_LEVEL);
            level = next;
        }
        Ok(surface)
    }

    fn add(&mut self, holder: &Call, found: Members, depth: usize, next: &mut Vec<Call>) {
        let is_main = depth == 0 || *holder == self.main(holder.module());
        if depth == 0 {
            let has_default = found.members.iter().any(|it| it.name == "default");
            let is_default = has_default && !found.itself.is_callable();
            let main = if is_default { holder.clone().get("default") } else { holder.clone() };
            self.mains.insert(holder.module().to_owned(), main);
            match found.itself.is_callable() {
                true => self.functions.push((holder.clone(), found.itself)),
                false if found.members.iter().any(Member::is_callable) => {}
                false => self.data.push(holder.clone()),
            }
        }
        for member in found.members {
            // A default export often repeats the module, and a module may hold itself.
            if depth > 0
                && self.exports.contains_key(&member.name)
                && (is_main || member.name == "default")
            {
                continue;
            }
            let path = holder.clone().get(&member.name);
            if is_main {
                self.exports.entry(member.name.clone()).or_insert_with(|| path.clone());
            }
            if member.kind == MemberKind::Object || (is_main && member.is_callable()) {
                next.push(path.clone());
            }
            match member.is_callable() {
                true => self.functions.push((path, member)),
                false if is_main && member.name != "default" => self.data.push(path),
                false => {}
            }
        }
    }

    pub fn export(&self, name: &str) -> Option<Call> {
        self.exports.get(name).cloned()
    }

    pub fn main(&self, module: &str) -> Call {
        self.mains.get(module).cloned().unwrap_or_else(|| Call::of_module(module))
    }

    pub fn has_module(&self, specifier: &str) -> bool {
        self.mains.contains_key(specifier)
    }

    pub fn first_module(&self) -> &str {
        &self.modules[0]
    }
}

/// The members of what each call gives; `None` where it gives nothing.
pub fn members<'a>(
    side: &dyn Side,
    calls: impl IntoIterator<Item = &'a Call>,
) -> Result<Vec<Option<Members>>, Problem> {
    let replies = side.answer(&Batch { members: true, ..Batch::of(calls) })?;
    let members = replies.into_iter().map(|reply| match reply.answer {
        Answer::Returned(json) => serde_json::from_str(&json).ok(),
        _ => None,
    });
    Ok(members.collect())
}
