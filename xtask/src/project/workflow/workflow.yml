name: vendored

on:
  push:
  pull_request:
  # An advisory can appear, and a waiver expire, without any commit.
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

env:
  VENDORED_SOURCE: <source>
  # The tool's commit decides the engine, and so the bytecode. Move it together with the lock.
  VENDORED_REV: "<commit>"
  VENDORED_RUST: "<rust>"

defaults:
  run:
    shell: bash
    working-directory: <folder>

jobs:
  <gates>

  # Writing a summary takes no permission, so this works for pull requests from forks too.
  review:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # GitHub checks out a merge, whose first parent is the branch that it goes into.
          fetch-depth: 2
      <install>
      - name: Write the review into the summary
        run: |
          cargo vendored diff --base HEAD^1 --format markdown >>"$GITHUB_STEP_SUMMARY"

  # Opens a pull request once the app has moved. To turn it on, set the repository's variable
  # VENDORED_UPGRADES to true, and allow GitHub Actions to create pull requests.
  #
  # A pull request made with the default token starts no workflow: close and reopen it to get its
  # checks, or put a token of your own in the secret VENDORED_TOKEN.
  upgrade:
    if: >-
      vars.VENDORED_UPGRADES == 'true' &&
      (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch')
    runs-on: ubuntu-latest
    timeout-minutes: 20
    concurrency: vendored-upgrade
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      <install>
      - name: Follow the app
        run: |
          cargo vendored upgrade --all
          cargo vendored diff --base HEAD --format markdown >"$RUNNER_TEMP/review.md"
      # Only this step gets the token. What packages wrote reaches it as a file, never as a command.
      - name: Open a pull request
        env:
          GH_TOKEN: ${{ secrets.VENDORED_TOKEN || github.token }}
        run: |
          git add --all -- registry.toml vendored
          if git diff --cached --quiet; then
            echo "Every library is up to date."
            exit
          fi
          # One upgrade has one branch, so one that was closed is not proposed again.
          branch=vendored-upgrade/$(git hash-object vendored/registry.lock | cut -c 1-12)
          ours='.[] | select((.isCrossRepository | not) and (.headRefName | startswith("vendored-upgrade/"))) | .url'
          found=$(gh pr list --state open --limit 1000 --json headRefName,isCrossRepository,url --jq "$ours")
          found=${found:-$(gh pr list --state all --head "$branch" --json headRefName,isCrossRepository,url --jq "$ours")}
          if [ -n "$found" ]; then
            echo "There is a pull request already: $found"
            exit
          fi
          title="Upgrade the vendored libraries"
          git -c user.name="github-actions[bot]" -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit --quiet --message "$title"
          gh auth setup-git
          # The branch can only be left from a run that failed to open its pull request.
          git push --force origin "HEAD:refs/heads/$branch"
          gh pr create --base "$GITHUB_REF_NAME" --head "$branch" --title "$title" --body-file "$RUNNER_TEMP/review.md"
