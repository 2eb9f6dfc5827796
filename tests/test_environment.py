"""Which Python ./reproduce runs in, with a copy of its script and locks that ask for nothing."""

import ast
import runpy
import shutil
import subprocess
import sys

import pytest

from mixtron import bundled

SCRIPT = bundled.ROOT / "scripts/environment.py"


def test_an_old_python_meets_our_message_before_anything_that_it_cannot_run():
    statements = ast.parse(SCRIPT.read_text(), feature_version=(3, 6)).body
    before = statements[: next(i for i, s in enumerate(statements) if isinstance(s, ast.If)) + 1]
    assert not any(isinstance(statement, ast.FunctionDef) for statement in before)
    program = f"import sys; sys.version_info = (3, 6, 8); exec(open({str(SCRIPT)!r}).read(), {{}})"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.startswith("mixtron needs Python 3.11"), done.stderr


@pytest.fixture
def ensure(write, tmp_path, monkeypatch):
    """Set up a .venv whose pip does nothing, and say whether the locks were installed."""
    for name in ("requirements/base.lock", "pyproject.toml", "scripts/environment.py"):
        write("", name)
    script = runpy.run_path(shutil.copy(SCRIPT, tmp_path / "scripts"))
    script["PIP"][:] = ["sh", "-c", f"touch '{tmp_path}/installed'"]
    monkeypatch.setattr("venv.EnvBuilder._setup_pip", lambda *_: write("", ".venv/bin/pip"))
    monkeypatch.delenv("PYTHON", raising=False)

    def ensure():
        (tmp_path / "installed").unlink(missing_ok=True)
        script["ensure"](set())
        return (tmp_path / "installed").exists()

    assert ensure()
    return ensure


def test_another_python_replaces_the_environment_only_when_it_is_asked_for(
    ensure, write, tmp_path, monkeypatch
):
    python = tmp_path / ".venv/bin/python"
    python.unlink()
    python.symlink_to(write("#!/bin/sh\necho another", "another/python"))
    python.chmod(0o755)
    old = write("", ".venv/lib/python3.99/site-packages/numba.py")
    assert not ensure() and old.exists()
    monkeypatch.setenv("PYTHON", sys.executable)
    assert ensure() and not old.exists()
    assert python.samefile(sys._base_executable)
    assert not ensure()


def test_an_environment_whose_python_is_gone_is_filled_again(ensure, tmp_path):
    (python := tmp_path / ".venv/bin/python").unlink()
    python.symlink_to(tmp_path / "removed")
    assert ensure() and python.exists()
