"""Which runs share a queue, how many jobs and threads it gets, and who trains what."""

import os
from pathlib import Path

import pytest

from mixtron.experiments.plan import Plan
from mixtron.pipeline.config_files import ConfigFiles
from mixtron.pipeline.jobs import Jobs
from mixtron.pipeline.queues import claim

CONFIG = """
run: [mcdonald2010, s]
seeds: [1]
mcdonald2010: {corpora: demo-ner, shards: 4, shard_counts: [2]}
sweeps:
  s: {corpora: demo-pos, base: {learner: perceptron, shards: 4, epochs: 2}, grid: {epochs: [9, 5]}}
"""


@pytest.fixture
def jobs_on(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def jobs_on(cores):
        jobs = Jobs(Plan(ConfigFiles([write(CONFIG, "c.yaml")], {}).config()))
        jobs.workers.local_cores = cores
        return jobs

    return jobs_on


def sweep_queue(jobs):
    (queue,) = (queue for name, queue in jobs.queues.items() if name.startswith("demo-pos"))
    return queue


def touch(path, time):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    os.utime(path, (time, time))


@pytest.mark.parametrize(("cores", "of_a_few_runs"), [(1, 1), (2, 1), (6, 2)])
def test_runs_go_side_by_side_unless_cores_are_left_over(jobs_on, cores, of_a_few_runs):
    threads = {
        (run.corpus, run.settings.system): queue.threads
        for queue in jobs_on(cores).queues.values()
        for run in queue.runs
    }
    assert threads == {
        ("demo-ner", "serial"): 1,
        ("demo-ner", "subsample"): 1,
        ("demo-ner", "mix"): 1,
        ("demo-ner", "iterative"): 1,
        ("demo-pos", "iterative"): of_a_few_runs,
    }


def test_the_longest_run_is_first(jobs_on):
    assert [run.settings.epochs for run in sweep_queue(jobs_on(2)).runs] == [9, 5, 2]


def test_a_run_is_claimed_by_one_job_until_the_next_start(jobs_on):
    jobs = jobs_on(2)
    queue = sweep_queue(jobs)
    run, (first, second) = queue.runs[0], queue.markers(jobs.unfinished)
    assert [claim(run, job) for job in (first, second, first)] == [True, False, True]
    queue.drop_claims()
    assert claim(run, second)


def test_a_finished_queue_keeps_its_jobs_and_a_lost_run_gets_a_new_one(jobs_on):
    jobs = jobs_on(2)
    runs, markers = sweep_queue(jobs).runs, sweep_queue(jobs).markers(jobs.unfinished)
    for path in (*markers, *(run.folder / "scores.json" for run in runs)):
        touch(path, 100)
    later = sweep_queue(jobs_on(64))
    assert later.markers(set()) == markers
    assert list(map(Path.exists, later.markers({runs[0].name}))) == [True, True, False]
    touch(runs[0].folder / "scores.json", 200)  # by a job of its own, which tables must now follow
    assert later.markers(set()) == []
