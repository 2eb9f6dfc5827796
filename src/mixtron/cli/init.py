"""`mixtron init`."""

import logging
import os
import shlex
from pathlib import Path

from mixtron import bundled
from mixtron.errors import InputError
from mixtron.storage import atomic

log = logging.getLogger(__name__)


def run(path: str) -> None:
    """Write the starter config, unless its file exists."""
    target = Path(path, "mixtron.yaml") if Path(path).is_dir() else Path(path)
    if os.path.lexists(target):
        raise InputError("this file exists already; name another", target)
    atomic.write(target, (bundled.CONFIG / "starter.yaml").read_bytes())
    log.info(
        "wrote %s; run it with: mixtron reproduce --configfile %s", target, shlex.quote(str(target))
    )


def write_sample(path: str) -> None:
    """Copy the sample corpus and its config to a new folder: `sample`, unless another is named."""
    folder = Path("sample" if path == "." else path)
    if os.path.lexists(folder):
        raise InputError("this exists already; name another folder", folder)
    for source in (bundled.CONFIG / "sample").iterdir():
        atomic.write(folder / source.name, source.read_bytes())
    log.info("wrote a model-labelled corpus and a config to %s", folder)
