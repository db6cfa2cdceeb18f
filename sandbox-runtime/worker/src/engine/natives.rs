//! How JavaScript calls Rust.

use std::cell::OnceCell;
use std::ffi::{CString, c_int};
use std::ptr::NonNull;
use std::rc::Rc;

use rquickjs::{Ctx, Object, Value, qjs};

use super::argument::Argument;
use super::heap::Heap;
use super::plain_value::PlainValue;
use super::thrown::Thrown;
use crate::compile::adopt;

/// The Rust functions that JavaScript can call, known by their place in `names`.
pub(crate) trait Natives {
    /// Each function's group and name.
    fn names(&self) -> Vec<(&'static str, &'static str)>;
    fn call(&self, index: usize, argument: Argument<'_>) -> Result<PlainValue, Thrown>;
}

thread_local! {
    static CURRENT: OnceCell<(Heap, Rc<dyn Natives>)> = const { OnceCell::new() };
}

/// Makes `natives` this thread's, for life.
pub(super) fn install(heap: Heap, natives: Rc<dyn Natives>) -> Result<(), &'static str> {
    CURRENT.with(|current| current.set((heap, natives))).or(Err("this thread has an engine"))
}

/// An object for each group, with that group's functions.
pub(super) fn groups<'js>(ctx: &Ctx<'js>, natives: &dyn Natives) -> rquickjs::Result<Object<'js>> {
    let groups = Object::new_proto(ctx.clone(), None)?;
    for (index, (group, name)) in natives.names().into_iter().enumerate() {
        if !groups.contains_key(group)? {
            groups.set(group, Object::new_proto(ctx.clone(), None)?)?;
        }
        groups.get::<_, Object>(group)?.set(name, function(ctx, name, index)?)?;
    }
    Ok(groups)
}

fn function<'js>(ctx: &Ctx<'js>, name: &str, index: usize) -> rquickjs::Result<Value<'js>> {
    let name = CString::new(name)?;
    let (raw, kind) = (ctx.as_raw().as_ptr(), qjs::JSCFunctionEnum_JS_CFUNC_generic_magic);
    // SAFETY: `kind` tells the engine the function's true signature, as its own header does. The
    // engine copies the name, and returns an owned value.
    unsafe {
        let function = std::mem::transmute::<qjs::JSCFunctionMagic, qjs::JSCFunction>(Some(call));
        adopt(ctx, qjs::JS_NewCFunction2(raw, function, name.as_ptr(), 0, kind, index as _))
    }
}

unsafe extern "C" fn call(
    raw: *mut qjs::JSContext,
    _this: qjs::JSValue,
    count: c_int,
    values: *mut qjs::JSValue,
    index: c_int,
) -> qjs::JSValue {
    // SAFETY: the engine passes its live context, and lends `count` values. `ctx` and the copy of
    // the first value take references of their own, which end with this call.
    let (ctx, value) = unsafe {
        let ctx = Ctx::from_raw(NonNull::new_unchecked(raw));
        let first = if count > 0 { qjs::JS_DupValue(raw, *values) } else { qjs::JS_UNDEFINED };
        (ctx.clone(), Value::from_raw(ctx, first))
    };
    let returned = CURRENT.with(|current| {
        let (heap, natives) = current.get().expect("installed before the engine starts");
        natives.call(index as usize, Argument { value, heap: *heap })
    });
    match returned.map_err(|thrown| thrown.throw(&ctx)).and_then(|value| value.make(&ctx)) {
        // SAFETY: the value is alive, and the engine owns the new reference.
        Ok(value) => unsafe { qjs::JS_DupValue(raw, value.as_raw()) },
        Err(error) => {
            if !error.is_exception() {
                Thrown::from(error).throw(&ctx);
            }
            qjs::JS_EXCEPTION
        }
    }
}
