//! Package names and specifiers. They become paths, so they are checked before any use.

/// Whether `name` is an npm package name that is safe as a path.
pub fn is_package(name: &str) -> bool {
    crate::npm::validate_name(name).is_ok()
}

/// Whether `name` can be a library: its folder sits beside `dist` and the lock.
pub fn is_library(name: &str) -> bool {
    is_package(name) && !matches!(name, "dist" | "registry.lock")
}

/// Whether `specifier` is `package` itself or a path inside it.
pub fn is_within(specifier: &str, package: &str) -> bool {
    let Some(rest) = specifier.strip_prefix(package) else { return false };
    rest.is_empty() || (rest.starts_with('/') && rest.split('/').all(|part| part != ".."))
}

/// Splits `name@spec`, where the name may begin with `@`.
pub fn split_spec(text: &str) -> (&str, Option<&str>) {
    match text.match_indices('@').find(|(at, _)| *at > 0) {
        Some((at, _)) => (&text[..at], Some(&text[at + 1..])),
        None => (text, None),
    }
}
