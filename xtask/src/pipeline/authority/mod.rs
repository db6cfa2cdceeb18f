//! What a bundle reaches for: host globals, built-in modules, generated code.
//!
//! This informs a reviewer; the sandbox does the enforcing. Values are followed through variables,
//! destructuring, plain calls and returns, but not through the properties of other objects.

mod flow;
mod names;
mod shapes;
#[cfg(test)]
mod tests;

use oxc_semantic::SemanticBuilder;

pub use flow::{BuiltinExport, References};
pub use names::{COMPUTED_GLOBAL, COMPUTED_MODULE};

use super::syntax::{self, ParseError};
use crate::model::snapshot::Authority;

/// Finds the authority of a CommonJS bundle.
pub fn analyze(bundle: &str) -> Result<Authority, ParseError> {
    Ok(references(bundle)?.authority)
}

/// As [`analyze`], and also finds what the bundle reads from the sandbox's built-in modules.
pub fn references(bundle: &str) -> Result<References, ParseError> {
    syntax::parse(bundle, |program| {
        flow::trace(&SemanticBuilder::new().with_build_nodes(true).build(program).semantic)
    })
}
