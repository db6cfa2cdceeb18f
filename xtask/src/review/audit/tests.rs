//! Waivers on a chosen day, which the binary cannot be given.

use std::collections::BTreeSet;

use super::Audit;
use super::finding::Finding;
use super::fix::Fix;
use crate::model::manifest::ProjectManifest;
use crate::npm::Severity;

const MANIFEST_TEXT: &str = r#"
format = 1
app.path = "."
bundler.esbuild = "0.28.2"
libraries.left.version = "1.0.0"
waivers = [{ id = "GHSA-2222-3333-4444", library = "left", reason = "Bounded", expires = 2030-06-15 }]
"#;

#[test]
fn a_waiver_holds_through_its_last_day() {
    let manifest = ProjectManifest::parse(MANIFEST_TEXT.into()).unwrap();
    for (today, problems) in [("2030-06-15", 0), ("2030-06-16", 2)] {
        let finding = Finding {
            library: "left".into(),
            package: "pad@1.0.0".to_owned().try_into().unwrap(),
            id: "GHSA-2222-3333-4444".into(),
            title: "Slow".into(),
            url: String::new(),
            severity: Severity::High,
            vulnerable_versions: "*".into(),
            bundled: true,
            shipped_in: None,
            patches: Vec::new(),
            app_versions: BTreeSet::new(),
            app_safe: None,
            fix: Fix::Unreleased,
            waiver: None,
        };
        let audit = Audit::with_waivers(1, vec![finding], &manifest, today.parse().unwrap());
        assert_eq!(audit.problems.len(), problems, "{today}");
    }
}
