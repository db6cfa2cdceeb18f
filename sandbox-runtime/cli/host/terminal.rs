//! `context.app`, as far as a terminal allows.

use std::io::{self, BufRead, IsTerminal};
use std::path::Path;

use sandbox_runtime::calls::{Alert, Dialog, OpenInBrowser, Prompt};
use sandbox_runtime::{Builder, HostCall, HostError};

use crate::{output, system};

pub fn answer_calls(builder: Builder) -> Builder {
    builder
        .answer(prompt)
        .answer(|alert: Alert, call| async move {
            let lines: Vec<_> = [alert.title, alert.message].into_iter().flatten().collect();
            show(&call, &lines.join(": "))
        })
        .answer(|dialog: Dialog, call| async move { show(&call, &dialog.title) })
        // Whether to go there is left to the person.
        .answer(|open: OpenInBrowser, call| async move {
            show(&call, &format!("asks you to open {}", open.url))
        })
}

async fn prompt(
    Prompt { title, options, .. }: Prompt,
    call: HostCall,
) -> Result<String, HostError> {
    let question = options.unwrap_or_default();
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
        system::hide_typing()?;
    }
    output::to_stderr(text);
    let line = (&mut stdin).lines().next().transpose();
    system::restore_terminal();
    line
}

fn show(call: &HostCall, text: &str) -> Result<(), HostError> {
    output::to_stderr(&output::from_plugin(Path::new(call.plugin().id()), text));
    Ok(())
}
