//! `cargo vendored`, and `cargo xtask vendored` in this repository.

fn main() -> std::process::ExitCode {
    cargo_vendored::run()
}
