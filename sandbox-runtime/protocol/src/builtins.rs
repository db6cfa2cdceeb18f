//! The list of built-in modules. Each is a file of the same name in the worker's `js/builtins/`.

/// The Node modules that the sandbox offers, besides `node:test` in regression suites.
pub const BUILTIN_MODULES: &[&str] = &[
    "assert",
    "assert/strict",
    "buffer",
    "crypto",
    "events",
    "path",
    "querystring",
    "string_decoder",
    "timers",
    "url",
    "util",
];
