//! `sandbox watch`

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{Run, Scratch, modules};

struct Watch {
    child: Child,
    stdout: Lines,
    stderr: Lines,
}

impl Watch {
    fn start(scratch: &Scratch, line: &str) -> Self {
        let mut command = scratch.command(line);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stdout, stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        Self { child, stdout: Lines::of(stdout), stderr: Lines::of(stderr) }
    }

    fn send(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    fn exit_code(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _already_ended = self.child.kill().and_then(|()| self.child.wait());
    }
}

struct Lines(Receiver<String>);

impl Lines {
    fn of(stream: impl Read + Send + 'static) -> Self {
        let (sender, lines) = mpsc::channel();
        let mut read = BufReader::new(stream).lines().map_while(Result::ok);
        thread::spawn(move || read.try_for_each(|line| sender.send(line)));
        Self(lines)
    }

    /// Skips to a line that starts like this.
    #[track_caller]
    fn reach(&self, start: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.0.recv_timeout(Duration::from_secs(60)).ok());
        lines.find(|line| line.starts_with(start)).expect(start)
    }
}

fn version(name: &str) -> String {
    format!(
        "exports.activate = () => console.log('{name} up');
        exports.deactivate = () => console.log('{name} down');"
    )
}

#[test]
fn the_heartbeat_beats_until_a_signal_and_goes_on_after_a_restart() {
    let scratch = Scratch::with_examples();
    scratch.write("config.json", r#"{"heartbeat": {"intervalMs": 5}}"#);
    for (signal, is_first) in [(Signal::INT, true), (Signal::TERM, false)] {
        let mut watch = Watch::start(&scratch, "watch examples/plugins --config config.json");
        assert_eq!(watch.stdout.reach("[") == "[heartbeat] starting after 0 beats", is_first);
        assert_eq!(watch.stdout.reach("[") == r#"[heartbeat] event beat: {"beats":1}"#, is_first);
        watch.send(signal);
        watch.stdout.reach("[heartbeat] stopping after");
        watch.stderr.reach("deactivated: heartbeat");
        assert_eq!(watch.exit_code(), Some(0));
    }
}

#[test]
fn edits_additions_and_removals_are_followed() {
    let scratch = Scratch::project();
    scratch.plugin("plugins/a", Value::Null, &version("one"));
    let watch = Watch::start(&scratch, "watch plugins");
    watch.stdout.reach("[a] one up");

    scratch.write("plugins/a/index.js", "let let");
    watch.stderr.reach("error: a was not loaded: SyntaxError");
    scratch.write("plugins/a/index.js", version(r"two\x1b"));
    assert_eq!(watch.stdout.reach("["), r"[a] two\u001b up");
    assert_eq!(watch.stdout.reach("["), "[a] one down");

    scratch.plugin("plugins/b", modules(&["uuid"]), "console.log(require('uuid').origin)");
    watch.stdout.reach("[b] registry");
    fs::remove_dir_all(scratch.path("plugins/a")).unwrap();
    watch.stdout.reach(r"[a] two\u001b down");
}

#[test]
fn a_plugin_that_hangs_is_reported_and_started_again() {
    let scratch = Scratch::new();
    let source = "exports.activate = () => { setTimeout(() => { for (;;); }, 50) }";
    let watch = Watch::start(scratch.plugin("a", Value::Null, source), "watch . --timeout 500ms");
    assert!(watch.stderr.reach("error: a failed, and starts again in").contains("timed out"));
    watch.stderr.reach("activated: a");
}

#[test]
fn a_second_signal_does_not_wait_for_a_plugin() {
    let scratch = Scratch::new();
    let source = "exports.deactivate = () => { console.log('stuck'); for (;;); }";
    let mut watch = Watch::start(scratch.plugin("a", Value::Null, source), "watch . --timeout 1h");
    watch.stderr.reach("activated: a");
    watch.send(Signal::INT);
    watch.stdout.reach("[a] stuck");
    watch.send(Signal::INT);
    assert_eq!(watch.exit_code(), Some(130));
}

#[test]
fn it_ends_when_nobody_reads() {
    let scratch = Scratch::new();
    scratch.plugin("a", Value::Null, "setInterval(() => console.log(1), 5)");
    let (_, unread) = std::io::pipe().unwrap();
    Run::of(scratch.command("watch .").stdout(unread)).ok();
}

#[test]
fn what_cannot_work_is_refused_at_the_start() {
    let scratch = Scratch::project();
    scratch.run("watch absent").fails(2, &["cannot watch absent"]);
    scratch.run("watch . --first-party").fails(2, &["--first-party"]);
    scratch.write("vendored/dist/registry.bin", "").plugin("plugins/a", Value::Null, "");
    Watch::start(&scratch, "watch plugins").stderr.reach("warning: no library is available");
    scratch.plugin("plugins/b", modules(&["uuid"]), "");
    scratch.run("watch plugins").fails(2, &["damaged", "cargo vendored regen"]);
}
