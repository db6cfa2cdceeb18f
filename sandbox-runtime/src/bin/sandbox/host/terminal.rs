//! `context.app`, as far as a terminal can play it.

use std::io::{self, BufRead, IsTerminal};
use std::path::Path;
use std::sync::OnceLock;

use rustix::termios::{LocalModes, OptionalActions, Termios, tcgetattr, tcsetattr};
use sandbox_runtime::{Builder, HostCall, HostError, Method};
use serde::Deserialize;

use crate::output;

pub fn handle(builder: Builder) -> Builder {
    builder
        .handle(Method::Prompt, prompt)
        .handle(Method::Alert, |call| async move {
            let lines: [Option<String>; 2] = [call.arg(0)?, call.arg(1)?];
            show(&call, &lines.into_iter().flatten().collect::<Vec<_>>().join(": "))
        })
        .handle(Method::Dialog, |call| async move { show(&call, &call.arg::<String>(0)?) })
        // Whether to go there is left to the person.
        .handle(Method::OpenInBrowser, |call| async move {
            show(&call, &format!("asks you to open {}", call.arg::<String>(0)?))
        })
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Question {
    label: Option<String>,
    default_value: Option<String>,
    input_type: Option<String>,
}

async fn prompt(call: HostCall) -> Result<String, HostError> {
    let title: String = call.arg(0)?;
    let question = call.arg::<Option<Question>>(1)?.unwrap_or_default();
    if !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
        return Err(format!("Cannot prompt for '{title}': stdin or stderr is no terminal").into());
    }
    let is_secret = question.input_type.as_deref() == Some("password");
    let default = question.default_value.unwrap_or_default();
    let mut text =
        [Some(title), question.label].into_iter().flatten().collect::<Vec<_>>().join(": ");
    if !default.is_empty() && !is_secret {
        text += &format!(" [{default}]");
    }
    let text = output::from_plugin(Path::new(call.plugin().id()), &text) + "> ";
    let _clock_stands = call.waiting_for_person();
    let answer = blocking::unblock(move || ask(&text, is_secret)).await?;
    let answer = answer.ok_or("The prompt was cancelled")?;
    Ok(if answer.is_empty() { default } else { answer })
}

/// A line from the terminal, or none at Ctrl-D. The lock on stdin makes prompts take turns.
fn ask(text: &str, is_secret: bool) -> io::Result<Option<String>> {
    let mut stdin = io::stdin().lock();
    if is_secret {
        let mut modes = tcgetattr(&stdin)?;
        USUAL_MODES.get_or_init(|| modes.clone());
        modes.local_modes = (modes.local_modes - LocalModes::ECHO) | LocalModes::ECHONL;
        tcsetattr(&stdin, OptionalActions::Now, &modes)?;
    }
    output::to_stderr(text);
    let line = (&mut stdin).lines().next().transpose();
    restore_terminal();
    line
}

/// Set by the first prompt that hides what is typed.
static USUAL_MODES: OnceLock<Termios> = OnceLock::new();

/// Shows typing again. A plugin may end, and this program with it, while its prompt is open.
pub fn restore_terminal() {
    if let Some(modes) = USUAL_MODES.get() {
        let _terminal_is_gone = tcsetattr(io::stdin(), OptionalActions::Now, modes);
    }
}

fn show(call: &HostCall, text: &str) -> Result<(), HostError> {
    output::to_stderr(&output::from_plugin(Path::new(call.plugin().id()), text));
    Ok(())
}
