"""Runs clverdict as a user does, on files in a temporary folder."""
import json
import os
import re
import subprocess
import time
import unittest
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Iterator

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("CLVERDICT_BUILD", ROOT / "build"))
CLVERDICT = BUILD / "bin" / "clverdict"
SHIM = str(BUILD / "tests" / "libclverdict_shim.so")
# Most tests use Oclgrind, which builds a kernel in a few milliseconds.
OCLGRIND = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
POCL = "libpocl.so.2"


def kernel(name: str = "k", value: str = "in[i] * 3 + 1") -> str:
    return (f"kernel void {name}(global const uint *in, global uint *out) {{\n"
            f"  size_t i = get_global_id(0);\n  out[i] = {value};\n}}\n")


def json_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


@dataclass
class Run:
    code: int
    stdout: str
    stderr: str
    results: list[dict[str, Any]]
    details: list[dict[str, Any]]

    @property
    def verdicts(self) -> dict[str, str]:
        return {result["case"]: result["verdict"] for result in self.results}

    def __getitem__(self, case: str) -> dict[str, Any]:
        (result,) = [result for result in self.results if result["case"] == case]
        return result


class EndToEnd(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(TemporaryDirectory()))
        self.kernels, self.out, self.scratch = (self.folder / name for name in ("kernels", "out", "tmp"))
        self.scratch.mkdir()
        self.cache = Path(self.enterContext(TemporaryDirectory()))
        self.environment = {**os.environ, "TMPDIR": str(self.scratch), "XDG_CACHE_HOME": str(self.cache)}
        self.show_drivers(OCLGRIND)

    def show_drivers(self, *libraries: str) -> None:
        vendors = Path(self.enterContext(TemporaryDirectory()))
        for number, library in enumerate(libraries):
            (vendors / f"{number}.icd").write_text(library + "\n")
        self.environment["OCL_ICD_VENDORS"] = f"{vendors}/"
        self.environment.pop("OCL_ICD_FILENAMES", None)

    def use_shim(self, fault: str, driver: str = OCLGRIND, **settings: str) -> None:
        self.show_drivers(SHIM)
        for name, value in {"fault": fault, "driver": driver, **settings}.items():
            self.environment[f"CLVERDICT_SHIM_{name.upper()}"] = value

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.kernels / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def command(self, *words: str | Path) -> Run:
        done = subprocess.run(words, env=self.environment, cwd=self.folder, capture_output=True, errors="replace")
        return Run(done.returncode, done.stdout, done.stderr, json_lines(self.out / "results.jsonl"),
                   json_lines(self.out / "details.jsonl"))

    def clverdict(self, *arguments: str | Path) -> Run:
        return self.command(CLVERDICT, *arguments)

    def driver_name(self, *arguments: str) -> str:
        (driver,) = re.findall(r"^  driver: (.*)", self.clverdict("devices", *arguments).stdout, re.M)
        return str(driver)

    def run_kernels(self, *arguments: str | Path) -> Run:
        return self.clverdict("run", self.kernels, "--out", self.out, "--overwrite", *arguments)

    def read_cases(self) -> list[dict[str, Any]]:
        return json_lines(self.out / "cases.jsonl")

    @contextmanager
    def counting_workers(self) -> Iterator[Counter[str]]:
        """How often each program was started, by the dynamic loader's log. The counts come at the end."""
        started: Counter[str] = Counter()
        with TemporaryDirectory() as logs:
            self.environment.update(LD_DEBUG="files", LD_DEBUG_OUTPUT=f"{logs}/log")
            yield started
            del self.environment["LD_DEBUG"]
            for log in Path(logs).iterdir():
                started.update(re.findall(r"transferring control: .*/(.*)", log.read_text()))

    def assert_run(self, run: Run, code: int, verdicts: dict[str, str]) -> None:
        self.assertEqual((run.code, run.verdicts), (code, verdicts), f"{run.stderr}{run.results}")
        self.assertEqual(len(run.results), len(verdicts))

    def peak_memory(self, *arguments: str | Path) -> int:
        """Of the runner alone, in bytes. getrusage() would give that of its largest worker."""
        peak = 0
        with subprocess.Popen([CLVERDICT, *arguments], env=self.environment, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as runner:
            while runner.poll() is None:
                for kilobytes in re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{runner.pid}/status").read_text()):
                    peak = int(kilobytes) << 10
                time.sleep(0.01)
        self.assertGreater(peak, 0)
        return peak
