//! Reads which module of a crate names which other, outside its tests.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, Macro, Meta, UseTree, Visibility};

/// Both are paths from the crate's root.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    pub from: Vec<String>,
    pub to: Vec<String>,
}

pub fn imports_of(root: &Path) -> BTreeSet<Import> {
    let mut modules = BTreeMap::new();
    read_module(root, root.parent().unwrap(), Vec::new(), &mut modules);
    let mut imports = BTreeSet::new();
    for (from, paths) in &modules {
        for path in paths {
            let mut to = from.clone();
            for segment in path {
                match segment.as_str() {
                    "crate" => to.clear(),
                    "super" => drop(to.pop()),
                    "self" => {}
                    _ if modules
                        .contains_key(&[&to[..], std::slice::from_ref(segment)].concat()) =>
                    {
                        to.push(segment.clone());
                    }
                    _ => break,
                }
            }
            if to != *from {
                imports.insert(Import { from: from.clone(), to });
            }
        }
    }
    imports
}

type PathsByModule = BTreeMap<Vec<String>, Vec<Vec<String>>>;

fn read_module(file: &Path, folder: &Path, module: Vec<String>, modules: &mut PathsByModule) {
    let text = fs::read_to_string(file).unwrap_or_else(|error| panic!("{file:?}: {error}"));
    let mut found = PathFinder::default();
    found.visit_file(&syn::parse_file(&text).unwrap());
    for child in found.children {
        let (below, plain) = (folder.join(&child), folder.join(format!("{child}.rs")));
        let file = if plain.is_file() { plain } else { below.join("mod.rs") };
        read_module(&file, &below, [module.clone(), vec![child]].concat(), modules);
    }
    modules.insert(module, found.paths);
}

#[derive(Default)]
struct PathFinder {
    children: Vec<String>,
    paths: Vec<Vec<String>>,
}

impl Visit<'_> for PathFinder {
    fn visit_item_mod(&mut self, module: &ItemMod) {
        let is_for_tests = module.attrs.iter().any(|attribute| {
            matches!(&attribute.meta, Meta::List(list)
                if list.path.is_ident("cfg") && list.tokens.to_string().contains("test"))
        });
        match module.content {
            _ if is_for_tests => {}
            None => self.children.push(module.ident.to_string()),
            Some(_) => visit::visit_item_mod(self, module),
        }
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_tree(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &Macro) {
        self.add_tokens(call.tokens.clone());
    }

    /// `pub(in path)` imports nothing.
    fn visit_visibility(&mut self, _: &Visibility) {}
}

impl PathFinder {
    fn add_tree(&mut self, start: Vec<String>, tree: &UseTree) {
        let with = |name: &syn::Ident| [start.clone(), vec![name.to_string()]].concat();
        match tree {
            UseTree::Path(step) => self.add_tree(with(&step.ident), &step.tree),
            UseTree::Name(leaf) => self.paths.push(with(&leaf.ident)),
            UseTree::Rename(leaf) => self.paths.push(with(&leaf.ident)),
            UseTree::Glob(_) => self.paths.push(start),
            UseTree::Group(group) => {
                group.items.iter().for_each(|it| self.add_tree(start.clone(), it))
            }
        }
    }

    /// A macro's input has no grammar, so any names that `::` joins count as a path.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let (mut path, mut colons, mut is_dollar) = (Vec::new(), 0, false);
        for token in tokens.into_iter().map(Some).chain([None]) {
            let is_mark =
                |wanted| matches!(&token, Some(TokenTree::Punct(it)) if it.as_char() == wanted);
            let follows_dollar = std::mem::replace(&mut is_dollar, is_mark('$'));
            if is_mark(':') {
                colons += 1;
                continue;
            }
            if std::mem::take(&mut colons) != 2 || !matches!(token, Some(TokenTree::Ident(_))) {
                self.paths.extend(Some(std::mem::take(&mut path)).filter(|path| path.len() > 1));
            }
            match token {
                // `$crate::Name` is written for the macro's callers.
                Some(TokenTree::Ident(name)) if follows_dollar => path.push(format!("${name}")),
                Some(TokenTree::Ident(name)) => path.push(name.to_string()),
                Some(TokenTree::Group(group)) => self.add_tokens(group.stream()),
                _ => {}
            }
        }
    }
}
