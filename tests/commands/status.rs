use loopback_registry::Fault;
use serde_json::json;

use super::two_libraries;

#[test]
fn json_has_each_library_and_each_dependency_that_lags() {
    let project = two_libraries();
    project.publish_plain(&["pad@1.1.0"]);
    project.set_app(&["left@2.0.0", "pad@1.1.0", "right@1.0.0"]);
    let report = project.refuses("status --format json", 0).json();
    let left = json!({
        "name": "left", "pinned": "1.0.0", "app": "2.0.0", "status": "behind",
        "answered": true, "newest_allowed": "2.0.0", "newest": "3.0.0",
    });
    assert_eq!(report["libraries"][0], left);
    assert_eq!(report["libraries"][1]["status"], "equal");
    let pad = &report["dependencies"][0];
    assert_eq!([&pad["library"], &pad["name"], &pad["newest_allowed"]], ["left", "pad", "1.1.0"]);
    assert_eq!(report["ok"], true);
}

#[test]
fn json_comes_on_failure_too() {
    let project = two_libraries();
    project.registry.fail("right", usize::MAX, Fault::Status(403));
    let report = project.refuses("status --format json", 2).json();
    assert_eq!([&report["libraries"][1]["answered"], &report["ok"]], [false, false]);
    assert_eq!(report["libraries"][0]["newest"], "3.0.0");
    project.delete("registry.toml");
    let report = project.refuses("status --format json", 2).json();
    assert_eq!(report["problems"][0]["code"], "no-project");
}
