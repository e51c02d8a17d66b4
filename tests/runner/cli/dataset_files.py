"""Rows in each format, and what every format must make of them."""
import csv
import hashlib
import io
import json
import subprocess
import tarfile
from pathlib import Path
from typing import Any, Sequence

from harness import EndToEnd, Run, kernel

Cells = Sequence[str | None]

AWKWARD = '// "caf\u00e9", \U0001F642; a\tb | \\n\n\n' + kernel("b", "in[i] + 2")
CELLS: Cells = [kernel("a"), AWKWARD, None, kernel("c")[:40], kernel("a"), None, kernel("d", "out[-1]")]


def hash_of(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()[:16]


# The fifth row repeats the first.
EXPECTED = [(f"{hash_of(kernel('a'))}/a", 1, "pass"), (f"{hash_of(AWKWARD)}/b", 2, "pass"), (hash_of(""), 3, "invalid"),
            (hash_of(kernel("c")[:40]), 4, "invalid"), (hash_of("") + "~2", 6, "invalid"),
            (f"{hash_of(kernel('d', 'out[-1]'))}/d", 7, "undefined")]
IDS = [case for case, _, _ in EXPECTED]


def numbered(count: int, first: int = 0) -> list[str]:
    return [kernel(f"k{number}") for number in range(first, first + count)]


def records(cells: Cells) -> list[dict[str, Any]]:
    return [{"id": number, "kernel_code": cell, "score": float("nan")} for number, cell in enumerate(cells)]


def jsonl(cells: Cells = CELLS) -> bytes:
    return "".join(json.dumps(record) + "\n" for record in records(cells)).encode()


def table(cells: Cells = CELLS, **dialect: Any) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **dialect).writerows(
        [("id", "kernel_code", "note"), *((number, cell, "a, b") for number, cell in enumerate(cells))])
    return text.getvalue()


def zstd(data: bytes) -> bytes:
    return subprocess.run(["zstd", "-1"], input=data, stdout=subprocess.PIPE, check=True).stdout


def tar(members: dict[str, bytes | Path]) -> bytes:
    """A Path stands for a symbolic link to it."""
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, Path):
                member.type, member.linkname = tarfile.SYMTYPE, str(content)
                archive.addfile(member)
            else:
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def row_of(result: dict[str, Any]) -> int:
    return int(result["file"].rpartition(":")[2])


class DatasetTest(EndToEnd):
    def judge(self, *arguments: str | Path) -> Run:
        run = self.clverdict("run", *arguments, "--out", self.out, "--overwrite", "--jobs", "1")
        self.assertEqual(list(self.scratch.iterdir()), [])
        return run

    def listed(self, *arguments: str | Path) -> list[str]:
        run = self.clverdict("run", "--list", *arguments)
        self.assertEqual(run.code, 0, run.stderr)
        return run.stdout.split()

    def assert_same_results(self, path: Path) -> None:
        run = self.judge(path)
        self.assertEqual([(each["case"], row_of(each), each["verdict"]) for each in run.results], EXPECTED, run.stderr)
        self.assertEqual((run.code, run.results[2]["reason"]), (0, "row 3 has an empty or null kernel_code"))

    def assert_same_ids(self, files: dict[str, str | bytes]) -> None:
        for name, content in files.items():
            with self.subTest(name):
                self.assertEqual(self.listed(self.write(name, content)), IDS)

    def assert_lines(self, run: Run, code: int, *patterns: str) -> None:
        """Each pattern is for one result, written as `FILE KERNEL VERDICT REASON`."""
        lines = [" ".join(filter(None, (each["file"].removeprefix(f"{self.kernels}/"), each["kernel"], each["verdict"],
                                        each["reason"]))) for each in run.results]
        self.assertEqual((run.code, len(lines)), (code, len(patterns)), f"{run.stderr}{lines}")
        for line, pattern in zip(lines, patterns):
            self.assertRegex(line, "^" + pattern)

    def assert_refused(self, pattern: str, *arguments: str | Path) -> None:
        run = self.clverdict("run", *arguments, "--out", self.folder / "refused")
        self.assertEqual(run.code, 2)
        self.assertRegex(run.stderr, pattern)
        self.assertFalse((self.folder / "refused" / "results.jsonl").exists())
