//! Small changes to a text.

use std::ops::Range;

use super::inventor::Inventor;

const LONGEST: usize = 300;
const MARKS: &str = "  \n\n\t\r!\"#$%&'()*+,,--..//::;<=>?@[\\\\]^__`{|}~0019aAsZé\0\u{a0}\u{301}\u{2028}\u{feff}😀";
const BRACKETS: [(&str, &str); 9] = [
    ("[", "]"),
    ("(", ")"),
    ("{", "}"),
    ("\"", "\""),
    ("'", "'"),
    ("<", ">"),
    ("*", "*"),
    (" ", " "),
    ("`", "`"),
];

pub fn change(text: &mut String, inventor: &mut Inventor) {
    let at = place(text, inventor);
    let run = run_at(text, place(text, inventor));
    match inventor.rng.u8(..100) {
        0..14 => text.insert_str(at, &inventor.token()),
        14..26 => text.replace_range(run, &inventor.token()),
        26..32 => *text = inventor.token(),
        32..36 => *text = inventor.text(),
        36..48 => text.insert(at, mark(text, inventor)),
        48..53 => text.replace_range(run, &mark(text, inventor).to_string()),
        53..60 => text.replace_range(run, ""),
        60..63 => text.replace_range(at..text.ceil_char_boundary(at + 1), ""),
        63..66 => text.replace_range(at.min(run.start)..at.max(run.start), ""),
        66..71 => {
            let part = text[at.min(run.start)..at.max(run.end)].to_owned();
            text.insert_str(at.max(run.end), &part.repeat(inventor.rng.usize(1..4)));
        }
        71..74 => {
            let other = text[run_at(text, at)].to_owned();
            text.replace_range(run, &other);
        }
        74..81 => {
            let next = if inventor.rng.bool() { text.clone() } else { inventor.text() };
            let mark = mark(text, inventor);
            text.extend([mark.to_string(), next]);
        }
        81..84 => {
            let other = inventor.text();
            text.replace_range(at.., &other[place(&other, inventor)..]);
        }
        84..88 => {
            let part = if inventor.rng.bool() { run } else { at..text.ceil_char_boundary(at + 1) };
            let (upper, lower) =
                (text[part.clone()].to_uppercase(), text[part.clone()].to_lowercase());
            let other = if upper == text[part.clone()] { lower } else { upper };
            text.replace_range(part, &other);
        }
        88..92 => {
            let part = if inventor.rng.bool() { run } else { 0..text.len() };
            let (open, close) = BRACKETS[inventor.rng.usize(..BRACKETS.len())];
            text.insert_str(part.end, close);
            text.insert_str(part.start, open);
        }
        _ => change_number(text, inventor),
    }
    text.truncate(text.floor_char_boundary(LONGEST));
}

fn change_number(text: &mut String, inventor: &mut Inventor) {
    let digits = Vec::from_iter(text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at));
    let Some(&at) = inventor.pick(&digits) else {
        return *text += &inventor.rng.u8(..20).to_string();
    };
    let start = text[..at].trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let end = text.len() - text[at..].trim_start_matches(|c: char| c.is_ascii_digit()).len();
    match inventor.rng.u8(..5) {
        0 => text.insert(start, '0'),
        1 => text.replace_range(start..end, "0"),
        2 => text.replace_range(start..end, &inventor.number().to_string()),
        _ => text.replace_range(at..=at, &inventor.rng.u8(..10).to_string()),
    }
}

/// The ends, and the edges of words, are the likeliest places.
fn place(text: &str, inventor: &mut Inventor) -> usize {
    let at = text.floor_char_boundary(inventor.rng.usize(..=text.len()));
    match inventor.rng.u8(..8) {
        0 => 0,
        1 | 2 => text.len(),
        3..6 => run_at(text, at).start,
        _ => at,
    }
}

/// The word or number at a place, or else the one character there.
fn run_at(text: &str, at: usize) -> Range<usize> {
    let start = text[..at].trim_end_matches(char::is_alphanumeric).len();
    let end = text.len() - text[at..].trim_start_matches(char::is_alphanumeric).len();
    let is_mark = text[at..].starts_with(|c: char| !c.is_alphanumeric());
    if is_mark { at..text.ceil_char_boundary(at + 1) } else { start..end }
}

/// A character, often one that the text already uses as punctuation.
fn mark(text: &str, inventor: &mut Inventor) -> char {
    let own = Vec::from_iter(text.chars().filter(|c| !c.is_alphanumeric()));
    let marks =
        if own.is_empty() || inventor.chance(65) { Vec::from_iter(MARKS.chars()) } else { own };
    marks[inventor.rng.usize(..marks.len())]
}
