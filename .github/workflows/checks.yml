name: Checks

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  quick-tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          # uv cannot install from a shallow clone.
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install from a git URL, and answer outside the checkout
        run: |
          python -m pip install --quiet uv
          url="git+$(python -c 'import pathlib; print(pathlib.Path.cwd().as_uri())')"
          cp -r seed/demo/default "$RUNNER_TEMP/vault"
          cd "$RUNNER_TEMP"
          uvx --from "$url" lore ingest vault
          uvx --from "$url" lore call lookup '{"query": "raventhorn"}' > answer.json
          grep "Aldric Raventhorne" answer.json
      - run: python scripts/test
        env:
          # For the tests' own files. The step above runs in the system's code page.
          PYTHONUTF8: "1"

  all-tests:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq nginx
      - run: .ci/run
        env:
          # Ubuntu's Chromium is a snap, which cannot read the tests' folders.
          LORE_TEST_CHROMIUM: google-chrome

  compose:
    strategy:
      fail-fast: false
      matrix:
        profile: [stack, embedded]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      COMPOSE_PROFILES: ${{ matrix.profile }}
    steps:
      - uses: actions/checkout@v6
      - run: docker compose build
      - run: docker compose up --detach
      - name: Wait until every part is well
        run: |
          for _ in {1..100}; do
            curl -s http://127.0.0.1:8765/healthz | jq -en 'input.status == "ok"' && exit 0
            sleep 3
          done
          exit 1
      - name: Ask a demo world
        run: |
          curl -sf http://127.0.0.1:8765/mcp -H 'Content-Type: application/json' -d '{
            "jsonrpc": "2.0", "id": 1, "method": "tools/call",
            "params": {"name": "lookup", "arguments": {"query": "raventhorn"}}}' -o answer.json
          grep "Aldric Raventhorne" answer.json
      - run: docker compose logs
        if: failure()

  bundle:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python scripts/bundle --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - uses: actions/upload-artifact@v7
        with:
          name: bundle
          path: dist
