//! The values of expressions, which print and reach a tag as JavaScript's do.

use std::borrow::Cow;

use sandbox_protocol::Datum;
use serde_json::{Map, Value as Json};

#[derive(Clone)]
pub(super) enum TemplateValue<'a> {
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
    Array(&'a [Json]),
    Object(&'a Map<String, Json>),
}

impl<'a> From<&'a Json> for TemplateValue<'a> {
    fn from(json: &'a Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) => Self::Number(number.as_f64().unwrap_or(f64::NAN)),
            Json::String(text) => Self::Text(text.into()),
            Json::Array(items) => Self::Array(items),
            Json::Object(members) => Self::Object(members),
        }
    }
}

impl TemplateValue<'_> {
    /// Appends what `String(value)` gives.
    pub(super) fn print(&self, output: &mut String) -> Result<(), String> {
        match self {
            Self::Undefined => *output += "undefined",
            Self::Null => *output += "null",
            Self::Bool(flag) => *output += if *flag { "true" } else { "false" },
            Self::Number(number) => *output += ryu_js::Buffer::new().format(*number),
            Self::Text(text) => *output += text,
            Self::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        output.push(',');
                    }
                    if !item.is_null() {
                        TemplateValue::from(item).print(output)?;
                    }
                }
            }
            Self::Object(members) if members.contains_key("toString") => {
                return Err("an object with a member named toString cannot be printed".into());
            }
            Self::Object(_) => *output += "[object Object]",
        }
        Ok(())
    }

    pub(super) fn into_argument(self) -> Datum {
        match self {
            Self::Undefined => Datum::Undefined,
            Self::Null => Datum::json(&()),
            Self::Bool(flag) => Datum::json(&flag),
            // JSON has no word for infinity, but a number this large is read as one.
            Self::Number(number) if number.is_infinite() => {
                Datum::Json(format!("{}e999", number.signum()))
            }
            Self::Number(number) => Datum::json(&number),
            Self::Text(text) => Datum::Text(text.into_owned()),
            Self::Array(items) => Datum::json(&items),
            Self::Object(members) => Datum::json(members),
        }
    }
}
