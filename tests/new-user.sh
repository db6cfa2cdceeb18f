#!/usr/bin/env bash
# A new user's first steps, taken from the README and docs/embedding.md, against the last commit.
# The tool is installed from a git URL and from its package, each with and without --locked.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=$root/target/new-user CARGO_INSTALL_ROOT=$scratch/tool PATH=$scratch/tool/bin:$PATH
# Four optimised builds would take longer than all other tests together.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0
export REPOSITORY=file://$scratch/repository
git clone --quiet "$root" "$scratch/repository"

# block FILE TEXT: the first fenced block of FILE that contains TEXT.
block() {
  awk -v text="$2" '/^```/ { if (open && index(body, text)) { printf "%s", body; found = 1; exit }
    open = !open; body = ""; next } { body = body $0 "\n" } END { exit !found }' "$scratch/repository/$1"
}

follow() {
  block "$@" | bash -eu
}

# walk NAME COMMAND...: COMMAND adds the runtime to the new crate.
walk() (
  mkdir "$scratch/$1 é"
  cd "$scratch/$1 é"
  shift
  cp "$root"/tests/fixtures/new-user/* .
  follow README.md 'cargo vendored init'

  cargo new --quiet host
  cd host
  "$@"
  block docs/embedding.md '[profile.dev.package]' >>Cargo.toml
  mkdir plugin
  block docs/embedding.md '// build.rs' >build.rs
  block docs/embedding.md '// src/main.rs' >src/main.rs
  block docs/embedding.md '"permissions"' >plugin/package.json
  block docs/embedding.md 'templateTags' >plugin/index.js
  [[ $(cargo run --quiet) == false,true ]]

  tree=$(cargo tree --prefix none)
  if grep -E '^(ureq|rustls|clap|notify) ' <<<"$tree"; then exit 1; fi
  [[ $(cargo tree --depth 0 --format '{f}' --edges normal --invert serde_json) == default,std ]]
  for_build_script=$(cargo tree --prefix none --package vendored-sandbox-registry | cut -d ' ' -f 1,2 | sort -u)
  (($(wc -l <<<"$for_build_script") <= 30))
  if grep -E '^(cc|cmake) ' <<<"$for_build_script"; then exit 1; fi

  rm -r ../vendored/dist
  if message=$(cargo build 2>&1); then exit 1; fi
  [[ $message == *'regen --locked'* ]]
  cargo vendored regen --locked
  [[ $(cargo run --quiet) == false,true ]]
)

cd "$scratch"
# Cargo would otherwise take an earlier commit's build of our own packages for this one's.
rm -rf "$CARGO_TARGET_DIR"/release/.fingerprint/{cargo-vendored,vendored}-*
follow README.md 'cargo install'
walk git follow docs/embedding.md 'cargo add'

# The commands of the workflow that `init --ci` writes, on a machine without the tool.
(
  mkdir "ci é"
  cd "ci é"
  cp "$root"/tests/fixtures/new-user/* .
  commit() { git add --all && git -c user.name=test -c user.email=test@example.com commit --quiet --message "$1"; }
  git init --quiet
  cargo vendored init --ci
  commit "Start a project"
  cargo vendored add uuid
  commit "Add a library"
  export RUNNER_TEMP=$scratch GITHUB_STEP_SUMMARY=$scratch/summary.md
  workflow=.github/workflows/vendored.yml
  grep -q VENDORED_REV $workflow
  eval "$(sed -nE 's/^  (VENDORED_[A-Z]+): /export \1=/p' $workflow)"
  cargo uninstall --quiet cargo-vendored
  # Mirrors seldom serve advisories, so `audit` is tested against the loopback registry instead.
  sed -nE 's/^ +(- run: )?((cargo|rustup) .*)/\2/p' $workflow | grep -v 'vendored audit' | bash -eu
  grep -q '^### uuid .* is new to the lock' "$GITHUB_STEP_SUMMARY"
)

cargo install --quiet --force --git "$REPOSITORY" cargo-vendored
(cd "git é" && cargo vendored check)

rm -rf "$CARGO_TARGET_DIR/package"
(cd repository && cargo package --quiet --workspace --no-verify \
  --exclude architecture --exclude hosts --exclude loopback-registry)
# The patches stand in for the registry, from which each package would take the others.
mkdir .cargo
echo '[patch.crates-io]' >.cargo/config.toml
for crate in "$CARGO_TARGET_DIR"/package/*.crate; do
  package=$(basename "${crate%-*}")
  mkdir "$package"
  tar -xzmf "$crate" -C "$package" --strip-components 1
  [[ $package != vendored-* ]] || echo "$package.path = '$scratch/$package'" >>.cargo/config.toml
done
add_packaged_runtime() {
  cargo add --quiet --path "$scratch/vendored-sandbox-runtime"
  cargo add --quiet --path "$scratch/vendored-sandbox-registry" --build
}
cargo install --quiet --force --locked --path cargo-vendored
walk package add_packaged_runtime
cargo install --quiet --force --path cargo-vendored
(cd "package é" && cargo vendored check)
echo "The new user's walk passed."
