name: vendored

on:
  push:
  pull_request:
  # An advisory can appear, and a waiver expire, without any commit.
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

env:
  # The tool's version decides the engine, and so the bytecode. Move it together with the lock.
  VENDORED_VERSION: "<version>"
  VENDORED_RUST: "<rust>"

defaults:
  run:
    working-directory: <folder>

jobs:
