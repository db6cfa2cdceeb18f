//! One folder under `[app]`.

/// The folder of an app's `package.json`.
#[derive(Clone, Debug)]
pub struct AppPath {
    /// From the project's root.
    pub path: String,
    /// The line that names it.
    pub line: u32,
}
