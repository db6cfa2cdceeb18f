//! A [`Side`] in Node, with the packages unbundled.

mod confined;

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::answer::Reply;
use super::side::{Batch, DRIVER_FILES, Side};
use crate::model::code::ProblemCode;
use crate::model::problem::{Problem, RAISE_LIMITS};
use crate::pipeline::scratch::ScratchFolder;
pub use confined::ConfinedNode;

const LOAD_DEADLINE: Duration = Duration::from_secs(30);
const CALL_DEADLINE: Duration = Duration::from_secs(2);
/// After this many calls that ended their process, the rest of a batch is given up.
const MOST_LOST_CALLS: usize = 3;
/// Far above what the replies to a batch take.
const MOST_OUTPUT: u64 = 256 << 20;
/// Starts each line that `in-node.js` sends.
const MARK: char = '\x01';

/// Each batch gets a process of its own, which is Node's only fresh state.
pub struct NodeSide {
    node: ConfinedNode,
    folder: ScratchFolder,
}

/// Killed when dropped.
struct Process(Child);

impl NodeSide {
    /// `folder` is one in which `require` finds `modules`.
    pub fn start(
        node: ConfinedNode,
        mut folder: ScratchFolder,
        modules: &[String],
    ) -> Result<Self, Problem> {
        folder.write("setup.json", json!({"modules": modules, "seed": 0}).to_string())?;
        folder.write("in-node.js", include_str!("../js/in-node.js"))?;
        DRIVER_FILES.iter().try_for_each(|(name, text)| folder.write(name, text))?;
        Ok(Self { node, folder })
    }

    /// The replies up to the first call that hangs or ends the process.
    fn attempt(&self, batch: &Batch) -> Result<Vec<Reply>, Problem> {
        let mut process = Process(self.node.start(self.folder.path(), "in-node.js")?);
        let lines = read(process.0.stdout.take().expect("it is a pipe"))?;
        // Nobody reads what it complains of, and a full pipe must not stop it.
        drop(process.0.stderr.take());
        let request = serde_json::to_vec(batch).expect("a batch is plain data");
        // It reads all of this before any library runs. If it has ended, the next step says so.
        let _ = process.0.stdin.take().expect("it is a pipe").write_all(&request);
        match lines.recv_timeout(LOAD_DEADLINE) {
            Ok(line) if line == "loaded" => {}
            failure => {
                let why = failure.ok().and_then(|line| serde_json::from_str::<String>(&line).ok());
                let why = why.unwrap_or(format!("it ended, or took over {LOAD_DEADLINE:?}"));
                let message = format!("the library does not load in a confined Node: {why}");
                return Err(Problem::unable(ProblemCode::Node, message).hint(
                    "one that needs the network or others' files to load cannot be probed; leave out `--probe` to run only its suite",
                ));
            }
        }
        let replies = batch.calls.iter().map_while(|_| lines.recv_timeout(CALL_DEADLINE).ok());
        Ok(replies.map_while(|line| Reply::parse(&line)).collect())
    }
}

/// The marked lines, as they come.
fn read(output: ChildStdout) -> Result<Receiver<String>, Problem> {
    let (sender, lines) = mpsc::channel();
    let forward = move || {
        let all = BufReader::new(output.take(MOST_OUTPUT)).split(b'\n').map_while(Result::ok);
        all.filter_map(|line| Some(str::from_utf8(&line).ok()?.strip_prefix(MARK)?.to_owned()))
            .try_for_each(|line| sender.send(line))
    };
    match thread::Builder::new().spawn(forward) {
        Ok(_) => Ok(lines),
        Err(error) => Err(Problem::unable(ProblemCode::Node, error).hint(RAISE_LIMITS)),
    }
}

impl Side for NodeSide {
    fn answer(&self, batch: &Batch) -> Result<Vec<Reply>, Problem> {
        let mut replies = Vec::new();
        for _ in 0..MOST_LOST_CALLS {
            let calls = batch.calls[replies.len()..].to_vec();
            replies.extend(self.attempt(&Batch { calls, ..*batch })?);
            replies.push(Reply::default());
            if replies.len() >= batch.calls.len() {
                break;
            }
        }
        replies.resize(batch.calls.len(), Reply::default());
        Ok(replies)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
