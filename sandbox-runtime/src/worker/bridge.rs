//! The Rust side of `js/bridge.d.ts` and `js/native.d.ts`: all that JavaScript can ask for.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::{Duration, Instant, SystemTime};

use serde_json::json;

use super::engine::{Natives, Returned, TrustedBytecode};
use super::link::{self, Receiver};
use super::modules::{Refusal, own_script};
use super::warm::{Step, Wishes};
use crate::datum::{Args, Datum, Thrown};
use crate::natives::{CRYPTO_NATIVES, NATIVES};
use crate::protocol::{Failure, Reach, Setup, ToHost};
use crate::{Capability, Level, Limit, Method, ScriptError, platform};

/// The worker's state outside the heap.
pub(super) struct Bridge {
    pub(super) setup: Setup,
    pub(super) receiver: RefCell<Receiver>,
    pub(super) wishes: RefCell<Wishes>,
    /// Counts all that an image must not swallow: clock reads, randomness, words to the host.
    pub(super) effects: Cell<u64>,
    /// While an image is being made, the host must hear nothing.
    pub(super) muted: Cell<bool>,
    pub(super) outcome: RefCell<Option<Result<Datum, Failure>>>,
    pub(super) started: Cell<Instant>,
    pub(super) next_timer: Cell<Option<Instant>>,
    /// Never reused, so a late reply cannot be taken for a later call's.
    last_host_call: Cell<u64>,
    random: RefCell<fastrand::Rng>,
    bytecode: RefCell<BTreeMap<String, TrustedBytecode>>,
}

type Function = fn(&Bridge, Args) -> Result<Datum, Thrown>;

const NOTHING: Result<Datum, Thrown> = Ok(Datum::Undefined);

const FUNCTIONS: &[(&str, &str, Function)] = &[
    ("bridge", "settings", |bridge, _| Ok(Datum::Json(bridge.settings()))),
    ("bridge", "resolve", |bridge, args| {
        bridge.resolve(args.text(1)?, args.text(0)?).map(Datum::Text)
    }),
    ("bridge", "effects", |bridge, _| Ok(Datum::Number(bridge.effects.get() as f64))),
    ("bridge", "preload", Bridge::preload),
    ("bridge", "noteEffect", |bridge, _| bridge.impure(0.0)),
    ("bridge", "random", |bridge, _| bridge.impure(bridge.random.borrow_mut().f64())),
    ("bridge", "now", |bridge, _| bridge.impure(unix_milliseconds())),
    ("bridge", "elapsed", |bridge, _| {
        bridge.impure(bridge.started.get().elapsed().as_secs_f64() * 1e3)
    }),
    ("bridge", "wakeAt", Bridge::wake_at),
    ("bridge", "tooManyTimers", |_, _| link::send_and_exit(&ToHost::Exceeded(Limit::Timers))),
    ("bridge", "callHost", Bridge::call_host),
    ("bridge", "reach", Bridge::reach_capability),
    ("bridge", "emit", Bridge::emit),
    ("bridge", "finish", |bridge, mut args| {
        bridge.settle(Ok(args.0.pop().unwrap_or(Datum::Undefined)))
    }),
    ("bridge", "fail", |bridge, args| {
        bridge.settle(Err(Failure::Threw(script_error(&args, &bridge.setup))))
    }),
    ("bridge", "notFound", |bridge, args| {
        bridge.settle(Err(Failure::NotFound(args.text(0)?.into())))
    }),
    ("native", "log", Bridge::log),
];

/// These two need more of the engine than plain data.
const COMPILE: usize = 0;
const CHECK_CODE_GENERATION: usize = 1;

impl Natives for Bridge {
    fn names(&self) -> Vec<(&'static str, &'static str)> {
        [("bridge", "compile"), ("bridge", "checkCodeGeneration")]
            .into_iter()
            .chain(FUNCTIONS.iter().map(|&(group, name, _)| (group, name)))
            .chain(NATIVES.iter().chain(CRYPTO_NATIVES).map(|&(name, _)| ("native", name)))
            .collect()
    }

    fn call(
        &self,
        index: usize,
        args: Args,
        callers: &mut dyn Iterator<Item = String>,
    ) -> Result<Returned, Thrown> {
        let datum = match index {
            COMPILE => return self.compile(args.text(0)?),
            CHECK_CODE_GENERATION => self.setup.may_generate_code(callers).and(NOTHING),
            _ => match FUNCTIONS.get(index - 2) {
                Some((_, _, function)) => function(self, args),
                None => self.call_stateless(index - 2 - FUNCTIONS.len(), args),
            },
        };
        datum.map(Returned::Datum)
    }
}

fn unix_milliseconds() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as f64
}

impl Bridge {
    pub(super) fn new(setup: Setup, receiver: Receiver, seed: u64) -> Self {
        Self {
            setup,
            receiver: receiver.into(),
            wishes: RefCell::default(),
            effects: Cell::new(0),
            muted: Cell::new(false),
            outcome: RefCell::new(None),
            started: Cell::new(Instant::now()),
            next_timer: Cell::new(None),
            last_host_call: Cell::new(0),
            random: fastrand::Rng::with_seed(seed).into(),
            bytecode: RefCell::default(),
        }
    }

    fn call_stateless(&self, index: usize, args: Args) -> Result<Datum, Thrown> {
        let (name, function) = match NATIVES.get(index) {
            Some(native) => native,
            None => {
                self.setup.grants.require(Capability::Crypto).map_err(Thrown::new)?;
                &CRYPTO_NATIVES[index - NATIVES.len()]
            }
        };
        if name.starts_with("random") {
            self.note_effect();
        }
        function(args)
    }

    fn settings(&self) -> String {
        let Setup { grants, main, limits, app_version, reports_reach, libraries, .. } = &self.setup;
        let granted = |capability| grants.capabilities.contains(&capability);
        let (methods, withheld): (Vec<Method>, Vec<Method>) =
            Method::ALL.iter().partition(|method| granted(method.capability()));
        let withheld = withheld
            .iter()
            .filter(|_| *reports_reach)
            .map(|method| (method.path(), method.capability()));
        let dynamic = libraries.iter().filter(|library| library.dynamic_code);
        json!({
            "main": format!("plugin:{main}"),
            "methods": methods.iter().map(|method| method.path()).collect::<Vec<_>>(),
            "withheld": withheld.collect::<Vec<_>>(),
            "eval": granted(Capability::Eval),
            "hasStaticLibrary": libraries.iter().any(|library| !library.dynamic_code),
            "dynamicBundles": dynamic.map(|library| format!("bundle:{}", library.name)).collect::<Vec<_>>(),
            "timerLimit": limits.timers,
            "platform": platform::name(),
            "arch": platform::arch(),
            "appVersion": app_version,
        })
        .to_string()
    }

    fn resolve(&self, parent: &str, specifier: &str) -> Result<String, Thrown> {
        #[cfg(test)]
        if specifier == "test:escape" {
            return Err(Thrown::new(super::os::try_to_escape()));
        }
        self.setup.resolve(parent, specifier).map_err(|refusal| {
            if refusal == Refusal::NotPermitted {
                self.reach(Reach::Module(specifier.into()));
            }
            refusal.thrown(specifier)
        })
    }

    fn compile(&self, id: &str) -> Result<Returned, Thrown> {
        let code = match id.split_once(':') {
            Some(("sandbox", name)) => own_script(name).map(Returned::Bytecode),
            Some(("plugin", file)) => self.setup.plugin_code(file),
            Some(("bundle", name)) => {
                self.setup.library(name).map(|_| Returned::Bytecode(self.library_bytecode(name)))
            }
            _ => None,
        };
        self.wishes.borrow_mut().add(Step::Compile(id.into()));
        code.ok_or_else(|| Refusal::NotAvailable.thrown(id))
    }

    fn library_bytecode(&self, name: &str) -> TrustedBytecode {
        let fetch = || TrustedBytecode(self.receiver.borrow_mut().fetch_bytecode(name).leak());
        *self.bytecode.borrow_mut().entry(name.into()).or_insert_with(fetch)
    }

    fn note_effect(&self) {
        self.effects.set(self.effects.get() + 1);
    }

    fn impure(&self, number: f64) -> Result<Datum, Thrown> {
        self.note_effect();
        Ok(Datum::Number(number))
    }

    fn tell(&self, message: ToHost) {
        self.note_effect();
        if !self.muted.get() {
            link::send(&message);
        }
    }

    fn reach(&self, reach: Reach) {
        if self.setup.reports_reach {
            self.tell(ToHost::Reached(reach));
        }
    }

    fn reach_capability(&self, args: Args) -> Result<Datum, Thrown> {
        if let Some(capability) = Capability::named(args.text(0)?) {
            self.reach(Reach::Capability(capability));
        }
        NOTHING
    }

    fn log(&self, args: Args) -> Result<Datum, Thrown> {
        self.tell(ToHost::Log { level: Level::named(args.text(0)?), text: args.text(1)?.into() });
        NOTHING
    }

    fn emit(&self, args: Args) -> Result<Datum, Thrown> {
        self.tell(ToHost::Emit { name: args.text(0)?.into(), json: args.text(1)?.into() });
        NOTHING
    }

    fn preload(&self, args: Args) -> Result<Datum, Thrown> {
        self.wishes.borrow_mut().add(Step::Load(args.text(0)?.into()));
        NOTHING
    }

    fn wake_at(&self, args: Args) -> Result<Datum, Thrown> {
        let delay = Duration::try_from_secs_f64(args.number(0)? / 1e3).ok();
        self.next_timer.set(delay.and_then(|delay| self.started.get().checked_add(delay)));
        NOTHING
    }

    /// After the path, arguments come in pairs: whether the value is JSON, and the value.
    fn call_host(&self, args: Args) -> Result<Datum, Thrown> {
        let path = args.text(0)?.to_owned();
        let mut rest = args.0.into_iter().skip(1);
        let args = std::iter::from_fn(|| match (rest.next()?, rest.next()?) {
            (Datum::Bool(true), Datum::Text(json)) => Some(Datum::Json(json)),
            (_, value) => Some(value),
        });
        let id = self.last_host_call.get() + 1;
        self.last_host_call.set(id);
        self.tell(ToHost::HostCall { id, path, args: args.collect() });
        Ok(Datum::Number(id as f64))
    }

    fn settle(&self, outcome: Result<Datum, Failure>) -> Result<Datum, Thrown> {
        self.outcome.borrow_mut().get_or_insert(outcome);
        NOTHING
    }
}

fn script_error(args: &Args, setup: &Setup) -> ScriptError {
    let text = |index| args.text(index).ok().map(str::to_owned);
    let own_frame = |frame: &&str| !frame.contains("sandbox:") && !frame.ends_with("(native)");
    let frames = args.text(2).unwrap_or_default().lines().filter(own_frame);
    let stack = frames.map(|frame| setup.with_true_column(frame)).collect::<Vec<_>>().join("\n");
    ScriptError {
        name: text(0).unwrap_or_default(),
        message: text(1).unwrap_or_default(),
        stack,
        code: text(3),
        module_name: text(4),
    }
}
