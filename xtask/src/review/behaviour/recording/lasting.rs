//! Which answers a suite may hold a library to: those that Node gives too, and that a release changes
//! only by changing what callers get.

use std::collections::BTreeSet;

use crate::pipeline::probe::{Answer, Assertion, Call, Invocation, Reply, Shown, Step, Value};
use crate::review::behaviour::contrast::is_about_the_release;
use crate::review::behaviour::finds::reads_the_release;

const LONGEST_STATEMENT: usize = 280;
/// A date after this year may be today's, for whoever runs the suite.
const LAST_PAST_YEAR: i16 = 2024;

/// Parts of what an engine or a bundler writes: errors, stack traces, the source of functions, and
/// objects that were taken for text.
const NOT_THE_LIBRARYS: &[&str] = &[
    "error:",
    "cannot read",
    "cannot convert",
    "cannot set",
    "cannot create",
    "is not a ",
    "is not defined",
    "is not valid json",
    "not a function",
    "not an object",
    "not iterable",
    "unexpected ",
    "expecting ",
    "in json",
    "invalid regular",
    "invalid array length",
    "invalid time value",
    "malformed",
    "must be of type",
    "vendored/",
    "\n    at ",
    "native code",
    "native%20code",
    "function(",
    "function (",
    "function ",
    "class ",
    "=>",
    "%3d%3e",
    "=&gt;",
    "[object ",
    "%5bobject",
];

pub struct Lasting<'a> {
    versions: BTreeSet<String>,
    /// Every word of the library's documents.
    documented: &'a BTreeSet<String>,
}

impl<'a> Lasting<'a> {
    pub fn new(versions: BTreeSet<String>, documented: &'a BTreeSet<String>) -> Self {
        Self { versions, documented }
    }

    /// Ways to assert the answer, the plainest first. None if it is not to be recorded.
    pub fn assertions(&self, call: &Call, reply: &Reply) -> Vec<Assertion> {
        // No trace tells where exported data came from, so it may be a build's or a machine's.
        if call.invocations().next().is_none()
            || reply.polluted
            || (reply.by_chance && !names_a_past_day(call))
            || !is_public(call)
            || call.has_value(&is_the_engines)
        {
            return Vec::new();
        }
        let mut assertions = match (&reply.answer, reply.answer.shown()) {
            // Where the engine threw, the library never promised to.
            (Answer::Threw(_), _) if reply.deliberate && !call.has_value(&calls_the_library) => {
                Assertion::candidates(call, reply)
            }
            (_, Some(shown)) if is_untouched_input(call, &shown) => Vec::new(),
            (_, Some(shown)) => self.of_value(call, reply, shown),
            _ => Vec::new(),
        };
        assertions.retain(|it| it.statement.len() <= LONGEST_STATEMENT);
        assertions
    }

    fn of_value(&self, call: &Call, reply: &Reply, shown: Shown) -> Vec<Assertion> {
        let then = |steps: Vec<Step>| {
            let awaited = reply.awaited.then_some(Step::Await);
            awaited.into_iter().chain(steps).fold(call.clone(), Call::then)
        };
        let (call, shown) = match shown {
            // Most functions that give nothing are there to change a setting.
            Shown::Code(code) if code == "undefined" => return Vec::new(),
            Shown::Items(_, items) => (then(vec![Step::Spread]), Shown::List(items)),
            Shown::Serialised(_, json) => {
                let invoke = Step::Invoke(Invocation::Plain, Vec::new());
                (then(vec![Step::Get("toJSON".into()), invoke]), *json)
            }
            Shown::Instance(_, mut fields) => {
                fields.retain(|field| self.documented.contains(&field.0) && self.holds(field));
                let expected = Shown::Object(fields).to_value();
                let has_fields = expected != Value::Object(Vec::new());
                let assertion = Assertion::of_fields(call, reply.awaited, &expected);
                return Vec::from_iter(has_fields.then_some(assertion));
            }
            other => (call.clone(), other),
        };
        match self.lasts(&shown) {
            true => Assertion::of_data(&call, reply.awaited, &shown),
            false => Vec::new(),
        }
    }

    fn lasts(&self, shown: &Shown) -> bool {
        match shown {
            Shown::Text(text) => {
                let lower = text.to_ascii_lowercase();
                !NOT_THE_LIBRARYS.iter().any(|part| lower.contains(part))
                    && !self.versions.iter().any(|version| text.contains(version))
            }
            // Node 20 holds no invalid date equal to another, and a pattern may be spelt anew.
            Shown::Code(code) => {
                !["Symbol", "new Date(NaN", "/"].iter().any(|start| code.starts_with(start))
            }
            Shown::List(items) => items.iter().all(|item| self.lasts(item)),
            Shown::Object(fields) => fields.iter().all(|field| self.holds(field)),
            _ => false,
        }
    }

    fn holds(&self, (name, value): &(String, Shown)) -> bool {
        !is_about_the_release(name)
            && !is_wording(name)
            && self.lasts(&Shown::Text(name.clone()))
            && self.lasts(value)
    }
}

/// An error may then be the argument's, and tell nothing of the call.
fn calls_the_library(value: &Value) -> bool {
    matches!(value, Value::Call(inner) if !inner.module().is_empty())
}

/// Whether the answer is an argument after the call, and has nothing that the call put there.
fn is_untouched_input(call: &Call, shown: &Shown) -> bool {
    let Some(Step::Invoke(Invocation::InPlace, arguments)) = call.steps.last() else {
        return false;
    };
    match (arguments.first(), shown.to_value()) {
        (Some(before @ Value::List(_)), after) => before.to_string() == after.to_string(),
        (Some(Value::Object(before)), Value::Object(after)) => {
            let written = |fields: &[(String, Value)]| {
                BTreeSet::from_iter(fields.iter().map(|(name, value)| format!("{name}: {value}")))
            };
            written(&after).is_subset(&written(before))
        }
        _ => true,
    }
}

fn is_wording(name: &str) -> bool {
    matches!(name, "message" | "stack")
}

fn is_public(call: &Call) -> bool {
    let is_hidden = |name: &str| name.starts_with('_') || is_wording(name);
    let reads_hidden = |call: &Call| {
        call.steps.iter().any(|step| matches!(step, Step::Get(name) if is_hidden(name)))
    };
    !reads_the_release(call)
        && !reads_hidden(call)
        && !call.has_value(&|value| matches!(value, Value::Call(inner) if reads_hidden(inner)))
}

/// What a built-in such as `Buffer`, a promise or an error holds differs between engines.
fn is_the_engines(value: &Value) -> bool {
    let source = match value {
        Value::Code(_) | Value::Call(_) => value.to_string(),
        _ => return false,
    };
    let is_global = source.bytes().all(|c| c.is_ascii_alphabetic())
        && !["true", "false", "null", "undefined", "NaN", "Infinity", "lib"].contains(&&*source);
    is_global || source.contains("Promise") || source.contains("Error(")
}

/// Libraries of dates read the clock to fill in what a text leaves out, even if that is nothing.
fn names_a_past_day(call: &Call) -> bool {
    let is_past_day = |value: &Value| {
        let Value::Text(text) = value else { return false };
        let day = text.get(..10).and_then(|day| day.parse::<jiff::civil::Date>().ok());
        day.is_some_and(|day| day.year() <= LAST_PAST_YEAR)
    };
    let first = call.steps.iter().find_map(Step::arguments).and_then(|given| given.first());
    first.is_some_and(is_past_day)
}
