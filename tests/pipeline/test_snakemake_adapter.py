"""What the adapter takes from Snakemake's internals. After an upgrade, start with these tests."""

import json
import pkgutil
import subprocess
import sys
import time

import pytest

from mixtron import bundled
from mixtron.pipeline import snakemake_adapter

MOVED = "Snakemake has changed {}; mend mixtron/pipeline/snakemake_adapter.py"
SNAKEFILE = """
import json
from mixtron.pipeline import snakemake_adapter as adapter

adapter.limit_resource(workflow, "pens", 1)

def while_the_dag_is_built(wildcards):
    adapter.force_output(workflow, "answers.json")
    adapter.pass_to_jobs(workflow, "ink", "blue")
    adapter.lift_the_default_job_rate(workflow)
    return []

rule write:
    input: while_the_dag_is_built
    output: "answers.json"
    resources: pens=5
    run:
        answers = {
            "main": adapter.is_main_process(workflow),
            "module": adapter.is_module(workflow),
            "options": adapter.options(workflow)._asdict(),
            "conda": adapter.uses_conda(workflow),
            "started": adapter.start_time(workflow).timestamp(),
            "paths": [path.name for path in adapter.config_paths(workflow)],
            "overrides": adapter.config_overrides(workflow),
            "locks": len(list(Path(".snakemake").glob("locks/*.lock"))),
            "pens": resources.pens,
            "is_limited": workflow.scheduler.job_rate_limiter is not None,
            "variables": sorted(workflow.envvars),
            "defaults": [adapter.has_default_resource(workflow, name) for name in ("ink", "pens")],
        }
        with open(output[0], "w") as stream:
            json.dump(answers, stream)
"""


@pytest.fixture
def answers(write, tmp_path):
    """Return what the adapter says inside a real Snakemake that was given these arguments."""

    def answers(*arguments):
        write(SNAKEFILE, "Snakefile")
        command = [sys.executable, "-m", "snakemake", "-c1", "--force-use-threads", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, MOVED.format("its workflow object") + done.stderr
        return json.loads((tmp_path / "answers.json").read_text())

    return answers


@pytest.mark.parametrize(
    "name",
    [
        "snakemake.benchmark:BENCHMARK_INTERVAL_SHORT",
        "snakemake.cli:args_to_api",
        "snakemake.cli:parse_args",
        "snakemake.cli:parse_key_value_arg",
        "snakemake.settings.types:DeploymentMethod.CONDA",
        "snakemake.utils:update_config",
    ],
)
def test_the_names_that_we_import_are_there(name):
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        pytest.fail(MOVED.format(name))


def test_the_options_that_we_read_are_there():
    _, options = snakemake_adapter._parse([])
    needed = {
        "configfile",
        "executor",
        "cores",
        "jobs",
        "directory",
        "logger",
        "profile",
        "workflow_profile",
        *snakemake_adapter._TALKATIVE,
    }
    assert needed <= vars(options).keys(), MOVED.format(needed - vars(options).keys())


def test_a_real_workflow_answers_every_question(answers, write):
    before = time.time()
    write("up to date, were it not forced", "answers.json")
    said = answers(
        *("--keep-going", "--set-threads", "write=1"),
        *("--configfile", write("a: 1", "c.yaml"), "--default-resources", "ink=1", "--config"),
        *("size=2", "seeds=[1, 2]", "deep={c: 1e-4, on: true}", "deep={no: no, text: '3'}"),
    )
    assert before < said.pop("started") < time.time()
    assert said == {
        "main": True,
        "module": False,
        "is_limited": False,
        "options": {
            "local_cores": 1,
            "runs_jobs": True,
            "is_dry": False,
            "keeps_going": True,
            "forces_all": False,
            "forced": [],
            "named": ["write"],
        },
        "conda": False,
        "paths": ["c.yaml"],
        "overrides": {
            "size": 2,
            "seeds": [1, 2],
            "deep": {"c": 1e-4, "on": True, "no": "no", "text": "3"},
        },
        "locks": 1,
        "pens": 1,
        "variables": ["ink"],
        "defaults": [True, False],
    }, MOVED.format("what its workflow object holds")


def test_what_the_user_forces_is_seen(answers):
    said = answers("answers.json", "--force", "--forceall", "--forcerun=write")["options"]
    expected = True, ["write", "answers.json"]
    assert (said["forces_all"], said["forced"]) == expected, MOVED.format("its DAG settings")


@pytest.mark.parametrize("how", ["option", "variable"])
def test_our_default_profile_lies_beneath_the_users(write, monkeypatch, how):
    arguments = ["--snakefile", str(bundled.WORKFLOW / "Snakefile")]
    assert snakemake_adapter.parse_with_defaults(arguments)[1].scheduler == "greedy"
    profile = str(write("scheduler: ilp\ncores: 1", "site/config.yaml").parent)
    if how == "option":
        arguments += ["--profile", profile]
    else:
        monkeypatch.setenv("SNAKEMAKE_PROFILE", profile)
    _, options = snakemake_adapter.parse_with_defaults(arguments)
    assert (options.scheduler, options.cores, options.rerun_incomplete) == ("ilp", 1, True)
