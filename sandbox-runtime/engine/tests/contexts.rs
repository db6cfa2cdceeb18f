//! What the parity tests of the runtime cannot see from inside a sandbox.

use std::mem::ManuallyDrop;

use jiff::tz::{Offset, TimeZone};
use rquickjs::{Context, Runtime};
use sandbox_engine::Settings;

fn corrected(runtime: &Runtime) -> ManuallyDrop<Context> {
    let context = ManuallyDrop::new(Context::full(runtime).unwrap());
    let settings = Box::leak(Box::new(Settings {
        time_zone: TimeZone::fixed(Offset::from_seconds(7).unwrap()),
        zone_name: |_, _| String::new(),
        own_files: c"own:",
    }));
    // SAFETY: the context is whole, stays on this thread, and is never dropped.
    unsafe { sandbox_engine::correct(context.as_raw(), settings) }.unwrap();
    context
}

fn evaluate(context: &Context, script: &str) -> String {
    context.with(|ctx| ctx.eval(script).unwrap())
}

#[test]
fn a_hosts_own_context_stays_as_it_was_but_for_bigint() {
    let probe = "[
        /(a)/.test('a') && RegExp.$1,
        new Error().stack.startsWith('Error'),
        [3, 1, 2].sort((a, b) => a > b).join(''),
        Date.parse('2024-03-10t00:00z'),
        new Date(1e12).getSeconds(),
        -2n < -5.5,
    ].map(String).join(' ')";
    let runtime = Runtime::new().unwrap();
    assert_eq!(evaluate(&corrected(&runtime), probe), "a true 312 1710028800000 47 false");
    assert_eq!(
        evaluate(&Context::full(&runtime).unwrap(), probe),
        "undefined false 123 NaN 40 false"
    );
}

#[test]
fn a_callee_is_named_in_a_long_function_unless_its_arguments_are_very_long() {
    let context = corrected(&Runtime::new().unwrap());
    for (statements, arguments, callee) in
        [(20_000, 0, "api.absent"), (20_000, 500, "api.absent"), (0, 5000, "(intermediate value)")]
    {
        let before = "if (api.a) api.b = api.c ? 1 : 2;".repeat(statements);
        let call = format!("api.absent({})", "api.a,".repeat(arguments));
        let script =
            format!("try {{ (api => {{ {before} {call} }})({{}}) }} catch (e) {{ e.message }}");
        assert_eq!(evaluate(&context, &script), format!("{callee} is not a function"));
    }
}
