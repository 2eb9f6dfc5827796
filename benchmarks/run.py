"""Every benchmark, or the named ones, as Markdown tables. Run it on an idle machine.

    python3 scripts/environment.py dev bench
    .venv/bin/python benchmarks/run.py [--repeats N] [NAME ...]

We and the peer take turns, and each figure is a median.
"""

import argparse
import importlib
import os
import tempfile
from pathlib import Path

NAMES = (
    "epochs",
    "tag_sets",
    "commands",
    "vowpal",
    "likelihood",
    "mixing",
    "per_weight",
    "clock",
    "scale",
    "parsing",
    "raw_text",
    "defaults",
)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.names).difference(NAMES):
        parser.error(f"there is no benchmark {unknown.pop()}")
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    for name in options.names or NAMES:
        module = importlib.import_module(name)
        print(f"\n## {name}\n\n{module.__doc__}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            module.measure(Path(scratch), options.repeats)


if __name__ == "__main__":
    main()
