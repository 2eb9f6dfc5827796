"""A command logs to stderr, and ends with one message when something is wrong."""

import atexit
import gc
import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mixtron.errors import InputError

BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141
_ERROR, _UNEXPECTED = "mixtron: error: ", "an unexpected error"
_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # imports and readers make many, and hardly any garbage
_SECONDS_A_TURN = 2e-4  # at the GIL, for which a thread waits after every short kernel


class _Format(logging.Formatter):
    """This formatter puts `warning:` or `error:` before a message."""

    def format(self, record: logging.LogRecord) -> str:
        prefixes = {logging.WARNING: "warning: ", logging.ERROR: _ERROR}
        return prefixes.get(record.levelno, "") + super().format(record)


def collect_seldom() -> None:
    """Have Python look for garbage less often."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


@contextmanager
def command(shown: int = logging.INFO, log_file: Path | None = None) -> Iterator[None]:
    """Log to stderr, write UTF-8 whatever the locale, and end on bad input with one line."""
    if isinstance(getattr(sys.stdout, "buffer", None), io.FileIO):
        # Under PYTHONUNBUFFERED, Python drops the rest of a short write. A buffer raises an error.
        by_line = open(sys.stdout.fileno(), "w", buffering=1, closefd=False)  # noqa: SIM115
        sys.stdout = sys.__stdout__ = by_line  # type: ignore[misc]
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    log = logging.getLogger("mixtron")
    before = log.handlers, log.level, log.propagate
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.handlers[0].setLevel(shown)
    log.setLevel(logging.DEBUG)
    collect_seldom()
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # or it searches every package for them
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or its idle threads spin on our cores
    sys.setswitchinterval(_SECONDS_A_TURN)
    atexit.register(gc.freeze)  # or Python spends a fifth of a second on tidying up
    logging.raiseExceptions = False  # a log that cannot be written is no reason for a traceback
    try:
        try:
            if log_file:
                log.addHandler(logging.FileHandler(log_file, encoding="utf-8"))
            for handler in log.handlers:
                handler.setFormatter(_Format())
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
        log.error("%s", describe(error))
        sys.exit(BAD_INPUT)
    except Exception:
        log.debug(_UNEXPECTED, exc_info=True)
        raise
    finally:
        log.handlers, level, log.propagate = before
        log.setLevel(level)


@contextmanager
def also_logging_to(path: Path) -> Iterator[None]:
    """Write what is logged within the block to a new file as well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    log, handler = logging.getLogger("mixtron"), logging.FileHandler(path, "w", encoding="utf-8")
    handler.setFormatter(_Format())
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        handler.close()


def last_error(log_file: Path) -> str:
    """Give the error in a step's log, if the step has failed."""
    text = log_file.read_text(encoding="utf-8", errors="replace") if log_file.is_file() else ""
    if _UNEXPECTED in text:
        return text.strip().rpartition("\n")[2]
    return text.partition(_ERROR)[2].partition("\n")[0]


def describe(error: BaseException) -> str:
    """Word an expected error in one line."""
    if isinstance(error, MemoryError):
        return f"not enough memory. {error}".strip()
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def _abandon_output() -> None:
    """Drop unwritten output, or Python would flush it on exit and print a traceback."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
