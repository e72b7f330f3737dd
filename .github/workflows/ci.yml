name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "0 3 * * 1"

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0

jobs:
  test:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: ${{ github.event_name == 'schedule' && 120 || 30 }}
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - run: bash .ci/run
      # With no package named, this reuses what the tests built.
      - if: ${{ !cancelled() }}
        run: cargo run --bin rocsmith -- check --deny-warnings --format github
      - if: github.event_name == 'schedule'
        run: cargo xtask test --install --full
