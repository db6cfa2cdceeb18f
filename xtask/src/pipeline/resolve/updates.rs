//! How far a build may move the versions in the lock.

/// How far locked dependency versions may move.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum AllowedUpdates {
    /// Not at all: anything that the lock lacks is a problem.
    Frozen,
    /// Only those that the lock lacks are resolved.
    #[default]
    Keep,
    /// Those that the lock lacks, and those that are ahead of the app, are resolved.
    KeepUnlessAhead,
    /// Those that the lock lacks, and those that differ from the app's, are resolved.
    FollowApp,
    /// All are resolved afresh.
    Fresh,
}
