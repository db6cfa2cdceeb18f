//! Tables, for the terminal and for Markdown.

use std::fmt;

use super::escape::{markdown, printable};

/// Rows of text under a header. Cells may hold anyone's text.
pub struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A table with these columns and no rows.
    pub fn new(header: &[&str]) -> Self {
        Self { rows: vec![header.iter().map(|cell| cell.to_string()).collect()] }
    }

    /// Adds a row.
    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }

    /// The table as GitHub's Markdown, ending in a newline.
    pub fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let escaped = |row: &Vec<String>| line(row.iter().map(|cell| markdown(cell)).collect());
        let mut lines: Vec<String> = self.rows.iter().map(escaped).collect();
        lines.insert(1, line(vec!["---".into(); self.rows[0].len()]));
        lines.concat()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows: Vec<Vec<String>> =
            self.rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
        let width = |column: usize| {
            let cells = rows.iter().filter_map(|row| row.get(column));
            cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
        };
        let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
        let lines = rows.iter().map(|row| {
            // `format!` panics at a width above 65,535.
            let pad = |cell: &str, width| " ".repeat(width + 2 - cell.chars().count());
            let padded = row.iter().zip(&widths).map(|(cell, it)| cell.clone() + &pad(cell, it));
            padded.collect::<String>().trim_end().to_owned()
        });
        f.write_str(&lines.collect::<Vec<_>>().join("\n"))
    }
}
