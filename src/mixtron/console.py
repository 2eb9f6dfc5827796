"""How a command talks to its user, and how it ends when something is wrong."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from mixtron.errors import InputError

BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


class _Format(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return "warning: " * (record.levelno >= logging.WARNING) + record.getMessage()


@contextmanager
def command() -> Iterator[None]:
    """Log to stderr, write UTF-8 whatever the locale, and end on bad input with one line."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    handler, log = logging.StreamHandler(), logging.getLogger("mixtron")
    handler.setFormatter(_Format())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        _abandon_output()
        sys.exit(PIPE_CLOSED)
    except (InputError, OSError, MemoryError) as error:
        if isinstance(error, OSError):
            _abandon_output()
        print(f"mixtron: error: {describe(error)}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    finally:
        log.removeHandler(handler)
        log.setLevel(logging.NOTSET)


def describe(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return f"not enough memory. {error}".strip()
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def _abandon_output() -> None:
    """Or Python would try to flush it again on the way out, and print a traceback."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
