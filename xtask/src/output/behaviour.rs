//! What probing found, in words.

use super::escape::printable;
use crate::review::behaviour::{Behaviour, Difference};
use crate::review::diff::LibraryChange;

/// The JSON has the whole of a longer answer.
const LONGEST_ANSWER: usize = 300;

/// It never says that a change is safe: it knows only the calls that it made.
pub fn summary(Behaviour { calls, differences, unprobed, .. }: &Behaviour) -> String {
    let calls = match (unprobed, *calls) {
        (Some(why), _) => return format!("not probed: {why}"),
        (None, 0) => return "the same bytecode, so no call was made".into(),
        (None, 1) => "1 call".into(),
        (None, calls @ ..1000) => format!("{calls} calls"),
        (None, calls) => format!("{},{:03} calls", calls / 1000, calls % 1000),
    };
    match differences.len() {
        0 => format!("no difference in {calls}"),
        1 => format!("1 difference in {calls}"),
        count => format!("{count} differences in {calls}"),
    }
}

/// Each call with its two answers; `None` if there is no difference.
pub fn as_text(LibraryChange { name: library, behaviour, .. }: &LibraryChange) -> Option<String> {
    listed(library, behaviour.as_ref()?, ["before", "after "])
}

/// As [`as_text`], with a label for each side. The labels are of one length.
pub fn listed(library: &str, behaviour: &Behaviour, [first, second]: [&str; 2]) -> Option<String> {
    let lines = behaviour.differences.iter().map(|Difference { module, call, before, after }| {
        let whose = if module == library { String::new() } else { format!("  // lib is {module}") };
        let [call, before, after] =
            [call.clone() + &whose, shortened(before), shortened(after)].map(|it| printable(&it));
        format!("  {call}\n    {first}  {before}\n    {second}  {after}")
    });
    Some(Vec::from_iter(lines).join("\n")).filter(|text| !text.is_empty())
}

fn shortened(answer: &str) -> String {
    match answer.char_indices().nth(LONGEST_ANSWER) {
        Some((end, _)) => format!("{}…", &answer[..end]),
        None => answer.to_owned(),
    }
}
