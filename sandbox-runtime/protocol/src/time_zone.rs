//! The host's time zone, as a worker that can open no file needs it.

use serde::{Deserialize, Serialize};

/// What the host found out about its time zone. With neither field, it is UTC.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct HostTimeZone {
    /// What `TZ` or the system calls it: an IANA name, a POSIX rule, or anything else.
    pub name: String,
    /// The system's file of rules for it, in the TZif format.
    #[serde(with = "serde_bytes")]
    pub file: Vec<u8>,
}
