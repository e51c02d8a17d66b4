"""`report` and `diff` on the results of benchmarks, as folders and as Google Benchmark's JSON."""
import json
import math
import random
import statistics
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import EndToEnd, Run
from made_up_runs import HOSTILE, WRONG, Case, timed, write_benchmarks, write_run

EXP = "throughput/exp.float4"


def row(name: str = EXP, milliseconds: float = 1, suffix: str = "", **fields: Any) -> dict[str, Any]:
    return {"run_name": f"{name}{suffix}/manual_time", "run_type": "iteration", "real_time": milliseconds,
            "time_unit": "ms", "label": "pass; 1000000 results", "spread": 0.01, "samples": 9.0, **fields}


def document(rows: list[dict[str, Any]], devices: tuple[str, ...] = ("acme-1",)) -> str:
    context = {"host_name": "here", "clverdict_version": "0.1", "seed": "0"}
    for number, name in enumerate(devices, 1):
        key = f"device_{number}"
        context |= {key: name, f"{key}_driver": name, f"{key}_driver_version": "", f"{key}_hardware": f"{name} chip",
                    f"{key}_type": "GPU", f"{key}_compute_units": "12"}
    return json.dumps({"context": context, "benchmarks": rows}, indent=1)


class Files(EndToEnd):
    def report(self, *inputs: Path) -> Run:
        return self.clverdict("report", *inputs, "--out", self.out, "--overwrite")

    def written(self) -> Any:
        return json.loads((self.out / "run.json").read_text())

    def test_a_json_file_is_a_run(self) -> None:
        rows = [row("throughput/ldexp.float4_int", 2, "/device:2/repeats:1", max_ulps=0.75, allowed_ulps=3, chain=64.0,
                    growth=1.9),
                row("kernel/NaN/manual_time", 3, "/device:1", label="undetermined; 1 calls; host clock"),
                row(EXP, 0, "/device:1", label="", error_occurred=True, error_message="fail: " + WRONG),
                row(EXP, 0, "/device:2", label="", skipped=True, skip_message="skip: the device lacks: it")]
        run = self.report(self.write("b.json", document(rows, ("acme-1", "other-2"))))
        self.assertEqual(run.code, 1, run.stderr)
        self.assertEqual([(each["case"], each["device"], each["verdict"], each["reason"]) for each in run.results],
                         [("throughput/ldexp.float4_int", "other-2", "pass", ""),
                          ("kernel/NaN/manual_time", "acme-1", "undetermined", "its results could not be pinned"),
                          (EXP, "acme-1", "fail", WRONG),
                          (EXP, "other-2", "skip", "the device lacks: it")])
        ldexp, own, *rest = self.read_cases()
        self.assertEqual(ldexp["timing"], {"seconds": 0.002, "amount": 1e6, "unit": "results", "spread": 0.01,
                                           "samples": 9, "chain": 64, "growth": 1.9})
        self.assertEqual([ldexp["accuracy"][key] for key in ("builtin", "type", "worst", "allowed")],
                         ["ldexp", "float4", 0.75, 3])
        self.assertEqual((own["timing"]["unit"], own["timing"]["host_clock"]), ("calls", True))
        self.assertFalse(any("timing" in case for case in rest))
        self.assertEqual([device["compute_units"] for device in self.written()["devices"]], [12, 12])

    def test_typed_fields_count_and_words_do_not(self) -> None:
        figure = {"verdict": "pass", "amount": 64, "unit": "work-items", "launch": "global=64", "host_clock": True}
        crash = {"verdict": "crash", "reason": "it fell over", "phase": "build", "why": {"kind": "death", "signal": 11}}
        rows = [row(label="any words", clverdict=figure),
                row("latency/add.int", 0, error_occurred=True, error_message="any words", clverdict=crash)]
        run = self.report(self.write("b.json", document(rows)))
        self.assertEqual([(each["verdict"], each["reason"]) for each in run.results],
                         [("pass", ""), ("crash", "it fell over")])
        timing = self.read_cases()[0]["timing"]
        self.assertEqual([timing[key] for key in ("amount", "unit", "launch", "host_clock")],
                         [64, "work-items", "global=64", True])
        self.assertIn("SIGSEGV while building", (self.out / "report.md").read_text())

    def test_repetitions_and_their_aggregates_fold_alike(self) -> None:
        times = [1.0, 1.5, 1.1]
        repetitions = [each for time in times for each in (row(EXP, time, "/repeats:3"), row("latency/add.int"))]
        aggregates = [row(EXP, time, "/repeats:3", run_type="aggregate", aggregate_name=name, repetitions=3)
                      for name, time in [("mean", 1.2), ("median", 1.1), ("stddev", statistics.stdev(times))]]
        aggregates.append(row(EXP, 0.2, "/repeats:3", run_type="aggregate", aggregate_name="cv", max_ulps=math.nan))
        for rows in (repetitions, repetitions + aggregates, aggregates):
            self.assertEqual(self.report(self.write("b.json", document(rows))).code, 0)
            timing = self.read_cases()[0]["timing"]
            self.assertAlmostEqual(timing["seconds"], 1.1e-3)
            self.assertAlmostEqual(timing["spread"], 0.308, places=3)
            self.assertEqual(timing["samples"], 27)
        self.report(self.write("b.json", document([row(), row(error_occurred=True, error_message="crash: SIGSEGV")])))
        self.assertEqual([(case["verdict"], "timing" in case) for case in self.read_cases()], [("crash", False)])

    def test_a_bad_file_is_named_and_replaces_nothing(self) -> None:
        whole = document([row()])
        good = self.write("good.json", "\ufeff" + whole.replace("\n", "\r\n"))
        self.assertEqual(self.report(good).code, 0)
        for text, words in [("", "is empty"), (whole[:-40], "cut short"), (whole[:60], "cut short"),
                            (whole.replace('"ms",', '"ms"'), "is damaged"), ("name,iterations\n", "not JSON"),
                            ("[" * 50000 + "]" * 50000, "not Google Benchmark's"),
                            (whole.replace("clverdict_version", "version"), "another program's"),
                            (document([row()], ()), "no device"), (document([row(suffix="/device:2")]), "row 1"),
                            (document([row(label=HOSTILE)]), "its label"), (document([row(EXP, 0)]), "out of range"),
                            (document([row(real_time="1")]), f"`{EXP}` is damaged")]:
            bad = self.write("bad.json", text)
            for run in (self.report(bad), self.clverdict("diff", good, bad)):
                self.assertEqual((run.code, run.verdicts), (2, {EXP: "pass"}), words)
                self.assertRegex(run.stderr, rf"bad\.json: .*{words}")
                self.assertNotIn("\x1b", run.stderr)

    def test_benchmarks_merge_with_other_runs_of_their_device(self) -> None:
        described = {"device": "acme-1", "driver": "acme-1", "name": "acme-1 chip", "platform": "Acme"}
        same = {"clverdict_version": "0.1", "machine": "here"}
        checked = write_run(self.folder / "checked", [Case("kernel/a/k")], devices=[described], **same)
        other = write_benchmarks(self.folder / "other", [timed(EXP)], "other-2", **{**same, "machine": "there"})
        benchmarks = self.write("b.json", document([row()]))
        for inputs in ((benchmarks, checked, other), (other, checked, benchmarks)):
            run = self.report(*inputs)
            self.assertEqual((run.code, run.stderr), (0, ""))
            (acme,) = [device for device in self.written()["devices"] if device["driver"] == "acme-1"]
            self.assertEqual((acme["platform"], acme["compute_units"]), ("Acme", 12))
            self.assertNotIn("kernel/a/k", (self.out / "report.md").read_text())

    def test_a_real_run_s_folder_and_its_json_agree(self) -> None:
        folder, benchmarks = self.folder / "timed", self.folder / "b.json"
        self.clverdict("bench", r"--benchmark_filter=^throughput/(native_exp|fabs)\.float/", "--out", folder,
                       "--benchmark_min_time=0.001", "--chain", "4", f"--benchmark_out={benchmarks}")
        run = self.report(folder, benchmarks)
        self.assert_run(run, 0, {"throughput/fabs.float": "pass", "throughput/native_exp.float": "pass"})
        self.assertIn("counted once: 2 of them", run.stderr)

    def test_a_second_figure_stands_apart(self) -> None:
        first = self.write("a.json", document([row()]))
        for text, words in [(document([row(EXP, 2)]), f"another figure for {EXP}"),
                            (document([row("latency/add.int")]).replace('"12"', '"6"'), "12 and with 6 compute units")]:
            run = self.report(first, self.write("b.json", text))
            self.assertIn(words, run.stderr)
            self.assertEqual([each["device"] for each in run.results], ["acme-1", "acme-1 #2"])

    def test_the_markdown_has_the_devices_side_by_side(self) -> None:
        cases = [timed(EXP, 0.0010004, ulps=1.25, allowed=3), timed("latency/add.int", 0.0045, unit="calls"),
                 timed("throughput/native_exp.float4", 2e-5, "undetermined", ulps=5000, spread=0.004),
                 timed("bandwidth/to_host", 1.0000001e-3, unit="bytes", host_clock=True), timed("kernel/a|b/k")]
        self.report(write_benchmarks(self.folder / "a", cases),
                    write_benchmarks(self.folder / "b", [Case(EXP, "fail", WRONG)], "other-2"))
        text = (self.out / "report.md").read_text()
        for line in ["| acme-1 | acme-1 chip | GPU |  |  |",
                     f"| {EXP} | results | 1.00 G/s ±1%, 1.25 ulp | **fail** |",
                     "| throughput/native_exp.float4 | results | 50.0 G/s ±0.4% †, 5000 ulp |  |",
                     "| latency/add.int | calls | 4.50 ns ±1% |  |",
                     "| bandwidth/to_host | bytes | 1.00 GB/s ±1% ‡ |  |",
                     r"| kernel/a\|b/k | results | 1.00 G/s ±1% |  |"]:
            self.assertIn(line, text.splitlines())
        self.assertNotIn("### Accuracy", text)


class Diff(EndToEnd):
    def diff(self, before: list[Case], after: list[Case], device: str = "acme-1") -> Run:
        folder = self.folder / str(len(list(self.folder.iterdir())))
        return self.clverdict("diff", write_benchmarks(folder / "old", before),
                              write_benchmarks(folder / "new", after, device), "--all")

    def test_one_benchmark(self) -> None:
        run = self.diff([timed(EXP)], [timed(EXP, 2e-3)])
        self.assertEqual(run.code, 1)
        self.assertIn(f"{EXP}: 1.00 G results/s ±1% -> 500 M results/s ±1%: 2.00 times slower, "
                      "where noise explains 1.15\n", run.stdout)
        self.assertNotIn("hardware", run.stdout)
        for after, code, words in [(timed(EXP, 1.1e-3), 0, "within the noise: 1 of 1"),
                                   (timed(EXP, 2e-3, spread=0.4), 0, "within the noise: 1 of 1"),
                                   (timed(EXP, 1.5e-3, spread=0, samples=1), 0, "within the noise: 1 of 1"),
                                   (timed(EXP, 2e-3, spread=0, samples=1), 1, "2.00 times slower"),
                                   (timed(EXP, 0.5e-3), 0, "Faster, beyond the noise (1)"),
                                   (timed(EXP, 2e-3, amount=2e6), 0, "compared by rate: 1"),
                                   (timed(EXP, amount=5e5), 1, "from 1000000 to 500000 results"),
                                   (timed(EXP, 9e-3, host_clock=True), 0, "and now by the host's clock"),
                                   (timed(EXP, 9e-3, unit="bytes"), 0, "counted results, and now bytes")]:
            run = self.diff([timed(EXP)], [after])
            self.assertEqual(run.code, code, words)
            self.assertIn(words, run.stdout)
        self.assertIn("The hardware differs", self.diff([timed(EXP)], [timed(EXP, 2e-3)], "other-2").stdout)

    def test_a_lost_figure_is_one_regression_and_other_bytes_are_none(self) -> None:
        before = [timed(f"kernel/{name}/k", verdict="undetermined") for name in "abc"] + [timed("kernel/d/k")]
        after = [Case("kernel/a/k", "skip"), Case("kernel/b/k", "undetermined"), Case("kernel/d/k", "fail")]
        for cases, hashed in ((before, "1"), (after, "2")):
            cases.append(timed(EXP))
            cases[-1].more |= {"inputs_hash": "0", "outputs_hash": hashed}
        run = self.diff(before, after)
        self.assertEqual((run.code, run.stdout.splitlines()[-1]), (1, "Regressions: 4"))
        self.assertIn("had a figure before, and not now (3)", run.stdout)
        self.assertNotIn("bytes", run.stdout)

    def test_the_spreads_of_the_others_show_a_busy_machine(self) -> None:
        before = [timed(f"kernel/{i}/k") for i in range(30)]
        after = [timed(f"kernel/{i}/k", 2e-3, spread={0: 0.01, 1: 0.08}.get(i, 0.3)) for i in range(30)]
        run = self.diff(before, after)
        self.assertIn("slower, beyond the noise (1)\n    kernel/0/k", run.stdout)
        self.assertIn("very noisy", run.stdout)

    def slowed(self, count: int, scatter: float, factor: Callable[[int], float]) -> list[int]:
        """Which are flagged, when their ratios scatter by more than their own spreads admit."""
        chance = random.Random(count)
        before = [row(f"kernel/{i}/k") for i in range(count)]
        after = [row(f"kernel/{i}/k", factor(i) * chance.lognormvariate(0, scatter)) for i in range(count)]
        run = self.clverdict("diff", self.write("a.json", document(before)), self.write("b.json", document(after)))
        flagged = sorted(int(line.split("/")[1]) for line in run.stdout.splitlines()
                         if line.startswith("    kernel/") and "slower" in line)
        self.assertEqual(run.code, 1 if flagged else 0, run.stderr)
        return flagged

    def test_two_runs_of_one_driver_are_clean(self) -> None:
        for count, scatter, drift in [(30, 0.05, 1), (200, 0.02, 1.06), (200, 0.12, 1), (8000, 0.08, 1.03)]:
            self.assertEqual(self.slowed(count, scatter, lambda i: drift), [], (count, scatter))

    def test_real_slowdowns_do_not_hide_each_other(self) -> None:
        everything = list(range(200))
        self.assertEqual(self.slowed(200, 0.02, lambda i: 1.4), everything)
        self.assertEqual(self.slowed(200, 0.02, lambda i: 1.3 + i / 100), everything)
        self.assertEqual(self.slowed(200, 0.02, lambda i: (1.4, 1)[i % 2]), everything[::2])
        self.assertEqual(self.slowed(200, 0.02, lambda i: 1.4 if i == 7 else (0.5, 1)[i % 2]), [7])
        self.assertEqual(self.slowed(200, 0.005, lambda i: {0: 1.4, 1: 1 / (1.2 + i / 100), 2: 1.4 + i / 100}
                                     .get(i % 8, 1)), [i for i in everything if i % 8 in (0, 2)])
        self.assertIn(100, self.slowed(200, 0, lambda i: 2 if i == 100 else math.pow(1.6, i / 100 - 1)))
