      - uses: actions/cache@v5
        id: tool
        with:
          path: ~/.cargo/bin/cargo-vendored
          key: cargo-vendored-${{ env.VENDORED_REV }}-${{ runner.os }}-${{ runner.arch }}
      - name: Install cargo-vendored
        if: steps.tool.outputs.cache-hit != 'true'
        run: |
          rustup toolchain list | grep -q "^$VENDORED_RUST-" ||
            rustup toolchain install "$VENDORED_RUST" --profile minimal --no-self-update
          cargo "+$VENDORED_RUST" install --locked --git "$VENDORED_SOURCE" --rev "$VENDORED_REV" cargo-vendored
