"""Make or update the environment that ./reproduce and ./check run in, and print its Python.

    environment.py [EXTRA ...] [-- ARGUMENTS OF REPRODUCE]

That is .venv, at the versions in requirements/. With MIXTRON_ENV=active it is the environment
already active, into which nothing is installed. Only the standard library may be used here.
"""

import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
import venv
from contextlib import suppress
from pathlib import Path

# A cluster's python3 may be 3.6, which must parse this file, and cannot run the annotations below.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"mixtron needs Python 3.11 or newer, and {sys.executable} is older; set PYTHON")

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
PLATFORMS = "Python 3.11 to 3.13 on Linux with glibc 2.28 or newer, or on an ARM Mac with macOS 12+"
PIP = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]


def extras_for(arguments: list[str]) -> set[str]:
    """Return the extras that a command line, and the configs and profiles on it, call for."""
    arguments = [*arguments, os.environ.get("SNAKEMAKE_PROFILE", "")]
    texts = list(arguments)
    for name in filter(None, (argument.rpartition("=")[2] for argument in arguments)):
        for path in (name, f"{name}/config.yaml", f"{name}/profile.yaml"):
            if path.endswith((".yaml", ".yml", ".json")) and os.path.isfile(path):  # noqa: PTH113
                texts.append(re.sub(r"#.*", "", Path(path).read_text(errors="replace")))
    if not any(argument.startswith("--configfile") for argument in arguments):
        texts.append(re.sub(r"#.*", "", (ROOT / "config" / "config.yaml").read_text()))
    extras = {"slurm"} if re.search(r"\bslurm\b", "\n".join(texts)) else set()
    if re.search(r"\branks\W*[:=]\s*(?!1\b)\d", "\n".join(texts)):
        site_has_mpi = shutil.which("mpiexec") not in (None, str(VENV / "bin" / "mpiexec"))
        extras |= {"mpi"} if site_has_mpi else {"mpi", "mpich"}
    return extras


def install(name: str, source: Path, arguments: list[str]) -> None:
    """Run pip, unless it has already installed from this very source file."""
    stamp = VENV / f".installed-{name}"
    wanted = hashlib.sha256(source.read_bytes() + bytes(ROOT)).hexdigest()
    if not stamp.exists() or stamp.read_text() != wanted:
        print(f"installing {name} into .venv", file=sys.stderr)
        subprocess.run([*PIP, *arguments], check=True, stdout=sys.stderr)
        stamp.write_text(wanted)


def has_the_right_python() -> bool:
    """Say whether .venv has a Python, and the one that the variable PYTHON names if it is set."""
    if not (PYTHON.exists() and os.environ.get("PYTHON")):
        return PYTHON.exists()
    ask = [str(PYTHON), "-c", "import sys; print(sys.base_prefix, sys.version)"]
    said = subprocess.run(ask, capture_output=True, text=True).stdout
    prefix, is_our_version, _ = said.partition(f" {sys.version}")
    return bool(is_our_version) and Path(prefix).resolve() == Path(sys.base_prefix).resolve()


def ensure(extras: set[str]) -> None:
    """Bring .venv up to date with the locks, one process at a time."""
    VENV.mkdir(exist_ok=True)
    with (VENV / ".installing").open("w") as lock:
        with suppress(OSError):  # a file system without locks
            fcntl.flock(lock, fcntl.LOCK_EX)
        if not has_the_right_python():
            print(f"making .venv from {sys.executable}", file=sys.stderr)
            for path in set(VENV.iterdir()) - {Path(lock.name)}:  # others may be waiting on that
                if path.is_dir() and not path.is_symlink():
                    shutil.rmtree(path)
                else:
                    path.unlink()
        if not (VENV / "bin" / "pip").exists():
            venv.create(VENV, with_pip=True, symlinks=True)
        for name in ["base", *sorted(extras)]:
            pins = ROOT / "requirements" / f"{name}.lock"
            install(f"{name} requirements", pins, ["--requirement", str(pins)])
        install("mixtron", ROOT / "pyproject.toml", ["--editable", str(ROOT)])
        # pip compiles no editable package, and every job would if Python may not store bytecode.
        subprocess.run([PYTHON, "-m", "compileall", "-qq", ROOT / "src"], check=False)


def main(arguments: list[str]) -> None:
    """Print the path of a Python that has mixtron, or exit with the reason why there is none."""
    if os.environ.get("MIXTRON_ENV") == "active":
        if subprocess.run([sys.executable, "-c", "import mixtron"], capture_output=True).returncode:
            sys.exit(
                f"MIXTRON_ENV=active, but {sys.executable} has no mixtron; pip install -e {ROOT}"
            )
        print(sys.executable)
        return
    cut = arguments.index("--") if "--" in arguments else len(arguments)
    try:
        ensure({*arguments[:cut]} | extras_for(arguments[cut + 1 :]))
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"could not set up {VENV}: {error}\nThe pinned wheels need {PLATFORMS}.")
    print(PYTHON)


if __name__ == "__main__":
    main(sys.argv[1:])
