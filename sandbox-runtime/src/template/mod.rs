//! Expands `{% tag 'argument' %}` and `{{ variable }}`.

mod parse;

use serde_json::Value;

use self::parse::{Expression, Part};
use crate::{Error, Limit, Plugin, Sandbox};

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
        let mut load_failure = None;
        // A first pass, so that no tag of a malformed template runs.
        parse::parts(template).try_for_each(|part| part.map(drop))?;
        for part in parse::parts(template) {
            let (offset, part) = part?;
            let fault = |message| TemplateError::at(template, offset, message);
            match part {
                Part::Text(text) => output += text,
                Part::Output(expression) => match self.value_of(expression).map_err(fault)? {
                    Value::String(text) => output += &text,
                    Value::Null => {}
                    other => output += &other.to_string(),
                },
                Part::Tag { name, args } => {
                    let failure = load_failure.get_or_insert_with(|| self.learn_tags());
                    let Some(plugin) = self.owner_of(name).map_err(fault)? else {
                        let unknown = || fault(format!("no plugin has the tag '{name}'")).into();
                        return Err(failure.take().unwrap_or_else(unknown));
                    };
                    let args: Result<Vec<_>, _> =
                        args.into_iter().map(|arg| self.value_of(arg)).collect();
                    output += &self.run_tag(plugin, name, &args.map_err(fault)?)?;
                }
            }
            if output.len() > self.limits().result {
                return Err(self.limits().exceeded(Limit::Result));
            }
        }
        Ok(output)
    }

    fn value_of(&self, expression: Expression<'_>) -> Result<Value, String> {
        let (path, written) = match expression {
            Expression::Literal(value) => return Ok(value),
            Expression::Variable { path, written } => (path, written),
        };
        let mut steps = path.iter().skip(usize::from(path.len() > 1 && path[0] == "_"));
        let root = steps.next().and_then(|name| self.context().variables.get(name));
        let found = steps.fold(root, |value, step| match value? {
            Value::Array(items) => items.get(step.parse::<usize>().ok()?),
            other => other.get(step),
        });
        found.cloned().ok_or_else(|| format!("the variable '{written}' is not defined"))
    }

    /// Two owners are an error, so that one plugin cannot take over another's tag and arguments.
    fn owner_of(&self, tag: &str) -> Result<Option<&Plugin>, String> {
        let has_tag = |plugin: &&Plugin| {
            plugin.source.tag_names.get().is_some_and(|names| names.contains(tag))
        };
        let mut owners = self.plugins.iter().filter(has_tag);
        let Some(first) = owners.next() else { return Ok(None) };
        match owners.find(|other| other.id() != first.id()) {
            Some(other) => Err(format!(
                "both {} and {} have the tag '{tag}'; load only one",
                first.id(),
                other.id()
            )),
            None => Ok(Some(first)),
        }
    }

    /// Discovers each plugin whose tags are not known yet, and gives the first failure.
    fn learn_tags(&self) -> Option<Error> {
        let learn = |plugin: &Plugin| {
            let names = self.discover(plugin)?.tags.into_iter().map(|tag| tag.name).collect();
            plugin.source.tag_names.get_or_init(|| names);
            Ok(())
        };
        let unknown = self.plugins.iter().filter(|plugin| plugin.source.tag_names.get().is_none());
        unknown.filter_map(|plugin| learn(plugin).err()).reduce(|first, _| first)
    }
}
