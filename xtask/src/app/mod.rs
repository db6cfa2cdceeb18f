//! The version of each package that the app resolves, read from its lockfile.
