"""Baselines, skips, flakes and the CSV files; `diff`; `--replay`."""
import json
import shutil
from pathlib import Path
from typing import Any

from harness import OCLGRIND, POCL, SHIM, EndToEnd, Run, json_lines, kernel

SINE = kernel(value="sin(in[i])").replace("uint", "float")


def statuses_in(path: Path) -> list[str]:
    return [line.rpartition(",")[0] for line in path.read_text().splitlines()]


class Statuses(EndToEnd):
    def test_the_conventions_of_deqp_runner(self) -> None:
        for name in "new", "known", "unsteady", "=formula":
            self.write(f"{name}.cl", kernel("victim"))
        self.write("mended.cl", kernel() + kernel("skipped"))
        self.write("broken.cl", "int x(")
        self.use_shim("corrupt", match="victim")
        baseline = self.write("baseline.csv", "# why\nknown/victim,Fail\nmended/k,Crash\nelsewhere/k,Fail\n")
        lists: list[str | Path] = ["--baseline", baseline, "--skips", self.write("skips.txt", "# slow\nkip+ed\n"),
                                   "--flakes", self.write("flakes.txt", "stead\nformula")]
        run = self.run_kernels(*lists)
        self.assertEqual((run.code, run["mended/skipped"]["verdict"]), (1, "skip"))
        self.assertEqual(statuses_in(self.out / "results.csv"), [
            "%3Dformula/victim,KnownFlake", "broken,Skip", "known/victim,ExpectedFail",
            "mended/k,UnexpectedImprovement(Pass)", "mended/skipped,Skip", "new/victim,Fail",
            "unsteady/victim,KnownFlake"])
        self.assertRegex((self.out / "results.csv").read_text(), r"\nnew/victim,Fail,\d+\.\d+\n")
        self.assertEqual((self.out / "failures.csv").read_text(),
                         "mended/k,UnexpectedImprovement(Pass)\nnew/victim,Fail\n")
        self.assertEqual(self.run_kernels(*lists, "--filter", "*n/victim", "--filter", "unsteady*").code, 0)
        self.assertEqual(self.run_kernels(*lists, "--filter", "mended/*").code, 1)
        self.assertEqual(self.run_kernels(*lists, "--filter", "mended/*", "--allow-improvements").code, 0)

    def test_a_skipped_case_never_reaches_the_driver(self) -> None:
        self.use_shim("crash-build", match="uint4", once=str(self.folder / "crashed"))
        run = self.clverdict("run", "--filter", "integer/popcount.uint[24]", "--out", self.out,
                             "--skips", self.write("skips.txt", "uint4$"))
        self.assert_run(run, 0, {"integer/popcount.uint2": "pass", "integer/popcount.uint4": "skip"})
        self.assertEqual(self.clverdict("check", "--replay", self.out).code, 0)
        self.assertFalse((self.folder / "crashed").exists())

    def test_each_device_has_its_files(self) -> None:
        self.write("a.cl", kernel())
        self.use_shim("corrupt")
        self.show_drivers(SHIM, POCL)
        self.assertEqual(self.run_kernels().code, 1)
        oclgrind, pocl = sorted(self.out.glob("**/results.csv"))
        self.assertEqual((statuses_in(oclgrind), statuses_in(pocl)), (["a/k,Fail"], ["a/k,Pass"]))
        replayed = self.clverdict("check", "--replay", self.out, "--failed")
        self.assertRegex(replayed.stdout, "^a/k: fail.*\n  on oclgrind")
        self.assertNotIn("pocl", replayed.stdout)
        self.write(f"known/{oclgrind.parent.name}/flakes.txt", "^a/")
        self.show_drivers(SHIM)
        self.assertEqual(self.run_kernels("--flakes", self.kernels / "known").code, 0)
        self.assertEqual(list(self.out.glob("**/results.csv")), [self.out / "results.csv"])

    def test_a_folder_gives_each_device_its_baseline_or_says_that_it_has_none(self) -> None:
        self.write("a.cl", kernel())
        self.use_shim("corrupt")
        self.assertEqual(self.run_kernels().code, 1)
        earlier = self.out.rename(self.folder / "earlier")
        self.assertEqual(self.run_kernels("--baseline", earlier).code, 0)
        driver = json.loads((earlier / "run.json").read_text())["devices"][0]["driver"]
        known = self.write("../known/oclgrind-1.0/baseline.csv", "a/k,Fail\n").parents[1]
        run = self.run_kernels("--baseline", known)
        self.assertEqual(run.code, 1)
        self.assertIn(f"has no {driver}/baseline.csv", run.stderr)
        run = self.run_kernels("--baseline", known / "oclgrind-1.0")
        self.assertEqual((run.code, run.stderr), (0, ""))

        self.show_drivers(SHIM, OCLGRIND)  # the shim spoils both, as they share a library
        self.write(f"../known/{driver}/baseline.csv", "a/k,Fail\n")
        self.assertEqual(self.run_kernels("--baseline", known).code, 0)
        self.write(f"../known/{driver}~2/baseline.csv", "")
        self.assertEqual(self.run_kernels("--baseline", known).code, 1)
        self.assertEqual([statuses_in(self.out / own / "results.csv") for own in (driver, f"{driver}~2")],
                         [["a/k,ExpectedFail"], ["a/k,Fail"]])


class Diff(EndToEnd):
    def keep(self, name: str, *arguments: str) -> None:
        self.run_kernels(*arguments)
        self.out.rename(self.folder / name)

    def test_a_lost_pass_is_a_regression(self) -> None:
        self.write("a.cl", kernel("victim"))
        self.write("b.cl", kernel())
        self.keep("good", "--label", "monday")
        self.keep("fewer", "--filter", "a/*")
        self.use_shim("corrupt", match="victim")
        self.keep("bad", "--label", "tuesday")
        for old, new, code, pattern in [("good", "bad", 1, r"monday -> tuesday\n.*\n +a/victim: pass -> fail: out"),
                                        ("good", "fewer", 1, "b/k: pass -> vanished"),
                                        ("bad", "good", 0, r"Now passing \(1\)\n +a/victim: fail -> pass"),
                                        ("fewer", "good", 0, r"New cases \(1\)\n +b/k: pass"),
                                        ("bad", "bad", 0, "same verdict: 2")]:
            run = self.clverdict("diff", old, new)
            self.assertEqual(run.code, code, run.stdout)
            self.assertRegex(run.stdout, pattern)
        run = self.clverdict("diff", "good", self.kernels)
        self.assertEqual(run.code, 2)
        self.assertIn("not a folder of results", run.stderr)

    def test_what_is_only_information(self) -> None:
        self.write("sine.cl", SINE)
        self.write("lax.cl", kernel(value="undeclared"))
        self.keep("old")
        self.keep("same")
        self.use_shim("ulps:1", match="sin", preamble="enum { undeclared = 1 };")
        self.keep("new")
        self.assertNotIn("information", self.clverdict("diff", "old", "same").stdout)
        run = self.clverdict("diff", "old", "new")
        self.assertEqual(run.code, 0, run.stdout)
        self.assertRegex(run.stdout, r"still allowed \(1\)\n +sine/k")
        self.assertRegex(run.stdout, r"driver builds \(1\)\n +lax/k: refused before")


class Replay(EndToEnd):
    def record(self, *arguments: str | Path) -> Run:
        run = self.clverdict("run", *arguments, "--out", self.out)
        self.recorded = self.out.rename(self.folder / "recorded")
        shutil.rmtree(self.kernels, ignore_errors=True)
        return run

    def replay(self, *arguments: str) -> Run:
        return self.clverdict("run", "--replay", self.recorded, "--out", self.out, "--overwrite", *arguments)

    def launches(self, folder: Path) -> list[tuple[Any, ...]]:
        return [(line["case"], line.get("inputs_hash"), line.get("outputs_hash"))
                for line in json_lines(folder / "cases.jsonl")]

    def test_the_inputs_may_be_gone(self) -> None:
        self.write("sub/near.h", '#include "../shared/deep.h"\n#include FAR\n')
        self.write("shared/deep.h", b"#define DEEP 3 // \xe9\n")
        self.write("far/far.h", "#define AWAY 5\n")
        self.write("sub/a.cl", '#include "near.h"\n' + kernel("victim", "in[i] * DEEP + AWAY + MORE"))
        self.write("pinned.cl", "// clverdict: launch global=8 local=4\n" + kernel() + kernel("other"))
        self.write("rows.jsonl", json.dumps({"kernel_code": kernel()}) + "\nnot a row\n")
        self.use_shim("corrupt", match="victim")
        first = self.record("kernels", "--seed", "9", "-Ikernels/far", "-DMORE=2", "-DFAR=<far.h>")
        self.assertEqual(sorted(first.verdicts.values()), ["fail", "invalid", "pass", "pass", "pass"])
        self.assertEqual(self.replay().results, first.results)
        self.assertEqual(self.launches(self.out), self.launches(self.recorded))
        self.assert_run(self.replay("--failed"), 1, {"sub/a/victim": "fail"})
        self.assertIn("wrong values", self.clverdict("check", "--replay", self.out).stdout)
        self.assert_run(self.replay("--failed", "--icd", OCLGRIND), 0, {"sub/a/victim": "pass"})
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_a_device_with_other_limits_gets_the_same_bytes(self) -> None:
        self.write("a.cl", kernel())
        self.write("b.cl", SINE)
        self.environment["OCLGRIND_MAX_WGSIZE"] = "4"
        self.run_kernels()
        small = self.launches(self.out)
        self.recorded = self.out.rename(self.folder / "small")
        del self.environment["OCLGRIND_MAX_WGSIZE"]
        self.assert_run(self.replay(), 0, {"a/k": "pass", "b/k": "pass"})
        self.assertEqual(self.launches(self.out), small)

        shutil.rmtree(self.out)
        self.record(self.kernels)
        self.assertNotEqual(self.launches(self.recorded), small)
        self.environment["OCLGRIND_MAX_WGSIZE"] = "4"
        run = self.replay()
        self.assert_run(run, 2, {"a/k": "skip", "b/k": "skip"})
        self.assertIn("cannot be repeated", run["a/k"]["reason"])

    def test_the_faults_of_an_absent_device_are_not_taken_for_mended(self) -> None:
        self.write("a.cl", kernel())
        self.clverdict("run", self.kernels, "--out", "sound")
        self.use_shim("corrupt")
        self.clverdict("run", self.kernels, "--out", "faulty", "--label", "absent")
        self.recorded = self.folder / "both"
        self.assertEqual(self.clverdict("report", "sound", "faulty", "--out", self.recorded).code, 1)
        self.show_drivers(OCLGRIND)
        run = self.replay("--failed")
        self.assertEqual(run.code, 2)
        self.assertIn("the faults of absent", run.stderr)
        self.assert_run(self.replay("--failed", "--device", "oclgrind"), 0, {})

    def test_generated_cases(self) -> None:
        first = self.record("--filter", "math/exp.float[24]", "--filter", "integer/abs.int*")
        self.assertEqual(self.replay().results, first.results)
        self.assertEqual(self.launches(self.out), self.launches(self.recorded))
        self.assert_run(self.replay("--failed"), 0, {})
        for mistake in ["--seed", "1"], ["--out", str(self.recorded)], ["a.cl"]:
            self.assertEqual(self.replay(*mistake).code, 2)
        self.assertEqual(json_lines(self.recorded / "results.jsonl"), first.results)
