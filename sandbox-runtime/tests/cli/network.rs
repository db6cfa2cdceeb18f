//! `--allow-net`, against servers on the loopback interface.

use std::io;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use tiny_http::{Header, Request, Response};

use crate::support::{Run, Scratch, capabilities};

const FETCH: &str = "const options = JSON.parse(args[0]);
    return (await context.network.sendRequestWithoutSideEffects(options)).text();";

/// `/to/STATUS/LOCATION` redirects, `/loop` does so for ever, `/endless` never ends its body,
/// `/pair` waits for a second request, and any other path describes the request.
struct Server {
    host: String,
    paths: Arc<Mutex<Vec<String>>>,
}

impl Server {
    fn start() -> Self {
        let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let (host, paths) = (server.server_addr().to_string(), Arc::<Mutex<Vec<_>>>::default());
        let seen = paths.clone();
        thread::spawn(move || {
            let mut waiting = Vec::new();
            for request in server.incoming_requests() {
                seen.lock().unwrap().push(request.url().to_owned());
                let is_half_a_pair = request.url() == "/pair" && waiting.is_empty();
                waiting.push(request);
                if !is_half_a_pair {
                    waiting.drain(..).for_each(|request| drop(answer(request)));
                }
            }
        });
        Self { host, paths }
    }

    fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.host)
    }
}

fn answer(mut request: Request) -> io::Result<()> {
    let path = request.url().to_owned();
    let redirect = |status: u16, to: &str| {
        Response::empty(status).with_header(Header::from_bytes("Location", to).unwrap())
    };
    if let Some((status, to)) = path.strip_prefix("/to/").and_then(|rest| rest.split_once('/')) {
        return request.respond(redirect(status.parse().unwrap(), to));
    }
    match path.as_str() {
        "/loop" => request.respond(redirect(302, "/loop")),
        "/endless" => request.respond(Response::empty(200).with_data(io::repeat(b'a'), None)),
        _ => {
            let (method, mut body) = (request.method().to_string(), String::new());
            request.as_reader().read_to_string(&mut body)?;
            let mut seen = json!({ "method": method, "path": path, "body": body });
            for Header { field, value } in request.headers() {
                seen[field.to_string().to_lowercase()] = value.as_str().into();
            }
            request.respond(Response::from_string(seen.to_string()).with_status_code(201))
        }
    }
}

fn fetch(request: Value, allowed: &str) -> Run {
    let scratch = Scratch::with_tag(capabilities(&["network"]), FETCH);
    let flag = if allowed.is_empty() { "" } else { "--allow-net" };
    scratch.run(&format!("run p t '{request}' {flag} {allowed}"))
}

#[test]
fn only_allowed_hosts_and_ports_are_reached() {
    let (server, other) = (Server::start(), Server::start());
    let get = |url: &str, allowed: &str| fetch(json!({ "url": url }), allowed);
    for allowed in ["", &other.host, "localhost"] {
        get(&server.url("/"), allowed).fails(1, &["is not allowed", "--allow-net"]);
    }
    let disguised = format!("http://{}@{}/", other.host, server.host);
    get(&disguised, &other.host).fails(1, &["is not allowed"]);
    get(&other.url(&format!("/to/302/{}", server.url("/"))), &other.host).fails(1, &[&server.host]);
    get(&other.url("/to/302/file:///absent"), &other.host).fails(1, &["Only http and https"]);
    assert!(server.paths.lock().unwrap().is_empty());

    for allowed in ["127.0.0.1", &server.host] {
        assert_eq!(get(&server.url("/a"), allowed).json()["path"], "/a");
    }
    for malformed in ["http://127.0.0.1", "*.example", "127.0.0.1:port", "127.0.0.1/a"] {
        get(&server.url("/"), malformed).fails(2, &["HOST:PORT"]);
    }
}

#[test]
fn insomnias_request_model_is_sent() {
    let server = Server::start();
    let request = json!({
        "method": "post",
        "url": server.url("/a?x=1"),
        "parameters": [{ "name": "y", "value": "é" }, { "name": "z", "disabled": true }],
        "headers": [{ "name": "X-A", "value": "1" }, { "name": "Host", "value": "other.example" }],
        "authentication": { "type": "basic", "username": "a", "password": "b" },
        "body": {
            "mimeType": "application/x-www-form-urlencoded",
            "params": [{ "name": "k", "value": "v w" }],
        },
    });
    let seen = fetch(json!({ "request": request }), &server.host).json();
    assert_eq!(
        ["method", "path", "x-a", "host", "authorization", "body"].map(|key| &seen[key]),
        ["POST", "/a?x=1&y=%C3%A9", "1", &server.host, "Basic YTpi", "k=v+w"],
    );
    let upload = json!({ "url": server.url("/"), "body": { "fileName": "p/index.js" } });
    fetch(upload, &server.host).fails(1, &["not supported"]);
}

#[test]
fn redirects_keep_secrets_and_bodies_as_fetch_does() {
    let (server, other) = (Server::start(), Server::start());
    let post = |path: &str| {
        let headers = json!({ "Authorization": "secret" });
        let request =
            json!({ "method": "POST", "url": server.url(path), "headers": headers, "body": "b" });
        let seen = fetch(request, "127.0.0.1").json();
        json!([seen["method"], seen["body"], seen["authorization"]])
    };
    assert_eq!(post("/to/307//a"), json!(["POST", "b", "secret"]));
    assert_eq!(post("/to/303//a"), json!(["GET", "", "secret"]));
    assert_eq!(post(&format!("/to/308/{}", other.url("/"))), json!(["POST", "b", null]));
}

#[test]
fn responses_are_bounded() {
    let server = Server::start();
    let get = |path: &str| fetch(json!({ "url": server.url(path) }), &server.host);
    get("/loop").fails(1, &["Too many redirects"]);
    get("/endless").fails(1, &["Response too large"]);
    let unanswered = json!({ "url": server.url("/pair") });
    fetch(unanswered, &format!("{} --timeout 200ms", server.host)).fails(1, &["timed out"]);
}

#[test]
fn requests_overlap_and_take_no_proxy_from_the_environment() {
    let (server, proxy) = (Server::start(), Server::start());
    let body = "const send = () => context.network.sendRequest({ _id: 'r', url: args[0] });
        const [response] = await Promise.all([send(), send()]);
        const { path } = JSON.parse(await context.util.models.response.getBodyBuffer(response));
        return [response.parentId, response.statusCode, response.statusMessage, path];";
    let scratch = Scratch::with_tag(capabilities(&["network"]), body);
    let mut run =
        scratch.command(&format!("run p t {} --allow-net 127.0.0.1", server.url("/pair")));
    Run::of(run.envs(["http_proxy", "ALL_PROXY"].map(|name| (name, proxy.url("")))))
        .gives("r,201,Created,/pair");
    assert!(proxy.paths.lock().unwrap().is_empty());
}
