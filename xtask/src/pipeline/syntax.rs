//! Parses a script, for the steps that read one.

use std::{io, panic, thread};

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use crate::model::code::ProblemCode;
use crate::model::problem::{Problem, RAISE_LIMITS};

/// The parser recurses once for each level of nesting, and a walk of the tree also for each term of
/// `a + b + …`. Only the pages that are touched cost memory.
const STACK_BYTES: usize = 512 << 20;

/// Gives the syntax tree of a CommonJS script to `read`, on a thread whose stack can hold a walk.
pub fn parse<T: Send>(
    script: &str,
    read: impl for<'a> FnOnce(&'a Program<'a>) -> T + Send,
) -> Result<T, ParseError> {
    let work = || {
        let allocator = Allocator::default();
        let options = ParseOptions { preserve_parens: false, ..ParseOptions::default() };
        let parsed =
            Parser::new(&allocator, script, SourceType::cjs()).with_options(options).parse();
        if let Some(error) = parsed.diagnostics.first() {
            let offset = error.labels.first().map_or(0, |label| label.offset() as usize);
            let line = 1 + script.bytes().take(offset).filter(|&byte| byte == b'\n').count();
            return Err(ParseError::Syntax { line, message: error.message.to_string() });
        }
        Ok(read(&parsed.program))
    };
    on_deep_stack(work)?
}

/// Does `work` on a thread whose stack can hold a parse or a walk of anyone's code.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, ParseError> {
    thread::scope(|scope| {
        let reader = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        Ok(reader.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
    })
}

/// The script could not be read.
#[derive(Debug, thiserror::Error)]
pub enum ParseError {
    /// It is not JavaScript.
    #[error("the bundle has a syntax error at line {line}: {message}")]
    Syntax { line: usize, message: String },
    /// The system refused a thread.
    #[error("cannot start the thread that parses the bundle: {0}")]
    Thread(#[from] io::Error),
}

impl ParseError {
    /// The problem, whose message starts with `what_failed`.
    pub fn problem(&self, code: ProblemCode, what_failed: &str) -> Problem {
        let message = format!("{what_failed}: {self}");
        match self {
            Self::Syntax { .. } => Problem::refused(code, message).hint("correct the syntax if the script is yours; otherwise try another version of the library"),
            Self::Thread(_) => Problem::unable(code, message).hint(RAISE_LIMITS),
        }
    }
}
