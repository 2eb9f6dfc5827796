"""Keeping within one machine's cores and memory, whatever its HOME, cgroups, locks and MPI."""

import errno
import fcntl
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from mixtron.config import limits
from mixtron.experiments.config import Config
from mixtron.pipeline.snakemake_adapter import remove_stale_locks
from mixtron.pipeline.workers import Workers
from mixtron.sources import local
from mixtron.storage.locks import file_lock

SHARDED = """
seeds: [1]
ranks: 2
threads: 4
mpi_launcher: launch {ranks} by {threads}
sweeps: {s: {corpora: demo-pos, base: {features: words, learner: perceptron, shards: 8}}}
"""


def planned(folder, *arguments):
    command = [sys.executable, "-m", "mixtron", "reproduce", "-np", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_local_run_keeps_its_ranks_threads_within_the_cores(write, tmp_path):
    said = planned(tmp_path, "--configfile", write(SHARDED, "c.yaml"), "--cores", 4)
    assert "launch 2 by 2" in said
    assert max(map(int, re.findall(r"busy_cores=(\d+)", said))) == 4


def test_only_a_local_run_is_held_to_this_machines_memory(write, tmp_path):
    pytest.importorskip("snakemake_executor_plugin_slurm")
    arguments = ["--configfile", write(SHARDED, "c.yaml"), "--set-resources"]
    arguments += [f"extract_features:mem_mb={10**9}"]

    def most(*more):
        return max(map(int, re.findall(r" mem_mb=(\d+)", planned(tmp_path, *arguments, *more))))

    assert most() <= psutil.virtual_memory().total / 1e6
    assert most("--executor=slurm", "--jobs=1") == 10**9


@pytest.mark.parametrize("home", [None, __file__])
def test_the_pipeline_and_the_kernels_start_with_no_home_or_a_file_for_one(tmp_path, home):
    program = """
import os
os.getuid = lambda: 2**31 - 5  # as in a container: not in /etc/passwd
from mixtron.jit.cache import cache_folder
from mixtron.cli.app import main
cache_folder(), main()
"""
    environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    environment |= {"MIXTRON_SOURCES": "local"} | ({"HOME": home} if home else {})
    command = [sys.executable, "-c", program, "reproduce", "-np"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "train_run" in done.stdout, done.stderr


def test_corpora_are_looked_for_by_a_user_who_has_no_home(monkeypatch):
    monkeypatch.delenv("HOME", raising=False)
    monkeypatch.setattr(os, "getuid", lambda: 2**31 - 5)
    monkeypatch.setenv("NLTK_DATA", "~/corpora")
    assert Path("/usr/share/nltk_data") in local.nltk_folders()


@pytest.mark.parametrize(
    ("groups", "files"),
    [
        ("0::/job/step", {"job/memory.max": "5000", "job/step/memory.max": "max"}),
        (
            "5:cpu,cpuacct:/\n4:memory:/job/step\n0::/",
            {
                "memory/job/memory.limit_in_bytes": "5000",
                "memory/job/step/memory.limit_in_bytes": "9223372036854771712",
            },
        ),
        ("4:memory:/docker/hidden", {"memory/memory.limit_in_bytes": "5000"}),
    ],
)
def test_a_cgroups_limit_is_seen(write, tmp_path, monkeypatch, groups, files):
    monkeypatch.setattr(limits, "_OWN_CGROUPS", write(groups + "\n", "own"))
    monkeypatch.setattr(limits, "_CGROUPS", tmp_path / "cgroup")
    for name, limit in files.items():
        write(limit + "\n", f"cgroup/{name}")
    assert limits.available_memory() == 5000


@pytest.mark.parametrize(
    ("groups", "files", "slurm", "cores"),
    [
        ("0::/job/step", {"job/cpu.max": "max 100000"}, "", 16),
        ("0::/job/step", {"job/cpu.max": "350000 100000", "job/step/cpu.max": "max 1"}, "", 3),
        ("0::/", {"cpu.max": "50000 100000"}, "", 1),
        ("5:cpu:/", {"cpu/cpu.cfs_quota_us": "200", "cpu/cpu.cfs_period_us": "100"}, "", 2),
        ("5:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, "4", 4),
    ],
)
def test_the_cores_are_the_fewest_that_anything_allows(
    write, tmp_path, monkeypatch, groups, files, slurm, cores
):
    monkeypatch.setattr(limits, "_OWN_CGROUPS", write(groups + "\n", "own"))
    monkeypatch.setattr(limits, "_CGROUPS", tmp_path / "cgroup")
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(16), raising=False)
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", slurm)
    monkeypatch.delenv("SLURM_CPUS_ON_NODE", raising=False)
    for name, limit in files.items():
        write(limit + "\n", f"cgroup/{name}")
    assert [limits.available_cores(most) for most in (None, 1, 99)] == [cores, 1, cores]


@pytest.fixture
def no_flock(monkeypatch, tmp_path):
    def flock(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(fcntl, "flock", flock)
    monkeypatch.chdir(tmp_path)


def test_without_flock_a_lock_left_by_a_kill_blocks_nobody(no_flock, write):
    path = write("1\nanother-node\n", "lock")
    with file_lock(path), file_lock(path):
        assert f"{os.getpid()}\n" not in path.read_text()  # which a soft lock would have written


def test_without_flock_snakemakes_locks_go_once_their_holder_is_dead(no_flock, write):
    lock = write("x", ".snakemake/locks/0.output.lock")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as holder:
        write("", f".snakemake/mixtron-starts/{holder.pid}@{socket.gethostname()}")
        remove_stale_locks()
        assert lock.exists()
    remove_stale_locks()
    assert not lock.exists()


def test_another_hosts_locks_are_left_alone(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lock = write("x", ".snakemake/locks/0.output.lock")
    write("", ".snakemake/mixtron-starts/1@elsewhere")
    remove_stale_locks()
    assert lock.exists()


@pytest.mark.parametrize(
    ("library", "plugins", "words"),
    [
        ("MPICH Version: 5.0.2", "pmi2 pmix", "--mpi=pmi2"),
        ("Open MPI v5.0.8, package: Open MPI", "pmi2 pmix", "--mpi=pmix"),
        ("Open MPI v4.1.4, package: Debian OpenMPI", "pmi2 pmix", "--mpi=pmix"),
        ("Open MPI v4.1.4, package: Debian OpenMPI", "pmi2", "--mpi=pmi2"),
        ("Open MPI v5.0.8, package: Open MPI", None, "mpiexec -n 2 --bind-to none"),
    ],
)
def test_the_launcher_suits_the_mpi_library(write, tmp_path, monkeypatch, library, plugins, words):
    write("class rc: ...", "mpi4py/__init__.py")
    write(f"def Get_library_version(): return {library!r}", "mpi4py/MPI.py")
    write(f"#!/bin/sh\necho {plugins} >&2", "srun").chmod(0o755)
    for variable in ("PATH", "PYTHONPATH"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert words in Workers(Config(ranks=2), None if plugins else 2).launcher(3)
