//! All that the host asks of its operating system. Each system has a module with these names.

#[cfg(unix)]
mod unix;

#[cfg(unix)]
pub(crate) use self::unix::{
    WakeSignal, WorkerSocket, create_private_folder, kernel_release, never_block, spawn_worker,
    sync_folder,
};
