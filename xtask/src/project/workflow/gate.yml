  <gate>:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      <install>
      - run: cargo vendored <gate> --format github
