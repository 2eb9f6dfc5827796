"""Every benchmark, or the named ones, as Markdown tables. Run it on an idle machine.

    python3 scripts/environment.py dev bench
    .venv/bin/python benchmarks/run.py [--repeats N] [--before CHECKOUT] [NAME ...]

We and the peer take turns.
"""

import argparse
import compileall
import importlib
import os
import tempfile
from pathlib import Path

from mixtron import bundled

NAMES = (
    "training",
    "peers",
    "starting",
    "epochs",
    "tag_sets",
    "commands",
    "vowpal",
    "likelihood",
    "estimator",
    "partial_labels",
    "mixing",
    "per_weight",
    "clock",
    "scale",
    "raw_text",
    "defaults",
)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--before", default="", help="an earlier checkout, to be timed as well")
    options = parser.parse_args()
    if unknown := set(options.names).difference(NAMES):
        parser.error(f"there is no benchmark {unknown.pop()}")
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    os.environ["MIXTRON_BEFORE"] = options.before
    # As `pip install` does. Under PYTHONDONTWRITEBYTECODE, every process would do it again.
    for package in filter(None, [bundled.PACKAGE, options.before and Path(options.before, "src")]):
        compileall.compile_dir(package, quiet=1)
    for name in options.names or NAMES:
        module = importlib.import_module(name)
        print(f"\n## {name}\n\n{module.__doc__}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            module.measure(Path(scratch), options.repeats)


if __name__ == "__main__":
    main()
