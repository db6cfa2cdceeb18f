//! Finds the code in Markdown and in comments.

use std::collections::BTreeSet;

const LONGEST_SAMPLE: usize = 400;

/// The blocks and spans that may be JavaScript. Any other goes into `texts`, as a sample of input.
pub fn in_markdown(markdown: &str, texts: &mut BTreeSet<String>) -> Vec<String> {
    let (mut snippets, mut lines) = (Vec::new(), markdown.lines());
    while let Some(line) = lines.next() {
        if let Some(language) = line.trim_start().strip_prefix("```") {
            let block = lines.by_ref().take_while(|line| !line.trim_start().starts_with("```"));
            let block = Vec::from_iter(block).join("\n");
            let language = language.trim().to_ascii_lowercase();
            let is = |names: &[&str]| names.iter().any(|name| language.starts_with(name));
            let is_script = is(&["js", "javascript", "ts", "typescript", "mjs", "cjs", "node"]);
            if (!is_script || is(&["json"]))
                && !is(&["sh", "bash", "console"])
                && block.len() < LONGEST_SAMPLE
            {
                texts.insert(block.clone());
            }
            snippets.extend((is_script || language.is_empty()).then_some(block));
        } else if line.starts_with("    ") && line.contains('(') {
            snippets.push(line.to_owned());
        } else {
            for span in line.split('`').skip(1).step_by(2).filter(|span| span.len() < 100) {
                match span.ends_with(')') && span.starts_with(char::is_alphabetic) {
                    true => snippets.push(span.to_owned()),
                    false => drop(texts.insert(span.trim_matches(['\'', '"']).to_owned())),
                }
            }
        }
    }
    snippets
}

/// What follows each `@example` of a JSDoc comment.
pub fn in_comments(source: &str) -> Vec<String> {
    let example = |rest: &str| {
        let lines = rest.split("*/").next().unwrap_or(rest).lines();
        let lines = lines.map(|line| line.trim_start().trim_start_matches('*').trim_start());
        let code = lines.take_while(|line| !line.starts_with('@'));
        Vec::from_iter(code.filter(|line| !line.starts_with("```"))).join("\n")
    };
    source.split("@example").skip(1).map(example).collect()
}
