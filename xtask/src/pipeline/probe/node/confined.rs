//! Starts Node with no right to write files, start programs or use the network.
//!
//! Node's permission model refuses files, programs, threads and addons. Before Node 25 it leaves the
//! network open, so a seccomp filter closes that.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{io, thread};

use crate::model::code::ProblemCode;
use crate::model::problem::Problem;

/// The permission model's flag since Node 22.13, and before.
const FLAGS: [&str; 2] = ["--permission", "--experimental-permission"];

pub struct ConfinedNode {
    program: PathBuf,
    flag: &'static str,
}

impl ConfinedNode {
    /// Asks the `node` on the `PATH` for its real program, since a version manager's stand-in would
    /// not work once confined.
    pub fn find() -> Result<Self, Problem> {
        let question = "[process.execPath, ...process.allowedNodeEnvironmentFlags].join('\\n')";
        let output = Command::new("node").args(["--print", question]).output();
        let output = output.map_err(|error| unable(format!("could not run Node: {error}")))?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let flag = FLAGS.into_iter().find(|flag| printed.lines().any(|line| line == *flag));
        match (printed.lines().next(), flag) {
            (Some(program), Some(flag)) => Ok(Self { program: program.into(), flag }),
            _ => Err(unable("this Node has no permission model, so it cannot be confined".into())),
        }
    }

    /// Runs `script`, which can read `folder` and nothing else. Its three streams are pipes.
    pub fn start(&self, folder: &Path, script: &str) -> Result<Child, Problem> {
        let spawn = || {
            // The filter holds for this thread alone, and for the programs that it starts.
            restrict_thread()?;
            let folder = folder.canonicalize()?;
            Command::new(&self.program)
                .args([self.flag, "--no-warnings", "--max-old-space-size=1024"])
                .arg(format!("--allow-fs-read={}/*", folder.display()))
                .arg(folder.join(script))
                .current_dir(folder)
                .env_clear()
                .envs([("NODE_ENV", "production"), ("TZ", "UTC")])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
        };
        let child = thread::scope(|scope| {
            let thread = thread::Builder::new().spawn_scoped(scope, spawn)?;
            thread.join().expect("starting a program does not panic")
        });
        child.map_err(|error: io::Error| {
            Problem::unable(ProblemCode::Node, format!("could not start Node confined: {error}"))
                .hint("`--probe` needs Linux with seccomp; leave it out to run only the suite")
        })
    }
}

fn unable(message: String) -> Problem {
    Problem::unable(ProblemCode::Node, message)
        .hint("install Node 20.19 or later, or leave out `--node --probe`")
}

#[cfg(target_os = "linux")]
fn restrict_thread() -> io::Result<()> {
    use std::collections::BTreeMap;

    use seccompiler::{
        BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
        SeccompRule,
    };

    const REFUSED: [libc::c_long; 7] = [
        libc::SYS_socket,
        libc::SYS_connect,
        libc::SYS_bind,
        libc::SYS_sendto,
        libc::SYS_sendmsg,
        // Its queues would make the calls above without the filter.
        libc::SYS_io_uring_setup,
        // A signal makes any other Node open its debugger.
        libc::SYS_kill,
    ];
    let apply = || {
        let mut rules = BTreeMap::from(REFUSED.map(|call| (call, Vec::new())));
        // Some of Node's diagnostics, such as its traces, open a file without asking the model.
        let with = |bit: i32| {
            let has_bit = SeccompCmpOp::MaskedEq(bit as u64);
            let condition = SeccompCondition::new(2, SeccompCmpArgLen::Dword, has_bit, bit as u64);
            SeccompRule::new(vec![condition?])
        };
        let writing = [libc::O_WRONLY, libc::O_RDWR, libc::O_CREAT, libc::O_TRUNC];
        rules.insert(libc::SYS_openat, writing.into_iter().map(with).collect::<Result<_, _>>()?);
        let (refuse, arch) = (SeccompAction::Errno(libc::EPERM as u32), std::env::consts::ARCH);
        let filter = SeccompFilter::new(rules, SeccompAction::Allow, refuse, arch.try_into()?)?;
        seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
    };
    apply().map_err(io::Error::other)
}

#[cfg(not(target_os = "linux"))]
fn restrict_thread() -> io::Result<()> {
    Err(io::Error::other("this system has no seccomp"))
}
