"""Finds LLVM's lit, and reads what it prints."""
import glob
import re
import shutil
import sys

# Debian keeps it off the PATH, in a place that depends on the version.
LIT = [sys.executable, max(glob.glob("/usr/lib/llvm-*/build/utils/lit/lit.py") + glob.glob("/usr/lib/llvm-*/bin/lit"),
                           default=shutil.which("lit") or "lit")]
CHECK_PASSES = "// RUN: %check %s | FileCheck %s\n// CHECK: /k: pass\n"


def statuses_in(output: str) -> dict[str, str]:
    return {name: status for status, name in re.findall(r"^([A-Z]+): .+? :: (.+) \(\d+ of \d+\)$", output, re.M)}


def two_line_config(home: object) -> str:
    return f'config.name = "mine"\nlit_config.load_config(config, {f"{home}/lit.common.cfg.py"!r})\n'
