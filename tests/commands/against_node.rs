//! `test NAME --node --probe`.

use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};

use serde_json::json;

use crate::support::project::{Outcome, Project};

const PROBE: &str = "test left --node --probe";
/// Defines `inNode` and `real`, which is a `require` that the bundler leaves alone.
const PRELUDE: &str = "const inNode = Boolean(process.execArgv?.length);
const real = (name) => process.mainModule.require(name);";

fn with(source: &str) -> Project {
    let project = Project::new(&["left@1.0.0"]);
    project.publish("left@1.0.0", &format!("{PRELUDE}\n{source}"), json!({}));
    project.run("add left --no-behaviour").ok();
    project
}

#[test]
fn it_needs_a_name_and_a_node_that_can_be_confined() {
    let project = with("exports.same = (text) => text;");
    project.refuses("test left --probe", 2).says(&["--node"]);
    project.refuses("test --node --probe", 2).says(&["NAME"]);
    let with_path = |path: &std::path::Path| Outcome::of(project.command(PROBE).env("PATH", path));
    let folder = tempfile::tempdir().unwrap();
    with_path(folder.path()).exits(2).says(&["could not run Node", "install Node"]);
    std::os::unix::fs::symlink("/bin/echo", folder.path().join("node")).unwrap();
    with_path(folder.path()).exits(2).says(&["no permission model"]);
}

#[test]
#[ignore = "needs Node"]
fn equal_answers_pass_whatever_the_clock_and_the_output() {
    let project = with(
        "exports.upper = (text) => text.toUpperCase();
        exports.stamp = async () => [Date.now(), Math.random(), new Date(0).getHours()];
        exports.talk = () => { if (inNode) real('fs').writeSync(1, 'noise'); return 1; };",
    );
    project.refuses(PROBE, 0).prints(&["left in the sandbox and in Node: no difference in"]);
}

#[test]
#[ignore = "needs Node"]
fn a_difference_is_shrunk_and_fails_the_command() {
    let project = with(
        "exports.cut = (text) => typeof text === 'string' && text.includes(',') && inNode;
        exports.lacks = () => typeof WebAssembly.validate;",
    );
    project.refuses(PROBE, 1).says(&["answers otherwise in the sandbox"]).prints(&[
        "2 differences",
        "lib.cut(',')\n    sandbox  false\n    Node     true",
        "sandbox  throws ReferenceError\n    Node     'function'",
    ]);
}

#[test]
#[ignore = "needs Node"]
fn a_hang_in_node_ends_and_what_was_not_compared_does_not_pass() {
    with("exports.spin = () => { while (inNode); };")
        .refuses(PROBE, 2)
        .says(&["no call was answered"]);
    with("if (inNode) throw new Error('not here');").refuses(PROBE, 2).says(&["not here"]);
}

#[test]
#[ignore = "needs Node"]
fn node_cannot_write_start_programs_use_the_network_or_see_the_environment() {
    let folder = tempfile::tempdir().unwrap();
    let private = folder.path().join("private");
    std::fs::write(&private, "kept").unwrap();
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0"), UdpSocket::bind("127.0.0.1:0"));
    let (tcp, udp) = (tcp.unwrap(), udp.unwrap());
    let [tcp_port, udp_port] = [tcp.local_addr(), udp.local_addr()].map(|it| it.unwrap().port());
    // Each tells how it was refused, which shows as a difference from the sandbox.
    let project = with(&format!(
        "const folder = {folder:?};
        let count = 0;
        const tried = (act, own = count++) => async () =>
          inNode ? (async () => act())().catch((it) => it.code) : own;
        const failure = (socket) => new Promise((_, reject) => socket.on('error', reject));
        exports.write = tried(() => real('fs').writeFileSync(folder + '/private', 'lost'));
        exports.beside = tried(() => real('fs').writeFileSync('new', ''));
        exports.read = tried(() => real('fs').readFileSync(folder + '/private', 'utf8'));
        exports.start = tried(() => real('child_process').execFileSync('/bin/mkdir', [folder + '/new']));
        exports.tcp = tried(() => failure(real('net').connect({tcp_port}, '127.0.0.1')));
        exports.udp = tried(() => {{
          const socket = real('dgram').createSocket('udp4');
          socket.send('x', {udp_port}, '127.0.0.1');
          return failure(socket);
        }});
        exports.environment = tried(() => Object.keys(process.env).sort().join());",
        folder = folder.path()
    ));
    let printed = project.refuses(PROBE, 1).stdout;
    let in_node = |name: &str| {
        let mut lines = printed.lines().skip_while(|it| !it.contains(&format!("lib.{name}(")));
        lines.nth(2).unwrap_or_else(|| panic!("no {name} in {printed}")).to_owned()
    };
    for name in ["write", "beside", "read", "start"] {
        assert!(in_node(name).contains("ERR_ACCESS_DENIED"), "{printed}");
    }
    for name in ["tcp", "udp"] {
        assert!(
            in_node(name).contains("'EPERM'") || in_node(name).contains("'EACCES'"),
            "{printed}"
        );
    }
    assert!(in_node("environment").ends_with("'NODE_ENV,TZ'"), "{printed}");
    assert_eq!(std::fs::read_to_string(private).unwrap(), "kept");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).unwrap();
    assert_eq!(tcp.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    assert_eq!(udp.recv(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);
}
