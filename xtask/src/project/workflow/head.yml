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
  VENDORED_SOURCE: <source>
  # The tool's commit decides the engine, and so the bytecode. Move it together with the lock.
  VENDORED_REV: "<commit>"
  VENDORED_RUST: "<rust>"

defaults:
  run:
    working-directory: <folder>

jobs:
