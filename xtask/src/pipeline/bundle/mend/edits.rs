//! Changes to a text, by position.

use oxc_span::Span;

/// Replacements that do not overlap.
pub struct Edits<'a> {
    pub text: &'a str,
    replacements: Vec<(Span, String)>,
}

impl<'a> Edits<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, replacements: Vec::new() }
    }

    pub fn replace(&mut self, span: Span, with: impl Into<String>) {
        self.replacements.push((span, with.into()));
    }

    /// Removes a statement, with the line break and the indentation before it.
    pub fn remove_line(&mut self, span: Span) {
        let before = self.before(span).trim_end_matches(' ');
        let start = before.strip_suffix('\n').unwrap_or(before).len();
        self.replace(Span::new(start as u32, span.end), "");
    }

    /// The unchanged text up to `span`.
    pub fn before(&self, span: Span) -> &'a str {
        &self.text[..span.start as usize]
    }

    /// The changed text of `span`, which must hold every replacement.
    pub fn apply(mut self, span: Span) -> String {
        self.replacements.sort_by_key(|(span, _)| span.start);
        let (mut changed, mut from) = (String::new(), span.start);
        for (replaced, with) in &self.replacements {
            changed.extend([Span::new(from, replaced.start).source_text(self.text), with]);
            from = replaced.end;
        }
        changed + Span::new(from, span.end).source_text(self.text)
    }
}
