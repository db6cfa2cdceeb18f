//! What probing knows of a bundle: its functions, statements and literals, and its traced copy.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use oxc_semantic::SymbolId;

use crate::pipeline::probe::call::Value;

#[derive(Default)]
pub struct Outline {
    /// The bundle, with code that counts steps and reports points.
    pub traced: String,
    /// The function that each point is in. A point is the start of a run of code with no branch.
    pub points: Vec<usize>,
    /// The first is the bundle's top level.
    pub functions: Vec<FunctionOutline>,
    pub pieces: Vec<Piece>,
    /// In the order of the source, each with its piece.
    pub words: Vec<(Word, usize)>,
    /// The words of what each variable is set to.
    pub definitions: HashMap<Variable, Vec<Range<usize>>>,
    /// The names of properties, each with a value that the code gives it or compares it with.
    pub settings: Vec<(String, Value)>,
    /// The literals that look like the number of a release. They are in no hash and no word.
    pub versions: BTreeSet<String>,
}

#[derive(Default)]
pub struct FunctionOutline {
    pub name: String,
    pub variable: Option<Variable>,
    /// Of its own pieces, without the functions inside it.
    pub hash: u64,
    pub words: Range<usize>,
}

/// A statement without the statements inside it, or one declarator, assignment or property of it.
pub struct Piece {
    /// Blind to layout, and to the names that a bundler or a minifier gives.
    pub hash: u64,
    pub point: usize,
    pub function: usize,
    pub defines: Option<Variable>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Word {
    Text(String),
    /// The bits of an `f64`.
    Number(u64),
    /// The name of a property, and whether its object looks like a caller's options.
    Name(String, bool),
    /// The source and flags of a regular expression.
    Pattern(String, String),
    Mention(Variable),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Variable {
    Declared(SymbolId),
    Exported(String),
}
