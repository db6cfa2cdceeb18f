//! Expands `{% tag 'argument' %}` and `{{ variable }}`.

mod parse;

use std::borrow::Cow;

use sandbox_protocol::{Datum, Limit, Limits};
use serde_json::{Map, Value};

use self::parse::{Expression, Part};
use crate::error::{Error, TemplateError};

/// Runs the tags of a template.
pub(crate) trait TagRunner {
    fn run(&self, tag: &str, args: Vec<Datum>) -> Result<String, TagFailure>;
}

pub(crate) enum TagFailure {
    /// No plugin has the tag, or several do. The text says which, and is the template's fault.
    NoSingleOwner(String),
    Call(Error),
}

/// Expands a template. What a tag or variable gives is not expanded again.
pub(crate) fn render(
    template: &str,
    variables: &Map<String, Value>,
    limits: &Limits,
    tags: &impl TagRunner,
) -> Result<String, Error> {
    let mut output = String::new();
    // A first pass, so that no tag of a malformed template runs.
    parse::parts(template).try_for_each(|part| part.map(drop))?;
    for part in parse::parts(template) {
        let (offset, part) = part?;
        let fault = |message| TemplateError::at(template, offset, message);
        match part {
            Part::Text(text) => output += text,
            Part::Output(expression) => match &*value_of(expression, variables).map_err(fault)? {
                Value::String(text) => output += text,
                Value::Null => {}
                other => output += &other.to_string(),
            },
            Part::Tag { name, args } => {
                let mut size = 0;
                let args = args.into_iter().map(|arg| {
                    let arg = Datum::from(&*value_of(arg, variables).map_err(fault)?);
                    size += arg.size();
                    if size > limits.message {
                        Err(Error::exceeded(Limit::Message, limits))
                    } else {
                        Ok(arg)
                    }
                });
                output += &match tags.run(name, args.collect::<Result<_, _>>()?) {
                    Ok(text) => text,
                    Err(TagFailure::NoSingleOwner(message)) => return Err(fault(message).into()),
                    Err(TagFailure::Call(error)) => return Err(error),
                };
            }
        }
        if output.len() > limits.result {
            return Err(Error::exceeded(Limit::Result, limits));
        }
    }
    Ok(output)
}

fn value_of<'a>(
    expression: Expression<'_>,
    variables: &'a Map<String, Value>,
) -> Result<Cow<'a, Value>, String> {
    let (path, written) = match expression {
        Expression::Literal(value) => return Ok(Cow::Owned(value)),
        Expression::Variable { path, written } => (path, written),
    };
    let mut steps = path.iter().skip(usize::from(path.len() > 1 && path[0] == "_"));
    let root = steps.next().and_then(|name| variables.get(name));
    let found = steps.fold(root, |value, step| match value? {
        Value::Array(items) => items.get(step.parse::<usize>().ok()?),
        other => other.get(step),
    });
    found.map(Cow::Borrowed).ok_or_else(|| format!("the variable '{written}' is not defined"))
}
