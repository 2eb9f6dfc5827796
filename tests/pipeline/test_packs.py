"""Which runs share a pack, how many jobs and threads it gets, and which job trains what."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from reproducing import trained_at

from mixtron import InputError
from mixtron.experiments.plan import Plan
from mixtron.pipeline import steps, training
from mixtron.pipeline.config_files import ConfigFiles
from mixtron.pipeline.packs import make_packs
from mixtron.pipeline.rule_inputs import corpus_json
from mixtron.pipeline.snakemake_adapter import Options
from mixtron.pipeline.snapshot import Snapshot, stored_at

SWEEP = """
seeds: [1]
sweeps:
  s:
    corpora: demo-pos
    base: {features: words, learner: perceptron, shards: 4, epochs: 2}
    grid: {epochs: [4, 3]}
"""
LOCAL, CLUSTER = Options(local_cores=2), Options(local_cores=None)


@pytest.fixture
def plan_of(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda **changes: Plan(ConfigFiles([write(SWEEP, "c.yaml")], changes).config())


@pytest.fixture
def plan(plan_of):
    """A plan whose corpus has been read."""
    plan = plan_of()
    steps.prepare(Snapshot.of(plan), "demo-pos", "demo-pos", corpus_json(plan, "demo-pos"))
    return plan


def started(plan, options=LOCAL, **more):
    """Return a function that runs a job of the plan's one pack, as a job reads it from its file."""
    (pack,) = make_packs(plan, options)
    snapshot = Snapshot.activate(replace(Snapshot.of(plan), packs=[pack], **more).save())
    shutil.rmtree("markers", ignore_errors=True)
    Path("markers").mkdir()
    return lambda job: training.train_pack(snapshot, "1", f"markers/{pack.jobs[job]}.done")


def epochs_in(plan, packs):
    return [[plan.runs[name].settings.epochs for name in pack.runs] for pack in packs]


@pytest.mark.parametrize(
    ("cores", "threads", "jobs"), [(1, 1, 1), (2, 1, 2), (6, 2, 3), (64, 4, 3), (None, 4, 1)]
)
def test_runs_go_side_by_side_unless_cores_are_left_over(plan_of, cores, threads, jobs):
    (pack,) = make_packs(plan_of(), Options(cores))
    assert (pack.threads, len(pack.jobs)) == (threads, jobs)


def test_packs_start_with_the_longest_run_and_keep_within_their_minutes(plan_of):
    plan = plan_of()
    (whole,) = make_packs(plan, CLUSTER)
    assert epochs_in(plan, [whole]) == [[4, 3, 2]]
    shorter = plan_of(pack_minutes=0.9 * whole.seconds / 60)
    assert epochs_in(plan, make_packs(shorter, CLUSTER)) == [[4, 3], [2]]


@pytest.mark.parametrize(
    ("changes", "options", "rule"),
    [
        ({"pack_minutes": 0}, CLUSTER, "train_run"),
        ({}, LOCAL._replace(named=("train_run",)), "train_run"),
        ({}, CLUSTER._replace(named=("results/runs/any/scores.json",)), "train_run"),
        ({"ranks": 2}, CLUSTER, "train_run_mpi"),
    ],
)
def test_each_run_can_have_a_job_of_its_own_name(plan_of, changes, options, rule):
    plan = plan_of(**changes)
    jobs = {(pack.rule, *pack.jobs) for pack in make_packs(plan, options)}
    assert jobs == {(rule, name) for name in plan.runs}


def test_a_run_is_never_packed_with_one_that_it_waits_for(plan_of):
    plan = plan_of(sweeps={"t": {"corpora": "demo-parse", "base": {"tags": "predicted"}}}, run="t")
    taggers, parser = make_packs(plan, LOCAL)
    assert set(taggers.runs) == {run.name for run in plan.runs[parser.runs[0]].upstream}


def test_only_new_and_damaged_runs_are_packed(plan, plan_of):
    started(plan)(0)
    assert make_packs(plan, LOCAL) == []
    (shortest,) = (run for run in plan.runs.values() if run.settings.epochs == 2)
    (shortest.folder / "counts.bin").unlink()
    grown = plan_of(sweeps={"s": {"grid": {"epochs": [4, 3, 5]}}})
    assert epochs_in(grown, make_packs(grown, LOCAL)) == [[5, 2]]


def test_a_forced_run_is_trained_once_more_however_many_jobs_meet_it(plan, tmp_path):
    started(plan)(0)
    first, forced = trained_at(tmp_path), {name: stored_at(run) for name, run in plan.runs.items()}
    job = started(plan, LOCAL._replace(forced=("train_run",)), forced=forced)
    job(0)
    second = trained_at(tmp_path)
    job(1)
    assert all(second[name] > first[name] for name in plan.runs)
    assert trained_at(tmp_path) == second


@pytest.mark.parametrize(("ending", "trained"), [(InputError, 2), (SystemExit, 0)])
def test_a_run_that_fails_or_kills_its_job_holds_up_no_other(
    plan, tmp_path, monkeypatch, ending, trained
):
    job, execute = started(plan), training.execute

    def fail_the_longest(run, *arguments):
        if run.settings.epochs == 4:
            raise ending("out of luck")
        execute(run, *arguments)

    monkeypatch.setattr(training, "execute", fail_the_longest)
    with pytest.raises(ending):
        job(0)
    assert len(trained_at(tmp_path)) == trained
    job(1)
    others = trained_at(tmp_path)
    assert len(others) == 2 and len(list(tmp_path.glob("markers/*.done"))) == 1
    monkeypatch.setattr(training, "execute", execute)
    job(0)  # as when Snakemake retries it
    assert others.items() < trained_at(tmp_path).items()
