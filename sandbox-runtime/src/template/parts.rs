//! Splits a template into text, `{{ }}` and `{% %}`, as nunjucks does.

use super::expression::{Expression, ExpressionParser};
use crate::error::TemplateError;

/// A plugin can render a template, and each argument may copy a large variable.
const MAX_ARGUMENTS: usize = 256;

/// nunjucks reads these as its own statements, even when a plugin has a tag of that name.
const STATEMENTS: &[&str] = &[
    "asyncAll",
    "asyncEach",
    "block",
    "call",
    "extends",
    "filter",
    "for",
    "from",
    "if",
    "ifAsync",
    "import",
    "include",
    "macro",
    "set",
    "switch",
];

pub(super) enum Part<'a> {
    Text(&'a str),
    Output(Expression<'a>),
    Tag { name: &'a str, args: Vec<Expression<'a>> },
}

/// Each part with its offset. Nothing follows an error.
pub(super) fn parts(
    template: &str,
) -> impl Iterator<Item = Result<(usize, Part<'_>), TemplateError>> {
    // Insomnia hands a text to nunjucks only when it has both marks of some pair.
    let is_template = [("{{", "}}"), ("{%", "%}"), ("{#", "#}")]
        .iter()
        .any(|(opening, closing)| template.contains(opening) && template.contains(closing));
    let mut splitter = Splitter { rest: template, trim_next_text: false };
    std::iter::from_fn(move || {
        let offset = template.len() - splitter.rest.len();
        if splitter.rest.is_empty() {
            return None;
        }
        if !is_template {
            return Some(Ok((offset, Part::Text(std::mem::take(&mut splitter.rest)))));
        }
        Some(splitter.part().map(|part| (offset, part)).map_err(|message| {
            splitter.rest = "";
            TemplateError::at(template, offset, message)
        }))
    })
}

struct Splitter<'a> {
    rest: &'a str,
    /// The last closing mark began with `-`.
    trim_next_text: bool,
}

impl<'a> Splitter<'a> {
    fn part(&mut self) -> Result<Part<'a>, String> {
        let trim_start = std::mem::take(&mut self.trim_next_text);
        let is_mark = |pair: &[u8]| matches!(pair, b"{{" | b"{%" | b"{#" | b"#}");
        let end = self.rest.as_bytes().windows(2).position(is_mark).unwrap_or(self.rest.len());
        if end > 0 {
            let mut text;
            (text, self.rest) = self.rest.split_at(end);
            if trim_start {
                text = text.trim_start_matches(is_javascript_space);
            }
            if self.rest.as_bytes().get(2) == Some(&b'-') {
                text = text.trim_end_matches(is_javascript_space);
            }
            return Ok(Part::Text(text));
        }
        let (mark, inside) = self.rest.split_at(2);
        let code = ExpressionParser::new(inside.strip_prefix('-').unwrap_or(inside));
        match mark {
            "{{" => self.output(code),
            "{%" => self.tag(code),
            "{#" => self.comment(inside),
            _ => Err("#} closes no comment; to print it, write {{ '#}' }}".into()),
        }
    }

    fn comment(&mut self, inside: &'a str) -> Result<Part<'a>, String> {
        let (comment, rest) = inside.split_once("#}").ok_or("a comment has no closing #}")?;
        (self.rest, self.trim_next_text) = (rest, comment.ends_with('-'));
        Ok(Part::Text(""))
    }

    fn output(&mut self, mut code: ExpressionParser<'a>) -> Result<Part<'a>, String> {
        let expression = code.expression()?;
        if !self.close(&mut code, "}}") {
            return Err(code.expected("}}"));
        }
        Ok(Part::Output(expression))
    }

    fn tag(&mut self, mut code: ExpressionParser<'a>) -> Result<Part<'a>, String> {
        let name = code.name().ok_or_else(|| code.expected("a tag's name"))?;
        if STATEMENTS.contains(&name) {
            return Err(format!("{{% {name} %}} is not supported; do that work in a tag"));
        }
        if code.rest().strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic)) {
            return Err("a - in a tag's name is not supported; rename the tag".into());
        }
        if matches!(name, "raw" | "verbatim") {
            if !self.close(&mut code, "%}") {
                return Err(code.expected("%}"));
            }
            return self.raw(name).map(Part::Text);
        }
        let mut args = Vec::new();
        while !self.close(&mut code, "%}") {
            if !args.is_empty() && !code.eat(",") {
                return Err(code.expected("a comma or %}"));
            }
            if args.len() == MAX_ARGUMENTS {
                return Err(format!("a tag takes at most {MAX_ARGUMENTS} arguments"));
            }
            args.push(code.expression()?);
        }
        Ok(Part::Tag { name, args })
    }

    /// Goes on after `mark`, if the code ends there.
    fn close(&mut self, code: &mut ExpressionParser<'a>, mark: &str) -> bool {
        let rest = code.next_token();
        let trimming = rest.strip_prefix('-');
        let Some(after) = trimming.unwrap_or(rest).strip_prefix(mark) else { return false };
        (self.rest, self.trim_next_text) = (after, trimming.is_some());
        true
    }

    /// The text up to the matching end of a `raw` or `verbatim` block. Such blocks nest.
    fn raw(&mut self, name: &str) -> Result<&'a str, String> {
        let body = self.rest;
        let mut depth = 1_usize;
        for (at, _) in body.match_indices("{%") {
            let word = body[at + 2..].trim_start_matches(is_javascript_space);
            let ending = word.strip_prefix("end");
            let after = ending
                .unwrap_or(word)
                .strip_prefix(name)
                .and_then(|after| after.trim_start_matches(is_javascript_space).strip_prefix("%}"));
            let Some(after) = after else { continue };
            depth = if ending.is_some() { depth - 1 } else { depth + 1 };
            if depth > 0 {
                continue;
            }
            // nunjucks fails on this.
            if body[at..body.len() - after.len()].contains('\n') {
                return Err(format!("{{% end{name} %}} must be on one line"));
            }
            self.rest = after;
            return Ok(&body[..at]);
        }
        Err(format!("{{% {name} %}} has no {{% end{name} %}}, which must be written without -"))
    }
}

/// What `\s` matches.
fn is_javascript_space(c: char) -> bool {
    c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}')
}
