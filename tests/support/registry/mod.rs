//! A loopback npm registry.
