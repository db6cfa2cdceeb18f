//! What a call gave.

use std::fmt::{self, Display};
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Deserialize;

use super::call::Value;

/// One call's answer on one side, and what else the driver saw of it.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    pub answer: Answer,
    /// The call gave a promise, and the answer is what that settled with.
    pub awaited: bool,
    /// It read the clock or randomness.
    pub by_chance: bool,
    /// It added to `Object.prototype`.
    pub polluted: bool,
    /// A `throw` statement threw its error, and not the engine. Only a traced side knows.
    pub deliberate: bool,
    /// The name of the error, where it has no answer for want of a global, a module or `eval`.
    pub lack: Option<String>,
    /// The functions that it entered and the turns that its loops took, on a traced side.
    pub steps: u64,
    /// The points that it passed on a traced side, as the driver packs them.
    trace: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Answer {
    /// The JSON of a [`Shown`], which is parsed only when needed.
    Returned(String),
    /// The error's name.
    Threw(String),
    /// It ran out of steps, time, stack or memory, never settled, or needs what the sandbox lacks.
    #[default]
    Unknown,
}

/// The data that a caller can read from a value. Private fields are left out.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shown {
    Text(String),
    /// Any other primitive, a date or a regular expression, as source text.
    Code(String),
    List(Vec<Shown>),
    Object(Vec<(String, Shown)>),
    /// An object of the named class, with its fields.
    Instance(String, Vec<(String, Shown)>),
    /// An object of the named class, with what its `toJSON` gives.
    Serialised(String, Box<Shown>),
    /// A collection or an iterator of the named class.
    Items(String, Vec<Shown>),
    Function,
    /// An error of this name.
    Error(String),
    /// Too deep, too long or circular. In a list or an object, more may follow it.
    Cut,
}

/// What can be called on a value.
#[derive(Debug, Deserialize)]
pub struct Members {
    pub itself: Member,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Member {
    pub name: String,
    pub kind: MemberKind,
    pub arity: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MemberKind {
    Function,
    Class,
    Object,
    Getter,
    Data,
}

impl Member {
    pub fn is_callable(&self) -> bool {
        matches!(self.kind, MemberKind::Function | MemberKind::Class)
    }
}

impl Reply {
    /// Reads one line of the driver's reply.
    pub(super) fn parse(line: &str) -> Option<Self> {
        let mut parts = line.splitn(4, '\t');
        let (result, flags, steps) = (parts.next()?, parts.next()?, parts.next()?);
        let answer = match result.split_at_checked(1)? {
            ("=", shown) => Answer::Returned(shown.to_owned()),
            ("!", name) => Answer::Threw(serde_json::from_str(name).ok()?),
            _ => Answer::Unknown,
        };
        Some(Self {
            answer,
            awaited: flags.contains('a'),
            by_chance: flags.contains('c'),
            polluted: flags.contains('p'),
            deliberate: flags.contains('d'),
            lack: result.strip_prefix('?').and_then(|name| serde_json::from_str(name).ok()),
            steps: steps.parse().ok()?,
            trace: parts.next()?.to_owned(),
        })
    }

    /// What the driver's own work on the call cost, in about the time of a step.
    pub(super) fn overhead(&self) -> u64 {
        let shown = if let Answer::Returned(json) = &self.answer { json.len() } else { 0 };
        (100 + shown / 2 + self.trace.len() / 2) as u64
    }

    /// Equal for calls that took the same way through the code of each side.
    pub fn way(replies: &[Self]) -> u64 {
        let mut hasher = DefaultHasher::new();
        replies.iter().for_each(|reply| reply.trace.hash(&mut hasher));
        hasher.finish()
    }

    /// The points that it passed, in the order in which it first came to each.
    pub(super) fn points(&self) -> impl Iterator<Item = usize> {
        self.trace.chars().map(|packed| (packed as usize).wrapping_sub(32))
    }
}

impl Answer {
    pub fn is_returned(&self) -> bool {
        matches!(self, Self::Returned(_))
    }

    pub fn is_too_long(&self) -> bool {
        matches!(self, Self::Returned(json) if json == "\"cut\"")
    }

    /// The value, if the call returned one.
    pub fn shown(&self) -> Option<Shown> {
        let Self::Returned(json) = self else { return None };
        Some(serde_json::from_str(json).unwrap_or(Shown::Cut))
    }
}

impl Shown {
    /// Whether it is JSON's kind of data, whole.
    pub fn is_json(&self) -> bool {
        match self {
            Self::Text(_) => true,
            Self::Code(code) => serde_json::from_str::<serde_json::Value>(code).is_ok(),
            Self::List(items) => items.iter().all(Self::is_json),
            Self::Object(fields) => fields.iter().all(|(_, value)| value.is_json()),
            _ => false,
        }
    }

    /// Whether it is an object that is more than its data.
    pub fn has_methods(&self) -> bool {
        match self {
            Self::Instance(..) | Self::Serialised(..) | Self::Items(..) | Self::Function => true,
            Self::Object(fields) => fields.iter().any(|(_, value)| *value == Self::Function),
            _ => false,
        }
    }

    /// As source text. What has none is described, as Node's console would.
    pub fn to_value(&self) -> Value {
        let list = |items: &[Shown]| Value::List(items.iter().map(Self::to_value).collect());
        let object = |fields: &[(String, Shown)]| {
            Value::Object(fields.iter().map(|(name, it)| (name.clone(), it.to_value())).collect())
        };
        match self {
            Self::Text(text) => Value::Text(text.clone()),
            Self::Code(code) => Value::code(code),
            Self::List(items) => list(items),
            Self::Object(fields) => object(fields),
            Self::Instance(class, fields) => Value::Code(format!("{class} {}", object(fields))),
            Self::Serialised(class, json) => Value::Code(format!("{class} {}", json.to_value())),
            Self::Items(class, items) => Value::Code(format!("{class} {}", list(items))),
            Self::Function => Value::code("[Function]"),
            Self::Error(name) => Value::Code(format!("[{name}]")),
            Self::Cut => Value::code("…"),
        }
    }
}

impl Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.shown()) {
            (_, Some(shown)) => shown.to_value().fmt(f),
            (Self::Threw(name), _) => write!(f, "throws {name}"),
            _ => f.write_str("no answer"),
        }
    }
}
