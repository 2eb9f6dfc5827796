"""Going on after a kill, without `--unlock`."""

import fcntl
import os
import socket
from contextlib import suppress
from pathlib import Path

_STATE = Path(".snakemake")


def claim_folder() -> None:
    """Remove the locks of a Snakemake that is dead.

    Every live one holds a shared `flock`, which the system drops however a process ends. Some
    network file systems keep such locks per host, so another host's locks are left alone.
    """
    with suppress(OSError):
        _STATE.mkdir(exist_ok=True)
        held = os.open(_STATE / "mixtron-alive", os.O_RDWR | os.O_CREAT)  # until the process ends
        host, locks = socket.gethostname().encode(), _STATE / "locks"
        with suppress(BlockingIOError):
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.pread(held, 256, 0) in (host, b"") or not any(locks.glob("*")):
                for lock in locks.glob("*.lock"):
                    lock.unlink()
                os.ftruncate(held, 0)
                os.pwrite(held, host, 0)
        fcntl.flock(held, fcntl.LOCK_SH)
