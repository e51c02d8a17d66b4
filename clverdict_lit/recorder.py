#!/usr/bin/env python3
"""Stands in for `clverdict` on a test's PATH, and notes the verdicts of `check` before a pipe swallows them."""
import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

LOG_VARIABLE = "CLVERDICT_LIT_LOG"
ROUTE_VARIABLE = "CLVERDICT_LIT_ROUTE"
REAL_PROGRAM = "clverdict-itself"
VERDICT_LINE = re.compile(r"(\S+): (pass|fail|build-error|crash|timeout|warn|skip|invalid|undefined|undetermined"
                          r"|unsupported|error)\b")
LISTING_LINE = re.compile(r"  listed in: the (baseline|flakes)$")


class Check(NamedTuple):
    command: list[str]
    exit_code: int
    verdicts: dict[str, str]
    listings: dict[str, str]  # "baseline" or "flakes", for the cases that one of them has


def links_for(program: Path) -> dict[str, Path]:
    """What a folder on the PATH must hold."""
    return {"clverdict": Path(__file__).resolve(), REAL_PROGRAM: program}


def read_log(log: Path) -> list[Check]:
    return [Check(*json.loads(line)) for line in log.read_text().splitlines()]


def relay(command: list[str]) -> Check:
    verdicts, listings, case = {}, {}, ""
    route = f"@{os.environ.get(ROUTE_VARIABLE)}: ".encode()
    # After 2>&1, only one pipe for both keeps the lines in order.
    errors = subprocess.STDOUT if os.path.sameopenfile(1, 2) else None
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as program:
        for line in program.stdout or ():
            text = line.decode(errors="replace")
            if found := VERDICT_LINE.match(text):
                case = found[1]
                verdicts[case] = found[2]
                # So that a test's CHECK lines hold on the route that lit was given.
                line = line.replace(route, b": ", 1)
            elif found := LISTING_LINE.match(text):
                listings[case] = found[1]
            with suppress(BrokenPipeError):  # `check` goes on without a reader too
                os.write(1, line)
    return Check(command, program.returncode, verdicts, listings)


def main() -> int:
    command = [os.path.realpath(Path(sys.argv[0]).with_name(REAL_PROGRAM)), *sys.argv[1:]]
    if command[1:2] != ["check"] or LOG_VARIABLE not in os.environ:
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execv(command[0], command)
    check = relay(command)
    with open(os.environ[LOG_VARIABLE], "a") as log:
        log.write(json.dumps(check) + "\n")
    return check.exit_code if check.exit_code >= 0 else 128 - check.exit_code


if __name__ == "__main__":
    sys.exit(main())
