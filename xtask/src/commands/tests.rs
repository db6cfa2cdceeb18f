//! The examples in `--help` and in the manual are valid command lines.

use clap::{CommandFactory, Parser};

use super::Cargo;

/// Each command's name and `--help`, after the tool's own.
fn helps() -> Vec<(String, String)> {
    let cargo = Cargo::command();
    let vendored = cargo.find_subcommand("vendored").unwrap();
    let commands = [vendored].into_iter().chain(vendored.get_subcommands());
    commands.map(|it| (it.get_name().into(), it.clone().render_long_help().to_string())).collect()
}

#[test]
fn every_command_has_examples_that_parse() {
    for (name, help) in helps() {
        let examples: Vec<&str> =
            help.lines().filter(|line| line.starts_with("  cargo vendored")).collect();
        assert!(!examples.is_empty(), "`{name}` has no example");
        for example in examples {
            let command = example.split(" > ").next().unwrap();
            let words = command.split('\'').enumerate().flat_map(|(index, part)| match index % 2 {
                0 => part.split_whitespace().collect(),
                _ => vec![part],
            });
            assert!(Cargo::try_parse_from(words).is_ok(), "{example}");
        }
    }
}

#[test]
fn the_manuals_examples_parse() {
    let upgrading = include_str!("../../../docs/upgrading.md");
    let commands: Vec<&str> =
        upgrading.split('`').filter(|code| code.starts_with("cargo vendored ")).collect();
    assert!(commands.len() > 5);
    for command in commands {
        assert!(Cargo::try_parse_from(command.split_whitespace()).is_ok(), "{command}");
    }
}
