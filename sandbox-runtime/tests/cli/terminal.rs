//! Prompts, colour and escaping, on a pseudo-terminal and off one.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::fs::{Mode, OFlags};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, tcgetattr};
use serde_json::Value;

use crate::support::{Run, Scratch, capabilities};

/// Clears the screen, sets the title, returns the cursor and reverses the text.
const STEERING: &str = r"'\x1b[2J\x9b0;t\x07\r\u202e'";
const SPELT_OUT: &str = r"\u001b[2J\u009b0;t\u0007\u000d\u202e";

struct Terminal {
    child: Child,
    keyboard: File,
    screen: Vec<u8>,
    /// The program's end.
    device: File,
}

impl Terminal {
    fn start(command: &mut Command) -> Self {
        let keyboard = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        grantpt(&keyboard).and_then(|()| unlockpt(&keyboard)).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let name = ptsname(&keyboard, Vec::new()).unwrap();
        let device = File::from(rustix::fs::open(name, flags, Mode::empty()).unwrap());
        let end = || device.try_clone().unwrap();
        let child = command.env("TERM", "xterm").stdin(end()).stdout(end()).stderr(end()).spawn();
        Self { child: child.unwrap(), keyboard: keyboard.into(), screen: vec![], device }
    }

    fn wait_for(&mut self, text: &str) -> &mut Self {
        while !self.screen.ends_with(text.as_bytes()) {
            let mut byte = [0];
            self.keyboard.read_exact(&mut byte).unwrap();
            self.screen.extend(byte);
        }
        self
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// All that was shown by the time the program ended.
    fn finish(&mut self) -> String {
        self.child.wait().unwrap();
        self.device.write_all(b"\0").unwrap();
        self.wait_for("\0").screen.pop();
        String::from_utf8_lossy(&self.screen).replace("\r\n", "\n")
    }
}

#[test]
fn a_prompt_waits_for_the_person_past_the_timeout() {
    let body = "const name = await context.app.prompt('Name', { label: 'First' });
        const city = await context.app.prompt('City', { defaultValue: 'Oslo' });
        const secret = await context.app.prompt('Secret', { inputType: 'password' });
        return [name, city, secret.length, await context.app.prompt('More').catch((e) => e.message)];";
    let scratch = Scratch::with_tag(capabilities(&["app"]), body);
    let mut terminal =
        Terminal::start(scratch.command("run p t --timeout 1s").env("NO_COLOR", "1"));
    terminal.wait_for("> ");
    std::thread::sleep(Duration::from_millis(1100));
    terminal.press("Ada\n").wait_for("[Oslo]\r\n> ").press("\n");
    terminal.wait_for("Secret\r\n> ").press("hidden\n").wait_for("More\r\n> ").press("\x04");
    let screen = terminal.finish();
    assert!(
        screen.starts_with("[p] Name: First\n> Ada\n") && !screen.contains("hidden"),
        "{screen}"
    );
    assert!(screen.ends_with("Ada,Oslo,6,The prompt was cancelled\n"), "{screen}");
}

#[test]
fn a_hidden_prompt_that_is_left_open_does_not_leave_typing_hidden() {
    let body = "context.app.prompt('Secret', { inputType: 'password' });
        while (!(await context.util.readFile('go').catch(() => {})));";
    let scratch = Scratch::with_tag(capabilities(&["app", "fs-read"]), body);
    let mut terminal = Terminal::start(&mut scratch.command("run p t --allow-read ."));
    let echoes =
        |on: &Terminal| tcgetattr(&on.device).unwrap().local_modes.contains(LocalModes::ECHO);
    assert!(!echoes(terminal.wait_for("> ")));
    scratch.write("go", "on");
    terminal.finish();
    assert!(echoes(&terminal));
}

#[test]
fn without_a_terminal_a_prompt_rejects_and_an_alert_shows() {
    let body = "await context.app.alert('Note', 'this'); await context.app.prompt('Name')";
    let scratch = Scratch::with_tag(capabilities(&["app"]), body);
    let (open_and_silent, _writer) = std::io::pipe().unwrap();
    Run::of(scratch.command("run p t").stdin(Stdio::from(open_and_silent)))
        .fails(1, &["[p] Note: this\n", "Cannot prompt for 'Name'"]);
}

#[test]
fn a_result_is_exact_in_a_pipe_and_text_on_a_terminal() {
    let scratch = Scratch::with_tag(Value::Null, &format!("return {STEERING}"));
    scratch.run("run p t").gives("\x1b[2J\u{9b}0;t\x07\r\u{202e}");
    let screen = Terminal::start(&mut scratch.command("run p t")).finish();
    assert_eq!(screen, format!("{SPELT_OUT}\n"));
}

#[test]
fn a_plugins_text_on_stderr_is_escaped_and_starts_no_line() {
    let body = format!(
        "const text = {STEERING} + '\\n::error::forged';
        console.log(text);
        await context.app.alert(text);
        throw Object.assign(new Error(text), {{ code: text, stack: text }});"
    );
    let stderr =
        Scratch::with_tag(capabilities(&["app"]), &body).run("run p t").fails(1, &[]).stderr;
    assert_eq!(stderr.matches(SPELT_OUT).count(), 5, "{stderr}");
    for line in stderr.lines() {
        assert!(["[p] ", "error: ", "  | "].iter().any(|start| line.starts_with(start)), "{line}");
    }
}

#[test]
fn colour_follows_the_terminal_and_no_color() {
    let scratch = Scratch::with_tag(Value::Null, "throw 'failed'");
    assert!(Terminal::start(&mut scratch.command("run p t")).finish().starts_with("\x1b["));
    let plain = Terminal::start(scratch.command("run p t").env("NO_COLOR", "1")).finish();
    assert_eq!(plain, "error: failed\n");
    assert_eq!(scratch.run("run p t").stderr, plain);
}
