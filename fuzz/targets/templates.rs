#![no_main]

#[path = "../../sandbox-runtime/tests/fuzz_checks/templates.rs"]
mod templates;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    templates::check(input);
});
