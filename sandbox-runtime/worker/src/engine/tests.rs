//! The engine in this very process, so that valgrind can watch it.

use std::rc::Rc;

use serde::Deserialize;

use super::argument::{Argument, Bytes};
use super::code::TrustedBytecode;
use super::heap::Heap;
use super::natives::Natives;
use super::plain_value::PlainValue;
use super::quickjs::Engine;
use super::thrown::Thrown;
use crate::compile::compile;

struct Echo;

#[derive(Deserialize)]
struct Echoed {
    bytes: Option<Bytes>,
    text: Option<String>,
}

impl Natives for Echo {
    fn names(&self) -> Vec<(&'static str, &'static str)> {
        vec![("test", "echo")]
    }

    fn call(&self, _: usize, argument: Argument<'_>) -> Result<PlainValue, Thrown> {
        argument.pass_to(|Echoed { bytes, text }| {
            let echo = bytes.map(|bytes| bytes.into_vec().into()).or(text.map(PlainValue::Text));
            echo.ok_or_else(|| Thrown::new("nothing").code("EMPTY"))
        })
    }
}

#[test]
fn restoring_forgets_all_and_frees_nothing_twice() {
    let boot = "module.exports = ({ test }) => {
        let kept = [];
        return ({ operation, size }) => {
          if (operation === 'expect' && kept.length !== size) throw new Error(`kept ${kept.length}`);
          if (operation === 'expect') return;
          kept.push(test.echo({ bytes: new Uint8Array(size) }), test.echo({ text: 'é\\ud800'.repeat(size % 999) }));
          try { test.echo({}); } catch (error) { error.cycle = error; }
          Promise.resolve().then(() => kept.push(0));
          if (operation === 'wreck') delete test.echo;
        };
    };";
    // SAFETY: this engine compiles the bytes right here.
    let boot = unsafe { TrustedBytecode::new(compile("boot", boot).unwrap().leak()) };
    let heap = Heap::new(64 << 20, || panic!("out of memory")).unwrap();
    let settings = sandbox_engine::Settings {
        time_zone: jiff::tz::TimeZone::UTC,
        zone_name: |_, _| String::new(),
        own_files: c"own:",
    };
    let mut engine = Engine::start(heap, 256 << 10, settings, Rc::new(Echo), boot).unwrap();
    let operation = |name: &str, size: f64| {
        PlainValue::Object(vec![("operation", name.into()), ("size", size.into())])
    };
    let (mut random, mut saved) = (fastrand::Rng::with_seed(1), 0.0);
    for round in 0..200 {
        let keeps = round % 40 == 0;
        let size = if keeps { 9 } else { random.u32(..4 << 20) };
        engine.dispatch(operation(if keeps { "keep" } else { "wreck" }, size.into())).unwrap();
        if keeps {
            while engine.run_job() {}
            engine.save();
            saved += 3.0;
        }
        engine.restore();
        assert!(!engine.run_job());
        engine.dispatch(operation("expect", saved)).unwrap();
    }
}
