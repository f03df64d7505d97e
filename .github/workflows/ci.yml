name: Tests and strict build

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/set-up
      - name: Fetch the third-party data, so that no test is skipped
        run: .venv/bin/psycholing data fetch
      - run: .ci/run
