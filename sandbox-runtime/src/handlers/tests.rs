//! The host's own gate, asked as only a worker with a broken engine could ask it.

use std::sync::Arc;

use futures_lite::future::block_on;

use super::answer;
use crate::host::{Role, Scope};
use crate::{Cancel, Grants, Method, Plugin, Sandbox};

fn refusal(grants: Grants, role: Role, path: &str) -> String {
    let sandbox = Sandbox::builder().build();
    let clock = sandbox.deadline().clock;
    let scope = Arc::new(Scope {
        plugin: Plugin::script("a.js", "", Grants::default()),
        sandbox,
        grants,
        role,
    });
    block_on(answer(&scope, clock, Cancel::default(), path, Vec::new())).unwrap_err()
}

#[test]
fn every_method_is_refused_without_its_capability() {
    for method in Method::ALL {
        let expected = format!(
            "Capability '{}' not granted — add it to insomnia.permissions.capabilities",
            method.capability()
        );
        assert_eq!(refusal(Grants::default(), Role::Call, method.path()), expected);
    }
}

#[test]
fn unmapped_calls_and_calls_during_discovery_are_refused() {
    assert!(refusal(Grants::baseline(), Role::Call, "util.exec").contains("not known"));
    assert!(refusal(Grants::baseline(), Role::Discovery, "util.nodeOS").contains("discovery"));
}
