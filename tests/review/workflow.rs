use std::fs;
use std::process::Command;

use crate::support::project::{Outcome, Project};

pub const WORKFLOW: &str = ".github/workflows/vendored.yml";
pub const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

fn init(app: &str) -> String {
    format!("init --app {app} --ci --source https://git.example/tool --rev {COMMIT}")
}

/// Runs `init --ci` from a binary that Cargo's list of installs says came from `source`.
fn init_installed_from(project: &Project, source: &str) -> Outcome {
    let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let binary = root.path().join("bin/cargo-vendored");
    fs::create_dir(root.path().join("bin")).unwrap();
    fs::hard_link(env!("CARGO_BIN_EXE_cargo-vendored"), &binary).unwrap();
    let key = format!("cargo-vendored {} ({source})", env!("CARGO_PKG_VERSION"));
    fs::write(root.path().join(".crates.toml"), format!("[v1]\n'{key}' = ['cargo-vendored']"))
        .unwrap();
    let arguments = ["vendored", "init", "--app", "app", "--ci"];
    Outcome::of(Command::new(binary).args(arguments).current_dir(&project.root))
}

fn with_app() -> Project {
    let project = Project::empty();
    project.set_app(&[]);
    project
}

#[test]
fn pins_the_tool_and_runs_commands_that_pass_in_a_new_project() {
    let project = with_app();
    project.run(&init("app")).ok();
    let workflow = project.read(WORKFLOW);
    let mut installs = workflow.lines().filter(|line| line.contains("\" install "));
    assert_eq!(installs.clone().count(), 5);
    assert!(installs.all(|it| it.contains(r#"--git "$VENDORED_SOURCE" --rev "$VENDORED_REV""#)));
    let gates = workflow.lines().filter_map(|line| line.split_once("- run: cargo vendored "));
    assert_eq!(gates.map(|(_, arguments)| project.run(arguments).code).collect::<Vec<_>>(), [0; 3]);
}

#[test]
fn a_project_in_a_subfolder_gets_its_workflow_at_the_root_of_the_repository() {
    let project = with_app();
    project.write(".git/HEAD", "");
    project.write("plugins/sand box/.keep", "");
    let mut command = project.command(&init("../../app"));
    Outcome::of(command.current_dir(project.root.join("plugins/sand box"))).ok();
    assert!(project.read(WORKFLOW).contains("working-directory: \"./plugins/sand box\"\n"));
}

#[test]
fn a_workflow_that_is_there_is_kept() {
    let project = with_app();
    project.write(WORKFLOW, "name: mine\n");
    project.refuses(&init("app"), 1).says(&["vendored.yml already exists"]);
}

#[test]
fn installs_from_where_the_binary_came_from_without_its_credentials() {
    for (recorded, written) in [
        ("https://me:s3cret@git.example/tool?branch=next", "https://git.example/tool"),
        ("https://s3cret@git.example/tool?token=s3cret", "https://git.example/tool"),
        ("ssh://git:s3cret@git.example/tool.git", "ssh://git@git.example/tool.git"),
    ] {
        let project = with_app();
        let outcome = init_installed_from(&project, &format!("git+{recorded}#{COMMIT}")).ok();
        let workflow = project.read(WORKFLOW);
        assert!(workflow.contains(&format!("VENDORED_SOURCE: \"{written}\"\n")), "{workflow}");
        assert!(workflow.contains(&format!("VENDORED_REV: \"{COMMIT}\"\n")));
        assert!(!format!("{workflow}{outcome:?}").contains("s3cret"));
    }
}

#[test]
fn asks_for_a_source_that_it_does_not_know_or_that_could_move() {
    let project = with_app();
    project.refuses("init --app app --ci", 2).says(&["--source URL --rev COMMIT"]);
    init_installed_from(&project, "path+file:///tool").exits(2).says(&["--source URL"]);
    for (url, rev) in [
        ("https://me:secret@git.example/tool", "main"),
        ("https://git.example/tool", &COMMIT[..12]),
        ("me:secret@git.example:tool", COMMIT),
        ("https://${{secrets.X}}.example/tool", COMMIT),
    ] {
        let outcome =
            project.refuses(&format!("init --app app --ci --source {url} --rev {rev}"), 2);
        assert!(!outcome.stderr.contains("secret"));
    }
}

#[test]
fn no_page_or_hint_takes_our_crates_from_a_registry() {
    let project = Project::new(&[]);
    project.write("registry.toml", "format = 999");
    let repository = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
    let pages = fs::read_dir(format!("{repository}/docs")).unwrap().map(|it| it.unwrap().path());
    let pages = pages.chain([format!("{repository}/README.md").into()]);
    let texts = pages.filter_map(|page| fs::read_to_string(page).ok());
    for text in texts.chain([project.refuses("regen", 2).stderr]) {
        let installs = |it: &&str| it.contains("cargo install") || it.contains("cargo add");
        for line in text.lines().filter(installs).filter(|line| line.contains("vendored")) {
            assert!(line.contains("--git"), "{line}");
        }
    }
}
