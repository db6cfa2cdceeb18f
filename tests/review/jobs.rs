//! The steps of the generated workflow, run by bash as GitHub would, against a bare repository.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::workflow::{COMMIT, WORKFLOW};
use crate::commands::two_libraries;
use crate::support::project::{Outcome, Project};

/// Keeps the pull requests in `pulls.json`, and the last one's text in `body.md`.
const MOCK_GH: &str = r#"#!/bin/bash
set -eu
cd "$RUNNER_TEMP"
command="$1 $2" state=open head=
shift 2
while (($#)); do
  name=${1#--}
  declare "${name//-/_}=$2"
  shift 2
done
case $command in
'auth setup-git') ;;
'pr list')
  jq --arg state "$state" --arg head "$head" \
    'map(select(($state == "all" or .state == $state) and ($head == "" or .headRefName == $head)))' \
    pulls.json | jq --raw-output "$jq" ;;
'pr create')
  [[ ! -e refuse && $base == main && $title ]]
  git --git-dir origin.git rev-parse --verify "refs/heads/$head"
  cp "$body_file" body.md
  all=$(jq --arg head "$head" '. + [{headRefName: $head, isCrossRepository: false, state: "open", url: "ours"}]' pulls.json)
  echo "$all" >pulls.json ;;
*) exit 1 ;;
esac
"#;

/// A project whose `main` has the workflow, and the machine that runs its jobs.
struct Runner {
    project: Project,
    temp: TempDir,
}

impl Runner {
    fn new() -> Self {
        let runner = Self { project: two_libraries(), temp: TempDir::new().unwrap() };
        let Self { project, temp } = &runner;
        project.run(&format!("init --ci --source https://git.example/tool --rev {COMMIT}")).ok();
        project.commit();
        let cargo = format!("#!/bin/sh\nexec '{}' \"$@\"", env!("CARGO_BIN_EXE_cargo-vendored"));
        for (name, script) in [("gh", MOCK_GH), ("cargo", &cargo)] {
            fs::write(temp.path().join(name), script).unwrap();
            fs::set_permissions(temp.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
        }
        project.git(&format!("init --bare {}/origin.git", temp.path().display())).ok();
        runner
    }

    /// Pushes the project's `HEAD` as `main`, checks that out afresh, and runs the job's own steps.
    fn run(&self, job: &str) -> Outcome {
        let temp = self.temp.path().display();
        let workflow = self.project.read(WORKFLOW);
        let lines = workflow.lines().skip_while(|line| *line != format!("  {job}:")).skip(1);
        let job = Vec::from_iter(lines.take_while(|line| line.starts_with("    "))).join("\n");
        let depth = job.split_once("fetch-depth: ").map_or("1", |(_, rest)| &rest[..1]);
        let _ = fs::remove_dir_all(self.temp.path().join("work"));
        self.project.git(&format!("push {temp}/origin.git HEAD:refs/heads/main")).ok();
        let clone = format!("clone --depth {depth} -b main file://{temp}/origin.git {temp}/work");
        self.project.git(&clone).ok();

        let steps = job.split("\n      - ").filter(|step| !step.contains("Install cargo-vendored"));
        let scripts = steps.filter_map(|step| Some(step.split_once("run: |\n")?.1));
        // A step's `exit` ends only that step.
        let script = String::from_iter(scripts.map(|script| format!("(\n{script}\n)\n")));
        let tool = self.project.command("");
        let mut bash = Command::new("bash");
        bash.args(["-eo", "pipefail", "-c", &script]).current_dir(self.temp.path().join("work"));
        bash.env_clear().envs(tool.get_envs().filter_map(|(name, value)| Some((name, value?))));
        bash.env("PATH", format!("{temp}:{}", std::env::var("PATH").unwrap()));
        bash.env("RUNNER_TEMP", self.temp.path()).env("GITHUB_REF_NAME", "main");
        Outcome::of(bash.env("GITHUB_STEP_SUMMARY", self.temp.path().join("summary.md")))
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.temp.path().join(file)).unwrap()
    }

    fn write(&self, file: &str, text: impl ToString) {
        fs::write(self.temp.path().join(file), text.to_string()).unwrap();
    }

    /// The branch of each pull request that a job opened.
    fn proposed(&self) -> Vec<String> {
        let all: Vec<Value> = serde_json::from_str(&self.read("pulls.json")).unwrap();
        let ours = all.iter().filter(|pull| pull["url"] == "ours");
        ours.map(|pull| pull["headRefName"].as_str().unwrap().to_owned()).collect()
    }
}

#[test]
fn the_review_is_of_the_pull_request_alone_even_after_main_has_moved() {
    let runner = Runner::new();
    runner.project.branch("left", "upgrade left");
    runner.project.branch("moved", "upgrade right");
    runner.project.merge("moved", "left").ok();
    runner.run("review").ok();
    let summary = runner.read("summary.md");
    assert!(
        summary.contains("### left 1.0.0 -\\> 2.0.0") && !summary.contains("right"),
        "{summary}"
    );
}

#[test]
#[ignore = "needs jq"]
fn the_scheduled_job_opens_one_pull_request_once_the_app_has_moved() {
    let runner = Runner::new();
    let project = &runner.project;
    let move_app = |left: &str| {
        project.set_app(&[left, "right@1.0.0"]);
        project.commit();
    };
    let fork = json!({"headRefName": "vendored-upgrade/x", "isCrossRepository": true, "state": "open", "url": "fork"});
    runner.write("pulls.json", json!([fork]));
    move_app("left@1.0.0");
    runner.run("upgrade").ok().prints(&["up to date"]);

    project.registry.deprecate("left", "1.5.0", "$(touch injected) `touch injected`");
    move_app("left@1.5.0");
    runner.write("refuse", "");
    runner.run("upgrade").exits(1);
    fs::remove_file(runner.temp.path().join("refuse")).unwrap();
    project.commit();
    runner.run("upgrade").ok();
    let body = runner.read("body.md");
    assert!(body.contains("touch injected") && body.contains("+++ left@1.5.0/index.js"), "{body}");
    assert!(!runner.temp.path().join("work/injected").exists());
    runner.run("upgrade").ok().prints(&["already"]);
    runner.write("pulls.json", runner.read("pulls.json").replace("open", "closed"));
    runner.run("upgrade").ok().prints(&["already"]);
    assert_eq!(runner.proposed().len(), 1);

    move_app("left@2.0.0");
    runner.run("upgrade").ok();
    move_app("left@3.0.0");
    runner.run("upgrade").ok().prints(&["already"]);
    let [_, branch]: [String; 2] = runner.proposed().try_into().unwrap();
    project.git(&format!("fetch {}/origin.git {branch}", runner.temp.path().display())).ok();
    project.git("switch --detach FETCH_HEAD").ok();
    let changed = project.git("diff --name-only HEAD^").ok().stdout;
    assert_eq!(changed, "registry.toml\nvendored/left/snapshot.toml\nvendored/registry.lock\n");
    project.run("regen --locked").ok().prints(&["2.0.0"]);
}

#[test]
#[ignore = "needs actionlint"]
fn the_workflows_pass_actionlint() {
    let lint = |folder: &Path, file: &str| {
        Outcome::of(Command::new("actionlint").arg(file).current_dir(folder))
    };
    lint(&Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), ".github/workflows/ci.yml").ok();
    for (folder, app) in [(".", "app"), ("plugins/it's: a #box", "../../app")] {
        let project = Project::empty();
        project.set_app(&[]);
        project.write(&format!("{folder}/.keep"), "");
        project.commit();
        let init = format!("init --app {app} --ci --source ssh://git@git.example/t --rev {COMMIT}");
        Outcome::of(project.command(&init).current_dir(project.root.join(folder))).ok();
        lint(&project.root, WORKFLOW).ok();
        project.edit(WORKFLOW, "github.token", "github.tokn");
        lint(&project.root, WORKFLOW).exits(1);
    }
}
