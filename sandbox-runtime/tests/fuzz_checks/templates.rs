//! The check behind the fuzz target `templates`.

use std::sync::LazyLock;

use sandbox_runtime::{Context, Error, Sandbox};
use serde_json::json;

static SANDBOX: LazyLock<Sandbox> = LazyLock::new(|| {
    let variables = json!({ "a": "{{ b }}", "b": [1, { "c": null }], "é": { "d-e": true } });
    let variables = serde_json::from_value(variables).expect("an object");
    Sandbox::builder().build().with_context(Context { variables, ..Context::default() })
});

/// Renders a template with variables and no plugins, and then the same text quoted, raw and as a
/// comment.
pub fn check(input: &[u8]) -> bool {
    let template = String::from_utf8_lossy(input);
    let quoted = template.replace('\\', "\\\\").replace('\'', "\\'");
    assert_eq!(SANDBOX.render(&format!("{{{{ '{quoted}' }}}}")).expect("a literal"), template);
    if !template.contains("raw") {
        let raw = format!("{{% raw %}}{template}{{% endraw %}}");
        assert_eq!(SANDBOX.render(&raw).expect("raw text"), template);
    }
    if !template.contains("#}") {
        assert_eq!(SANDBOX.render(&format!("a{{#{template}#}}b")).expect("a comment"), "ab");
    }
    let has_closing = ["}}", "%}", "#}"].iter().any(|mark| template.contains(mark));
    match SANDBOX.render(&template) {
        Ok(text) => assert!(text == template || has_closing),
        Err(Error::Template(fault)) => {
            assert!(has_closing);
            assert!((1..=template.split('\n').count()).contains(&fault.line));
            return false;
        }
        Err(other) => panic!("only the template can be at fault: {other}"),
    }
    true
}
