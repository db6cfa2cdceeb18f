//! The workflow that `init --ci` writes.
