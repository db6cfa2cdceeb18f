//! The syntax of templates.

use serde_json::Value;

use crate::error::TemplateError;

/// A plugin can render a template, and each argument may copy a large variable.
const MAX_ITEMS: usize = 256;

#[derive(Debug, PartialEq)]
pub(super) enum Part<'a> {
    Text(&'a str),
    Output(Expression<'a>),
    Tag { name: &'a str, args: Vec<Expression<'a>> },
}

#[derive(Debug, PartialEq)]
pub(super) enum Expression<'a> {
    Literal(Value),
    Variable { path: Vec<String>, written: &'a str },
}

/// Each part with its offset. Nothing follows an error.
pub(super) fn parts(
    template: &str,
) -> impl Iterator<Item = Result<(usize, Part<'_>), TemplateError>> {
    let mut cursor = Cursor(template);
    std::iter::from_fn(move || {
        let offset = template.len() - cursor.0.len();
        let part = (!cursor.0.is_empty()).then(|| cursor.part())?;
        Some(part.map(|part| (offset, part)).map_err(|message| {
            cursor.0 = "";
            TemplateError::at(template, offset, message)
        }))
    })
}

/// The text that is left.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn part(&mut self) -> Result<Part<'a>, String> {
        let is_opening =
            |&(at, _): &(usize, _)| matches!(self.0.as_bytes().get(at + 1), Some(b'{' | b'%'));
        let text = self
            .take(self.0.match_indices('{').find(is_opening).map_or(self.0.len(), |(at, _)| at));
        if !text.is_empty() {
            return Ok(Part::Text(text));
        }
        if self.take(2) == "{{" {
            let expression = self.expression()?;
            return self.expect("}}").map(|()| Part::Output(expression));
        }
        let name = self.word().ok_or_else(|| self.expected("a tag's name"))?;
        let mut args = Vec::new();
        while !self.eat("%}") {
            if !args.is_empty() && !self.eat(",") {
                return Err(self.expected("a comma or %}"));
            }
            if args.len() == MAX_ITEMS {
                return Err(format!("a tag takes at most {MAX_ITEMS} arguments"));
            }
            args.push(self.expression()?);
        }
        Ok(Part::Tag { name, args })
    }

    fn expression(&mut self) -> Result<Expression<'a>, String> {
        if let Some(text) = self.quoted()? {
            return Ok(Expression::Literal(text.into()));
        }
        let start = self.0;
        if start.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            let digits =
                self.take_while(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '+'));
            let number = digits
                .parse()
                .map_err(|_| format!("{digits:.40} is not a number; put text in quotes"))?;
            return Ok(Expression::Literal(Value::Number(number)));
        }
        let mut path = match self
            .word()
            .ok_or_else(|| self.expected("a quoted text, number, boolean or variable"))?
        {
            "true" => return Ok(Expression::Literal(true.into())),
            "false" => return Ok(Expression::Literal(false.into())),
            "null" => return Ok(Expression::Literal(Value::Null)),
            name => vec![name.to_owned()],
        };
        while path.len() < MAX_ITEMS {
            let is_index = self.eat("[");
            if !is_index && !self.eat(".") {
                break;
            }
            let quoted = if is_index { self.quoted()? } else { None };
            path.push(
                quoted
                    .or_else(|| self.word().map(String::from))
                    .ok_or_else(|| self.expected("a name"))?,
            );
            if is_index {
                self.expect("]")?;
            }
        }
        Ok(Expression::Variable { path, written: start[..start.len() - self.0.len()].trim_end() })
    }

    fn quoted(&mut self) -> Result<Option<String>, String> {
        self.0 = self.0.trim_start();
        let mut chars = self.0.chars();
        let Some(quote) = chars.next().filter(|c| matches!(c, '\'' | '"')) else { return Ok(None) };
        let mut text = String::new();
        loop {
            let mut next = || chars.next().ok_or_else(|| format!("a text has no closing {quote}"));
            text.push(match next()? {
                '\\' => match next()? {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    other => other,
                },
                end if end == quote => break,
                other => other,
            });
        }
        self.0 = chars.as_str();
        Ok(Some(text))
    }

    fn word(&mut self) -> Option<&'a str> {
        self.0 = self.0.trim_start();
        Some(self.take_while(|c| c.is_alphanumeric() || matches!(c, '_' | '$' | '-')))
            .filter(|word| !word.is_empty())
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(length);
        taken
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.0.find(|c| !wanted(c)).unwrap_or(self.0.len()))
    }

    fn eat(&mut self, token: &str) -> bool {
        self.0 = self.0.trim_start();
        self.0.strip_prefix(token).map(|rest| self.0 = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(token)) }
    }

    fn expected(&self, wanted: &str) -> String {
        match self.0.lines().next() {
            Some(found) => format!("expected {wanted}, but found `{found:.20}`"),
            None => format!("expected {wanted}, but the template ends"),
        }
    }
}
