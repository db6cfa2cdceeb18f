  <gate>:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/cache@v5
        id: tool
        with:
          path: ~/.cargo/bin/cargo-vendored
          key: cargo-vendored-${{ env.VENDORED_VERSION }}-${{ runner.os }}-${{ runner.arch }}
      - name: Install cargo-vendored
        if: steps.tool.outputs.cache-hit != 'true'
        run: |
          rustup toolchain install "$VENDORED_RUST" --profile minimal --no-self-update
          cargo "+$VENDORED_RUST" install cargo-vendored --version "=$VENDORED_VERSION" --locked
      - run: cargo vendored <gate> --format github
