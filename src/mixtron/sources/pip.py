"""A package's wheel, through the user's own pip and whatever index that is set to use."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mixtron.sources.verified import UnavailableError


@contextmanager
def wheel(requirement: str, near: Path) -> Iterator[Path]:
    """Yield the wheel, in a folder that is removed afterwards. Nothing is installed or built."""
    with tempfile.TemporaryDirectory(dir=near.absolute(), prefix=".fetching-") as scratch:
        options = ["--no-deps", "--only-binary=:all:", "--no-input", "--quiet", "--dest", scratch]
        result = subprocess.run(
            [sys.executable, "-m", "pip", "download", *options, requirement],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        found = next(Path(scratch).glob("*.whl"), None)
        if result.returncode or found is None:
            cause = result.stderr.strip().rpartition("\n")[2] or "it gave no reason"
            raise UnavailableError(f"pip could not download {requirement}: {cause}")
        yield found
