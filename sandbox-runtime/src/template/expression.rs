//! The expressions inside `{{ }}` and `{% %}`: the part of nunjucks's that has no operators.

use super::value::TemplateValue;

/// This bounds how deep `a[b[c]]` nests, and the memory that one parsed tag takes.
const MAX_MEMBERS: usize = 256;

const SPACES: [char; 5] = [' ', '\n', '\t', '\r', '\u{a0}'];

/// Every other character may be part of a name.
const PUNCTUATION: &str = "()[]{}%*-+~/#,:|.<>=!";

/// A literal or a variable, and the members that are read from it.
pub(super) struct Expression<'a> {
    pub(super) root: Root<'a>,
    pub(super) members: Vec<Member<'a>>,
    pub(super) written: &'a str,
}

pub(super) enum Root<'a> {
    Literal(TemplateValue<'a>),
    Variable(&'a str),
}

pub(super) enum Member<'a> {
    /// `.name`
    Named(&'a str),
    /// `[key]`
    Computed(Box<Expression<'a>>),
}

/// Reads the text after an opening mark.
pub(super) struct ExpressionParser<'a> {
    rest: &'a str,
}

impl<'a> ExpressionParser<'a> {
    pub(super) fn new(rest: &'a str) -> Self {
        Self { rest }
    }

    pub(super) fn expression(&mut self) -> Result<Expression<'a>, String> {
        self.expression_within(&mut { MAX_MEMBERS })
    }

    fn expression_within(&mut self, members_left: &mut usize) -> Result<Expression<'a>, String> {
        let start = self.next_token();
        let root = self.root()?;
        let mut members = Vec::new();
        // A member binds more tightly than a minus sign, so `-1[0]` is left to be refused.
        while !start.starts_with('-') && self.next_token().starts_with(['.', '[']) {
            *members_left = members_left
                .checked_sub(1)
                .ok_or_else(|| format!("an expression reads at most {MAX_MEMBERS} members"))?;
            members.push(self.member(members_left)?);
        }
        let written = start[..start.len() - self.rest.len()].trim_end_matches(SPACES);
        Ok(Expression { root, members, written })
    }

    fn member(&mut self, members_left: &mut usize) -> Result<Member<'a>, String> {
        if self.eat("[") {
            let key = self.expression_within(members_left)?;
            return self
                .eat("]")
                .then(|| Member::Computed(key.into()))
                .ok_or_else(|| self.expected("]"));
        }
        self.eat(".");
        let name = self.name().ok_or_else(|| self.expected_plainly("a name after the dot"));
        name.map(Member::Named).map_err(|fault| fault + "; write others as in a[0] or a['b c']")
    }

    fn root(&mut self) -> Result<Root<'a>, String> {
        if let Some(text) = self.quoted()? {
            return Ok(Root::Literal(TemplateValue::Text(text.into())));
        }
        if let Some(number) = self.number() {
            return Ok(Root::Literal(TemplateValue::Number(number)));
        }
        let word = self.word();
        let root = match keyword(word) {
            Some(value) => Root::Literal(value),
            None if matches!(word, "" | "not") => {
                return Err(self.expected("a quoted text, number, boolean or variable"));
            }
            // nunjucks pastes such a name into JavaScript unescaped.
            None if word.contains(['"', '\\']) => {
                return Err(format!("the name {word:.40} is not supported; write it as _['name']"));
            }
            None => Root::Variable(word),
        };
        self.rest = &self.rest[word.len()..];
        Ok(root)
    }

    fn quoted(&mut self) -> Result<Option<String>, String> {
        let mut chars = self.next_token().chars();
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
        self.rest = chars.as_str();
        Ok(Some(text))
    }

    /// Digits, with an optional sign and fraction. nunjucks has no exponents.
    fn number(&mut self) -> Option<f64> {
        let mut ahead = Self::new(self.rest);
        let sign = if ahead.eat("-") { -1.0 } else { 1.0 };
        let whole = Some(ahead.word()).filter(|word| is_digits(word))?;
        let mut after = &ahead.rest[whole.len()..];
        if let Some(fraction) = after.strip_prefix('.') {
            after = fraction.trim_start_matches(|c: char| c.is_ascii_digit());
        }
        let magnitude: f64 = ahead.rest[..ahead.rest.len() - after.len()].parse().ok()?;
        self.rest = after;
        Some(sign * magnitude)
    }

    /// Takes the next word, unless it is a literal.
    pub(super) fn name(&mut self) -> Option<&'a str> {
        let word = self.word();
        if word.is_empty()
            || word.starts_with(['\'', '"'])
            || is_digits(word)
            || keyword(word).is_some()
        {
            return None;
        }
        self.rest = &self.rest[word.len()..];
        Some(word)
    }

    /// The next word, which stays unread. It is empty before punctuation.
    fn word(&mut self) -> &'a str {
        let rest = self.next_token();
        let ends_word = |c| SPACES.contains(&c) || PUNCTUATION.contains(c);
        &rest[..rest.find(ends_word).unwrap_or(rest.len())]
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        self.next_token().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    /// Passes over spaces, and gives the text from there on.
    pub(super) fn next_token(&mut self) -> &'a str {
        self.rest = self.rest.trim_start_matches(SPACES);
        self.rest
    }

    pub(super) fn rest(&self) -> &'a str {
        self.rest
    }

    /// Names the syntax that stands in the way, if nunjucks has it.
    pub(super) fn expected(&mut self, wanted: &str) -> String {
        let rest = self.next_token();
        let word = self.word();
        let closes = ["}}", "%}", "-}}", "-%}"].iter().any(|mark| rest.starts_with(mark));
        let syntax = match (word, rest.chars().next()) {
            _ if closes => return self.expected_plainly(wanted),
            ("and" | "or" | "not" | "in" | "is" | "if", _) => format!("the operator {word}"),
            (_, Some('-')) => {
                return "the operator - is not supported; write a name with a - as _['a-b']".into();
            }
            (_, Some('|')) => "a filter".into(),
            (_, Some('(')) => "a call or a group in ( )".into(),
            (_, Some('[')) => "a list in [ ]".into(),
            (_, Some('{')) => "an object in { }".into(),
            (_, Some('=')) if !rest.starts_with("==") => "a keyword argument".into(),
            (_, Some('=' | '!' | '<' | '>')) => "a comparison".into(),
            (_, Some('/')) => "division or a regular expression".into(),
            (_, Some(sign @ ('+' | '*' | '%' | '~'))) => format!("the operator {sign}"),
            _ => return self.expected_plainly(wanted),
        };
        format!("{syntax} is not supported; do that work in a tag")
    }

    fn expected_plainly(&self, wanted: &str) -> String {
        match self.rest.lines().next() {
            Some(found) => format!("expected {wanted}, but found `{found:.20}`"),
            None => format!("expected {wanted}, but the template ends"),
        }
    }
}

fn keyword(word: &str) -> Option<TemplateValue<'static>> {
    match word {
        "true" => Some(TemplateValue::Bool(true)),
        "false" => Some(TemplateValue::Bool(false)),
        "null" | "none" => Some(TemplateValue::Null),
        _ => None,
    }
}

fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}
