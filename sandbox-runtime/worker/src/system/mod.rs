//! All that a worker asks of its operating system. Each system has a module with these names.

#[cfg(target_os = "linux")]
mod seccomp;
#[cfg(all(test, target_os = "linux"))]
mod tests;
#[cfg(unix)]
mod unix;

#[cfg(unix)]
pub(crate) use self::unix::{
    HostSocket, discard_memory, exit, has_host, leave_host, lock_down, reserve_memory,
};

#[cfg(not(unix))]
compile_error!("the sandbox's workers need a Unix system");
