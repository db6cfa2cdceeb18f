//! A fault in a template itself.

/// A fault in a template itself.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("line {line} of the template: {message}")]
#[non_exhaustive]
pub struct TemplateError {
    /// From 1.
    pub line: usize,
    /// What is wrong, and how to mend it.
    pub message: String,
}

impl TemplateError {
    pub(crate) fn at(template: &str, offset: usize, message: String) -> Self {
        Self { line: 1 + template[..offset].matches('\n').count(), message }
    }
}
