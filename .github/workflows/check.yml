name: check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13"]
        include:
          - python: "3.12"
            cpu: generic  # the vector code, with no instructions beyond the baseline
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: requirements/*.lock
      - if: matrix.cpu
        run: echo "NUMBA_CPU_NAME=${{ matrix.cpu }}" >> "$GITHUB_ENV"
      - run: sudo scripts/system_tools.sh
      - run: ./check

  oldest-glibc:
    runs-on: ubuntu-latest
    container: almalinux:8  # glibc 2.28
    timeout-minutes: 30
    steps:
      - run: dnf install --assumeyes git python3.11 python3.11-pip
      - uses: actions/checkout@v4
      - run: PYTHON=python3.11 ./reproduce --configfile config/demo.yaml
