"""A launcher that stands for a network: it passes bytes to and from its command, and goes wrong on request.

Usage: faulty_link.py FAULT TRIGGER ONCE COMMAND...

The fault strikes when TRIGGER goes to the command. If ONCE is not empty, it is a path: the fault strikes only if that
does not exist, and creates it. As on another machine, the command gets none of the signals that the launcher does.
"""
import os
import select
import subprocess
import sys
from pathlib import Path


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data):]


def strikes(once: str) -> bool:
    if once and Path(once).exists():
        return False
    if once:
        Path(once).touch()
    return True


def relay(fault: str, trigger: bytes, once: str, to_command: int, from_command: int) -> int:
    has_struck = False
    while True:
        source = select.select([0, from_command], [], [])[0][0]
        data = os.read(source, 1 << 16)
        if not data:
            return 0
        if source == 0:
            has_struck = has_struck or (trigger in data and strikes(once))
            if has_struck and fault == "garble-request":
                data = data.replace(trigger, trigger.upper())
            write_all(to_command, data)
        elif not has_struck or fault == "garble-request":
            write_all(1, data)
        elif fault == "cut":
            print("Connection reset by peer", file=sys.stderr)
            return 255
        elif fault == "garble-reply":
            write_all(1, data[:-1] + bytes([data[-1] ^ 1]))
        else:
            assert fault == "silence"


def main() -> int:
    fault, trigger, once, *words = sys.argv[1:]
    command = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
    assert command.stdin and command.stdout
    return relay(fault, trigger.encode(), once, command.stdin.fileno(), command.stdout.fileno())


if __name__ == "__main__":
    sys.exit(main())
