//! Keeps others' text from acting on a terminal or a CI runner.
//!
//! A terminal obeys control characters and direction overrides. GitHub's runner obeys `##[` anywhere
//! in a line, and `::` at its start, even after spaces.
//!
//! ```
//! use vendored_command_line::escape::Notation;
//!
//! assert_eq!(Notation::Rust.inline("\x1b[2J\n##[group]"), r"\u{1b}[2J\n##\[group]");
//! assert_eq!(Notation::Json.block("\x1b\n ::error::"), "\\u001b\n \\::error::");
//! ```

/// How a control character is spelt out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// `\u{1b}`, and `\r`.
    Rust,
    /// `\u001b`, and `\u000d`.
    Json,
}

impl Notation {
    /// Text to print after something of the program's own, on the same line. A line break becomes
    /// `\n`, and tabs stay.
    pub fn inline(self, text: &str) -> String {
        self.spell_out(text, '\t').replace("##[", "##\\[")
    }

    /// Text to print as lines of its own. Line breaks and tabs stay, and CRLF becomes LF.
    pub fn block(self, text: &str) -> String {
        let line = |line| match self.inline(line) {
            line if line.trim_start().starts_with("::") => line.replacen("::", "\\::", 1),
            line => line,
        };
        text.replace("\r\n", "\n").split('\n').map(line).collect::<Vec<_>>().join("\n")
    }

    fn spell_out(self, text: &str, kept: char) -> String {
        let mut spelt = String::with_capacity(text.len());
        for character in text.chars() {
            if character == kept || !acts_on_display(character) {
                spelt.push(character);
            } else if self == Self::Rust || character == '\n' {
                spelt.extend(character.escape_default());
            } else {
                spelt += &format!("\\u{:04x}", u32::from(character));
            }
        }
        spelt
    }
}

/// Makes JSON text, compact or indented with spaces, safe to print. It parses to the same value.
pub fn json(text: &str) -> String {
    Notation::Json.spell_out(text, '\n').replace("##[", "#\\u0023[")
}

fn acts_on_display(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_notation_has_its_spelling() {
        let text = "é\t\x1b\r\u{202e}\n";
        assert_eq!(Notation::Rust.inline(text), "é\t\\u{1b}\\r\\u{202e}\\n");
        assert_eq!(Notation::Json.inline(text), "é\t\\u001b\\u000d\\u202e\\n");
        assert_eq!(Notation::Json.block("a::b\r\n\t::c\n"), "a::b\n\t\\::c\n");
    }

    #[test]
    fn no_generated_text_acts_and_json_keeps_its_value() {
        let pieces = ["\n", "\r", " ", ":", "#", "[", "\\", "\"", "\x1b", "\u{9b}", "\u{2066}"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let text: String = (0..12).map(|_| random.choice(pieces).unwrap()).collect();
            let value = serde_json::json!({ &text: [text] });
            let inert = json(&format!("{value:#}"));
            assert_eq!(serde_json::from_str::<serde_json::Value>(&inert).unwrap(), value);

            let mut log = vec![inert];
            for notation in [Notation::Rust, Notation::Json] {
                log.extend([format!("note: {}", notation.inline(&text)), notation.block(&text)]);
            }
            for line in log.join("\n").split('\n') {
                let acts = line.contains(['\r', '\x1b', '\u{9b}', '\u{2066}'])
                    || line.contains("##[")
                    || line.trim_start().starts_with("::");
                assert!(!acts, "{text:?} gave {line:?}");
            }
        }
    }
}
