//! `--context`: variables, meta and models.

use serde_json::{Value, json};

use crate::support::{Run, Scratch, capabilities};

fn evaluate(expression: &str, context: &Value) -> Run {
    let body =
        format!("const {{ models }} = context.util; return JSON.stringify(await {expression})");
    (Scratch::with_tag(capabilities(&["credentials"]), &body))
        .write("context.json", format!("\u{feff}{context:#}").replace('\n', "\r\n"))
        .run("run p t --context context.json --first-party")
}

#[test]
fn plain_data_reaches_the_plugin() {
    let context = json!({ "variables": { "a": [1] }, "meta": { "b": 2 }, "renderPurpose": "send" });
    let seen = evaluate("[context.context, context.meta, context.renderPurpose]", &context).json();
    assert_eq!(seen, json!([{ "a": [1] }, { "b": 2 }, "send"]));
}

#[test]
fn models_are_found_by_id() {
    let context = json!({ "models": {
        "workspaces": [{ "_id": "w" }],
        "requestGroups": [{ "_id": "g", "parentId": "w" }],
        "requests": [{ "_id": "r", "parentId": "g" }],
        "oAuth2Tokens": [{ "parentId": "r", "accessToken": "token" }],
        "responses": [{ "_id": "old", "parentId": "r" }, { "_id": "new", "parentId": "r", "body": "é" }],
        "cloudCredentials": [{ "_id": "c", "key": 1 }],
        "settings": { "theme": "dark" },
    } });
    for (expression, expected) in [
        ("models.request.getById('r')", json!({ "_id": "r", "parentId": "g" })),
        ("models.request.getById('w')", json!(null)),
        ("models.workspace.getById('w')", json!({ "_id": "w" })),
        ("(await models.oAuth2Token.getByRequestId('r')).accessToken", json!("token")),
        ("(await models.response.getLatestForRequestId('r'))._id", json!("new")),
        ("String(await models.response.getBodyBuffer({ _id: 'new' }))", json!("é")),
        ("models.settings.get()", json!({ "theme": "dark" })),
        ("(await models.cookieJar.getOrCreateForParentId('w')).cookies", json!([])),
        ("models.cloudCredential.getById('c')", json!({ "_id": "c", "key": 1 })),
        (
            "models.cloudCredential.update({ _id: 'c' }, { _id: 'x', key: 2 })",
            json!({ "_id": "c", "key": 2 }),
        ),
        (
            "(await models.request.getAncestors({ _id: 'r', parentId: 'x' })).map((m) => m._id)",
            json!(["g", "w"]),
        ),
    ] {
        assert_eq!(evaluate(expression, &context).json(), expected, "{expression}");
    }
    evaluate("models.response.getBodyBuffer({ bodyPath: 'context.json' })", &context)
        .fails(1, &["No response has the _id"]);
}

#[test]
fn cookies_match_by_domain_path_scheme_and_expiry() {
    let context = json!({ "models": { "cookieJars": [{ "parentId": "w", "cookies": [
        { "key": "host", "domain": "api.example.com", "hostOnly": true },
        { "key": "parent", "domain": ".example.com", "path": "/v1" },
        { "key": "parent only", "domain": "example.com", "hostOnly": true },
        { "key": "suffix", "domain": "ample.com" },
        { "key": "half a path", "domain": "example.com", "path": "/v" },
        { "key": "secure", "domain": "example.com", "secure": true },
        { "key": "expired", "domain": "example.com", "expires": "2001-01-01T00:00:00.000Z" },
    ] }] } });
    let cookies = "await models.cookieJar.getCookiesForUrl('w', 'http://api.example.com/v1/a')";
    let keys = evaluate(&format!("({cookies}).map((cookie) => cookie.key)"), &context).json();
    assert_eq!(keys, json!(["host", "parent"]));
}

#[test]
fn a_faulty_file_is_refused() {
    let misspelt = evaluate("1", &json!({ "varibles": {} }));
    misspelt.fails(2, &["context.json", "`varibles`", "`variables`", "line 2", "hint:"]);
    evaluate("1", &json!({ "models": { "request": [] } })).fails(2, &["`requests`"]);
    Scratch::with_tag(Value::Null, "").run("run p t --context none.json").fails(2, &["none.json"]);
    let looped = json!({ "models": {
        "requests": [{ "_id": "r", "parentId": "g" }],
        "requestGroups": [{ "_id": "g", "parentId": "g" }],
    } });
    evaluate("models.request.getAncestors({ _id: 'r' })", &looped).fails(1, &["loop"]);
}
