//! `cargo vendored`, and `cargo xtask vendored` in this repository.

fn main() -> std::process::ExitCode {
    sandbox_runtime::run_if_worker();
    cargo_vendored::run()
}
