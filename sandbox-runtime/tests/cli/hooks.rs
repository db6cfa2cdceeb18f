//! `sandbox hook` and `sandbox action`.

use serde_json::{Value, json};

use crate::support::Scratch;

#[test]
fn request_hooks_change_the_request_in_order() {
    let source = "exports.requestHooks = [
        async ({ request }) => {
            await null;
            request.setUrl(request.getUrl() + request.getEnvironmentVariable('path'));
            request.setMethod('PUT');
            request.setHeader('accept', request.getHeader('ACCEPT') + '!');
            request.addHeader('ACCEPT', 'ignored');
            request.removeHeader('old');
            request.setParameter('Q', '2');
            request.setBodyText('text');
            request.setAuthenticationParameter('token', 'abc');
            request.settingFollowRedirects(false);
        },
        ({ request }) => request.setCookie('method', request.getMethod()),
    ];";
    let input = json!({ "request": {
        "_id": "r", "url": "https://example.com", "description": "kept",
        "headers": [{ "name": "Accept", "value": "a" }, { "name": "OLD", "value": "b" }],
        "parameters": [{ "name": "q", "value": "1" }],
    } });
    let output = (Scratch::new().plugin("p", Value::Null, source))
        .write("c.json", r#"{"variables": {"path": "/a"}}"#)
        .run_with_input("hook p request --context c.json", format!("\u{feff}{input}"))
        .json();
    let expected = json!({ "request": {
        "_id": "r", "name": "", "url": "https://example.com/a", "method": "PUT",
        "description": "kept",
        "headers": [{ "name": "Accept", "value": "a!" }],
        "parameters": [{ "name": "q", "value": "1" }, { "name": "Q", "value": "2" }],
        "cookies": [{ "name": "method", "value": "PUT" }],
        "body": { "text": "text" },
        "authentication": { "token": "abc" },
        "settingFollowRedirects": "off",
    } });
    assert_eq!(output, expected);
}

#[test]
fn response_hooks_change_the_body_and_cannot_change_the_request() {
    let source = "exports.responseHooks = [async ({ request, response }) => {
        console.log(typeof request.setUrl, request.getUrl(), response.getStatusCode());
        response.setBody((await response.getBody()).reverse());
    }];";
    let scratch = Scratch::new();
    scratch.plugin("p", Value::Null, source);
    let run = |response: Value| {
        let input = json!({ "request": { "url": "u" }, "response": response });
        scratch.run_with_input("hook p response", input.to_string())
    };
    let text = run(json!({ "statusCode": 404, "body": "abc" }));
    assert_eq!(text.stderr, "[p] undefined u 404\n");
    assert_eq!(text.json()["response"]["body"], "cba");
    assert_eq!(run(json!({ "bodyBase64": "AP8=" })).json()["response"]["bodyBase64"], "/wA=");
    run(json!({ "body": "", "bodyBase64": "" })).fails(2, &["both"]);
    run(Value::Null).fails(2, &["no \"response\""]);
    scratch.run_with_input("hook p request", r#"{"url": "u"}"#).fails(2, &["`url`", "hint:"]);
}

#[test]
fn each_kind_of_action_gets_its_data() {
    let source = "for (const kind of ['request', 'requestGroup', 'workspace', 'document'])
        exports[kind + 'Actions'] = [
            { label: 'Go on', action: (context, data) => console.log(kind, data.n, context.meta) }];";
    let scratch = Scratch::new();
    scratch.plugin("p", Value::Null, source).write("data.json", r#"{"n": 5}"#);
    for (kind, export) in [
        ("request", "request"),
        ("group", "requestGroup"),
        ("workspace", "workspace"),
        ("document", "document"),
    ] {
        let run = scratch.run(&format!("action p {kind} 'Go on' data.json")).ok();
        assert_eq!(run.stderr, format!("[p] {export} 5 {{}}\n"));
    }
    scratch.run_with_input("action p group Stop", "{}").fails(1, &["'Stop' not found", "'Go on'"]);
}
