//! QuickJS, corrected to answer as V8 does.
//!
//! Some differences between the engines cannot be mended from JavaScript, such as `-2n < -5.5`, and
//! others only at a cost to every call. rquickjs-sys has no hook for them. So this crate's build
//! script takes the C sources that rquickjs-sys came with, checks their hash, splices in calls to
//! the code in `c/`, and compiles the result, always optimised. A crate is linked before those that
//! it depends on, so this copy is the one that a program gets, and rquickjs calls it unchanged.
//!
//! The corrections are off in a context until [`correct`] turns them on, but for the comparison of
//! a `BigInt` with a number. They keep their state in the engine's heap, and leave the compiler and
//! its bytecode alone.

mod date_text;
mod hooks;
mod local_time;
mod math;
mod radix;
mod settings;
mod sort;

use std::ffi::c_char;
use std::ptr::NonNull;

use rquickjs_sys::{JSContext, JSValue};

use self::hooks::{HOOKS, Hooks};
pub use self::settings::Settings;

/// The name and version of the engine that is compiled.
pub const QUICKJS: &str = concat!("QuickJS (quickjs-ng) ", env!("QUICKJS_VERSION"));
/// Its licence, from its sources.
pub const QUICKJS_LICENSE: &str = include_str!(concat!(env!("OUT_DIR"), "/quickjs-license.txt"));
/// The licence of the Unicode tables in those sources.
pub const UNICODE_TABLES_LICENSE: &str =
    include_str!(concat!(env!("OUT_DIR"), "/unicode-license.txt"));

/// Turns the corrections on.
///
/// # Safety
/// `context` is alive, has `RegExp`, is not in use on another thread, and is never freed.
pub unsafe fn correct(
    context: NonNull<JSContext>,
    settings: &'static Settings,
) -> Result<(), &'static str> {
    #[allow(improper_ctypes, reason = "C only hands the settings back")]
    unsafe extern "C" {
        /// Only this crate's copy of QuickJS has it, so a program with the other does not link.
        fn vendored_engine_correct(
            context: NonNull<JSContext>,
            hooks: &'static Hooks,
            settings: &'static Settings,
            own_files: *const c_char,
        ) -> bool;
    }
    // SAFETY: the caller's promise, and all else that C keeps is static.
    unsafe { vendored_engine_correct(context, HOOKS, settings, settings.own_files.as_ptr()) }
        .then_some(())
        .ok_or("the program is linked with a second copy of QuickJS; link rquickjs-sys statically")
}

/// An object of functions that read a value's inner state, such as a promise's result, as V8 lets
/// Node do. The caller owns it. It is an exception if memory ran out.
///
/// # Safety
/// `context` is alive, is not in use on another thread, and [`correct`] has succeeded on it.
pub unsafe fn reflection(context: NonNull<JSContext>) -> JSValue {
    unsafe extern "C" {
        fn vendored_engine_reflection(context: NonNull<JSContext>) -> JSValue;
    }
    // SAFETY: the caller's promise.
    unsafe { vendored_engine_reflection(context) }
}
