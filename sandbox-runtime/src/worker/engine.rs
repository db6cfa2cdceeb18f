//! QuickJS behind an interface of plain data, with a saved state to go back to.
//!
//! Restoring the heap is sound because no JavaScript value leaves this module, and no Rust
//! allocation enters the heap: native functions are bare C functions that carry only a number.

use std::cell::{Cell, OnceCell};
use std::ffi::{CString, c_int};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::rc::Rc;

use rquickjs::context::intrinsic;
use rquickjs::{CaughtError, Context, Ctx, Function, Object, Runtime, Value, function, qjs};

use super::convert;
use super::heap::{Heap, Image};
use crate::compile::{adopt, parse};
use crate::datum::{Args, Datum, Thrown};

/// Most calls end before they allocate this much, and then never pay for a collection.
const FIRST_COLLECTION: usize = 4 << 20;

/// Leaves out `performance`, a clock that an image would freeze.
type Intrinsics = (
    (intrinsic::Date, intrinsic::Eval, intrinsic::RegExp, intrinsic::Json, intrinsic::Proxy),
    (intrinsic::MapSet, intrinsic::TypedArrays, intrinsic::Promise, intrinsic::WeakRef),
);

/// The Rust functions that JavaScript can call, known by their place in `names`.
pub(super) trait Natives {
    /// Each function's group and name.
    fn names(&self) -> Vec<(&'static str, &'static str)>;
    /// `callers` gives the file of each frame on the JavaScript stack, the nearest first.
    fn call(
        &self,
        index: usize,
        args: Args,
        callers: &mut dyn Iterator<Item = String>,
    ) -> Result<Returned, Thrown>;
}

pub(super) enum Returned {
    Datum(Datum),
    /// The value of a script, such as a module's wrapper function.
    Script {
        file: String,
        source: String,
    },
    Bytecode(TrustedBytecode),
}

/// Bytecode that `build.rs` wrote, or that the host took from a verified registry.
#[derive(Clone, Copy)]
pub(super) struct TrustedBytecode(pub(super) &'static [u8]);

thread_local! {
    static CURRENT: OnceCell<(Heap, Rc<dyn Natives>)> = const { OnceCell::new() };
}

/// One for each thread, for life: dropping it would only free memory that ends with the process.
pub(super) struct Engine {
    context: ManuallyDrop<Context>,
    dispatch: Dispatcher,
    rejections: Rc<Cell<bool>>,
    heap: Heap,
    image: Image,
}

impl Engine {
    /// Runs `boot`, a CommonJS module that exports a function from the natives to the dispatcher.
    pub(super) fn start(
        heap: Heap,
        stack: usize,
        natives: Rc<dyn Natives>,
        boot: TrustedBytecode,
    ) -> Result<Self, String> {
        let names = natives.names();
        CURRENT
            .with(|current| current.set((heap, natives)))
            .map_err(|_| "this thread has an engine")?;
        let runtime = Runtime::new_with_alloc(heap).map_err(|error| error.to_string())?;
        runtime.set_max_stack_size(stack);
        runtime.set_gc_threshold(FIRST_COLLECTION);
        let context = ManuallyDrop::new(
            Context::custom::<Intrinsics>(&runtime).map_err(|error| error.to_string())?,
        );
        // SAFETY: the context is alive and holds the runtime, and neither is ever dropped.
        unsafe {
            qjs::JS_AddIntrinsicDOMException(context.as_raw().as_ptr());
            heap.pace_collector_of(qjs::JS_GetRuntime(context.as_raw().as_ptr()));
        }
        let dispatch = context.with(|ctx| {
            let dispatch = run_boot(&ctx, boot, &names).map_err(|error| caught(&ctx, error))?;
            Ok::<_, String>(Dispatcher(keep(dispatch)))
        })?;
        let rejections = Rc::new(Cell::new(false));
        let seen = rejections.clone();
        runtime.set_host_promise_rejection_tracker(Some(Box::new(
            move |ctx, promise, reason, is_handled| {
                seen.set(true);
                let args = [promise, reason, Value::new_bool(ctx.clone(), is_handled)].map(Ok);
                if dispatch.call(&ctx, "rejection", args).is_err() {
                    // The stack is full, and the engine expects no exception from here.
                    ctx.catch();
                }
            },
        )));
        Ok(Self { context, dispatch, rejections, heap, image: heap.capture() })
    }

    /// Calls the dispatcher, which catches what plugins throw.
    pub(super) fn dispatch(&mut self, operation: &str, args: Vec<Datum>) -> Result<(), String> {
        self.context.with(|ctx| {
            let args = args.into_iter().map(|arg| convert::to_js(&ctx, arg));
            self.dispatch.call(&ctx, operation, args).map_err(|error| caught(&ctx, error))
        })
    }

    /// Runs one promise job, if there is one.
    pub(super) fn run_job(&mut self) -> bool {
        let mut context = self.context.as_raw().as_ptr();
        // SAFETY: the context is alive, and `&mut self` shows that nothing else is using it.
        let result =
            unsafe { qjs::JS_ExecutePendingJob(qjs::JS_GetRuntime(context), &mut context) };
        if result < 0 {
            self.context.with(|ctx| self.dispatch.call(&ctx, "uncaught", [Ok(ctx.catch())]).ok());
        }
        result != 0
    }

    /// Whether a promise was rejected without a handler since this was last asked.
    pub(super) fn saw_rejection(&self) -> bool {
        self.rejections.take()
    }

    pub(super) fn memory_used(&self) -> usize {
        self.heap.used()
    }

    /// Makes the present state the one that `restore` goes back to.
    pub(super) fn save(&mut self) {
        self.context.runtime().run_gc();
        self.context.runtime().set_gc_threshold(self.heap.used() + FIRST_COLLECTION);
        self.image = self.heap.capture();
    }

    pub(super) fn restore(&mut self) {
        // SAFETY: `&mut self` shows that no JavaScript is running and no `Value` is alive. The
        // runtime, the context and `dispatch` were all made before the first image.
        unsafe { self.heap.restore(&self.image) };
    }
}

/// The function that the boot script returned. It is older than every image.
#[derive(Clone, Copy)]
struct Dispatcher(qjs::JSValue);

impl Dispatcher {
    fn call<'js>(
        self,
        ctx: &Ctx<'js>,
        operation: &str,
        args: impl IntoIterator<Item = rquickjs::Result<Value<'js>>>,
    ) -> rquickjs::Result<()> {
        let args = args.into_iter().collect::<rquickjs::Result<Vec<_>>>()?;
        // SAFETY: the function is alive in every image, and the new value owns a reference.
        let function = unsafe { adopt(ctx, qjs::JS_DupValue(ctx.as_raw().as_ptr(), self.0))? };
        Function::from_value(function)?.call((operation, function::Rest(args)))
    }
}

fn caught(ctx: &Ctx<'_>, error: rquickjs::Error) -> String {
    CaughtError::from_error(ctx, error).to_string()
}

/// Gives up a value's reference to the engine, without keeping one to its context.
fn keep(value: Value<'_>) -> qjs::JSValue {
    // SAFETY: the value is alive; its own reference is dropped after this one is taken.
    unsafe { qjs::JS_DupValue(value.ctx().as_raw().as_ptr(), value.as_raw()) }
}

fn run_boot<'js>(
    ctx: &Ctx<'js>,
    boot: TrustedBytecode,
    names: &[(&str, &str)],
) -> rquickjs::Result<Value<'js>> {
    let groups = Object::new_proto(ctx.clone(), None)?;
    for (index, (group, name)) in names.iter().enumerate() {
        if !groups.contains_key(*group)? {
            groups.set(*group, Object::new_proto(ctx.clone(), None)?)?;
        }
        groups.get::<_, Object>(*group)?.set(*name, native_function(ctx, name, index)?)?;
    }
    let module = Object::new(ctx.clone())?;
    Function::from_value(evaluate(ctx, Returned::Bytecode(boot))?)?
        .call::<_, ()>((module.clone(),))?;
    module.get::<_, Function>("exports")?.call((groups,))
}

fn native_function<'js>(ctx: &Ctx<'js>, name: &str, index: usize) -> rquickjs::Result<Value<'js>> {
    let name = CString::new(name)?;
    let kind = qjs::JSCFunctionEnum_JS_CFUNC_generic_magic;
    // SAFETY: `kind` tells the engine the function's true signature, as its own header does.
    unsafe {
        let function =
            std::mem::transmute::<qjs::JSCFunctionMagic, qjs::JSCFunction>(Some(call_native));
        adopt(
            ctx,
            qjs::JS_NewCFunction2(
                ctx.as_raw().as_ptr(),
                function,
                name.as_ptr(),
                0,
                kind,
                index as _,
            ),
        )
    }
}

unsafe extern "C" fn call_native(
    raw: *mut qjs::JSContext,
    _this: qjs::JSValue,
    count: c_int,
    values: *mut qjs::JSValue,
    index: c_int,
) -> qjs::JSValue {
    // SAFETY: the engine passes its live context, and `ctx` ends with this call.
    let ctx = unsafe { Ctx::from_raw(NonNull::new_unchecked(raw)) };
    // SAFETY: the engine lends `count` values, and each copy takes a reference of its own.
    let arg =
        |at: usize| unsafe { Value::from_raw(ctx.clone(), qjs::JS_DupValue(raw, *values.add(at))) };
    let result = CURRENT.with(|current| {
        let (heap, natives) = current.get().expect("set before the engine starts");
        let args = convert::to_args((0..count as usize).map(arg), *heap)?;
        let mut callers =
            (0..16).filter_map(|level| ctx.script_or_module_name(level)?.to_string().ok());
        match natives.call(index as usize, args, &mut callers) {
            Ok(returned) => evaluate(&ctx, returned),
            Err(thrown) => Err(convert::throw(&ctx, thrown)),
        }
    });
    result.map(keep).unwrap_or_else(|error| {
        if !error.is_exception() {
            convert::throw(&ctx, Thrown::new(error.to_string()));
        }
        qjs::JS_EXCEPTION
    })
}

fn evaluate<'js>(ctx: &Ctx<'js>, returned: Returned) -> rquickjs::Result<Value<'js>> {
    let raw = ctx.as_raw().as_ptr();
    let script = match returned {
        Returned::Datum(datum) => return convert::to_js(ctx, datum),
        Returned::Script { file, source } => parse(ctx, &file, &source)?,
        // SAFETY: this engine wrote the bytes, as their type attests, and it copies them.
        Returned::Bytecode(TrustedBytecode(bytes)) => unsafe {
            adopt(
                ctx,
                qjs::JS_ReadObject(
                    raw,
                    bytes.as_ptr(),
                    bytes.len() as _,
                    qjs::JS_READ_OBJ_BYTECODE as _,
                ),
            )?
        },
    };
    // SAFETY: `script` is a compiled script, and the engine consumes the reference it is given.
    unsafe { adopt(ctx, qjs::JS_EvalFunction(raw, keep(script))) }
}
