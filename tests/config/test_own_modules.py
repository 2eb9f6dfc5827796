"""Which of the user's files a plugin's hash covers."""

import pytest

from mixtron.config.own_modules import with_own_imports

FILES = {
    "helper.py": "raise SystemExit",
    "broken.py": "def (",
    "unused.py": "",
    "tools/__init__.py": "raise SystemExit",
    "tools/first.py": "def f():\n from .deep import second",
    "tools/deep/second.py": "from .. import first\nimport helper",
    "tools/loader.py": "def f(): import_module('.unused', __package__)",
    "tools/unused.py": "",
}


@pytest.fixture(autouse=True)
def files(write, tmp_path, monkeypatch):
    for name, source in FILES.items():
        write(source, name)
    monkeypatch.syspath_prepend(tmp_path)


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("import helper, broken", "helper broken"),
        ("from helper import unused", "helper"),
        ("importlib.import_module('helper')", "helper"),
        ("return 'helper:train', 'unused'", "helper"),
        ("from tools import first", "tools/__init__ tools/first tools/deep/second helper"),
        ("import tools.loader", "tools/__init__ tools/loader tools/unused"),
        ("import json, sys, numpy.linalg, mixtron.errors, missing.too, __main__", ""),
    ],
)
def test_what_a_function_imports_is_found_without_being_run(write, tmp_path, statement, expected):
    plugin = write(f"def later():\n {statement}", "plugin.py")
    wanted = {tmp_path / f"{name}.py" for name in expected.split()}
    assert with_own_imports([plugin]) == {plugin, *wanted}


def test_the_working_folder_counts_since_jobs_import_from_it(write, tmp_path, monkeypatch):
    here, plugin = write("", "work/here.py"), write("def later(): import here", "plugin.py")
    monkeypatch.chdir(here.parent)
    assert with_own_imports([plugin]) == {plugin, here}
