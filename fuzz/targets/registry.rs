#![no_main]

#[path = "../../sandbox-runtime/tests/fuzz_checks/registry.rs"]
mod registry;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    registry::check(input);
});
