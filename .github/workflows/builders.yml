# Runs every builder of .ci/builders.json, as Buildbot does.
name: Builders

on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  list:
    runs-on: ubuntu-24.04
    outputs:
      builders: ${{ steps.read.outputs.builders }}
    steps:
      - uses: actions/checkout@v4
      - id: read
        run: echo "builders=$(jq --compact-output . .ci/builders.json)" >>"$GITHUB_OUTPUT"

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
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: /ccache
          key: ccache-${{ matrix.name }}-${{ github.sha }}
          restore-keys: ccache-${{ matrix.name }}-
      # Runners differ, so the baseline has to come from this one.
      - name: Save the baseline of the target branch
        if: matrix.name == 'benchmarks'
        run: |
          git checkout --quiet HEAD^
          sh -c "$COMMAND"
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
