//! What a bundle reaches for: host globals, built-in modules, generated code.
//!
//! This informs a reviewer; the sandbox does the enforcing. Values are followed through variables,
//! destructuring, plain calls and returns, but not through the properties of other objects.

mod flow;
mod names;
mod shapes;
#[cfg(test)]
mod tests;

use std::{io, panic, thread};

use oxc_allocator::Allocator;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;

pub use names::COMPUTED_MODULE;

use crate::model::snapshot::Authority;

/// The parser recurses once for each level of nesting, and scope analysis also for each term of
/// `a + b + …`. Only the pages that are touched cost memory.
const STACK_BYTES: usize = 512 << 20;

/// Finds the authority of a CommonJS bundle.
pub fn analyze(bundle: &str) -> Result<Authority, AuthorityError> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let analysis = builder.spawn_scoped(scope, || analyze_here(bundle))?;
        analysis.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

fn analyze_here(bundle: &str) -> Result<Authority, AuthorityError> {
    let allocator = Allocator::default();
    let options = ParseOptions { preserve_parens: false, ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, bundle, SourceType::cjs()).with_options(options).parse();
    if let Some(error) = parsed.diagnostics.first() {
        let offset = error.labels.first().map_or(0, |label| label.offset() as usize);
        let line = 1 + bundle.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        return Err(AuthorityError::Syntax { line, message: error.message.to_string() });
    }
    let semantic = SemanticBuilder::new().with_build_nodes(true).build(&parsed.program).semantic;
    Ok(flow::trace(&semantic))
}

/// The bundle could not be analysed.
#[derive(Debug, thiserror::Error)]
pub enum AuthorityError {
    /// The bundle is not a script.
    #[error("the bundle has a syntax error at line {line}: {message}")]
    Syntax { line: usize, message: String },
    /// The system refused a thread.
    #[error("cannot start the thread that analyses the bundle: {0}")]
    Thread(#[from] io::Error),
}
