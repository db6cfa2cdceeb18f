#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    sandbox_runtime::fuzzing::messages(input);
});
