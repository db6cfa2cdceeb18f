//! Groups recorded calls into tests, by the function that they call.

use crate::pipeline::probe::{Assertion, Call, HAS_FIELDS, Step};

const ASSERTIONS_PER_TEST: usize = 10;

/// Sorts the calls of one function together, the shortest first.
pub fn place(call: &Call) -> (String, String, usize, String) {
    let written = call.to_string();
    (call.module().to_owned(), subject(call), written.len(), written)
}

/// The path of the first function that it calls.
fn subject(call: &Call) -> String {
    let path = call.steps.iter().take_while(|step| matches!(step, Step::Get(_)));
    call.prefix(path.count()).to_string()
}

/// `recorded` is sorted by [`place`]. Functions with few calls share a test.
pub fn tests(recorded: &[(Call, Assertion)]) -> String {
    let mut text = String::new();
    if recorded.iter().any(|(_, it)| it.statement.starts_with("hasFields(")) {
        text += &format!("\n{HAS_FIELDS}");
    }
    for of_module in recorded.chunk_by(|a, b| a.0.module() == b.0.module()) {
        let mut tests: Vec<(Vec<String>, Vec<&Assertion>)> = Vec::new();
        for of_function in of_module.chunk_by(|a, b| subject(&a.0) == subject(&b.0)) {
            let parts = of_function.len().div_ceil(ASSERTIONS_PER_TEST);
            for (index, part) in of_function.chunks(of_function.len().div_ceil(parts)).enumerate() {
                let number = if parts > 1 { format!(" ({})", index + 1) } else { String::new() };
                let title = subject(&part[0].0) + &number;
                let assertions = part.iter().map(|(_, assertion)| assertion);
                match tests.last_mut() {
                    Some((titles, own)) if own.len() + part.len() <= ASSERTIONS_PER_TEST => {
                        titles.push(title);
                        own.extend(assertions);
                    }
                    _ => tests.push((vec![title], assertions.collect())),
                }
            }
        }
        let module = of_module[0].0.module();
        for (titles, assertions) in tests {
            let names = titles.iter().map(|title| title.strip_prefix("lib.").unwrap_or(title));
            let title = format!("{module}: {}", Vec::from_iter(names).join(", "));
            let statements = Vec::from_iter(assertions.iter().map(|it| it.statement.as_str()));
            let all = Assertion { module: module.to_owned(), statement: statements.join("\n  ") };
            text += &format!("\n{}", all.as_test(&title));
        }
    }
    text
}
