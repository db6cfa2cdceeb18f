//! TLS and proxies.

use std::io::{self, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::thread::{self, JoinHandle};

use loopback_registry::{Fault, HttpAnswer, LoopbackRegistry, SeenRequest, Server};

use super::world::{TestWorld, assert_says, key};

fn trusting_tls_world() -> TestWorld {
    let world = TestWorld::around(LoopbackRegistry::start_tls());
    world.write(
        "project/certs/ca.pem",
        &format!("\u{feff}{}", world.registry.certificate().replace('\n', "\r\n")),
    );
    world.npmrc("cafile=certs/ca.pem");
    world
}

#[test]
fn trusts_cafile() {
    let world = trusting_tls_world();
    assert_eq!(world.fetch_left().unwrap(), world.left);
}

#[cfg(target_os = "linux")]
#[test]
fn trusts_the_system_s_certificates() {
    if super::world::is_rerun_after("export SSL_CERT_FILE=system.pem") {
        let world = TestWorld::around(LoopbackRegistry::start_tls());
        std::fs::write("system.pem", world.registry.certificate()).unwrap();
        assert_eq!(world.fetch_left().unwrap(), world.left);
    }
}

#[test]
fn refuses_an_unknown_certificate_even_without_strict_ssl() {
    let world = TestWorld::around(LoopbackRegistry::start_tls());
    world.npmrc("strict-ssl=false");
    assert_says(&world.fetch_left().unwrap_err(), &["certificate", "cafile"]);
    assert!(world.registry.requests().is_empty());
}

#[test]
fn refuses_a_redirect_out_of_tls() {
    let (world, plain) = (trusting_tls_world(), LoopbackRegistry::start());
    world.registry.fail("/left", usize::MAX, Fault::RedirectTo(plain.url()));
    assert_says(&world.fetch_left().unwrap_err(), &["from HTTPS to HTTP"]);
    assert!(plain.requests().is_empty());
}

#[test]
fn chooses_the_proxy_as_npm_does() {
    for (settings, variables, is_proxied) in [
        ("proxy=PROXY", &[][..], true),
        ("https-proxy=PROXY", &[], true),
        ("", &[("HTTP_PROXY", "PROXY")], true),
        ("", &[("https_proxy", "PROXY")], true),
        ("", &[("npm_config_https_proxy", "PROXY")], true),
        ("proxy=PROXY\nnoproxy=27.0.0.1,", &[], true),
        ("proxy=PROXY\nnoproxy=a.example, 127.0.0.1", &[], false),
        ("proxy=PROXY", &[("NO_PROXY", "*")], false),
        ("proxy=false", &[("HTTP_PROXY", "PROXY")], false),
    ] {
        let mut world = TestWorld::new();
        let proxy = Server::start(None, |_| HttpAnswer::ok(r#"{"versions": {}}"#));
        world.npmrc(&settings.replace("PROXY", &proxy.url()));
        for (name, value) in variables {
            world.set(name, &value.replace("PROXY", &proxy.url()));
        }
        world.online().packument("left").unwrap();
        let asked: Vec<_> = proxy.requests().into_iter().map(|it| it.target).collect();
        let expected = Vec::from_iter(is_proxied.then(|| format!("{}left", world.registry.url())));
        assert_eq!(asked, expected, "{settings} {variables:?}");
        assert_eq!(world.registry.requests().is_empty(), is_proxied);
    }
}

#[test]
fn tunnels_tls_and_keeps_each_secret_with_its_owner() {
    let mut world = trusting_tls_world();
    let key = key(&world.registry);
    let (proxy, connect) = tunnel_to(key.trim_matches('/').to_owned());
    world.set("HTTPS_PROXY", &format!("http://me:p%40ss@{proxy}"));
    world.set(&format!("npm_config_{key}:_authToken"), "s3cret");
    world.registry.require_authorization("Bearer s3cret");
    assert_eq!(world.fetch_left().unwrap(), world.left);

    assert!(world.registry.requests().iter().all(|it| it.header("proxy-authorization").is_none()));
    // Ends the wait for a client that never came.
    drop(TcpStream::connect(&proxy));
    let connect = connect.join().unwrap();
    assert_eq!((&*connect.method, &*connect.target), ("CONNECT", key.trim_matches('/')));
    assert_eq!(connect.header("proxy-authorization"), Some("Basic bWU6cEBzcw=="));
    assert_eq!(connect.header("authorization"), None);
}

#[test]
fn a_proxy_s_refusal_is_named() {
    let world = trusting_tls_world();
    let proxy = Server::start(None, |_| HttpAnswer::status(407));
    world.npmrc(&format!("https-proxy={}", proxy.url().replace("//", "//me:s3cret@")));
    let error = world.fetch_left().unwrap_err();
    assert_says(&error, &["unreachable", "407", "`proxy`"]);
    assert!(!format!("{error:?}").contains("s3cret"));
}

/// A proxy for one connection to one server. Gives its address, and then the request it got.
fn tunnel_to(server: String) -> (String, JoinHandle<SeenRequest>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let proxy = thread::spawn(move || {
        let (mut client, _) = listener.accept().unwrap();
        let request = SeenRequest::read(&mut BufReader::new(&client)).unwrap();
        let server = TcpStream::connect(server).unwrap();
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        for (from, to) in [(&client, &server), (&server, &client)] {
            let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
            thread::spawn(move || io::copy(&mut from, &mut to));
        }
        request
    });
    (address, proxy)
}
