//! Tests that need to stand inside a worker, or to be one.

use std::rc::Rc;

use super::engine::{Engine, Natives, Returned, TrustedBytecode};
use super::heap::Heap;
use crate::datum::{Args, Datum, Thrown};

#[cfg(target_os = "linux")]
#[test]
fn a_worker_cannot_reach_the_system() {
    let script = "try { require('test:escape'); } catch (error) { module.exports = JSON.parse(error.message); }";
    let attempts = crate::Sandbox::builder().build().evaluate("index.js", script).unwrap();
    let attempts = attempts.as_object().unwrap();
    assert_eq!(attempts.len(), 7);
    assert!(attempts.values().all(|errno| errno == libc::EPERM), "{attempts:?}");
}

struct Echo;

impl Natives for Echo {
    fn names(&self) -> Vec<(&'static str, &'static str)> {
        vec![("test", "echo")]
    }

    fn call(
        &self,
        _: usize,
        mut args: Args,
        _: &mut dyn Iterator<Item = String>,
    ) -> Result<Returned, Thrown> {
        args.0.pop().map(Returned::Datum).ok_or_else(|| Thrown::new("nothing").code("EMPTY"))
    }
}

/// In this process, so that valgrind can watch it.
#[test]
fn restoring_forgets_all_and_frees_nothing_twice() {
    let boot = "module.exports = ({ test }) => {
        let kept = [];
        return (operation, size) => {
          if (operation === 'expect' && kept.length !== size) throw new Error(`kept ${kept.length}`);
          if (operation === 'expect') return;
          kept.push(test.echo(new Uint8Array(size)), test.echo('é\\ud800'.repeat(size % 999)));
          try { test.echo(); } catch (error) { error.cycle = error; }
          Promise.resolve().then(() => kept.push(0));
          if (operation === 'wreck') delete test.echo;
        };
    };";
    let boot = TrustedBytecode(crate::compile("boot", boot).unwrap().leak());
    let heap = Heap::new(64 << 20, || panic!("out of memory")).unwrap();
    let mut engine = Engine::start(heap, 256 << 10, Rc::new(Echo), boot).unwrap();
    let (mut random, mut saved) = (fastrand::Rng::with_seed(1), 0.0);
    for round in 0..200 {
        let keeps = round % 40 == 0;
        let size = if keeps { 9 } else { random.u32(..4 << 20) };
        engine
            .dispatch(if keeps { "keep" } else { "wreck" }, vec![Datum::Number(size.into())])
            .unwrap();
        if keeps {
            while engine.run_job() {}
            engine.save();
            saved += 3.0;
        }
        engine.restore();
        assert!(!engine.run_job());
        engine.dispatch("expect", vec![Datum::Number(saved)]).unwrap();
    }
}
