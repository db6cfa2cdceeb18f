use crate::support::project::{Outcome, Project};

const WORKFLOW: &str = ".github/workflows/vendored.yml";

fn with_app() -> Project {
    let project = Project::empty();
    project.set_app(&[]);
    project
}

#[test]
fn pins_the_tool_and_runs_commands_that_pass_in_a_new_project() {
    let project = with_app();
    project.run("init --app app --ci").ok();
    let workflow = project.read(WORKFLOW);
    assert!(workflow.contains(concat!("VENDORED_VERSION: \"", env!("CARGO_PKG_VERSION"), "\"")));
    let gates = workflow.lines().filter_map(|line| line.split_once("- run: cargo vendored "));
    assert_eq!(gates.map(|(_, arguments)| project.run(arguments).code).collect::<Vec<_>>(), [0; 3]);
}

#[test]
fn a_project_in_a_subfolder_gets_its_workflow_at_the_root_of_the_repository() {
    let project = with_app();
    project.write(".git/HEAD", "");
    project.write("plugins/sand box/.keep", "");
    let mut command = project.command("init --app ../../app --ci");
    Outcome::of(command.current_dir(project.root.join("plugins/sand box"))).ok();
    assert!(project.read(WORKFLOW).contains("working-directory: \"./plugins/sand box\"\n"));
}

#[test]
fn a_workflow_that_is_there_is_kept() {
    let project = with_app();
    project.write(WORKFLOW, "name: mine\n");
    project.refuses("init --app app --ci", 1).says(&["vendored.yml already exists"]);
}
