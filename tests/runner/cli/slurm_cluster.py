"""A one-node Slurm for a test, with its own configuration, key and state.

It lives in namespaces of its own. Their network has only loopback, and the kernel ends all their processes
with the first, which is this file run as a program. That one ends when the test closes its input, or dies.
"""
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

PATH = os.environ["PATH"] + ":/usr/sbin:/sbin"
NAMESPACES = ["--net", "--uts", "--mount", "--pid"]
UNSHARE = ["unshare", *NAMESPACES, "--mount-proc", "--kill-child"]
# Only ends a test that would otherwise hang.
PATIENCE_SECONDS = 300

CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MessageTimeout=60
BatchStartTimeout=120
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=1000
PartitionName=main Nodes=localhost Default=YES
"""


def obstacle() -> str:
    """Why no cluster can be started here, if so."""
    if os.geteuid() != 0:
        return "only root can start Slurm's daemons"
    for program in ("munged", "slurmctld", "slurmd", "sbatch", "ip", "unshare", "nsenter"):
        if not shutil.which(program, path=PATH):
            return f"{program} is not installed; scripts/test installs it"
    trial = subprocess.run([*UNSHARE, "true"], capture_output=True, text=True)
    return f"this system gives no private network: {trial.stderr.strip()}" if trial.returncode else ""


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain until {what}")
        time.sleep(0.2)


@contextmanager
def cluster() -> Iterator[list[str]]:
    """Gives the words that run a command inside the cluster. They end with `env`, which takes --chdir."""
    # Not under TMPDIR, since a socket's path must be short.
    with TemporaryDirectory(prefix="slurm-", dir="/tmp") as folder:
        with subprocess.Popen([*UNSHARE, sys.executable, "-B", __file__, folder],
                              env={"PATH": PATH, "SLURM_CONF": f"{folder}/slurm.conf"},
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as first:
            assert first.stdout
            if first.stdout.readline() != "ready\n":
                logs = "".join(log.read_text() for log in Path(folder).glob("*.log"))
                raise RuntimeError(f"Slurm did not start:\n{logs}")
            spaces = f"/proc/{first.pid}/ns"
            yield ["nsenter", f"--net={spaces}/net", f"--uts={spaces}/uts", f"--mount={spaces}/mnt",
                   f"--pid={spaces}/pid_for_children", "env", f"SLURM_CONF={folder}/slurm.conf", "env"]


def serve(folder: Path) -> None:
    socket.sethostname("localhost")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    # With 127.0.0.1 alone, getaddrinfo tells Slurm that there is no IPv4.
    subprocess.run(["ip", "address", "add", "127.0.0.2/8", "dev", "lo"], check=True)
    (folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder))
    (folder / "munge.key").touch(mode=0o600)
    (folder / "munge.key").write_bytes(os.urandom(128))
    daemons = []

    def start(*command: str) -> None:
        with (folder / f"{command[0]}.log").open("w") as log:
            daemons.append(subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log))

    def is_alive() -> bool:
        if any(daemon.poll() is not None for daemon in daemons):
            sys.exit("a daemon ended")
        return True

    def node_state() -> bytes:
        return subprocess.run(["sinfo", "--noheader", "--format=%T"], capture_output=True).stdout

    start("munged", "--foreground", "--force", f"--key-file={folder}/munge.key", f"--socket={folder}/munge.socket",
          f"--pid-file={folder}/munge.pid", f"--seed-file={folder}/munge.seed")
    wait_until(lambda: is_alive() and (folder / "munge.socket").exists(), "munged listens")
    start("slurmctld", "-D")
    start("slurmd", "-D", "-N", "localhost")
    wait_until(lambda: is_alive() and node_state() == b"idle\n", "the node is idle")
    # Orphans come to the first process, and Slurm waits for as long as they are not reaped.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    print("ready", flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
