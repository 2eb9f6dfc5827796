"""Compiled kernels are cached in such a way that a stale one is never run.

numba's own cache looks only at the file that defines a kernel. Ours is a folder that is named by a
hash of every source that a kernel can depend on.
"""

import hashlib
import os
import re
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import platformdirs

_IMPORT = re.compile(rb"\n(?:from|import) (mixtron[\w.]*)(?: import (\([^)]*|.*))?")
outside_owners: set[type] = set()  # types with an operation whose source is not in the hash


@cache
def kernel_sources() -> dict[str, bytes]:
    """Read, by module name, every file of ours that compiled code can depend on.

    Those are this package, the modules that define kernels, and all that they import in turn,
    since a kernel freezes the constants that it reads.
    """
    package, texts = Path(__file__).parents[1], {}
    for folder, _, files in os.walk(package):
        parent = ".".join(Path(folder).relative_to(package.parent).parts)
        for name in (name for name in files if name.endswith(".py")):
            with suppress(OSError):  # an editor's lock is a link to nothing
                module = f"{parent}.{name[:-3]}".removesuffix(".__init__")
                texts[module] = Path(folder, name).read_bytes()
    needed: set[str] = set()
    more = {
        module
        for module, text in texts.items()
        if module.startswith("mixtron.jit") or b"mixtron.jit.kernels" in text
    }
    while more:
        needed |= more
        more = set().union(*(_imported(texts[module]) for module in more)) & texts.keys() - needed
    return {module: texts[module] for module in sorted(needed)}


def _imported(source: bytes) -> set[str]:
    """List the dotted names that a file imports at its top level. Parsing would be far slower."""
    found = set()
    for module, names in _IMPORT.findall(b"\n" + source):
        found |= {module, *(module + b"." + name for name in re.findall(rb"\w+", names))}
    return {name.decode() for name in found}


def numba_folder() -> Path:
    """Find where numba is installed, without importing it."""
    spec = find_spec("numba")
    assert spec and spec.origin
    return Path(spec.origin).parent


@cache
def cache_folder() -> Path:
    """Name the cache's folder. It has an entry per CPU model, so unlike nodes can share it."""
    digest = hashlib.sha256(repr(sys.version_info[:2]).encode())
    digest.update((numba_folder() / "_version.py").read_bytes())
    for module, text in kernel_sources().items():
        digest.update(b"\0".join([module.encode(), text, b""]))
    root = os.environ.get("MIXTRON_CACHE") or os.environ.get("NUMBA_CACHE_DIR")
    with suppress(RuntimeError):  # a user with no home at all goes without a cache
        root = root or platformdirs.user_cache_dir("mixtron")
    return Path(root or os.devnull) / f"kernels-{digest.hexdigest()[:16]}"
