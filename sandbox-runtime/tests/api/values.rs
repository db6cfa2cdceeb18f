//! Generated JSON values cross every boundary between host and plugin unchanged.

use std::sync::mpsc;

use fastrand::Rng;
use sandbox_runtime::{ActionKind, Context, PluginEvent, Request, Sandbox, calls};
use serde_json::{Map, Value, json};

use crate::support::*;

fn text(random: &mut Rng) -> String {
    let pieces =
        ["a", "é", "😀", "\"", "\\", "\\ud83d", "\0", "\n", "\u{2028}", "\u{feff}", "__proto__"];
    (0..random.usize(..4)).map(|_| random.choice(pieces).unwrap()).collect()
}

fn value(random: &mut Rng, depth: u8) -> Value {
    match random.u8(..if depth == 0 { 6 } else { 8 }) {
        0 => json!(random.choice([Some(true), Some(false), None]).unwrap()),
        1 => random.i64(-(1 << 53)..1 << 53).into(),
        2 => (random.f64() * 360.0 - 180.0).into(),
        3 => f64::from_bits(random.u64(..)).into(),
        4 | 5 => text(random).into(),
        6 => (0..random.u8(..4)).map(|_| value(random, depth - 1)).collect(),
        _ => Map::from_iter((0..random.u8(..4)).map(|_| (text(random), value(random, depth - 1))))
            .into(),
    }
}

/// JavaScript has one type of number, so `1e19` may come back as an integer.
fn with_floats(value: &Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(items) => items.iter().map(with_floats).collect(),
        Value::Object(fields) => fields.iter().map(|(key, it)| (key, with_floats(it))).collect(),
        other => other.clone(),
    }
}

#[test]
fn values_cross_every_boundary_unchanged() {
    let source = "
        const send = (context, value) => context.network.sendRequest(value);
        exports.templateTags = [
          { name: 'argument', run: (context, value) => send(context, value) },
          { name: 'variable', run: (context) => send(context, context.context.value) },
          { name: 'answer', run: async (context, value) => send(context, await send(context, value)) },
        ];
        exports.documentActions = [{ label: 'a', action: send }];
        exports.requestHooks = [({ request }) => request.setBody({ copy: request.getBody().value })];
        exports.activate = ({ config, events }) => {
          events.emit('config', config);
          events.on('ping', (value) => events.emit('pong', value));
        };";
    let plugin = plugin(can("network"), &[("index.js", source)]);
    let (sink, received) = mpsc::channel();
    let sent = sink.clone();
    let host = Sandbox::builder()
        .answer(move |args: calls::SendRequest, _| {
            sent.send(args.request.clone()).unwrap();
            async { Ok(args.request) }
        })
        .build();
    let mut random = Rng::with_seed(12);
    for _ in 0..20 {
        let value: Value = (0..100).map(|_| value(&mut random, 3)).collect();
        let expect = |boundary: &str, got: Value| {
            assert_eq!(with_floats(&got), with_floats(&value), "{boundary}");
        };
        let next = || received.recv_timeout(PATIENCE).unwrap();
        let variables = Map::from_iter([("value".into(), value.clone())]);
        let sandbox = (host.with_plugins([plugin.clone()]))
            .with_context(Context { variables: variables.clone(), ..Context::default() });

        for tag in ["argument", "variable", "answer"] {
            sandbox.run_tag(&plugin, tag, std::slice::from_ref(&value)).unwrap();
            expect(tag, received.try_iter().last().unwrap());
        }
        sandbox.render("{% argument value %}").unwrap();
        expect("template", next());
        sandbox.run_action(&plugin, ActionKind::Document, "a", &value).unwrap();
        expect("action", next());
        let mut request = Request { body: variables, ..Request::default() };
        sandbox.run_request_hooks(&plugin, &mut request).unwrap();
        expect("hook", request.body["copy"].clone());
        let script = format!("module.exports = JSON.parse({})", json!(value.to_string()));
        expect("result", sandbox.evaluate("a.js", &script).unwrap());

        let sink = sink.clone();
        let on_event = move |event| {
            if let PluginEvent::Emitted { payload, .. } = event {
                sink.send(payload).unwrap();
            }
        };
        let resident = sandbox.activate(&plugin, value.clone(), on_event).unwrap();
        expect("config", next());
        resident.emit("ping", &value).unwrap();
        expect("event", next());
    }
}
