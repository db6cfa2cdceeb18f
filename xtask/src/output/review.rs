//! A [`Review`] for a terminal, a pull request or a tool.

use serde_json::json;

use super::escape::{inert_json, markdown, printable_lines};
use super::review_rows;
use crate::review::diff::{FileDiff, Review};

/// GitHub refuses a pull request's text above 65,536 characters; this leaves room for the rest.
const MARKDOWN_PATCH_BYTES: usize = 50_000;

/// `--format` of a review.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ReviewFormat {
    /// Tables for a terminal
    #[default]
    Text,
    /// The text of a pull request
    Markdown,
    /// One JSON object
    Json,
}

/// The whole report. As text it leaves out the problems, which belong on stderr.
pub fn render(review: &Review, format: ReviewFormat) -> String {
    match format {
        ReviewFormat::Text => as_text(review),
        ReviewFormat::Markdown => as_markdown(review),
        ReviewFormat::Json => inert_json(&json!(review)),
    }
}

fn as_text(review: &Review) -> String {
    let mut blocks = Vec::new();
    for library in &review.libraries {
        blocks.extend([review_rows::title(library), review_rows::table(library).to_string()]);
    }
    blocks.extend(files(review).map(patch));
    blocks.join("\n\n")
}

fn as_markdown(review: &Review) -> String {
    let mut blocks = Vec::new();
    for library in &review.libraries {
        blocks.push(format!("### {}", markdown(&review_rows::title(library))));
        blocks.push(review_rows::table(library).markdown().trim_end().to_owned());
    }
    if !review.problems.is_empty() {
        blocks.push("### What stops this upgrade".into());
    }
    blocks.extend(review.problems.iter().map(|problem| {
        let lines = problem.message.lines().chain([problem.hint.as_str()]);
        format!("- **{}:** {}", problem.code, Vec::from_iter(lines.map(markdown)).join("<br>"))
    }));
    blocks.extend(folded_patches(review));
    blocks.join("\n\n")
}

fn folded_patches(review: &Review) -> Vec<String> {
    let (mut shown, mut left_out, mut blocks) = (String::new(), 0, Vec::new());
    for patch in files(review).map(patch) {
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
        let total = files(review).count();
        blocks.push(format!(
            "**Too long to show here: {left_out} of the {total} changed files.** \
                 `cargo vendored diff` prints them all."
        ));
    }
    blocks
}

fn files(review: &Review) -> impl Iterator<Item = &FileDiff> {
    review.libraries.iter().flat_map(|library| &library.source).flat_map(|source| &source.files)
}

fn patch(file: &FileDiff) -> String {
    printable_lines(&file.patch)
}
