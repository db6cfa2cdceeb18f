//! The engine itself: booting it, running it, and saving and restoring its state.

use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rquickjs::context::intrinsic;
use rquickjs::{CaughtError, Context, Ctx, Function, Object, Runtime, Value, qjs};
use sandbox_engine::Settings;

use super::code::{Code, PrecompiledScript, TrustedBytecode};
use super::heap::{Heap, Image};
use super::natives::{self, Natives};
use super::plain_value::PlainValue;
use crate::compile::adopt;

/// Most calls end before they allocate this much, and then never pay for a collection.
const FIRST_COLLECTION: usize = 4 << 20;

/// Leaves out `performance`, a clock that an image would freeze.
type Intrinsics = (
    (intrinsic::Date, intrinsic::Eval, intrinsic::RegExp, intrinsic::Json, intrinsic::Proxy),
    (intrinsic::MapSet, intrinsic::TypedArrays, intrinsic::Promise, intrinsic::WeakRef),
);

/// One for each thread, for life: dropping it would only free memory that ends with the process.
pub(crate) struct Engine {
    context: ManuallyDrop<Context>,
    dispatch: DispatchFunction,
    saw_rejection: Arc<AtomicBool>,
    heap: Heap,
    image: Image,
}

impl Engine {
    /// Runs `boot`, a CommonJS module that exports a function from the natives to `dispatch`.
    pub(crate) fn start(
        heap: Heap,
        stack: usize,
        settings: Settings,
        natives: Rc<dyn Natives>,
        boot: TrustedBytecode,
    ) -> Result<Self, String> {
        natives::install(heap, natives.clone())?;
        let runtime = Runtime::new_with_alloc(heap).map_err(|error| error.to_string())?;
        runtime.set_max_stack_size(stack);
        runtime.set_gc_threshold(FIRST_COLLECTION);
        let context = ManuallyDrop::new(
            Context::custom::<Intrinsics>(&runtime).map_err(|error| error.to_string())?,
        );
        // SAFETY: the context is alive and holds the runtime, and neither is ever dropped.
        unsafe {
            sandbox_engine::correct(context.as_raw(), Box::leak(Box::new(settings)))?;
            qjs::JS_AddIntrinsicDOMException(context.as_raw().as_ptr());
            heap.pace_collector_of(qjs::JS_GetRuntime(context.as_raw().as_ptr()));
        }
        let dispatch = context
            .with(|ctx| run_boot(&ctx, boot, &*natives).map_err(|error| caught(&ctx, error)))?;
        let saw_rejection = Arc::new(AtomicBool::new(false));
        let seen = saw_rejection.clone();
        runtime.set_host_promise_rejection_tracker(Some(Box::new(
            move |ctx, promise, reason, is_handled| {
                seen.store(true, Relaxed);
                let is_handled = Value::new_bool(ctx.clone(), is_handled);
                let fields = [("promise", promise), ("reason", reason), ("isHandled", is_handled)];
                if dispatch.tell(&ctx, "rejection", fields).is_err() {
                    // The stack is full, and the engine expects no exception from here.
                    ctx.catch();
                }
            },
        )));
        Ok(Self { context, dispatch, saw_rejection, heap, image: heap.capture() })
    }

    /// Calls `js/dispatch.js`, which catches what plugins throw.
    pub(crate) fn dispatch(&mut self, operation: PlainValue) -> Result<(), String> {
        self.context.with(|ctx| {
            let called = operation.make(&ctx).and_then(|value| self.dispatch.call(&ctx, value));
            called.map_err(|error| caught(&ctx, error))
        })
    }

    /// Runs one promise job, if there is one.
    pub(crate) fn run_job(&mut self) -> bool {
        let mut context = self.context.as_raw().as_ptr();
        // SAFETY: the context is alive, and `&mut self` shows that nothing else is using it.
        let result =
            unsafe { qjs::JS_ExecutePendingJob(qjs::JS_GetRuntime(context), &mut context) };
        if result < 0 {
            let dispatch = self.dispatch;
            self.context.with(|ctx| dispatch.tell(&ctx, "uncaught", [("error", ctx.catch())]).ok());
        }
        result != 0
    }

    /// Whether a promise was rejected without a handler since this was last asked.
    pub(crate) fn saw_rejection(&self) -> bool {
        self.saw_rejection.swap(false, Relaxed)
    }

    /// Makes the present state the one that `restore` goes back to.
    pub(crate) fn save(&mut self) {
        // In a small heap, garbage costs each restore less than a collection costs the first call.
        if self.heap.used() > FIRST_COLLECTION / 4 {
            self.context.runtime().run_gc();
        }
        self.capture();
    }

    /// Compiles code into the image, unless it has an error or all such code would exceed `room`.
    ///
    /// The engine must be as the image has it: nothing may have run since the last restore.
    pub(crate) fn precompile(&mut self, code: Code, room: usize) -> Option<PrecompiledScript> {
        let compile = || self.context.with(|ctx| code.compile(&ctx).map(|it| it.new_reference()));
        let (script, memory) = self.heap.without_charge(compile);
        let Some(script) = script.ok().filter(|_| self.heap.uncharged_bytes() <= room) else {
            self.restore();
            return None;
        };
        self.capture();
        // SAFETY: the reference is never given up, and every later image descends from this one.
        Some(unsafe { PrecompiledScript::new(script, self.heap, memory) })
    }

    fn capture(&mut self) {
        self.context.runtime().set_gc_threshold(self.heap.used() + FIRST_COLLECTION);
        self.image = self.heap.capture();
    }

    pub(crate) fn restore(&mut self) {
        // SAFETY: `&mut self` shows that no JavaScript is running and no `Value` is alive. The
        // runtime, the context and `dispatch` were all made before the first image.
        unsafe { self.heap.restore(&self.image) };
    }
}

/// The function that the boot script returned. It is older than every image, and never freed.
#[derive(Clone, Copy)]
struct DispatchFunction(qjs::JSValue);

// SAFETY: the value is used only through a `Ctx` of its engine, which never leaves its thread.
// rquickjs asks for `Send` when a host turns on its `parallel` feature.
unsafe impl Send for DispatchFunction {}

impl DispatchFunction {
    fn call<'js>(self, ctx: &Ctx<'js>, operation: Value<'js>) -> rquickjs::Result<()> {
        // SAFETY: the function is alive in every image, and the new value owns a reference.
        let function = unsafe { adopt(ctx, qjs::JS_DupValue(ctx.as_raw().as_ptr(), self.0))? };
        Function::from_value(function)?.call((operation,))
    }

    /// An operation that the engine itself begins, whose fields are live values.
    fn tell<'js>(
        self,
        ctx: &Ctx<'js>,
        name: &str,
        fields: impl IntoIterator<Item = (&'static str, Value<'js>)>,
    ) -> rquickjs::Result<()> {
        let operation = Object::new_proto(ctx.clone(), None)?;
        operation.set("operation", name)?;
        fields.into_iter().try_for_each(|(field, value)| operation.set(field, value))?;
        self.call(ctx, operation.into_value())
    }
}

fn run_boot(
    ctx: &Ctx<'_>,
    boot: TrustedBytecode,
    natives: &dyn Natives,
) -> rquickjs::Result<DispatchFunction> {
    let module = Object::new(ctx.clone())?;
    let wrapper = PlainValue::from(Code::Bytecode(boot)).make(ctx)?;
    Function::from_value(wrapper)?.call::<_, ()>((module.clone(),))?;
    let groups = natives::groups(ctx, natives)?;
    // SAFETY: the context is alive and corrected, and the new object is an owned value.
    groups.set("reflection", unsafe { adopt(ctx, sandbox_engine::reflection(ctx.as_raw()))? })?;
    let dispatch: Value = module.get::<_, Function>("exports")?.call((groups,))?;
    // SAFETY: the value is alive. The new reference is never given up.
    Ok(DispatchFunction(unsafe { qjs::JS_DupValue(ctx.as_raw().as_ptr(), dispatch.as_raw()) }))
}

fn caught(ctx: &Ctx<'_>, error: rquickjs::Error) -> String {
    CaughtError::from_error(ctx, error).to_string()
}
