//! Mends esbuild's output where it would behave otherwise than the same files do in Node.
//!
//! esbuild writes its helpers, and then each file under a comment with its path. A CommonJS file is
//! one call of `__commonJS`. An ES module is several statements, with its functions at the top
//! level. No file runs until it is required, so the order of files is free. esbuild gives no inner
//! variable the name of a top-level one, so a name alone identifies a helper.

mod edits;
mod file_paths;
mod function_names;

use oxc_ast::ast::{Expression, Program, Statement, VariableDeclarator};
use oxc_span::{GetSpan, Span};

pub use file_paths::placeholder_flags;

use crate::pipeline::syntax::{self, ParseError};
use edits::Edits;

/// `is_input` tells whether a comment's text is the path of a bundled file.
pub fn mend(bundle: &str, is_input: impl Fn(&str) -> bool + Sync) -> Result<String, ParseError> {
    syntax::parse(bundle, |program| rewrite(program, &is_input))
}

fn rewrite<'a>(program: &'a Program<'a>, is_input: &impl Fn(&str) -> bool) -> String {
    let text = program.source_text;
    let [keep_name, common_js, es_module] =
        ["__name", "__commonJS", "__esm"].map(|name| helper(program, name));
    let mut comments = program.comments.iter().peekable();
    let (mut sections, mut file, mut end) = (Sections::default(), None, 0);
    for statement in &program.body {
        // A statement takes the comments above it wherever it goes.
        let span = Span::new(end, statement.span().end);
        while let Some(comment) = comments.next_if(|it| it.span.start < statement.span().start) {
            let content = comment.content_span().source_text(text).trim_start();
            if comment.span.start >= end && is_input(content) {
                file = Some(content);
            }
        }
        end = span.end;
        let Some(file) = file else {
            if keep_name.is_none() || declared(statement).and_then(name_of) != keep_name {
                sections.helpers += span.source_text(text);
            }
            continue;
        };
        let is_common_js = common_js.is_some_and(|helper| is_wrapped_in(statement, helper));
        let mut edits = Edits::new(text);
        file_paths::fill_in(statement, file, is_common_js, &mut edits);
        keep_name.inspect(|helper| function_names::inline(statement, helper, &mut edits));
        if is_common_js || es_module.is_none() {
            sections.as_written += &edits.apply(span);
            continue;
        }
        // CommonJS files reach an ES module through its variables, so those are declared outside.
        if let Statement::VariableDeclaration(declaration) = statement {
            let names = Vec::from_iter(declaration.declarations.iter().filter_map(name_of));
            sections.variables += &format!("var {};\n", names.join(", "));
            let assigned = declaration.declarations.iter().find(|it| it.init.is_some());
            let kept_from = assigned.map_or(span.end, |it| it.span.start);
            edits.replace(Span::new(declaration.span.start, kept_from), "");
        }
        sections.strict += &edits.apply(span);
    }
    sections.join() + &text[end as usize..]
}

/// The parts of the new bundle. Strict code cannot hold sloppy code, so the two stand side by side.
#[derive(Default)]
struct Sections {
    helpers: String,
    variables: String,
    strict: String,
    /// CommonJS files, each of which is strict only if it says so.
    as_written: String,
}

impl Sections {
    fn join(self) -> String {
        let Self { helpers, variables, strict, as_written } = self;
        if strict.is_empty() {
            return helpers + &as_written;
        }
        format!(
            "{helpers}\n\n// The variables of the ES modules\n{variables}\n\
             // The ES modules, which are strict\n(function () {{\n\"use strict\";{strict}\n}})();\
             {as_written}"
        )
    }
}

/// The name that one of esbuild's helpers has in this bundle; it gets a number if its own is taken.
fn helper<'a>(program: &'a Program<'a>, name: &str) -> Option<&'a str> {
    let declarators = program.body.iter().filter_map(declared);
    let functions =
        declarators.filter(|it| matches!(it.init, Some(Expression::ArrowFunctionExpression(_))));
    functions.filter_map(name_of).find(|found| found.trim_end_matches(char::is_numeric) == name)
}

fn is_wrapped_in(statement: &Statement, helper: &str) -> bool {
    let value = declared(statement).and_then(|declarator| declarator.init.as_ref());
    matches!(value, Some(Expression::CallExpression(call)) if call.callee.is_specific_id(helper))
}

fn declared<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s VariableDeclarator<'a>> {
    let Statement::VariableDeclaration(declaration) = statement else { return None };
    declaration.declarations.first()
}

fn name_of<'a>(declarator: &VariableDeclarator<'a>) -> Option<&'a str> {
    Some(declarator.id.get_identifier_name()?.as_str())
}
