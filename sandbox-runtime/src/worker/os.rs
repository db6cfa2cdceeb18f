//! What a worker asks of the system before it runs any JavaScript.
//!
//! It starts with the host's socket as its input, and as its output a lifeline: a socket that
//! carries nothing, and closes when the host ends.

use std::io;
use std::os::fd::FromRawFd;
use std::os::unix::net::UnixStream;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::protocol::Setup;

const SOCKET: i32 = 0;
const LIFELINE: i32 = 1;
const FIRST_INHERITED: i32 = 3;
/// The most that rquickjs accepts; above it, it turns the check off.
const MAX_STACK: usize = 16 << 20;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
const KEPT_BY_MALLOC: i32 = 2 << 20;

unsafe extern "C" {
    fn tzset();
}

pub(super) fn host_socket() -> UnixStream {
    // SAFETY: the host put a socket there, and this is called once.
    unsafe { UnixStream::from_raw_fd(SOCKET) }
}

/// Ends at once: the exit handlers are those of a host program that never started.
pub(super) fn exit() -> ! {
    // SAFETY: `_exit` has no precondition.
    unsafe { libc::_exit(1) }
}

fn check(result: i32) -> io::Result<i32> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// Drops the files that the host leaked, and arranges to end when the host does.
pub(super) fn leave_host() -> io::Result<()> {
    close_inherited_files();
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the name ends in NUL, and `mallopt` only sets numbers.
    unsafe {
        libc::prctl(libc::PR_SET_NAME, c"sandbox-worker".as_ptr());
        // Or each large argument would be copied through memory that is mapped just for it.
        libc::mallopt(libc::M_MMAP_THRESHOLD, KEPT_BY_MALLOC);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * KEPT_BY_MALLOC);
    }
    extern "C" fn end(_signal: i32) {
        exit()
    }
    // The system raises SIGIO when the lifeline closes, whatever the engine is busy with. Linux's
    // parent-death signal would not do: it comes when the thread that started the worker ends.
    // SAFETY: these calls get valid pointers, and the handler only calls `_exit`.
    unsafe {
        libc::signal(libc::SIGIO, end as extern "C" fn(i32) as libc::sighandler_t);
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        check(libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut()))?;
        check(libc::fcntl(LIFELINE, libc::F_SETOWN, libc::getpid()))?;
        check(libc::fcntl(LIFELINE, libc::F_SETFL, libc::O_ASYNC))?;
        let mut lifeline = libc::pollfd { fd: LIFELINE, events: libc::POLLIN, revents: 0 };
        if check(libc::poll(&mut lifeline, 1, 0))? > 0 {
            exit();
        }
    }
    Ok(())
}

fn close_inherited_files() {
    #[cfg(target_os = "linux")]
    // SAFETY: nothing in a worker uses those descriptors.
    if unsafe { libc::syscall(libc::SYS_close_range, FIRST_INHERITED, u32::MAX, 0) } == 0 {
        return;
    }
    let entries = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<i32> =
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor >= FIRST_INHERITED) {
        // SAFETY: as above.
        unsafe { libc::close(descriptor) };
    }
}

/// Gives up every way to reach the system, and returns the bytes of stack that JavaScript may use.
pub(super) fn lock_down(setup: &Setup) -> Result<usize, Box<dyn std::error::Error>> {
    // SAFETY: a worker has one thread, so nothing reads the environment meanwhile.
    unsafe {
        std::env::remove_var(crate::host::LIBRARY_PATH);
        if let Some(zone) = &setup.time_zone {
            std::env::set_var("TZ", zone);
        }
        tzset();
        #[cfg(target_env = "gnu")]
        std::env::remove_var("TZ");
    }
    // The heap's region and its images, with copies in flight; a bound even on a broken engine.
    let data = (setup.limits.memory as u64).saturating_mul(10).saturating_add(512 << 20);
    // macOS counts address space that is only reserved, and refuses a limit this low.
    let data = cfg!(target_os = "linux").then_some((Resource::Data, data));
    for (resource, most) in [(Resource::Core, 0)].into_iter().chain(data) {
        let most = Some(getrlimit(resource).current.map_or(most, |present| present.min(most)));
        setrlimit(resource, Rlimit { current: most, maximum: most })?;
    }
    let system_stack =
        getrlimit(Resource::Stack).current.map_or(usize::MAX, |bytes| bytes as usize);
    #[cfg(target_os = "linux")]
    super::seccomp::install()?;
    Ok(setup.limits.stack.clamp(64 << 10, MAX_STACK).min(system_stack / 2))
}

/// What a plugin that had broken the engine would try, and what came of each attempt.
#[cfg(test)]
pub(super) fn try_to_escape() -> String {
    fn errno<T>(result: io::Result<T>) -> Option<i32> {
        result.err()?.raw_os_error()
    }
    // SAFETY: each call gets valid pointers; a child that `fork` made would end at once.
    let (fork, exec, signal, executable_memory) = unsafe {
        let fork = errno(check(libc::fork()).inspect(|&child| {
            if child == 0 {
                exit()
            }
        }));
        let exec = errno(check(libc::execv(c"/bin/true".as_ptr(), [std::ptr::null()].as_ptr())));
        let signal = errno(check(libc::kill(0, 0)));
        let memory = libc::mmap(
            std::ptr::null_mut(),
            4096,
            libc::PROT_EXEC,
            libc::MAP_PRIVATE | libc::MAP_ANONYMOUS,
            -1,
            0,
        );
        (fork, exec, signal, errno(check(-i32::from(memory == libc::MAP_FAILED))))
    };
    serde_json::json!({
        "open": errno(std::fs::File::open("/dev/null")),
        "stat": errno(std::fs::metadata("/")),
        "socket": errno(std::net::UdpSocket::bind("127.0.0.1:0")),
        "fork": fork,
        "exec": exec,
        "signal": signal,
        "executable memory": executable_memory,
    })
    .to_string()
}
