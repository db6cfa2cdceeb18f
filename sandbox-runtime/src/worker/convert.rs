//! JavaScript values to plain data and back. No conversion runs a plugin's code.

use rquickjs::object::Property;
use rquickjs::{Ctx, Exception, Result, TypedArray, Value};

use super::heap::Heap;
use crate::datum::{Args, Datum, Thrown};

/// Copies arguments out of the heap. The copies count against its limit.
pub(super) fn to_args<'js>(values: impl Iterator<Item = Value<'js>>, heap: Heap) -> Result<Args> {
    let mut copied = 0;
    let mut count = |bytes: &[u8]| {
        copied += bytes.len();
        heap.ensure_room(copied);
    };
    let datum = |value: Value<'js>| {
        Ok(if let Some(text) = value.as_string() {
            let text = text.clone().to_cstring()?;
            count(text.as_bytes());
            Datum::Text(well_formed(text.as_bytes().to_vec()))
        } else if let Some(number) = value.as_number() {
            Datum::Number(number)
        } else if let Some(flag) = value.as_bool() {
            Datum::Bool(flag)
        } else if let Some(array) =
            value.as_object().and_then(|object| object.as_typed_array::<u8>())
        {
            // SAFETY: the bytes are copied before any JavaScript can move or free them.
            let bytes = unsafe { array.as_bytes() }.unwrap_or_default();
            count(bytes);
            Datum::Bytes(bytes.to_vec())
        } else if value.is_null() {
            Datum::Null
        } else {
            Datum::Undefined
        })
    };
    values.map(datum).collect::<Result<_>>().map(Args)
}

/// The engine writes a lone surrogate as three bytes, which Node turns into one U+FFFD.
fn well_formed(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| {
        let mut bytes = error.into_bytes();
        for at in 0..bytes.len().saturating_sub(2) {
            if bytes[at] == 0xED && bytes[at + 1] >= 0xA0 {
                bytes[at..at + 3].copy_from_slice("\u{FFFD}".as_bytes());
            }
        }
        String::from_utf8_lossy(&bytes).into_owned()
    })
}

pub(super) fn to_js<'js>(ctx: &Ctx<'js>, datum: Datum) -> Result<Value<'js>> {
    let ctx = ctx.clone();
    Ok(match datum {
        Datum::Undefined => Value::new_undefined(ctx),
        Datum::Null => Value::new_null(ctx),
        Datum::Bool(flag) => Value::new_bool(ctx, flag),
        Datum::Number(number) => Value::new_number(ctx, number),
        Datum::Text(text) => rquickjs::String::from_str(ctx, &text)?.into_value(),
        // A copy, because a buffer that Rust owned would be leaked by a restore.
        Datum::Bytes(bytes) => TypedArray::<u8>::new_copy(ctx, bytes)?.into_value(),
        Datum::Json(json) => ctx.json_parse(json)?,
    })
}

pub(super) fn throw(ctx: &Ctx<'_>, thrown: Thrown) -> rquickjs::Error {
    // The engine's own constructors, which a plugin cannot replace, cut long messages short.
    match thrown.class {
        "TypeError" => Exception::throw_type(ctx, ""),
        "RangeError" => Exception::throw_range(ctx, ""),
        "SyntaxError" => Exception::throw_syntax(ctx, ""),
        _ => Exception::throw_message(ctx, ""),
    };
    let error = ctx.catch();
    let describe = |error: &rquickjs::Object<'_>| {
        error.prop("message", Property::from(thrown.message).writable().configurable())?;
        thrown.properties.into_iter().try_for_each(|(name, value)| {
            error.prop(name, Property::from(value).writable().configurable().enumerable())
        })
    };
    match error.as_object().map_or(Ok(()), describe) {
        Ok(()) => ctx.throw(error),
        Err(failure) => failure,
    }
}
