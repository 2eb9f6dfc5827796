"""The kernel cache, tried on a copy of the package in processes of its own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mixtron

# Ends a program by telling whether it had to compile, or ran without importing numba.
HOW = """
import sys
print("compiled" if "numba" in sys.modules else "loaded")
"""
PROGRAM = (
    """
import numpy as np
from mixtron.inference.trigram import bound_history, new_beam
beam = new_beam(1, 1)
bound_history(np.arange(16, dtype=np.float32).reshape(1, 1, 16), beam, 0, 0)
print(beam.most[0, 0], end=" ")
"""
    + HOW
)


@pytest.fixture
def start(tmp_path):
    shutil.copytree(Path(mixtron.__file__).parent, tmp_path / "mixtron")

    def start(cache=tmp_path / "cache", program=PROGRAM):
        environment = os.environ | {"MIXTRON_CACHE": str(cache), "PYTHONPATH": str(tmp_path)}
        return subprocess.Popen(
            [sys.executable, "-B", "-c", program],
            env=environment,
            stdout=subprocess.PIPE,
            text=True,
        )

    return start


def said(process):
    return process.communicate()[0].strip()


def test_jobs_that_start_together_compile_once(start):
    counting = """
from mixtron.jit import compiler
compile_ = compiler.compiled
compiler.compiled = lambda *given: print("first", end=" ") or compile_(*given)
"""
    answers = sorted(map(said, [start(program=counting + PROGRAM) for _ in range(3)]))
    assert answers == ["15.0 compiled", "15.0 compiled", "first 15.0 compiled"]


def test_a_change_in_another_file_is_never_run_stale(start, tmp_path):
    assert said(start()) == "15.0 compiled"
    source = tmp_path / "mixtron" / "jit" / "vectors.py"
    source.write_text(source.read_text().replace("_across(_larger)", "_across(ir.IRBuilder.fadd)"))
    assert said(start()) == "120.0 compiled"


def test_a_kernel_in_any_folder_is_never_run_stale(start, write):
    """Two like-named kernels lie outside the numeric packages, and read constants from afar."""
    kernel = """from mixtron.jit.kernels import kernel
from mixtron.far.away import (
    {} as VALUE,
)
@kernel
def answer():
    return VALUE{}
"""
    program = (
        """
from mixtron.studies.deep.one.same import answer as one
from mixtron.studies.deep.two.same import answer as two
print(one(), two(), end=" ")
"""
        + HOW
    )
    write("from mixtron.far.further import A\nB = 2", "mixtron/far/away/__init__.py")
    write("A = 1", "mixtron/far/further.py")
    write(kernel.format("A", ""), "mixtron/studies/deep/one/same.py")
    write(kernel.format("B", ""), "mixtron/studies/deep/two/same.py")
    assert said(start(program=program)) == "1 2 compiled"
    write("UNUSED = 0", "mixtron/studies/deep/no_kernel.py")
    assert said(start(program=program)) == "1 2 loaded"
    write("A = 3", "mixtron/far/further.py")
    assert said(start(program=program)) == "3 2 compiled"
    write(kernel.format("B", " * 2"), "mixtron/studies/deep/two/same.py")
    assert said(start(program=program)) == "3 4 compiled"


def test_a_users_operation_within_our_kernel_is_never_run_stale(start, write):
    own = """
from typing import NamedTuple
from mixtron.jit.kernels import implements
from mixtron.structures.interface import prefetch_example
class Own(NamedTuple):
    size: int
@implements(prefetch_example, Own)
def longest(own, example):
    return {}
"""
    program = """
from own import Own
from mixtron.methods.hindsight import _longest_difference
print(_longest_difference(Own(0), 1))
"""
    for answer in ("5", "6"):
        write(own.format(answer), "own.py")
        assert said(start(program=program)) == answer


def test_a_damaged_cache_is_rebuilt(start, tmp_path):
    said(start())
    for file in (tmp_path / "cache").glob("*/*.*"):
        content = bytearray(file.read_bytes())
        at = content.find(b"\x7fELF") + 64  # just past the header of any machine code left bare
        content[at : at + 512] = bytes(512)
        file.write_bytes(content)
    assert [said(start()), said(start())] == ["15.0 compiled", "15.0 loaded"]


def test_no_writable_folder_means_no_cache(start, tmp_path):
    (tmp_path / "file").touch()
    assert said(start(tmp_path / "file" / "cache")) == "15.0 compiled"


def test_stored_code_tells_types_apart_and_raises_as_compiled_code_does(start, write):
    kernel = """from mixtron.jit.kernels import kernel
@kernel
def last(pair):
    if pair[1] < 0:
        raise ValueError("negative")
    return pair[0][-1, 0] * pair[1]
"""
    program = """
import numpy as np
from mixtron.last import last as watched
a = np.arange(6).reshape(2, 3)
for pair in (a, 2), (a, 0.5), (a.T, 2), (a[:, 1:], 2), (a.astype(np.float64), 2):
    print(watched(pair), end=" ")
"""
    raising = "try: watched((a, -1))\nexcept ValueError as error: print(error)"
    write(kernel, "mixtron/last.py")
    assert said(start(program=program + HOW)) == "6 1.5 4 8 6.0 compiled"
    assert said(start(program=program + HOW + raising)) == "6 1.5 4 8 6.0 loaded\nnegative"


def test_stored_code_is_not_run_under_other_options(start, monkeypatch):
    said(start())
    monkeypatch.setenv("NUMBA_CPU_FEATURES", "-fma")
    assert said(start()) == "15.0 compiled"
