//! What a bundle reaches for: host globals, built-in modules, generated code.
