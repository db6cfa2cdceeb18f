//! Writes a call and its answer as a line of a `node:test` suite.

use sandbox_runtime::Library;

use super::answer::{Answer, Reply, Shown};
use super::call::{Call, Quoted, Value};
use crate::model::problem::Problem;
use crate::pipeline::engine;

/// Suites run on the machine of whoever runs them, so an assertion must hold in each of these time
/// zones, after the script beside it.
const PLACES: [(&str, &str); 3] =
    [("UTC", ""), ("America/St_Johns", include_str!("js/elsewhere.js")), ("Pacific/Auckland", "")];

/// A function for a suite, which [`Assertion::of_fields`] calls.
pub const HAS_FIELDS: &str = include_str!("has-fields.txt");

/// A statement over `assert` and `lib`, for an async function.
#[derive(Clone)]
pub struct Assertion {
    pub module: String,
    pub statement: String,
}

impl Assertion {
    /// Ways to assert the answer, the plainest first. What a reply shows leaves out prototypes and
    /// private fields, so [`verdicts`] must tell which of them holds.
    pub fn candidates(call: &Call, reply: &Reply) -> Vec<Self> {
        let actual = actual(call, reply.awaited);
        let statements = match (&reply.answer, reply.answer.shown()) {
            (Answer::Threw(name), _) => {
                let check = if reply.awaited { "await assert.rejects" } else { "assert.throws" };
                let named = format!("{check}(() => {call}, {{ name: {} }});", Quoted(name));
                vec![named, format!("{check}(() => {call});")]
            }
            (_, Some(shown)) if has_source(&shown) => {
                return Self::of_data(call, reply.awaited, &shown);
            }
            (_, Some(Shown::Function)) => {
                vec![format!("assert.strictEqual(typeof ({actual}), 'function');")]
            }
            (_, Some(_)) => vec![format!("assert.ok(({actual}) instanceof Object);")],
            (_, None) => Vec::new(),
        };
        statements.into_iter().map(|statement| Self::about(call, statement)).collect()
    }

    /// As [`Self::candidates`], for a value that has source text.
    pub fn of_data(call: &Call, awaited: bool, shown: &Shown) -> Vec<Self> {
        let (actual, expected) = (actual(call, awaited), shown.to_value());
        let is_primitive = match shown {
            Shown::Code(code) => !code.starts_with('/') && !code.starts_with("new "),
            _ => matches!(shown, Shown::Text(_)),
        };
        let statements = match is_primitive {
            true => vec![format!("assert.strictEqual({actual}, {expected});")],
            false => [actual.clone(), format!("structuredClone({actual})")]
                .map(|actual| format!("assert.deepStrictEqual({actual}, {expected});"))
                .into(),
        };
        statements.into_iter().map(|statement| Self::about(call, statement)).collect()
    }

    /// Asserts some fields of an object, for a file that has [`HAS_FIELDS`].
    pub fn of_fields(call: &Call, awaited: bool, expected: &Value) -> Self {
        Self::about(call, format!("hasFields({}, {expected});", actual(call, awaited)))
    }

    fn about(call: &Call, statement: String) -> Self {
        Self { module: call.module().to_owned(), statement }
    }

    /// A whole test, for a file that has `assert` and `test`.
    pub fn as_test(&self, title: &str) -> String {
        let Self { module, statement } = self;
        let prefix = if statement.contains("await ") { "async " } else { "" };
        let (title, module) = (Quoted(title), Quoted(module));
        format!(
            "test({title}, {prefix}() => {{\n  const lib = require({module});\n  {statement}\n}});\n"
        )
    }
}

/// Whether each assertion passes in every place, when they run in order as one suite.
pub fn verdicts(assertions: &[Assertion], libraries: &[Library]) -> Result<Vec<bool>, Problem> {
    let tests = String::from_iter(assertions.iter().map(|assertion| assertion.as_test("")));
    let suite = format!(
        "const assert = require('assert'), {{ test }} = require('node:test');\n{HAS_FIELDS}{tests}"
    );
    let mut verdicts = vec![true; assertions.len()];
    for (zone, script) in PLACES {
        let sandbox = engine::builder_of(libraries)?.time_zone(zone).build();
        let results = sandbox.run_suite("probe.test.js", &format!("{script}{suite}"));
        let results =
            results.or_else(|error| engine::unavailable(&error).map_or(Ok(Vec::new()), Err))?;
        for (index, verdict) in verdicts.iter_mut().enumerate() {
            *verdict &= results.get(index).is_some_and(|result| result.failure.is_none());
        }
    }
    Ok(verdicts)
}

fn actual(call: &Call, awaited: bool) -> String {
    if awaited { format!("await {call}") } else { call.to_string() }
}

fn has_source(shown: &Shown) -> bool {
    match shown {
        Shown::Text(_) => true,
        Shown::Code(code) => !code.starts_with("Symbol"),
        Shown::List(items) => items.iter().all(has_source),
        Shown::Object(fields) => fields.iter().all(|(_, value)| has_source(value)),
        _ => false,
    }
}
