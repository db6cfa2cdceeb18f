#![no_main]

#[path = "../../sandbox-runtime/tests/fuzz_checks/messages.rs"]
mod messages;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    messages::check(input);
});
