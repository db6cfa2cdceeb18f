//! The npm client against loopback registries.

macro_rules! assert_matches {
    ($value:expr, $pattern:pat $(, $case:literal)?) => {
        match &$value {
            $pattern => {}
            other => panic!("got {other:?} {}", [$(format!($case),)? String::new()].concat()),
        }
    };
}

mod advisories;
mod archives;
mod cache;
mod configuration;
mod credentials;
mod faults;
mod fetching;
mod managers;
mod metadata;
mod network;
mod world;
