//! Gives each file its own `__filename`, `__dirname` and `import.meta`.
//!
//! esbuild can define a name only for the whole bundle. So it puts in a placeholder, and it is
//! esbuild that tells these names from a file's own variables.

use oxc_ast::ast::{Expression, IdentifierReference, Statement};
use oxc_ast_visit::{Visit, walk};
use serde_json::{Value, json};
use url::Url;

use super::edits::Edits;

const FILENAME: &str = "__vendored__filename";
const DIRNAME: &str = "__vendored__dirname";
const META: &str = "__vendored__meta";
const PLACEHOLDERS: [(&str, &str); 3] =
    [("__filename", FILENAME), ("__dirname", DIRNAME), ("import.meta", META)];

/// The flags that make esbuild write the placeholders.
pub fn placeholder_flags() -> impl Iterator<Item = String> {
    PLACEHOLDERS.iter().map(|(name, placeholder)| format!("--define:{name}={placeholder}"))
}

/// Replaces the placeholders in a statement of `file`. Paths start at `/`, on every machine.
pub fn fill_in(statement: &Statement, file: &str, is_common_js: bool, edits: &mut Edits) {
    let filename = format!("/{file}");
    PathFiller { filename, is_common_js, edits }.visit_statement(statement);
}

struct PathFiller<'e, 't> {
    filename: String,
    is_common_js: bool,
    edits: &'e mut Edits<'t>,
}

impl PathFiller<'_, '_> {
    /// As in Node, an ES module has neither `__filename` nor `__dirname`.
    fn value_of(&self, name: &str) -> Option<String> {
        let filename = self.filename.as_str();
        let dirname = || filename.rsplit_once('/').map(|(folder, _)| folder);
        match name {
            FILENAME if self.is_common_js => Some(Value::from(filename).to_string()),
            DIRNAME if self.is_common_js => Some(Value::from(dirname()).to_string()),
            META => {
                let mut url = Url::parse("file:///").expect("it is a URL");
                url.path_segments_mut().expect("it has a path").extend(filename[1..].split('/'));
                let meta = json!({"dirname": dirname(), "filename": filename, "url": url.as_str()});
                Some(format!("({meta})"))
            }
            _ => None,
        }
    }
}

impl<'a> Visit<'a> for PathFiller<'_, '_> {
    fn visit_expression(&mut self, expression: &Expression<'a>) {
        match expression {
            Expression::Identifier(it) if let Some(value) = self.value_of(&it.name) => {
                self.edits.replace(it.span, value);
            }
            _ => walk::walk_expression(self, expression),
        }
    }

    /// A placeholder that has no value here, or is assigned to, gets its name back.
    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        if let Some((name, _)) = PLACEHOLDERS.iter().find(|(_, each)| it.name == *each) {
            self.edits.replace(it.span, *name);
        }
    }
}
