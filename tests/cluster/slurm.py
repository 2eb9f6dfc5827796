"""A two-node Slurm that exists only inside the namespaces of the process that starts it."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

PROGRAMS = ("slurmctld", "slurmd", "sbatch", "munged", "ip", "unshare")
PACKAGES = ("slurm-wlm", "munge", "iproute2")
NODES = ("node1", "node2")
CONFIG = """
ClusterName=mixtron
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={state}/munge.socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=2
MinJobAge=600
ReturnToService=2
KillWait=2
MailProg=/bin/true
StateSaveLocation={state}/saved
SlurmctldPidFile={state}/slurmctld.pid
SlurmctldLogFile={state}/slurmctld.log
SlurmdSpoolDir={state}/spool-%n
TmpFS={state}/tmp-%n
SlurmdPidFile={state}/slurmd-%n.pid
SlurmdLogFile={state}/slurmd-%n.log
NodeName=node1 NodeHostname={host} NodeAddr=127.0.0.1 Port=17001 CPUs=1 RealMemory=8000
NodeName=node2 NodeHostname={host} NodeAddr=127.0.0.1 Port=17002 CPUs=1 RealMemory=8000
PartitionName=test Nodes=ALL Default=YES State=UP
"""


def installed():
    return all(map(shutil.which, PROGRAMS))


def output(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout


def wait_for(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.2)


@contextmanager
def cluster(state: Path):
    """Call this only in private mount and network namespaces.

    Its config is found only through SLURM_CONF, as at a site with several clusters. An empty folder
    is mounted over the default place, which hides a real one from us alone and changes no file.
    """
    (state / "etc").mkdir()
    os.environ["SLURM_CONF"] = str(state / "slurm.conf")
    host = socket.gethostname().partition(".")[0]
    (state / "slurm.conf").write_text(CONFIG.format(host=host, state=state))
    key = state / "munge.key"
    key.write_bytes(os.urandom(128))
    key.chmod(0o600)
    for command in (
        ["mount", "--bind", state / "etc", "/etc/slurm"],
        ["ip", "link", "set", "lo", "up"],
        ["ip", "address", "add", "127.0.0.2/8", "dev", "lo"],  # or getaddrinfo sees no IPv4
    ):
        subprocess.run(command, check=True)

    with ExitStack() as stack:

        def start(*command):
            daemon = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            stack.callback(daemon.wait)
            stack.callback(daemon.terminate)

        files = (
            f"--{name}={state}/munge.{name}"
            for name in ("socket", "pid-file", "log-file", "seed-file")
        )
        start("munged", "--foreground", "--force", f"--key-file={key}", *files)
        wait_for((state / "munge.socket").exists, "munged")
        start("slurmctld", "-D", "-c")
        for node in NODES:
            (state / f"tmp-{node}").mkdir()  # two PMIx servers cannot share one
            start("slurmd", "-D", "-N", node)
        wait_for(
            lambda: output("sinfo", "-hN", "-o", "%t").split() == ["idle"] * 2, "two idle nodes"
        )
        yield
