import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from peeking import digest

import mixtron
from mixtron import bundled
from mixtron.settings import Settings
from mixtron.training.fit import FitOptions, fit

MPIEXEC = shutil.which("mpiexec", path=Path(sys.executable).parent) or shutil.which("mpiexec")
pytestmark = pytest.mark.skipif(not MPIEXEC, reason="no mpiexec")


def launch(ranks, *arguments):
    command = [
        MPIEXEC,
        "-launcher",
        "fork",
        "-hosts",
        "127.0.0.1",
        "-n",
        ranks,
        sys.executable,
        *arguments,
    ]
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=200)


def train(ranks, toy, model, *more):
    common = [
        "-m",
        "mixtron",
        "train",
        toy / "train.conll",
        "--dev",
        toy / "dev.conll",
        "-o",
        model,
    ]
    return launch(ranks, *common, "--task", "ner", "--shards", 7, "--epochs", 4, *more)


@pytest.mark.parametrize(
    ("values", "ranks", "threads"),
    [
        ({"mixing": "error", "rounds": 2}, 2, 2),
        ({"mixing": "per-weight", "fraction": 0.5}, 2, 1),
        ({"features": "rich-ner", "learner": "ssvm", "weights": "last"}, 3, 1),
        ({"features": "rich-ner", "induce": "train", "classes": 9, "assignment": "random"}, 2, 1),
        ({"cutoff": 2, "mixing": "error", "mix_every": 3}, 2, 1),
        ({"system": "mix", "refit": True}, 3, 1),
        ({"system": "subsample"}, 2, 1),
        ({"system": "minibatch", "hash_bits": 16}, 2, 1),
    ],
    ids=str,
)
def test_ranks_change_no_bit(toy, ner, tmp_path, values, ranks, threads):
    alone = mixtron.train(ner["train"], dev=ner["dev"], task="ner", shards=7, epochs=4, **values)
    overrides = [f"--set={key}={value}" for key, value in values.items()]
    result = train(ranks, toy, tmp_path / "m", "--mpi", ranks, "--threads", threads, *overrides)
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("kept epoch") == 1
    assert digest(mixtron.load(tmp_path / "m")) == digest(alone)


@pytest.mark.parametrize("system", ["iterative", "mix"])
def test_a_checkpoint_of_two_ranks_resumes_on_one(toy, tables, tmp_path, monkeypatch, system):
    settings = {
        "features": "ner",
        "system": system,
        "shards": 5,
        "mixing": "per-weight",
        "epochs": 5,
    }
    program = f"""
from pathlib import Path
from mixtron.settings import Settings
from mixtron.corpus.files import read_corpus
from mixtron.corpus.options import ReadOptions
from mixtron.parallel.mpi import open_communicator
from mixtron.training.fit import FitOptions, fit
with open_communicator(1, 2) as ranks:
    options = FitOptions(ranks, Path({str(tmp_path / "saved")!r}), lambda e: 1 / (4 - e.number))
    train = read_corpus(Path({str(toy / "train.conll")!r}), ReadOptions())
    fit("ner", Settings(**{settings}), train, options=options)
"""
    monkeypatch.setenv("MIXTRON_CHECKPOINT_SECONDS", "0")
    assert "ZeroDivisionError" in launch(2, "-c", program).stderr
    given, ran = ("ner", Settings(**settings), tables["train"]), []
    resumed = fit(*given, options=FitOptions(checkpoint=tmp_path / "saved", on_epoch=ran.append))
    assert [epoch.number for epoch in ran] == [4, 5]
    assert digest(resumed.model) == digest(fit(*given).model)


def test_a_plugins_rule_keeps_its_bits_through_ranks_and_a_kill(toy, tmp_path, monkeypatch):
    plugin = bundled.CONFIG / "momentum/outer_momentum.py"
    options = (
        "--plugin",
        plugin,
        "--set=mixing=momentum",
        "--set=momentum=0.7",
        "--set=recipe=baseline",
    )
    killer = tmp_path / "killer.py"
    killer.write_text(
        "import os\nfrom mixtron.training.checkpoint import Checkpoint\nsave = Checkpoint.save_if_due\n"
        "Checkpoint.save_if_due = lambda *a: save(*a) or len(a[1].epochs) < 2 or os.kill(os.getpid(), 9)"
    )
    monkeypatch.setenv("MIXTRON_CHECKPOINT_SECONDS", "0")
    assert train(2, toy, tmp_path / "m", *options, "--mpi=2", "--plugin", killer).returncode
    resumed = train(3, toy, tmp_path / "m", *options, "--mpi=3", "--threads=2")
    assert "resuming after epoch 2" in resumed.stderr, resumed.stderr
    assert train(1, toy, tmp_path / "alone", *options, "--threads=1").returncode == 0
    assert (tmp_path / "m").read_bytes() == (tmp_path / "alone").read_bytes()


def test_a_wrong_world_size_is_refused(toy, tmp_path):
    result = train(2, toy, tmp_path / "model", "--mpi", 3)
    assert result.returncode == 2
    assert "expected 3 MPI ranks, but the world has 2" in result.stderr
    assert not (tmp_path / "model").exists()


def test_a_failure_on_one_rank_ends_all():
    program = """
from mixtron.parallel.mpi import open_communicator
with open_communicator(1, 2) as communicator:
    1 / (1 - communicator.rank)
    communicator.world.Barrier()
    print("carried on")
"""
    result = launch(2, "-c", program)
    assert result.returncode != 0
    assert "ZeroDivisionError" in result.stderr
    assert "carried on" not in result.stdout


@pytest.mark.skipif(sys.platform != "linux" or os.cpu_count() < 2, reason="needs CPUs to bind to")
@pytest.mark.parametrize(("threads", "warnings"), [(1, 0), (2, 1)])
def test_threads_that_are_bound_to_one_cpu_are_warned_of(threads, warnings):
    program = f"""
import os
from mixtron.parallel.mpi import MpiCommunicator
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
MpiCommunicator({threads}, 2)
"""
    result = launch(2, "-c", program)
    assert (result.returncode, result.stderr.count("--bind-to none")) == (0, warnings)


def test_ranks_with_unequal_threads_agree_on_the_fewest():
    program = """
from mpi4py import MPI
from mixtron.parallel.mpi import MpiCommunicator
assert MpiCommunicator(2 + MPI.COMM_WORLD.rank, 2).threads == 2
"""
    assert launch(2, "-c", program).returncode == 0


def test_an_object_too_large_for_one_message_is_broadcast_and_collected():
    """MPICH has no such limit, so 1,000 bytes stand here for the 2 GiB of MPI 3."""
    program = """
import pickle
import numpy as np
from mpi4py import MPI
from mpi4py.util import pkl5
from mixtron.parallel.mpi import open_communicator

def one_message(value, *protocol):
    assert len(message := pickle.dumps(value)) < 1000, "MPI_ERR_ARG"
    return message

MPI.pickle.__init__(one_message, pickle.loads)
pkl5._bigmpi.blocksize = 1000
with open_communicator(1, 2) as ranks:
    collect = ranks.collector(lambda question: [np.full(999, ranks.rank + 1)])
    first, second = ranks.broadcast(lambda: collect("weights"))
    first += second
    assert first.tolist() == [3] * 999
"""
    result = launch(2, "-c", program)
    assert result.returncode == 0, result.stderr
