//! Finds the value of an expression among the variables.

use std::borrow::Cow;
use std::collections::HashMap;

use serde_json::{Map, Value as Json};

use super::expression::{Expression, Member, Root};
use super::value::TemplateValue;

/// A template may use one variable as a key many times, and each use reads the whole key.
const MAX_KEY_BYTES: usize = 4096;

/// What every JavaScript object inherits.
const INHERITED: &[&str] = &[
    "__defineGetter__",
    "__defineSetter__",
    "__lookupGetter__",
    "__lookupSetter__",
    "__proto__",
    "constructor",
    "hasOwnProperty",
    "isPrototypeOf",
    "propertyIsEnumerable",
    "toLocaleString",
    "toString",
    "valueOf",
];

/// The functions that nunjucks and Insomnia put among the variables.
const FUNCTIONS: &[&str] = &[
    "cycler",
    "joiner",
    "range",
    "getEnvironmentId",
    "getExtraInfo",
    "getKeysContext",
    "getMeta",
    "getProjectId",
    "getPurpose",
];

pub(super) struct Scope<'a> {
    variables: &'a Map<String, Json>,
    /// The UTF-16 form of variables' texts, by address, so that each is converted only once.
    units: HashMap<*const str, Vec<u16>>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(variables: &'a Map<String, Json>) -> Self {
        Self { variables, units: HashMap::new() }
    }

    pub(super) fn evaluate(
        &mut self,
        expression: Expression<'a>,
    ) -> Result<TemplateValue<'a>, String> {
        let mut value = match expression.root {
            Root::Literal(value) => value,
            Root::Variable("_") => TemplateValue::Object(self.variables),
            Root::Variable(name) => self.variable(name)?,
        };
        for member in expression.members {
            let key = match member {
                Member::Named(name) => Cow::Borrowed(name),
                Member::Computed(key) => key_of(self.evaluate(*key)?)?.into(),
            };
            value = self.member(value, &key)?;
        }
        Ok(value)
    }

    fn variable(&mut self, name: &str) -> Result<TemplateValue<'a>, String> {
        match self.member(TemplateValue::Object(self.variables), name)? {
            // To nunjucks, `1e3` and `0x10` are names. Its writer meant a number.
            TemplateValue::Undefined if name.starts_with(|c: char| c.is_ascii_digit()) => {
                Err(format!(
                    "{name:.40} is not supported as a number; write plain digits, or put text in quotes"
                ))
            }
            value => Ok(value),
        }
    }

    fn member(&mut self, of: TemplateValue<'a>, key: &str) -> Result<TemplateValue<'a>, String> {
        let index = key.parse::<usize>().ok().filter(|index| index.to_string() == key);
        match (of, index) {
            (TemplateValue::Undefined | TemplateValue::Null, _) => Ok(TemplateValue::Undefined),
            (TemplateValue::Object(members), _) => match members.get(key) {
                Some(member) => Ok(member.into()),
                None if INHERITED.contains(&key)
                    || (std::ptr::eq(members, self.variables) && FUNCTIONS.contains(&key)) =>
                {
                    Err(format!("the built-in {key} is not supported; do that work in a tag"))
                }
                None => Ok(TemplateValue::Undefined),
            },
            (TemplateValue::Array(items), Some(index)) => {
                Ok(items.get(index).map_or(TemplateValue::Undefined, TemplateValue::from))
            }
            (TemplateValue::Array(items), None) if key == "length" => {
                Ok(TemplateValue::Number(items.len() as f64))
            }
            (TemplateValue::Text(text), Some(index)) => self.with_units(text, |units| {
                let Some(&unit) = units.get(index) else { return Ok(TemplateValue::Undefined) };
                let text = String::from_utf16(&[unit]);
                let text = text.map_err(|_| "half of a surrogate pair is not supported")?;
                Ok(TemplateValue::Text(text.into()))
            }),
            (TemplateValue::Text(text), None) if key == "length" => {
                self.with_units(text, |units| Ok(TemplateValue::Number(units.len() as f64)))
            }
            // This may be one of JavaScript's methods, whose list grows with each release.
            _ => Err(format!(
                "the member '{key:.40}' is not supported here: an array or a text has only \
                 indexes and length, and a number or a boolean has no members"
            )),
        }
    }

    fn with_units<T>(&mut self, text: Cow<'a, str>, read: impl FnOnce(&[u16]) -> T) -> T {
        let convert = || text.encode_utf16().collect::<Vec<_>>();
        match text {
            Cow::Borrowed(variable) => read(self.units.entry(variable).or_insert_with(convert)),
            Cow::Owned(_) => read(&convert()),
        }
    }
}

fn key_of(value: TemplateValue<'_>) -> Result<String, String> {
    match value {
        TemplateValue::Array(_) | TemplateValue::Object(_) => {
            Err("an array or an object is not supported as a key; use a text or a number".into())
        }
        TemplateValue::Text(text) if text.len() > MAX_KEY_BYTES => {
            Err(format!("a key in [ ] has at most {MAX_KEY_BYTES} bytes"))
        }
        _ => {
            let mut key = String::new();
            value.print(&mut key).map(|()| key)
        }
    }
}
