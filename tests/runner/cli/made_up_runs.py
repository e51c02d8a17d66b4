"""Writes run folders in the documented format, for results that no driver need produce."""
import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

STATUSES = {"pass": "Pass", "fail": "Fail", "build-error": "Fail", "crash": "Crash", "timeout": "Timeout",
            "error": "Missing"}
WRONG = "out[0] is 0x00000001 (1), allowed 0x00000002 (2)"
HOSTILE = ("</script><script>window.attacked = 1</script><img src=x onerror='window.attacked = 1'><!-- ]]> "
           "&amp; \"|`[a](b)` \x1b[31m\x00\x07 \u202e \uffff")


@dataclass
class Case:
    id: str
    verdict: str = "pass"
    reason: str = ""
    status: str = ""
    source: bytes = b"kernel void k() {}\n"
    generated: bool = False
    details: dict[str, Any] = field(default_factory=dict)
    accuracy: dict[str, Any] | None = None
    more: dict[str, Any] = field(default_factory=dict)  # for cases.jsonl
    result: dict[str, Any] = field(default_factory=dict)  # for results.jsonl


def write_run(folder: Path, cases: Iterable[Case], device: str = "acme-1", about: dict[str, Any] | None = None,
              **run: Any) -> Path:
    folder.mkdir(parents=True)
    described = {"device": device, "driver": device, "name": f"{device} chip", "vendor": "Acme", "type": "GPU",
                 **(about or {})}
    (folder / "run.json").write_text(json.dumps({"format_version": 1, "devices": [described], "finished": True, **run}))
    with ExitStack() as files:
        results, details, repeats = (files.enter_context(open(folder / f"{name}.jsonl", "w"))
                                     for name in ("results", "details", "cases"))
        sources = files.enter_context(open(folder / "sources.txt", "wb"))
        for case in cases:
            head = {"case": case.id, "device": device, "verdict": case.verdict}
            launched = {"work_items": 64, "coverage": 1, "checked": 1} if case.verdict in ("pass", "fail") else {}
            print(json.dumps({**head, "file": "k.cl", "kernel": "k", "reason": case.reason, **launched, **case.result}),
                  file=results)
            if case.verdict != "pass":
                print(json.dumps({**head, **case.details}), file=details)
            place = {"offset": sources.tell(), "size": len(case.source),
                     "hash": hashlib.sha256(case.source).hexdigest()[:16]}
            sources.write(case.source)
            print(json.dumps({**head, "status": case.status or STATUSES.get(case.verdict, "Skip"), "seconds": 0.1,
                              "seed": run.get("seed", 0), "program": {"source": place, "generated": case.generated},
                              **({"accuracy": case.accuracy} if case.accuracy else {}), **case.more}), file=repeats)
    return folder


def wrong(name: str, symptom: str, *builtins: str, **more: Any) -> Case:
    """A fault in a kernel of one statement."""
    why = {"kind": "wrong-values", "count": 1, "symptoms": [symptom]}
    return Case(name, "fail", WRONG, details={"why": why, "traits": {"builtins": builtins, "statements": 1}}, **more)


def crash(name: str, complaint: str = "", **more: Any) -> Case:
    details = {"why": {"kind": "death", "signal": 11}, "phase": "launch", "traits": {}, "stderr": complaint}
    return Case(name, "crash", "SIGSEGV while running a launch", details=details, **more)


def timed(name: str, seconds: float = 1e-3, verdict: str = "pass", ulps: float | None = None,
          allowed: float | None = None, **timing: Any) -> Case:
    """A benchmark. Unless told otherwise, it gives a thousand million results a second."""
    builtin, _, of_type = name.split("/")[-1].partition(".")
    accuracy = {"builtin": builtin, "type": of_type, "unit": "ulp", "worst": ulps, "allowed": allowed, "values": 9}
    figure = {"seconds": seconds, "amount": 1e6, "unit": "results", "spread": 0.01, "samples": 9, **timing}
    return Case(name, verdict, accuracy=None if ulps is None else accuracy, more={"timing": figure})


def write_benchmarks(folder: Path, cases: Iterable[Case], device: str = "acme-1", **run: Any) -> Path:
    return write_run(folder, cases, device, options={"others": {"bench": "true"}}, **run)


def many_cases(count: int) -> Iterator[Case]:
    """Each has its own source, and one in fifty fails."""
    for number in range(count):
        verdict, reason = ("fail", WRONG) if number % 50 == 7 else ("pass", "")
        yield Case(f"row{number:06}/k", verdict, reason, source=b"kernel void k() { /* number %d */ }\n" % number,
                   details={"traits": {}})


def hostile_case() -> Case:
    return Case("a'$(touch made)" + HOSTILE, "build-error", HOSTILE, source=HOSTILE.encode() + b"\xff\r\nlast line\n",
                details={"build_log": "error: " + HOSTILE, "stderr": HOSTILE, "launch": HOSTILE,
                         "mismatches": [HOSTILE]})
