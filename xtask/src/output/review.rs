//! A [`Review`] for a terminal, a pull request or a tool.

use serde_json::json;

use super::escape::{fenced, inert_json, longest_run, markdown, printable, printable_lines};
use super::table::Table;
use super::{behaviour, review_rows};
use crate::review::diff::{FileDiff, Review};

/// GitHub refuses a pull request's text above 65,536 characters, and a job's summary above 1 MiB.
/// This leaves room for the headings, and for saying what was left out.
const MARKDOWN_BYTES: usize = 63_000;
const MARKDOWN_PATCH_BYTES: usize = 50_000;
const MARKDOWN_PROBLEM_BYTES: usize = 20_000;
const LONGEST_FENCED_RUN: usize = 500;
const SETTINGS_TITLE: &str = "Settings of the project";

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
    let mut blocks = Vec::from_iter(remarks(review).map(|remark| printable(&remark)));
    if !review.settings.is_empty() {
        let table = review_rows::settings_table(&review.settings);
        blocks.extend([SETTINGS_TITLE.to_owned(), table.to_string()]);
    }
    for library in &review.libraries {
        blocks.extend([review_rows::title(library), review_rows::table(library).to_string()]);
        blocks.extend(behaviour::as_text(library));
    }
    blocks.extend(files(review).map(patch));
    blocks.join("\n\n")
}

/// The problems get room first, then the tables, then the patches.
fn as_markdown(review: &Review) -> String {
    let problems = review.problems.iter().map(|problem| {
        let lines = problem.message.lines().chain([problem.hint.as_str()]);
        format!("- **{}:** {}", problem.code, Vec::from_iter(lines.map(markdown)).join("<br>"))
    });
    let (problems, unlisted) = fitting(problems, MARKDOWN_PROBLEM_BYTES);
    let mut blocks = Vec::from_iter(remarks(review).map(|remark| markdown(&remark)));
    let room = |blocks: &[String]| MARKDOWN_BYTES.saturating_sub(length(blocks));
    let (sections, unshown) =
        fitting(markdown_sections(review), room(&blocks).saturating_sub(length(&problems)));
    blocks.extend(sections);
    blocks.extend(too_long(unshown, "tables"));
    if !review.problems.is_empty() {
        blocks.push("### What stops this upgrade".into());
    }
    blocks.extend(problems);
    blocks.extend(too_long(unlisted, "problems"));
    blocks.extend(folded_patches(review, room(&blocks).min(MARKDOWN_PATCH_BYTES)));
    blocks.join("\n\n")
}

fn markdown_sections(review: &Review) -> impl Iterator<Item = String> {
    let section = |title: &str, table: Table| {
        format!("### {}\n\n{}", markdown(title), table.markdown().trim_end())
    };
    let settings = (!review.settings.is_empty())
        .then(|| section(SETTINGS_TITLE, review_rows::settings_table(&review.settings)));
    let libraries = review.libraries.iter().map(move |it| {
        let table = section(&review_rows::title(it), review_rows::table(it));
        let calls =
            behaviour::as_text(it).map(|calls| format!("\n\n{}", fenced("text", &(calls + "\n"))));
        table + &calls.unwrap_or_default()
    });
    settings.into_iter().chain(libraries)
}

/// The sentences that open a report.
fn remarks(review: &Review) -> impl Iterator<Item = String> {
    let no_library = review.libraries.is_empty().then(|| match review.ok {
        true => "No library differs.".to_owned(),
        false => "The project has problems, and no library to compare.".to_owned(),
    });
    review.notes.iter().map(|note| format!("Note: {note}.")).chain(no_library)
}

/// The blocks that fit in `room` bytes, and how many do not.
fn fitting(blocks: impl Iterator<Item = String>, mut room: usize) -> (Vec<String>, usize) {
    let (mut shown, mut left_out) = (Vec::new(), 0);
    for block in blocks {
        match room.checked_sub(length(std::slice::from_ref(&block))) {
            Some(rest) => {
                room = rest;
                shown.push(block);
            }
            None => left_out += 1,
        }
    }
    (shown, left_out)
}

/// With a blank line after each.
fn length(blocks: &[String]) -> usize {
    blocks.iter().map(|block| block.len() + 2).sum()
}

fn too_long(left_out: usize, what: &str) -> Option<String> {
    (left_out > 0).then(|| {
        format!(
            "**Too long to show here: {left_out} of the {what}.** \
            `cargo vendored diff` prints them all."
        )
    })
}

fn folded_patches(review: &Review, room: usize) -> Vec<String> {
    // A patch that is mostly backticks would need fences that are longer than any room left.
    let patches = files(review).map(patch).filter(|it| longest_run(it) <= LONGEST_FENCED_RUN);
    let (shown, _) = fitting(patches, room);
    let (total, listed) = (files(review).count(), shown.len());
    let (shown, mut blocks) =
        (String::from_iter(shown.into_iter().map(|it| it + "\n")), Vec::new());
    if !shown.is_empty() {
        blocks.push("<details><summary>Diff of the bundled files</summary>".into());
        blocks.extend([fenced("diff", &shown), "</details>".into()]);
    }
    blocks.extend(too_long(total - listed, &format!("{total} changed files")));
    blocks
}

/// The libraries' own files come first, so that no package can crowd them out.
fn files(review: &Review) -> impl Iterator<Item = &FileDiff> {
    let sources = review.libraries.iter().flat_map(|library| &library.source);
    let all = sources.flat_map(|source| &source.files);
    all.clone().filter(|file| file.own).chain(all.filter(|file| !file.own))
}

fn patch(file: &FileDiff) -> String {
    printable_lines(&file.patch)
}
