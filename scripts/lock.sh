#!/bin/sh
# Pin what pyproject.toml asks for, in requirements/. Needs uv. Pass --upgrade to move the pins.
set -eu
cd "$(dirname "$0")/.."
pins() {
    uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate "$@"
}
cat requirements/*.lock 2> /dev/null > requirements/all.tmp || true
pins --all-extras --output-file requirements/all.tmp "$@"
pins --constraints requirements/all.tmp > requirements/base.lock
for extra in slurm mpi mpich dev bench; do
    pins --constraints requirements/all.tmp --extra $extra |
        grep -vxFf requirements/base.lock > requirements/$extra.lock
done
rm requirements/all.tmp
