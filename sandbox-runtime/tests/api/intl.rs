//! What `Intl` refuses, and the sandbox without it. `tests/parity` compares its answers with Node's.

use crate::support::{run, sandbox, tag, thrown};

#[cfg(feature = "intl")]
#[test]
fn what_the_data_cannot_answer_is_an_error_that_names_it() {
    let sandbox = sandbox();
    for (code, named) in [
        ("new Date(0).toLocaleDateString('th')", "calendar buddhist"),
        ("new Intl.DateTimeFormat('ja-u-ca-japanese')", "calendar japanese"),
        ("(1).toLocaleString('sw')", "locale sw"),
        ("(1).toLocaleString('en', { numberingSystem: 'arab' })", "numberingSystem arab"),
        ("(1).toLocaleString('en', { style: 'unit', unit: 'gram-per-acre' })", "gram-per-acre"),
        ("(10n ** 20000n).toLocaleString()", "over 10000 digits"),
        ("new Intl.Collator('en', { collation: 'phonebk' })", "collation phonebk"),
        ("new Intl.NumberFormat().formatRangeToParts(1, 2)", "formatRangeToParts"),
        ("new Intl.Locale('en').calendars", "calendars"),
    ] {
        let error = thrown(run(&sandbox, &tag(code))).to_string();
        assert!(error.contains(named) && error.contains("not available"), "{code}: {error}");
    }
}

#[cfg(feature = "intl")]
#[test]
fn a_sort_of_more_texts_than_a_collator_keeps_is_right() {
    let plugin = tag(
        "const sorted = Array.from({ length: 40000 }, (_, index) => `${index % 2 ? 'É' : 'e'}${index}`);
         const shuffled = sorted.map((_, index) => sorted[(index * 7919) % sorted.length]);
         shuffled.sort(new Intl.Collator('fr', { numeric: true }).compare);
         return shuffled.every((text, index) => text === sorted[index]);",
    );
    let sandbox = crate::support::with_timeout(120_000).build();
    assert_eq!(run(&sandbox, &plugin).unwrap(), "true");
}

#[cfg(not(feature = "intl"))]
#[test]
fn without_the_feature_intl_is_absent_and_the_locale_methods_throw() {
    let sandbox = sandbox();
    assert_eq!(run(&sandbox, &tag("return typeof Intl")).unwrap(), "undefined");
    for (code, method) in [
        ("new Date(0).toLocaleTimeString()", "toLocaleTimeString"),
        ("[1].toLocaleString()", "toLocaleString"),
        ("1n.toLocaleString()", "toLocaleString"),
        ("'a'.localeCompare('b')", "localeCompare"),
        ("'a'.toLocaleUpperCase()", "toLocaleUpperCase"),
    ] {
        let error = thrown(run(&sandbox, &tag(code))).to_string();
        assert!(error.contains(&format!("feature \"intl\", {method} is not")), "{code}: {error}");
    }
}
