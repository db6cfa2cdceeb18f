//! An exception that Rust raises in JavaScript.

use rquickjs::object::Property;
use rquickjs::{Ctx, Exception, Object};

/// An exception for JavaScript to catch.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Thrown {
    class: ErrorClass,
    message: String,
    properties: Vec<(&'static str, String)>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum ErrorClass {
    Plain,
    Type,
    Range,
}

impl Thrown {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { class: ErrorClass::Plain, message: message.into(), properties: Vec::new() }
    }

    pub(crate) fn class(self, class: ErrorClass) -> Self {
        Self { class, ..self }
    }

    pub(crate) fn code(self, code: impl Into<String>) -> Self {
        self.with("code", code)
    }

    pub(crate) fn with(mut self, property: &'static str, value: impl Into<String>) -> Self {
        self.properties.push((property, value.into()));
        self
    }

    pub(super) fn throw(self, ctx: &Ctx<'_>) -> rquickjs::Error {
        // A plugin cannot replace these constructors, but they cut long messages short. So the
        // message is set afterwards.
        match self.class {
            ErrorClass::Plain => Exception::throw_message(ctx, ""),
            ErrorClass::Type => Exception::throw_type(ctx, ""),
            ErrorClass::Range => Exception::throw_range(ctx, ""),
        };
        let error = ctx.catch();
        let describe = |error: &Object<'_>| {
            error.prop("message", Property::from(self.message).writable().configurable())?;
            self.properties.into_iter().try_for_each(|(name, value)| {
                error.prop(name, Property::from(value).writable().configurable().enumerable())
            })
        };
        match error.as_object().map_or(Ok(()), describe) {
            Ok(()) => ctx.throw(error),
            Err(failure) => failure,
        }
    }
}

/// A native's argument was not of the type that it takes.
impl serde::de::Error for Thrown {
    fn custom<T: std::fmt::Display>(cause: T) -> Self {
        Self::new(cause.to_string()).class(ErrorClass::Type).code("ERR_INVALID_ARG_TYPE")
    }
}

impl From<rquickjs::Error> for Thrown {
    fn from(error: rquickjs::Error) -> Self {
        Self::new(error.to_string())
    }
}
