//! Real git in a project's folder, with none of the user's settings.

use std::process::Command;

use super::project::{Outcome, Project};

impl Project {
    /// Git with these space-separated arguments.
    pub fn git(&self, arguments: &str) -> Outcome {
        let mut git = Command::new("git");
        git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        git.env("GIT_CONFIG_NOSYSTEM", "1").current_dir(&self.root);
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        git.args(["-c", "maintenance.auto=false"]);
        Outcome::of(git.args(arguments.split_whitespace()))
    }

    /// Commits every file. The first commit starts a repository, on the branch `main`.
    #[track_caller]
    pub fn commit(&self) {
        if !self.root.join(".git").exists() {
            self.git("init --initial-branch main --template=").ok();
        }
        self.git("add --all").ok();
        self.git("commit --allow-empty --message change").ok();
    }

    /// Commits what a command changes on a new branch from `main`.
    #[track_caller]
    pub fn branch(&self, name: &str, arguments: &str) {
        self.git(&format!("switch --create {name} main")).ok();
        self.run(arguments).ok();
        self.commit();
    }

    /// Leaves a plain merge of two branches in the working tree, and moves neither.
    #[track_caller]
    pub fn merge(&self, ours: &str, theirs: &str) -> Outcome {
        self.git(&format!("switch --detach {ours}")).ok();
        self.git(&format!("merge --no-edit {theirs}"))
    }
}
