"""The runs of methods that release 0.2 named by their functions' places."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from mixtron import migrate
from mixtron.runs.run import METHODS, Run
from mixtron.runs.stored import is_done, stored_rows
from mixtron.settings import Settings

(STORED,) = Path(__file__).with_name("stored").iterdir()
RUN = Run("", "", Settings()).with_method(
    "count-mistakes", examples=100, shard_counts=[2, 8], seed=1
)


@pytest.fixture
def earlier(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(STORED, tmp_path / "results/runs" / STORED.name)


def test_a_run_is_found_without_a_write_and_then_taken_over(earlier):
    assert migrate.has_earlier_result(RUN) and not RUN.folder.exists()
    assert migrate.adopt_earlier_result(RUN) and is_done(RUN)
    assert stored_rows(RUN.folder) == json.loads((STORED / "rows.json").read_text())


def test_other_options_or_a_damaged_file_are_not_taken_over(earlier):
    assert not migrate.has_earlier_result(RUN.with_method("count-mistakes", examples=101))
    (earlier / "rows.json").write_text("{}")
    assert not migrate.adopt_earlier_result(RUN)


def test_a_method_can_move_without_renaming_its_runs(monkeypatch):
    before = RUN.name
    monkeypatch.setitem(METHODS._entries, "count-mistakes", "elsewhere:renamed")
    assert replace(RUN).name == before
