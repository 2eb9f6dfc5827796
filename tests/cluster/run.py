"""`./check cluster`: the demo through the shipped Slurm profile, against a local run."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import slurm

REPRODUCE = [
    sys.executable,
    "-m",
    "mixtron",
    "reproduce",
    "--configfile",
    "config/demo.yaml",
    "own.yaml",
]
OWN_FILES = {  # a user's attribute, update rule and lexicon, which the nodes must find too
    "own.yaml": """
name: demo
run: [collins2002, mcdonald2010, scaling, theorems, groups, trees, own]
plugins: [own.py]
sweeps:
  own: {corpora: demo-ner, seeds: 1, base: {features: own.txt, learner: halved, gazetteer: names.txt}}
""",
    "own.py": """
from mixtron.features.attributes import ATTRIBUTES, Attribute
from mixtron.learners.catalogue import LEARNERS, Learner
from mixtron.learners.rules import Perceptron
ATTRIBUTES.register("length", Attribute(lambda text: str(len(text))))
LEARNERS.register("halved", Learner(lambda settings, examples: Perceptron(0.5)))
""",
    "own.txt": "include words\nword[0].length",
    "names.txt": "Rube\tPER",
}
ON_SLURM = [
    *("--profile", "workflow/profiles/slurm"),
    *("--default-resources", "slurm_partition=test"),
    *("--config", "ranks=2", "threads=1"),  # a node has one CPU, so two ranks need both nodes
    *("--seconds-between-status-checks", "2"),
]
# The process namespace dies with its first process, and takes all that we started with it.
PRIVATE = ["unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
# `scaling` has per-weight mixing and minibatches, and times that must not depend on the ranks.
TABLES = (
    "collins2002",
    "mcdonald2010",
    "scaling",
    "claims",
    "groups",
    "groups-differences",
    "own",
    "verdicts",
    "runs",
)


def started(folder, *arguments):
    return subprocess.Popen([*REPRODUCE, *arguments], cwd=folder, stdout=subprocess.DEVNULL)


def kill_a_pack(folder):
    """Once it has finished some of its runs."""

    def running():
        """Return the id of a job that has stored one of its runs, and is at work on another."""
        listed = slurm.output("squeue", "-h", "-t", "R", "-o", "%i %k")
        for job, name in re.findall(r"(\d+) rule_train_run_wildcards_(\S+)", listed):
            log = folder / f"results/logs/train_run/{name}.log"
            said = log.read_text() if log.exists() else ""
            if 0 < said.count("stored after") < said.count("training "):
                return job
        return None

    jobs = []
    slurm.wait_for(lambda: jobs.append(running()) or jobs[-1], "a pack to run", 900)
    subprocess.run(["scancel", "--signal=KILL", "--full", jobs[-1]], check=True)
    return jobs[-1]


def check(scratch):
    local, remote, state = (scratch / name for name in ("local", "remote", "state"))
    for folder in (local, remote, state):
        folder.mkdir()
        for name, text in OWN_FILES.items():
            (folder / name).write_text(text)
    with slurm.cluster(state):
        # The local run takes up the time that the one on Slurm spends waiting.
        with started(local, "--cores=1") as local_run, started(remote, *ON_SLURM) as run:
            try:
                killed = kill_a_pack(remote)
                assert run.wait(1800) == 0, "the run on Slurm failed"
                assert local_run.wait(600) == 0, "the local run failed"
            finally:
                local_run.kill()
                run.kill()
        listed = slurm.output("squeue", "-h", "-t", "all", "-o", "%i %T %D %m %k")
    jobs = {line.split()[0]: line.split()[1:] for line in listed.splitlines()}

    ending, _, memory, what = jobs[killed]
    assert ending != "COMPLETED", "the job ended before it could be killed"
    retries = [job[2] for job in jobs.values() if job[3] == what and job[0] == "COMPLETED"]
    assert retries and retries[0] != memory, "the killed job was not retried with more memory"
    assert {job[1] for job in jobs.values() if "train_run_mpi" in job[3]} == {"2"}, "MPI on 2 nodes"
    for name in TABLES:
        tables = [
            pd.read_csv(f / f"results/demo/tables/{name}.tsv", sep="\t") for f in (local, remote)
        ]
        pd.testing.assert_frame_equal(*tables, check_exact=True)
    assert (
        2
        in pd.read_csv(remote / "results/demo/tables/scaling-measured.tsv", sep="\t")["ranks"].array
    )
    print(
        f"cluster: {len(jobs)} jobs on 2 nodes, one killed and retried; the tables equal a local run's"
    )


def main():
    if "--inside" in sys.argv:
        return check(Path(sys.argv[-1]))
    if os.geteuid() != 0:
        return print("cluster: skipped, because starting Slurm needs root")
    os.environ["PATH"] += ":/usr/sbin:/sbin"
    if not slurm.installed():
        if shutil.which("sbatch") or not shutil.which("apt-get"):
            return print(f"cluster: skipped; it needs Debian's {', '.join(slurm.PACKAGES)}")
        install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *slurm.PACKAGES]
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(install, check=True, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})
    clean = {k: v for k, v in os.environ.items() if not k.startswith(("SLURM", "SBATCH", "SRUN"))}
    clean["MPIR_CVAR_CH4_NETMOD"] = "ofi"  # Slurm can misread the far longer addresses of UCX
    clean |= {
        "OMPI_MCA_pml": "ob1",
        "OMPI_MCA_btl": "tcp,self",
        "OMPI_MCA_btl_tcp_if_include": "lo",
    }
    with tempfile.TemporaryDirectory(prefix="mixtron-cluster-") as scratch:
        code = subprocess.run(
            [*PRIVATE, sys.executable, __file__, "--inside", scratch], env=clean
        ).returncode
        if code:
            for log in Path(scratch).glob("remote/.snakemake/slurm_logs/**/*.log"):
                lines = [line[:200] for line in log.read_text().splitlines()]
                print(f"--- {log}", *lines, sep="\n")
    return sys.exit(code)


if __name__ == "__main__":
    main()
