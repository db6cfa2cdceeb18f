//! A client for the npm registry protocol, and its cache.
