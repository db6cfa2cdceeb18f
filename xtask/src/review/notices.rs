//! The one text of licences to ship with the app.

use sandbox_runtime::EMBEDDED_LICENSES;

use crate::model::notices::{Notices, heading};
use crate::pipeline::Build;

const INTRODUCTION: &str = "\
Third-party notices for the plugin sandbox

These are the terms of the npm packages whose code plugins may load, and then
those of the JavaScript engine that runs them and of its data.
";

/// Each bundled release once, and then what the runtime carries. `build` must have reused nothing.
pub fn text(build: &Build) -> String {
    let mut packages = Notices::default();
    for built in build.libraries.values() {
        packages.extend(&built.contents.as_ref().expect("no library was reused").notices);
    }
    let runtime = EMBEDDED_LICENSES
        .iter()
        .map(|it| format!("{}\n{}\n", heading(it.component, it.spdx), it.text));
    [INTRODUCTION.to_owned(), packages.sections()].into_iter().chain(runtime).collect()
}
