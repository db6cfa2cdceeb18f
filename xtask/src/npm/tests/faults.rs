//! Registries that fail.

use loopback_registry::{Fault, HttpAnswer};

use super::world::{TestWorld, assert_says, paths};
use crate::npm::error::NpmError;

fn downloads(world: &TestWorld) -> usize {
    paths(&world.registry).iter().filter(|path| path.ends_with(".tgz")).count()
}

#[test]
fn passing_faults_are_retried() {
    for fault in [Fault::Status(429), Fault::Status(500), Fault::Status(503), Fault::Cut] {
        let world = TestWorld::new();
        world.registry.fail(".tgz", 2, fault);
        assert_eq!(world.fetch_left().unwrap(), world.left);
        assert_eq!(downloads(&world), 3);
    }
}

#[test]
fn retries_are_bounded_and_leave_nothing_behind() {
    let wait_a_year = Fault::Answer(HttpAnswer::status(429).header("retry-after", "31536000"));
    for (fault, cause) in
        [(Fault::Status(503), "503"), (Fault::Cut, "cut short"), (wait_a_year, "429")]
    {
        let world = TestWorld::new();
        world.npmrc("fetch-retries=4\nfetch-retry-maxtimeout=1");
        world.registry.fail(".tgz", usize::MAX, fault);
        let error = world.fetch_left().unwrap_err();
        assert_says(&error, &["unreachable", "the tarball of left@1.0.0", cause]);
        assert!(!error.is_refusal() && world.cached().is_empty());
        assert_eq!(downloads(&world), 5);
    }
}

#[test]
fn a_definite_no_is_not_retried() {
    let world = TestWorld::new();
    world.registry.fail(".tgz", usize::MAX, Fault::Status(403));
    assert_says(&world.fetch_left().unwrap_err(), &["403 Forbidden", "_authToken"]);
    assert_eq!(downloads(&world), 1);
}

#[test]
fn a_silent_registry_times_out() {
    let world = TestWorld::new();
    world.npmrc("fetch-timeout=50\nfetch-retries=0");
    world.registry.fail("/left", usize::MAX, Fault::Stall);
    assert_says(&world.fetch_left().unwrap_err(), &["unreachable", "timed out", "fetch-timeout"]);
}

#[test]
fn an_outage_is_not_answered_from_old_metadata() {
    let world = TestWorld::new();
    world.online().packument("left").unwrap();
    world.registry.fail("/left", usize::MAX, Fault::Cut);
    assert_matches!(world.online().packument("left"), Err(NpmError::Unreachable(_)));
}

#[test]
fn redirects_end() {
    let world = TestWorld::new();
    world.registry.fail(".tgz", usize::MAX, Fault::RedirectTo("/".into()));
    assert_says(&world.fetch_left().unwrap_err(), &["redirected more than 10 times"]);
    world.registry.clear_faults();
    world.registry.fail(".tgz", 1, Fault::RedirectTo("file:///".into()));
    assert_says(&world.fetch_left().unwrap_err(), &["invalid address"]);
}

#[test]
fn an_oversized_answer_is_refused_from_its_header() {
    let world = TestWorld::new();
    let huge = HttpAnswer::ok("").header("content-length", "300000000");
    world.registry.fail(".tgz", 1, Fault::Answer(huge));
    assert_says(&world.fetch_left().unwrap_err(), &["larger than 256 MiB"]);
}
