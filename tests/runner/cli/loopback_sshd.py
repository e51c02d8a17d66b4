"""An sshd of the test's own, on loopback, that shares no key or setting with the user's."""
import os
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SSHD = Path("/usr/sbin/sshd")


@contextmanager
def loopback_sshd(folder: Path) -> Iterator[list[str]]:
    """Yields the ssh command that logs in to it."""
    for name in ("host_key", "user_key"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "known_hosts").write_text(f"[127.0.0.1]:{port} " + (folder / "host_key.pub").read_text())
    (folder / "sshd_config").write_text(f"""
        ListenAddress 127.0.0.1:{port}
        HostKey {folder}/host_key
        AuthorizedKeysFile {folder}/user_key.pub
        AuthenticationMethods publickey
        KexAlgorithms curve25519-sha256
        PidFile none
        StrictModes no
        PermitUserRC no
        DisableForwarding yes
        SetEnv HOME={folder}
        """)
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)  # as its service does
    log = folder / "sshd.log"
    with subprocess.Popen([SSHD, "-D", "-f", folder / "sshd_config", "-E", log]) as server:
        try:
            while not (log.exists() and "Server listening" in log.read_text()):
                try:
                    server.wait(0.02)
                    raise RuntimeError(f"sshd did not start: {log.read_text()}")
                except subprocess.TimeoutExpired:
                    pass
            settings = ["BatchMode=yes", "IdentitiesOnly=yes", "IdentityAgent=none", "StrictHostKeyChecking=yes",
                        "GlobalKnownHostsFile=none", f"UserKnownHostsFile={folder}/known_hosts"]
            yield ["ssh", "-F", "none", "-i", str(folder / "user_key"), "-p", str(port),
                   *(f"-o{setting}" for setting in settings), "127.0.0.1"]
        finally:
            server.terminate()
