name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --no-install-recommends xvfb xauth openbox stella xterm xdotool \
            x11-xkb-utils x11-xserver-utils picom sway xwayland foot
      - run: pip install --editable ".[dev]"
      - name: Tests
        run: python -m pytest
      - name: Doctor
        if: ${{ !cancelled() }}
        run: ${{ runner.os == 'Linux' && 'xvfb-run' || '' }} mspacbot doctor
