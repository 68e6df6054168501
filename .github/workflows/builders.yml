# Runs the builders of .ci/builders.json. A push to main leaves out the nightly
# ones. Runs on main also fill the caches, which pull requests may only read.
name: Builders

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  list:
    runs-on: ubuntu-24.04
    outputs:
      builders: ${{ steps.read.outputs.builders }}
    steps:
      - uses: actions/checkout@v4
      - id: read
        run: |
          builders=$(jq --compact-output --arg event "$GITHUB_EVENT_NAME" \
            'map(select($event != "push" or (.nightly | not)))' .ci/builders.json)
          echo "builders=$builders" >>"$GITHUB_OUTPUT"

  build:
    name: ${{ matrix.name }}
    needs: list
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 360
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.list.outputs.builders) }}
    env:
      COMMAND: ${{ matrix.command }}
      CCACHE_DIR: /ccache
    steps:
      # Without git, the checkout would be an archive rather than a clone.
      - name: Install git
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: /ccache
          key: ccache-${{ matrix.name }}-${{ github.sha }}
          restore-keys: ccache-${{ matrix.name }}-
      # Runners differ, so the baseline has to come from this one. It is the target
      # of a pull request, or else main as it was a week ago.
      - name: Save the baseline
        if: matrix.name == 'benchmarks'
        run: |
          before=
          [ "$GITHUB_EVENT_NAME" = pull_request ] ||
            before=$(git rev-list --first-parent -1 --before="1 week ago" HEAD^)
          git checkout --quiet "${before:-HEAD^}"
          utils/check build benchmarks
          git checkout --quiet "$GITHUB_SHA"
      - name: ${{ matrix.command }}
        run: sh -c "$COMMAND"
      - name: Keep the results and the failing programs
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          if-no-files-found: ignore
          path: |
            build/bench/*.json
            build/csmith
            build/fuzz
            build/race
            build-from-source/fuzz
