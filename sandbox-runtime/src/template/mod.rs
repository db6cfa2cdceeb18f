//! Expands `{% tag 'argument' %}` and `{{ variable }}` as Insomnia's nunjucks does. Syntax that is
//! not taken here is an error, and never gives another text.

mod expression;
mod parts;
mod scope;
mod value;

use sandbox_protocol::{Datum, Limit, Limits};
use serde_json::{Map, Value as Json};

use self::expression::Expression;
use self::parts::{Part, parts};
use self::scope::Scope;
use self::value::TemplateValue;
use crate::error::{Error, TemplateError};

/// Insomnia gives this argument to a tag that has none, and drops it wherever it stands.
const DROPPED_ARGUMENT: &str = "__EMPTY_NUNJUCKS_ARG__";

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
    variables: &Map<String, Json>,
    limits: &Limits,
    tags: &impl TagRunner,
) -> Result<String, Error> {
    let mut scope = Scope::new(variables);
    let mut output = String::new();
    // A first pass, so that no tag of a malformed template runs.
    parts(template).try_for_each(|part| part.map(drop))?;
    for part in parts(template) {
        let (offset, part) = part?;
        let fault = |message| TemplateError::at(template, offset, message);
        match part {
            Part::Text(text) => output += text,
            Part::Output(expression) => {
                print(expression, &mut scope, &mut output).map_err(fault)?
            }
            Part::Tag { name, args: expressions } => {
                let (mut args, mut size) = (Vec::new(), 0);
                for expression in expressions {
                    let arg = match scope.evaluate(expression).map_err(fault)? {
                        TemplateValue::Text(text) if text == DROPPED_ARGUMENT => continue,
                        value => value.into_argument(),
                    };
                    size += arg.size();
                    if size > limits.message {
                        return Err(Error::exceeded(Limit::Message, limits));
                    }
                    args.push(arg);
                }
                output += &match tags.run(name, args) {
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

fn print<'a>(
    expression: Expression<'a>,
    scope: &mut Scope<'a>,
    output: &mut String,
) -> Result<(), String> {
    let written = expression.written;
    match scope.evaluate(expression)? {
        TemplateValue::Undefined => Err(format!("the variable '{written}' is not defined")),
        TemplateValue::Null => Err(format!("'{written}' is null; to print nothing, make it ''")),
        value => value.print(output),
    }
}
