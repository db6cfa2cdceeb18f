//! The first suite that `add` writes.

use serde_json::Value;

use crate::model::snapshot::Snapshot;

/// A suite that holds each module to the exports that it has now.
pub fn starter_suite(snapshot: &Snapshot) -> String {
    let quote = |text: &str| Value::from(text);
    let mut suite = String::from(include_str!("starter.txt"));
    for (specifier, module) in &snapshot.modules {
        let title = quote(&format!("{specifier} keeps its exports"));
        suite += &format!(
            "\ntest({title}, () => {{\n  const library = require({});\n",
            quote(specifier)
        );
        suite += &format!("  assert.strictEqual(typeof library, {});\n", quote(&module.kind));
        // Underscored names are private by custom, and come and go between releases.
        for (name, kind) in
            module.exports.iter().filter(|(name, kind)| !name.starts_with('_') && *kind != "getter")
        {
            let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let access = if is_word { format!(".{name}") } else { format!("[{}]", quote(name)) };
            suite += &format!("  assert.strictEqual(typeof library{access}, {});\n", quote(kind));
        }
        suite += "});\n";
    }
    suite
}
