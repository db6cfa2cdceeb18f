use sandbox_runtime::{ActionKind, Level, Message, Pair, Request, Response, Sandbox};
use serde_json::json;

use crate::support::*;

fn request() -> Request {
    let headers = vec![Pair::new("X-A", "1"), Pair::new("x-a", "2")];
    Request {
        id: "req_1".into(),
        headers,
        parameters: vec![Pair::new("q", "1")],
        ..Request::default()
    }
}

#[test]
fn request_hooks_change_the_request_in_order() {
    let source = "exports.requestHooks = [
        async ({ request }) => { await 0; request.setHeader('X-a', request.getHeader('X-A') * 2); request.addHeader('x-A', 'no'); },
        ({ request }) => {
          request.addParameter('Q', request.getHeaders()[0].value); request.removeParameter('q');
          request.setUrl(`${request.getId()} ${request.getHeader('none')}`); request.setBodyText('text'); request.settingSendCookies(false);
          Object.defineProperty(Object.prototype, 'toJSON', { value() { return this._id ? { ...this, _id: 'other', extra: 1 } : this; } });
        }];";
    let mut changed = request();
    sandbox().run_request_hooks(&plugin(json!({}), &[("index.js", source)]), &mut changed).unwrap();
    let expected = Request {
        url: "req_1 null".into(),
        headers: vec![Pair::new("X-A", "4"), Pair::new("x-a", "2")],
        parameters: vec![Pair::new("Q", "4")],
        body: serde_json::from_value(json!({ "text": "text" })).unwrap(),
        setting_send_cookies: Some(false),
        ..request()
    };
    assert_eq!(changed, expected);
}

#[test]
fn a_failed_hook_changes_nothing() {
    let source = "exports.requestHooks = [({ request }) => { request.setUrl('x'); throw 'no'; }];";
    let mut unchanged = request();
    assert_eq!(
        thrown(
            sandbox()
                .run_request_hooks(&plugin(json!({}), &[("index.js", source)]), &mut unchanged)
        )
        .message,
        "no"
    );
    assert_eq!(unchanged, request());
}

#[test]
fn response_hooks_read_the_request_and_replace_the_body() {
    let source = "exports.responseHooks = [async ({ request, response }) => {
        const facts = [(await response.getBody()).toString('hex'), response.getHeader('X-a'), response.getStatusCode(), Object.keys(request).filter((name) => !/^(get|has)/.test(name))];
        response.setBody(Buffer.from(JSON.stringify(facts)));
    }];";
    let mut response = Response {
        status_code: 201,
        headers: request().headers,
        body: vec![0, 255],
        ..Response::default()
    };
    sandbox()
        .run_response_hooks(&plugin(json!({}), &[("index.js", source)]), &request(), &mut response)
        .unwrap();
    assert_eq!(String::from_utf8(response.body).unwrap(), r#"["00ff",["1","2"],201,[]]"#);
}

#[test]
fn discovery_lists_what_can_then_be_run() {
    let source = "module.exports = { templateTags: [{ name: 'a', args: [{ type: 'string', hide() {} }] }], requestHooks: [() => {}],
        workspaceActions: [{ label: 'Count', action: (context, data) => console.warn(data.requests.length) }] };";
    let (plugin, (sandbox, log)) =
        (plugin(json!({}), &[("index.js", source)]), with_log(Sandbox::builder()));
    let exports = sandbox.discover(&plugin).unwrap();
    assert_eq!(
        (&exports.tags[0].args[..], exports.request_hooks, exports.response_hooks),
        (&[json!({ "type": "string" })][..], 1, 0)
    );
    assert_eq!(exports.actions[0].kind, ActionKind::Workspace);
    sandbox
        .run_action(
            &plugin,
            ActionKind::Workspace,
            &exports.actions[0].label,
            &json!({ "requests": [1, 2] }),
        )
        .unwrap();
    assert_eq!(log.try_recv().unwrap(), Message::Console(Level::Warn, "2".into()));
}
