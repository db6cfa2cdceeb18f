//! The readers of app lockfiles.
