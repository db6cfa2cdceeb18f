//! A host with an allocator, a QuickJS and a serde_json of its own. Its workers have them too.

use sandbox_runtime::{Error, Limit, Limits, Sandbox};

#[cfg(not(feature = "jemalloc"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(feature = "jemalloc")]
#[global_allocator]
static ALLOCATOR: tikv_jemallocator::Jemalloc = tikv_jemallocator::Jemalloc;

#[test]
fn workers_start_and_allocate_under_any_memory_limit() {
    for mib in [16, 64, 1024] {
        let limits = Limits { memory: mib << 20, ..Limits::default() };
        let sandbox = Sandbox::builder().limits(limits).build();
        // Each round copies megabytes through the host's allocator, in all far more than the limit.
        let script = "let sum = 0;
            for (let i = 0; i < 300; i++) sum += Buffer.byteLength('é'.repeat(1e6 + 999 * i));
            module.exports = sum";
        assert_eq!(sandbox.evaluate("a.js", script).unwrap(), 689_610_300, "{mib} MiB");
        let too_much = sandbox.evaluate("a.js", &format!("new ArrayBuffer({mib} * 2 ** 20)"));
        assert!(matches!(too_much, Err(Error::Limit { limit: Limit::Memory, .. })), "{too_much:?}");
    }
}

#[test]
fn the_hosts_own_quickjs_works_beside_the_sandbox() {
    let runtime = rquickjs::Runtime::new().unwrap();
    let context = rquickjs::Context::full(&runtime).unwrap();
    let expression = "/(b+)/.exec('abb')[1] + new Date(0).getTime() + [1, 2].map((n) => n * 2)";
    let sandbox = Sandbox::builder().build();
    let script = format!("Promise.reject(1); module.exports = {expression}");
    assert_eq!(sandbox.evaluate("a.js", &script).unwrap(), "bb02,4");
    assert_eq!(context.with(|ctx| ctx.eval::<String, _>(expression).unwrap()), "bb02,4");
}

/// By default, serde_json reads this one as its neighbour.
#[test]
fn floats_are_exact_whatever_features_the_hosts_serde_json_has() {
    let result =
        Sandbox::builder().build().evaluate("a.js", "module.exports = [124.04545108044775]");
    assert_eq!(result.unwrap()[0].as_f64(), Some(124.04545108044775));
}
