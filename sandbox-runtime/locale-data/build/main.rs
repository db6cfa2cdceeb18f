//! Copies ICU4X's data and the supplement into the table that the library reads.

extern crate alloc;

mod dates;
mod numbers;
mod source;
mod table;
mod zones;

use icu_list::ListFormatter;
use icu_list::options::{ListFormatterOptions, ListLength};

use crate::table::Table;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    let mut table = Table::from_supplement(include_str!("../supplement/data.tsv"));
    dates::copy(&mut table);
    numbers::copy(&mut table);
    zones::copy(&mut table);
    copy_lists(&mut table);
    table.write(std::env::var("OUT_DIR").unwrap().as_ref())
}

/// `list/TYPE/STYLE` has the patterns of two items and of four, which shows a list's start, middle and end.
fn copy_lists(table: &mut Table) {
    let types: [(_, fn(_, _) -> _); 3] = [
        ("conjunction", ListFormatter::try_new_and),
        ("disjunction", ListFormatter::try_new_or),
        ("unit", ListFormatter::try_new_unit),
    ];
    let styles =
        [("long", ListLength::Wide), ("short", ListLength::Short), ("narrow", ListLength::Narrow)];
    for locale in table.locales() {
        for (kind, new) in types {
            for (style, length) in styles {
                let options = ListFormatterOptions::default().with_length(length);
                let formatter: ListFormatter = new(locale.into_locale().into(), options).unwrap();
                // Before a Hebrew letter, every language has its usual conjunction.
                let list = |count| formatter.format(["\u{5ea}"; 4][..count].iter()).to_string();
                let pattern = |count| list(count).replace('\u{5ea}', "{0}");
                table.insert(&locale, &format!("list/{kind}/{style}"), [pattern(2), pattern(4)]);
            }
        }
    }
}
