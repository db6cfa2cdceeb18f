//! Small aids for state that threads and processes share.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Ignores poisoning: no lock in this crate guards state that a panic could leave half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A value that only the process that made it may use or drop.
///
/// A child of `fork` has a copy of it, but none of the threads and workers that it stands for.
pub(crate) struct ProcessBound<T> {
    owner: u32,
    value: Option<T>,
}

impl<T> ProcessBound<T> {
    pub(crate) fn new(value: T) -> Self {
        Self { owner: std::process::id(), value: Some(value) }
    }

    /// None in a child of `fork`.
    pub(crate) fn get(&self) -> Option<&T> {
        self.value.as_ref().filter(|_| self.owner == std::process::id())
    }
}

impl<T: Default> ProcessBound<T> {
    /// A child of `fork` starts from the default.
    pub(crate) fn get_or_reset(&mut self) -> &mut T {
        if self.get().is_none() {
            *self = Self::default();
        }
        self.value.get_or_insert_default()
    }
}

impl<T: Default> Default for ProcessBound<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T> Drop for ProcessBound<T> {
    fn drop(&mut self) {
        if self.get().is_none() {
            std::mem::forget(self.value.take());
        }
    }
}
