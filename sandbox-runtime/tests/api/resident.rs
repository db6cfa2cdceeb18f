use std::sync::{Arc, Mutex, mpsc};
use std::thread::sleep;
use std::time::Duration;

use futures_lite::future::block_on;
use sandbox_runtime::{Cancel, Error, Limit, Limits, Plugin, PluginEvent, Resident, Sandbox};
use serde_json::{Value, json};

use crate::support::*;

pub fn versioned_source(version: u32) -> String {
    format!(
        "let count = 0;
        exports.activate = ({{ events }}) => {{
          events.emit('up', {version});
          events.on('count', () => events.emit('v{version}', ++count));
          events.on('spin', () => setTimeout(() => {{ for (;;); }}));
          events.on('throw', () => {{ setTimeout(() => null.x); queueMicrotask(() => null.y); null.z; }});
        }};
        exports.deactivate = ({{ events }}) => events.emit('down', {version});
        {}",
        tag_source(&format!("return `{version}:${{count}}`"))
    )
}

fn version(number: u32) -> Plugin {
    script(&versioned_source(number))
}

fn script(source: &str) -> Plugin {
    plugin(json!({}), &[("index.js", source)])
}

pub fn describe(event: PluginEvent) -> String {
    match event {
        PluginEvent::Emitted { name, payload } => format!("{name} {payload}"),
        PluginEvent::Activated(_) => "activated".into(),
        PluginEvent::Failed { error: Error::Timeout(_), retry_in } => {
            format!("timeout {retry_in:?}")
        }
        PluginEvent::Rejected(_) => "rejected".into(),
        other => format!("{other:?}").to_lowercase(),
    }
}

fn start(sandbox: &Sandbox, plugin: &Plugin, config: Value) -> (Resident, mpsc::Receiver<String>) {
    let (sink, events) = mpsc::channel();
    (
        sandbox.activate(plugin, config, move |event| drop(sink.send(describe(event)))).unwrap(),
        events,
    )
}

/// In any order, where two versions speak at once.
#[track_caller]
pub fn expect(events: &mpsc::Receiver<String>, expected: &[&str]) {
    let mut got: Vec<_> = expected.iter().map(|_| events.recv_timeout(PATIENCE).unwrap()).collect();
    let mut expected = expected.to_vec();
    got.sort();
    expected.sort();
    assert_eq!(got, expected);
}

#[test]
fn state_lasts_between_events_but_tags_start_afresh() {
    let sandbox = sandbox();
    let (resident, events) = start(&sandbox, &version(1), Value::Null);
    for event in ["count", "throw", "count"] {
        resident.emit(event, &Value::Null).unwrap();
    }
    for event in ["activated", "up 1", "v1 1", "v1 2"] {
        expect(&events, &[event]);
    }
    assert_eq!(run(&sandbox, &resident.plugin()).unwrap(), "1:0");
    drop(resident);
    assert_eq!(events.try_iter().collect::<Vec<_>>(), ["down 1", "deactivated"]);
}

#[test]
fn config_is_deeply_frozen_and_timers_run_on() {
    let source = "exports.activate = ({ config, events }) => { config.a[0].b = 2; config.c = 3; setInterval(() => events.emit('tick', config), 5); };";
    let (_resident, events) = start(&sandbox(), &script(source), json!({ "a": [{ "b": 1 }] }));
    expect(&events, &["activated", r#"tick {"a":[{"b":1}]}"#, r#"tick {"a":[{"b":1}]}"#]);
}

#[test]
fn a_timer_that_spins_restarts_the_plugin_with_back_off() {
    let (resident, events) = start(&with_timeout(500).build(), &version(1), Value::Null);
    expect(&events, &["activated", "up 1"]);
    for timeout in ["timeout Some(100ms)", "timeout Some(200ms)"] {
        resident.emit("spin", &Value::Null).unwrap();
        expect(&events, &[timeout]);
        resident.emit("count", &Value::Null).unwrap();
        expect(&events, &["activated", "up 1", "v1 1"]);
    }
}

#[test]
fn a_bad_version_leaves_the_old_one_serving() {
    let (resident, events) = start(&with_timeout(500).build(), &version(1), Value::Null);
    expect(&events, &["activated", "up 1"]);
    let bad = [
        "(",
        "throw 1",
        "exports.activate = async ({ events }) => { events.emit('leak'); throw 1; }",
        "exports.activate = () => { for (;;); }",
        "exports.activate = ({ events }) => events.emit('too many', Array(100_002).fill(0))",
    ];
    for (count, source) in bad.into_iter().enumerate() {
        assert!(resident.reload(&script(source)).is_err());
        resident.emit("count", &Value::Null).unwrap();
        expect(&events, &[&format!("v1 {}", count + 1)]);
    }
}

#[test]
fn events_during_a_reload_are_held_for_the_new_version() {
    let (sandbox, log) = with_log(Sandbox::builder());
    let (resident, events) = start(&sandbox, &version(1), Value::Null);
    expect(&events, &["activated", "up 1"]);
    let slow = "const { activate } = exports; exports.activate = async (context) => { console.log(); await new Promise((r) => setTimeout(r, 500)); activate(context); };";
    std::thread::scope(|scope| {
        scope.spawn(|| resident.reload(&script(&(versioned_source(2) + slow))).unwrap());
        log.recv().unwrap();
        resident.emit("count", &Value::Null).unwrap();
    });
    expect(&events, &["activated"]);
    expect(&events, &["up 2", "v2 1", "down 1", "deactivated"]);
}

#[test]
fn large_events_cross_in_both_directions() {
    let source = "exports.activate = ({ events }) => {
        const flood = setInterval(() => events.emit('noise', 'x'.repeat(5e5)), 5);
        events.on('last', () => { clearInterval(flood); events.emit('done', '😀'.slice(0, 1)); });
    };";
    let (resident, events) = start(&sandbox(), &script(source), Value::Null);
    for name in ["big"; 20].into_iter().chain(["last"]) {
        resident.emit(name, &"y".repeat(500_000).into()).unwrap();
        sleep(Duration::from_millis(3));
    }
    let others: Vec<_> =
        events.iter().filter(|event| !event.starts_with("noise")).take(2).collect();
    assert_eq!(others, ["activated", "done \"\u{fffd}\""]);
}

#[test]
fn a_config_past_the_message_limit_is_refused() {
    let sandbox = Sandbox::builder().limits(Limits { message: 1000, ..Limits::default() }).build();
    let refused = sandbox.activate(&version(1), "x".repeat(1000).into(), drop);
    assert!(matches!(refused, Err(Error::Limit { limit: Limit::Message, .. })), "{refused:?}");
}

#[test]
fn a_resident_outlives_the_call_that_activated_it() {
    let cancel = Cancel::default();
    let activate = |sandbox: &Sandbox| start(sandbox, &version(1), Value::Null);
    let (resident, events) = block_on(sandbox().with_cancel(&cancel).spawn(activate));
    cancel.cancel();
    resident.emit("count", &Value::Null).unwrap();
    expect(&events, &["activated", "up 1", "v1 1"]);
    resident.reload(&version(2)).unwrap();

    let refused = sandbox().with_cancel(&cancel).activate(&version(1), Value::Null, drop);
    assert!(matches!(refused, Err(Error::Cancelled)), "{refused:?}");
}

#[test]
fn events_keep_their_order_across_reloads() {
    let echo = script(
        "exports.activate = ({ events }) => events.on('ping', ([number, busy]) => {
          for (const until = Date.now() + busy; Date.now() < until; );
          events.emit('pong', number);
        });",
    );
    // First the plugin is slow with some events, and then the host is.
    for (plugin_takes, host_takes) in [(150, 0), (0, 150)] {
        let (sink, pongs) = mpsc::channel();
        let is_slow = |number: u64| number.is_multiple_of(10);
        let on_event = move |event| {
            if let PluginEvent::Emitted { payload, .. } = event {
                let number = payload.as_u64().unwrap();
                sleep(Duration::from_millis(if is_slow(number) { host_takes } else { 0 }));
                sink.send(number).unwrap();
            }
        };
        let resident = sandbox().activate(&echo, Value::Null, on_event).unwrap();
        for number in 0..40 {
            let busy = if is_slow(number) { plugin_takes } else { 0 };
            resident.emit("ping", &json!([number, busy])).unwrap();
            if number % 10 == 5 {
                sleep(Duration::from_millis(20));
                resident.reload(&echo).unwrap();
            }
        }
        let received: Vec<_> = (0..40).map(|_| pongs.recv_timeout(PATIENCE).unwrap()).collect();
        assert_eq!(received, Vec::from_iter(0..40));
    }
}

#[test]
fn on_event_may_drop_the_last_handle() {
    let slot = Arc::new(Mutex::new(None::<Resident>));
    let (own, (sink, events)) = (slot.clone(), mpsc::channel());
    let on_event = move |event| {
        let name = describe(event);
        if name == "v1 1" {
            drop(own.lock().unwrap().take());
        }
        sink.send(name).unwrap();
    };
    let resident = sandbox().activate(&version(1), Value::Null, on_event).unwrap();
    slot.lock().unwrap().insert(resident).emit("count", &Value::Null).unwrap();
    expect(&events, &["activated", "up 1", "v1 1", "down 1", "deactivated"]);
}
