//! A [`Review`] for a terminal, a pull request or a tool.

use serde_json::json;
use vendored_command_line::escape::Notation;

use super::source::FileDiff;
use super::{Review, wording};
use crate::output::format::{inert_json, markdown};

/// GitHub refuses a pull request's text above 65,536 characters; this leaves room for the rest.
const MARKDOWN_PATCH_BYTES: usize = 50_000;

/// Who reads a review.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Tables for a terminal
    #[default]
    Text,
    /// The text of a pull request
    Markdown,
    /// One JSON object
    Json,
}

impl Review {
    /// The whole report. As text it leaves out the problems, which belong on stderr.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Text => self.text(),
            Format::Markdown => self.markdown(),
            Format::Json => inert_json(&json!(self)),
        }
    }

    fn text(&self) -> String {
        let mut blocks = Vec::new();
        for library in &self.libraries {
            blocks.extend([wording::title(library), wording::table(library).to_string()]);
        }
        blocks.extend(self.files().map(patch));
        blocks.join("\n\n")
    }

    fn markdown(&self) -> String {
        let mut blocks = Vec::new();
        for library in &self.libraries {
            blocks.push(format!("### {}", markdown(&wording::title(library))));
            blocks.push(wording::table(library).markdown().trim_end().to_owned());
        }
        if !self.problems.is_empty() {
            blocks.push("### What stops this upgrade".into());
        }
        blocks.extend(self.problems.iter().map(|problem| {
            let lines = problem.message.lines().chain(problem.hint.as_deref());
            format!("- **{}:** {}", problem.code, Vec::from_iter(lines.map(markdown)).join("<br>"))
        }));
        blocks.extend(self.folded_patches());
        blocks.join("\n\n")
    }

    fn folded_patches(&self) -> Vec<String> {
        let (mut shown, mut left_out, mut blocks) = (String::new(), 0, Vec::new());
        for patch in self.files().map(patch) {
            if shown.len() + patch.len() < MARKDOWN_PATCH_BYTES {
                shown += &(patch + "\n");
            } else {
                left_out += 1;
            }
        }
        if !shown.is_empty() {
            // Only a fence at least as long as the opening one can close it.
            let longest_run = shown.split(|c| c != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest_run.max(2) + 1);
            blocks.push("<details><summary>Diff of the bundled files</summary>".into());
            blocks.extend([format!("{fence}diff\n{shown}{fence}"), "</details>".into()]);
        }
        if left_out > 0 {
            let total = self.files().count();
            blocks.push(format!(
                "**Too long to show here: {left_out} of the {total} changed files.** \
                 `cargo vendored diff` prints them all."
            ));
        }
        blocks
    }

    fn files(&self) -> impl Iterator<Item = &FileDiff> {
        self.libraries.iter().flat_map(|library| &library.source).flat_map(|source| &source.files)
    }
}

fn patch(file: &FileDiff) -> String {
    Notation::Rust.block(&file.patch).trim_end_matches('\n').to_owned()
}
