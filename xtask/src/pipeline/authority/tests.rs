use super::names::{COMPUTED_GLOBAL, COMPUTED_MODULE};
use super::{analyze, references};
use crate::pipeline::syntax::ParseError;

#[track_caller]
fn assert_globals(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        let globals = Vec::from_iter(analyze(source).unwrap().globals);
        assert_eq!(globals.join(" "), *expected, "{source}");
    }
}

#[test]
fn free_names_follow_scopes() {
    assert_globals(&[
        ("fetch(u); typeof process; leaked = 1", "fetch leaked process u"),
        ("new Map(Object.keys(JSON)); undefined; Intl", "Intl"),
        ("module.exports = exports; require; arguments; return", ""),
        ("function f(fetch) { fetch() } var o = { process: 1 }; o.crypto; // Buffer", ""),
        ("{ let fetch } fetch", "fetch"),
        ("fetch(); { var fetch }", ""),
        ("try {} catch (process) { process } label: for (;;) break label", ""),
        ("({ fetch }); `${crypto}`; 'Buffer'", "crypto fetch"),
        ("with ({}) { 010; fetch }", "fetch"),
    ]);
}

#[test]
fn members_of_the_global_object_count() {
    assert_globals(&[
        ("globalThis.fetch; globalThis['crypto']; globalThis?.[`URL`]", "URL crypto fetch"),
        ("self.fetch; window.top.x; global.Array", "fetch global self top window"),
        ("globalThis.self.window.fetch", "fetch self window"),
        ("globalThis['fe' + 'tch']", COMPUTED_GLOBAL),
        ("Reflect.get(globalThis, 'fetch')", "fetch"),
        ("(function (window) { window.fetch })({}); ({})[globalThis].a", ""),
    ]);
}

#[test]
fn aliases_of_the_global_object_are_followed() {
    assert_globals(&[
        ("var a = typeof self == 'object' && self, b = a || {}; b.fetch", "fetch self"),
        ("function f() { b.fetch } var a, b; b = a; a = b; a = (0, globalThis)", "fetch"),
        (
            "const { fetch, self: { URL: U } = {}, ...rest } = globalThis; rest.x",
            "URL fetch self x",
        ),
        ("let a, URL; ({ self: a = 1, URL } = globalThis); a.fetch", "URL fetch self"),
        ("(function (a, root) { root.fetch; a.no })(1, globalThis)", "fetch"),
        ("function use({ fetch }, g = globalThis) { g.URL } use(globalThis)", "URL fetch"),
        ("function root() { return globalThis } root().fetch; root.no", "fetch"),
        ("const root = () => globalThis; root().fetch", "fetch"),
        ("(function () { return this })().fetch", "fetch"),
        ("(function () { 'use strict'; this.no })(); new function () { this.no }", ""),
        ("Function('return this')().fetch; (0, eval)('this').URL; Function('x')().no", "URL fetch"),
        ("(globalThis ? {} : {}).no; (globalThis, {}).no", ""),
    ]);
}

#[test]
fn what_a_umd_header_does_without_commonjs_does_not_count() {
    let umd = |test| {
        format!(
            "(function umd(root, f) {{ if ({test}) root.a; else root.b = f(root.c) }})(globalThis)"
        )
    };
    assert_globals(&[
        (&umd("typeof exports === 'object' && typeof module === 'object'"), "a"),
        (&umd("'object' == typeof exports && 'undefined' != typeof module"), "a"),
        (&umd("typeof exports === 'object' && typeof module === 'undefined'"), "a b c"),
        (&umd("typeof exports === 'object' && typeof f === 'object'"), "a b c"),
    ]);
}

#[test]
fn only_the_outer_require_gives_modules() {
    let through_helper = "
        var load = ((fallback) => typeof require != 'undefined' ? require : fallback)(
            function () { return require.apply(this, arguments) });
        load('node:zlib')";
    for (source, expected) in [
        ("require('node:crypto'); require('crypto'); require(`a/b`)", "a/b crypto"),
        ("(function (require) { require('inner') })(() => {}); ({}).require('no')", ""),
        ("var r = typeof require == 'function' && require; r('util')", "util"),
        ("require('cry' + 'pto')", COMPUTED_MODULE),
        (through_helper, "zlib"),
    ] {
        assert_eq!(
            Vec::from_iter(analyze(source).unwrap().modules).join(" "),
            expected,
            "{source}"
        );
    }
}

#[test]
fn calls_of_an_evaluator_generate_code() {
    for source in [
        "eval(x)",
        "(0, eval)(x)",
        "new Function(x)",
        "Function`x`",
        "const F = Function; F(x)",
        "const { Function: F } = globalThis; new F(x)",
        "Function.apply(null, x)",
        "Reflect.construct(Function, x)",
        "function _construct(t, e) { return Reflect.construct.apply(null, arguments) } _construct(Function, x)",
        "(0, _construct2.default)(Function, x)",
        "new (Function.bind.apply(Function, x))()",
        "new (Function.prototype.bind.apply(Function, x))()",
        "Reflect.apply(bind, Function, x)",
        "new Compiler(Function)",
        "texts.map(eval)",
        "class Callable extends Function {}",
        "(() => {}).constructor(x)",
        "const A = Object.getPrototypeOf(async function () {}).constructor; new A(x)",
        "x.constructor.constructor(y)",
        "[].map['constructor'](x)",
        "Object.constructor(x)",
        "Function.prototype.constructor(x)",
    ] {
        assert!(analyze(source).unwrap().generates_code, "{source}");
    }
}

#[test]
fn other_uses_of_function_do_not() {
    for source in [
        "x instanceof Function; typeof eval; x.constructor === Function",
        "Function.prototype.toString.call(x)",
        "Function.call.bind(x); Function.apply.call(x, y)",
        "new x.constructor(y); make(x.constructor)",
        "Object.getPrototypeOf(Function); Reflect.ownKeys(Function)",
        "function f(Function) { Function(x) } x.eval(y)",
    ] {
        assert!(!analyze(source).unwrap().generates_code, "{source}");
    }
}

#[test]
fn what_is_read_from_built_ins_is_found_through_import_helpers() {
    let source = "const { a } = require('node:crypto'); require('util').b; require('other').no;
        var c = __toESM(require('crypto'), 1); c.default.c; (0, c.d)(); c[computed]; c.__esModule;
        tslib.__importStar(require('url')).e; unknown(require('url')).no";
    let found = references(source).unwrap().builtin_exports;
    let found = Vec::from_iter(found.iter().map(|it| format!("{}.{}", it.module, it.name)));
    assert_eq!(found, ["crypto.a", "crypto.c", "crypto.d", "url.e", "util.b"]);
}

#[test]
fn deep_and_long_code_fits_the_stack() {
    let sum = format!("{}fetch", "'a' + ".repeat(100_000));
    let nested = format!("{}fetch{}", "[".repeat(10_000), "]".repeat(10_000));
    let aliases: String = (0..20_000).map(|n| format!("var a{n} = a{};", n + 1)).collect();
    let aliases = format!("a0.fetch; {aliases} var a20000 = globalThis");
    assert_globals(&[(&sum, "fetch"), (&nested, "fetch"), (&aliases, "fetch")]);
}

#[test]
fn a_syntax_error_names_its_line() {
    let error = analyze("ok();\nlet = = 1").unwrap_err();
    assert!(matches!(error, ParseError::Syntax { line: 2, .. }), "{error}");
}
