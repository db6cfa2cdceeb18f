//! What a plugin that had broken the engine could do, tried in a child that is locked down.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use sandbox_protocol::WorkerSetup;

use super::unix::{exit, lock_down};

const IS_CHILD: &str = "LOCK_DOWN_TEST_CHILD";

#[test]
fn a_worker_cannot_reach_the_system() {
    if std::env::var_os(IS_CHILD).is_some() {
        lock_down(&WorkerSetup::default()).unwrap();
        for (attempt, errno) in attempts() {
            println!("attempt to {attempt}: {errno:?}");
        }
        exit();
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["a_worker_cannot_reach", "--nocapture"]).env(IS_CHILD, "1").process_group(0);
    let output = String::from_utf8(child.output().unwrap().stdout).unwrap();
    let attempts: Vec<_> = output.lines().filter(|line| line.contains("attempt to ")).collect();
    assert_eq!(attempts.len(), 8, "{output}");
    let refused = format!("Some({})", libc::EPERM);
    assert!(attempts.iter().all(|line| line.ends_with(&refused)), "{output}");
}

fn attempts() -> [(&'static str, Option<i32>); 8] {
    fn errno<T>(result: io::Result<T>) -> Option<i32> {
        result.err()?.raw_os_error()
    }
    let errno_if = |failed: bool| io::Error::last_os_error().raw_os_error().filter(|_| failed);
    // SAFETY: each call gets valid pointers; a child that `fork` made would end at once.
    let (fork, exec, signal, executable_memory, made_executable) = unsafe {
        let fork = match libc::fork() {
            0 => exit(),
            child => errno_if(child < 0),
        };
        let exec = errno_if(libc::execv(c"/bin/true".as_ptr(), [std::ptr::null()].as_ptr()) < 0);
        let signal = errno_if(libc::kill(0, 0) < 0);
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        let memory = libc::mmap(std::ptr::null_mut(), 4096, libc::PROT_EXEC, flags, -1, 0);
        let mapped = errno_if(memory == libc::MAP_FAILED);
        let plain = libc::mmap(std::ptr::null_mut(), 4096, libc::PROT_READ, flags, -1, 0);
        (fork, exec, signal, mapped, errno_if(libc::mprotect(plain, 4096, libc::PROT_EXEC) < 0))
    };
    [
        ("open", errno(std::fs::File::open("/dev/null"))),
        ("stat", errno(std::fs::metadata("/"))),
        ("make a socket", errno(std::net::UdpSocket::bind("127.0.0.1:0"))),
        ("fork", fork),
        ("exec", exec),
        ("signal", signal),
        ("map executable memory", executable_memory),
        ("make memory executable", made_executable),
    ]
}
