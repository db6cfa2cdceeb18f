//! Expands `{% tag 'argument' %}` and `{{ variable }}`.

mod owner;
mod parse;

use std::borrow::Cow;

use serde_json::Value;

use self::parse::{Expression, Part};
use crate::datum::Datum;
use crate::{Error, Limit, Sandbox};

/// A fault in a template itself.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("line {line} of the template: {message}")]
pub struct TemplateError {
    /// From 1.
    pub line: usize,
    /// What is wrong, and how to mend it.
    pub message: String,
}

impl TemplateError {
    fn at(template: &str, offset: usize, message: String) -> Self {
        Self { line: 1 + template[..offset].matches('\n').count(), message }
    }
}

impl Sandbox {
    /// Expands a template with the variables of [`with_context`](Self::with_context) and the tags
    /// of [`with_plugins`](Self::with_plugins).
    ///
    /// Each tag is a call of its own. What a tag or variable gives is not expanded again.
    pub fn render(&self, template: &str) -> Result<String, Error> {
        let mut output = String::new();
        // A first pass, so that no tag of a malformed template runs.
        parse::parts(template).try_for_each(|part| part.map(drop))?;
        for part in parse::parts(template) {
            let (offset, part) = part?;
            let fault = |message| TemplateError::at(template, offset, message);
            match part {
                Part::Text(text) => output += text,
                Part::Output(expression) => match &*self.value_of(expression).map_err(fault)? {
                    Value::String(text) => output += text,
                    Value::Null => {}
                    other => output += &other.to_string(),
                },
                Part::Tag { name, args } => {
                    let plugin = self.owner_of(name, fault)?;
                    let mut size = 0;
                    let args = args.into_iter().map(|arg| {
                        let arg = Datum::from(&*self.value_of(arg).map_err(fault)?);
                        size += arg.size();
                        if size > self.limits().message {
                            Err(self.limits().exceeded(Limit::Message))
                        } else {
                            Ok(arg)
                        }
                    });
                    output +=
                        &self.run_tag_on(plugin, name, args.collect::<Result<Vec<_>, _>>()?)?;
                }
            }
            if output.len() > self.limits().result {
                return Err(self.limits().exceeded(Limit::Result));
            }
        }
        Ok(output)
    }

    fn value_of(&self, expression: Expression<'_>) -> Result<Cow<'_, Value>, String> {
        let (path, written) = match expression {
            Expression::Literal(value) => return Ok(Cow::Owned(value)),
            Expression::Variable { path, written } => (path, written),
        };
        let mut steps = path.iter().skip(usize::from(path.len() > 1 && path[0] == "_"));
        let root = steps.next().and_then(|name| self.context().variables.get(name));
        let found = steps.fold(root, |value, step| match value? {
            Value::Array(items) => items.get(step.parse::<usize>().ok()?),
            other => other.get(step),
        });
        found.map(Cow::Borrowed).ok_or_else(|| format!("the variable '{written}' is not defined"))
    }
}
