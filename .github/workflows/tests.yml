name: Tests

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14"]
    env:
      # scikit-network has no wheel for 3.14.
      EXTRAS: dev,browser,dask${{ matrix.python != '3.14' && ',libraries' || '' }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: make lint
      - run: make test
      - run: .venv/bin/lpsbm verify --seed 0

  # As a user would install it, since Windows has no make.
  other-systems:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: pip install --editable ".[dev]"
      - run: lpsbm verify --seed 0
      - run: pytest -n auto --dist worksteal
        env:
          PYTHONUTF8: "1"
