//! The registry client, against a loopback registry.
