//! The free names that carry no authority, and the names of what is computed.

/// Among the globals, stands for members of the global object whose name is computed.
pub const COMPUTED_GLOBAL: &str = "globalThis[*]";

/// Among the modules, stands for specifiers that are computed.
pub const COMPUTED_MODULE: &str = "require(*)";

/// What the CommonJS wrapper around a bundle provides.
pub fn is_wrapper_name(name: &str) -> bool {
    matches!(name, "module" | "exports" | "require" | "arguments")
}

/// Whether ECMA-262 puts `name` on the global object, itself or through `Object.prototype`.
/// `Intl` is not among them: it is another standard, and it shows the host's time zone.
pub fn is_language_builtin(name: &str) -> bool {
    is_builtin_function(name) || OTHER_BUILTINS.contains(&name)
}

pub fn is_builtin_function(name: &str) -> bool {
    BUILTIN_FUNCTIONS.contains(&name)
}

const OTHER_BUILTINS: &[&str] = &[
    "Atomics",
    "Infinity",
    "JSON",
    "Math",
    "NaN",
    "Reflect",
    "Temporal",
    "globalThis",
    "undefined",
];

#[rustfmt::skip]
const BUILTIN_FUNCTIONS: &[&str] = &[
    "Array", "AsyncDisposableStack", "BigInt", "Boolean", "Date", "DisposableStack",
    "FinalizationRegistry", "Function", "Iterator", "Map", "Number", "Object", "Promise", "Proxy",
    "RegExp", "Set", "String", "Symbol", "WeakMap", "WeakRef", "WeakSet",

    "AggregateError", "Error", "EvalError", "RangeError", "ReferenceError", "SuppressedError",
    "SyntaxError", "TypeError", "URIError",

    "ArrayBuffer", "BigInt64Array", "BigUint64Array", "DataView", "Float16Array", "Float32Array",
    "Float64Array", "Int8Array", "Int16Array", "Int32Array", "SharedArrayBuffer", "Uint8Array",
    "Uint8ClampedArray", "Uint16Array", "Uint32Array",

    "decodeURI", "decodeURIComponent", "encodeURI", "encodeURIComponent", "escape", "eval",
    "isFinite", "isNaN", "parseFloat", "parseInt", "unescape",

    "constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString",
    "toString", "valueOf",
];
