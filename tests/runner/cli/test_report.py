"""`clverdict report`, JUnit, Markdown, the grouping of faults, the measured accuracy and scripts/results."""
import json
import re
import shutil
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from harness import CLVERDICT, ROOT, EndToEnd, Run, json_lines, kernel
from made_up_runs import HOSTILE, WRONG, Case, hostile_case, write_run


class Reporting(EndToEnd):
    def made_up(self, name: str, *cases: Case, **run: Any) -> Path:
        return write_run(self.folder / name, cases, **run)

    def report(self, *arguments: str | Path) -> Run:
        return self.clverdict("report", *arguments, "--out", self.out, "--overwrite")

    def markdown(self) -> str:
        return (self.out / "report.md").read_text()


class Merging(Reporting):
    def shard(self, index: int, *cases: Case, **run: Any) -> Path:
        return self.made_up(f"shard{index}{run.get('machine', '')}", *cases, shard={"index": index, "count": 3}, **run)

    def columns(self, run: Run) -> list[tuple[str, str, str]]:
        return sorted((result["device"], result["case"], result["verdict"]) for result in run.results)

    def test_real_shards_make_the_whole_run(self) -> None:
        for number in range(5):
            self.write(f"k{number}.cl", kernel(value=f"in[i] + {number + 1}"))
        self.use_shim("corrupt", match="+ 3")
        for name, shard in {"whole": "1/1", "a": "1/2", "b": "2/2"}.items():
            self.clverdict("run", self.kernels, "--out", name, "--shard", shard)
        merged = self.report("a", "b")
        self.assert_run(merged, 1, {f"k{number}/k": "fail" if number == 2 else "pass" for number in range(5)})
        self.assertEqual((self.out / "failures.csv").read_text(), "k2/k,Fail\n")
        self.assertEqual(self.clverdict("diff", "whole", self.out).code, 0)
        self.assertNotIn("Note", self.markdown())
        suite = ElementTree.parse(self.folder / "whole" / "junit.xml").getroot()
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("5", "1"))

    def test_devices_get_their_own_csv_files(self) -> None:
        run = self.report(self.made_up("a", Case("x")), self.made_up("b", Case("x", "fail", WRONG), device="other-2"))
        self.assertEqual((run.code, self.columns(run)), (1, [("acme-1", "x", "pass"), ("other-2", "x", "fail")]))
        self.assertEqual([(self.out / name / "failures.csv").read_text() for name in ("acme-1", "other-2")],
                         ["", "x,Fail\n"])

    def test_an_incomplete_merge_is_written_and_says_what_it_lacks(self) -> None:
        first = self.shard(1, Case("x"))
        for folders, note in [([first], "Missing for acme-1: shard 2-3 of 3"),
                              ([self.made_up("cut", Case("x"), finished=False)], "cut did not finish"),
                              ([first, self.shard(2), self.shard(3, options={"quick": True})], "different selections")]:
            with self.subTest(note):
                run = self.report(*folders)
                self.assert_run(run, 2, {"x": "pass"})
                for text in (run.stderr, self.markdown(), (self.out / "index.html").read_text()):
                    self.assertIn(note, text)

    def test_a_repeated_case_counts_once(self) -> None:
        folder = self.made_up("a", Case("x"), Case("y"))
        run = self.report(folder, folder)
        self.assert_run(run, 0, {"x": "pass", "y": "pass"})
        self.assertIn("counted once: 2 of them", run.stderr)

    def test_a_repeated_case_that_differs_is_kept_apart(self) -> None:
        first = self.made_up("first", Case("x"), machine="north")
        differences: list[tuple[str, str, dict[str, Any], str]] = [
            ("verdict", "crash", {}, "another verdict"), ("seed", "pass", {"seed": 5}, "The seeds differ"),
            ("machine", "pass", {"machine": "south"}, "machines north and south")]
        for name, second, settings, note in differences:
            with self.subTest(name):
                run = self.report(first, self.made_up(name, Case("x", second), **settings))
                self.assertEqual(self.columns(run), [("acme-1", "x", "pass"), ("acme-1 #2", "x", second)])
                self.assertIn(note, run.stderr)

    def test_shards_of_several_machines_stand_together(self) -> None:
        run = self.report(*(self.shard(index, Case(f"x{index}"), machine=f"node{index}") for index in (1, 2, 3)))
        self.assertEqual((run.code, {result["device"] for result in run.results}), (0, {"acme-1"}))
        self.assertIn("node1, node2, node3", run.stderr)

    def test_no_results_are_lost_to_a_mistake(self) -> None:
        good, damaged = self.made_up("good", Case("x")), self.made_up("damaged", Case("y"))
        (damaged / "sources.txt").write_text("")
        self.report(good)
        for arguments, message in [("good", "--overwrite"), ("good out --overwrite", "must not be one of"),
                                   ("nowhere --overwrite", "not a folder of results"),
                                   ("damaged --overwrite", "is missing or damaged")]:
            with self.subTest(message):
                run = self.clverdict("report", *arguments.split(), "--out", self.out)
                self.assert_run(run, 2, {"x": "pass"})
                self.assertIn(message, run.stderr)

    def test_a_run_is_reported_in_its_own_folder(self) -> None:
        write_run(self.out, [Case("x", "fail", WRONG)])
        before = (self.out / "results.jsonl").read_bytes()
        self.assertEqual(self.clverdict("report", self.out, "--out", "out").code, 1)
        self.assertEqual((self.out / "results.jsonl").read_bytes(), before)
        self.assertIn("not a Khronos certification", self.markdown())


class Formats(Reporting):
    def test_junit_fails_on_what_fails_the_job(self) -> None:
        self.report(self.made_up("a", Case("pass"), Case("new", "fail", WRONG), Case("ours", "error", "oops"),
                                 Case("known", "crash", "SIGSEGV", "ExpectedFail"), Case("skip", "skip", "no fp64"),
                                 Case("flake", "fail", WRONG, "KnownFlake"),
                                 Case("better", status="UnexpectedImprovement(Pass)"), device="acme-1.5"))
        (suite,) = ElementTree.parse(self.out / "junit.xml").getroot()
        self.assertEqual({case.get("name"): "".join(child.tag for child in case) for case in suite},
                         {"pass": "", "new": "failure", "ours": "error", "known": "skipped", "skip": "skipped",
                          "flake": "skipped", "better": "failure"})
        self.assertEqual([suite.get(name) for name in ("name", "tests", "failures", "errors", "skipped")],
                         ["acme-1.5", "7", "2", "1", "3"])
        self.assertEqual(suite[0].get("classname"), "acme-1_5")

    def test_a_preview_says_that_it_is_one(self) -> None:
        self.report(self.made_up("a", Case("x"), options={"others": {"sample": "50"}}))
        for text in (self.markdown(), (self.out / "index.html").read_text()):
            self.assertIn("a sample of 50", text)

    def test_a_merged_report_says_which_runs_were_partial(self) -> None:
        run = self.report(self.made_up("a", Case("x"), options={"others": {"sample": "50"}}),
                          self.made_up("b", Case("x"), device="other-2", options={"quick": True}))
        self.assertEqual(run.code, 0)
        self.assertRegex(self.markdown(), "(?s)2 runs merged, seed.*acme-1.*a sample of 50.*other-2.*quick subset")

    def test_markdown_has_the_conformance_table(self) -> None:
        self.write("single.cl", kernel())
        self.write("double.cl", "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" + kernel().replace("uint", "double"))
        self.use_shim("corrupt", match="double")
        self.run_kernels()
        self.report(self.out)
        self.assertIn("| OpenCL C 1.2 | 2 tested, 1 pass, **1 fail** |", self.markdown())
        self.assertIn("| cl_khr_fp64 | 1 tested, 0 pass, **1 fail** |", self.markdown())
        self.assertRegex(self.markdown(), "tested by no case: OpenCL C 1.1, .*cl_khr_3d_image_writes")

    def test_hostile_text_stays_text(self) -> None:
        run = self.report(self.made_up("a\x1b[2J", hostile_case(), device=HOSTILE, finished=False))
        failure = ElementTree.parse(self.out / "junit.xml").findtext(".//failure", "")
        self.assertIn("</script><script>window.attacked = 1</script>", failure)
        self.assertIn(r"\x1b[31m\x00\x07", failure)
        self.assertNotRegex(run.stdout + run.stderr + self.markdown(), "[\x00-\x09\x0b-\x1f\u202e]")
        self.assertNotRegex(self.markdown(), r"<|(?<!\\)[`\[]")
        (row,) = [line for line in self.markdown().splitlines() if "The build fails" in line]
        self.assertEqual(len(re.findall(r"(?<!\\)\|", row)), 7)
        self.assertEqual([len(line.split(",")) for line in (self.out / "failures.csv").read_text().splitlines()], [2])

    def test_faults_are_grouped_by_cause_with_the_worst_first(self) -> None:
        nan = "out[3] is 0x7fc00000 (NaN), allowed 0x3f800000 (1)"
        near = "out[3] is 0x3fc00001 (1.50000012), allowed 0x3fc00000 (1.5)"
        loop = b"kernel void k(global float* p) { /* clamp(x) */ for (int i = 0; i < 9; ++i) *p += %s; }"
        self.report(self.made_up(
            "a",
            Case("sum", "fail", near, source=loop % b"sqrt(p[i])"),
            Case("large", "fail", nan, source=loop % b"normalize(sqrt(p[i]))"),
            Case("small", "fail", nan, source=b"kernel void k(global float* p) { *p = normalize(*p); }"),
            *(Case(f"conversion/convert_{name}.float", "fail", WRONG, generated=True)
              for name in ("int_sat", "char4_sat_rtz", "long_sat", "uint2_sat")),
            *(Case(f"link{number}", "build-error", "clBuildProgram failed", details={
                "build_log": f"Warning: no error yet\n/tmp/{number}.cl:1: error: no symbol '_Z{number}f'"})
              for number in (1, 2, 3)),
            *(Case(f"race{number}", "undefined", f"data race at line {number}: read of `a{number}`")
              for number in (1, 2))))
        self.assertEqual(re.findall(r"^\| (\d+) \| (.*?) \|", self.markdown().replace("\\", ""), re.MULTILINE),
                         [("4", "Wrong values from convert_*_sat"), ("3", "The build fails: error: no symbol …"),
                          ("1", "Floats slightly off after a loop, as if a sum was regrouped"),
                          ("2", "Wrong values from normalize"),
                          ("2", "undefined: data race")])

    def test_a_fault_keeps_its_traits_and_a_folder_without_them_gets_the_same_cause(self) -> None:
        header = self.write("count.h", "#define COUNT(x) popcount(x)\n")
        self.write("a.cl", '#include "count.h"\n' + kernel(value="COUNT(in[i])"))
        self.use_shim("corrupt")
        self.assertEqual(self.run_kernels().code, 1)
        header.unlink()
        (details,) = json_lines(self.out / "details.jsonl")
        self.assertIn("popcount", details["traits"]["builtins"])
        for traits, cause in (({"builtins": ["clz"]}, "clz"), (None, "popcount")):
            line = {field: value for field, value in {**details, "traits": traits}.items() if value is not None}
            (self.out / "details.jsonl").write_text(json.dumps(line) + "\n")
            self.report(self.out)
            self.assertIn(f"Wrong values from {cause}", self.markdown())

    def test_unchecked_cases_of_one_kind_share_a_heading(self) -> None:
        for name in "a", "b":
            self.write(f"call_{name}.cl", f"uint {name}(uint);\n" + kernel(value=f"{name}(in[i])"))
            self.write(f"null_{name}.cl", f"kernel void k(global int* {name}) {{ *{name} = *(global int*)0; }}")
        self.run_kernels()
        self.report(self.out)
        self.assertEqual([line["why"]["heading"] for line in json_lines(self.out / "details.jsonl")],
                         ["a function has no definition"] * 2 + ["invalid pointer"] * 2)
        self.assertIn("| 2 | invalid: a function has no definition |", self.markdown())


class Accuracy(EndToEnd):
    def measure(self, *cases: str, options: str = "") -> dict[str, Any]:
        self.clverdict("run", *(f"--filter={case}" for case in cases), "--out", self.out, "--overwrite",
                       *options.split())
        return {line["case"]: {"verdict": line["verdict"], **line.get("accuracy", {})}
                for line in json_lines(self.out / "cases.jsonl")}

    def test_the_error_is_measured_against_the_exact_value(self) -> None:
        # Oclgrind takes these from the host's double-precision library, and so rounds them well.
        cases = {"math/sqrt.double2": 0.5, "math/exp.float3": 3, "math/sincos.float2": 4, "math/hypot.float16": 4,
                 "geometric/length.float3": 4.25, "math/native_exp2.float2": None}
        found = self.measure(*cases, "math/sincos.float2_shared", "integer/abs.int2")
        for case, allowed in cases.items():
            with self.subTest(case):
                self.assertEqual((found[case]["allowed"], found[case]["unit"]), (allowed, "ulp"))
                self.assertAlmostEqual(found[case]["worst"], 0.5, delta=0.01)
                self.assertGreater(found[case]["values"], 300)
        self.assertEqual([found["math/sincos.float2_shared"], found["integer/abs.int2"]], [{"verdict": "pass"}] * 2)

    def test_a_known_error_shows_whether_or_not_it_is_allowed(self) -> None:
        # The ulp of the exact value may be half of the result's, so only the lower limit is sharp.
        for ulps, verdicts in [(1, ["pass", "pass"]), (40, ["fail", "pass"]), (30000, ["fail", "warn"])]:
            self.use_shim(f"ulps:{ulps}")
            found = self.measure("common/radians.float2", "math/native_sqrt.float2")
            self.assertEqual(sorted(each["verdict"] for each in found.values()), verdicts, found)
            for each in found.values():
                self.assertTrue(ulps + 0.4 < each["worst"] <= 2 * ulps + 1, each)

    def test_faults_that_are_no_matter_of_ulps_are_counted_apart(self) -> None:
        found = self.measure("common/sign.float2", "common/clamp.float2", "common/mix.float2", "geometric/dot.float2")
        sign, clamp, mix, dot = (found[case] for case in ("common/sign.float2", "common/clamp.float2",
                                                          "common/mix.float2", "geometric/dot.float2"))
        self.assertEqual((sign["verdict"], sign["worst"], sign["wrong_edge_cases"] > 0), ("fail", 0, True))
        self.assertEqual((clamp["worst"], clamp["wrong_non_finite"] > 0), (0, True))
        self.assertEqual([mix["unit"], mix["allowed"], dot["unit"], dot["allowed"]], ["absolute", 1e-3, "scaled", 3])

    def test_build_options_change_the_bound(self) -> None:
        found = self.measure("math/exp.float2", options="--build-options=-cl-fast-relaxed-math")
        self.assertIsNone(found["math/exp.float2"]["allowed"])


class ResultsScript(Reporting):
    def rewrite(self, *arguments: str | Path) -> Run:
        self.environment["CLVERDICT"] = str(CLVERDICT)
        return self.command(ROOT / "scripts" / "results", "--into", self.folder / "results", *arguments)

    def test_finished_runs_become_baselines_and_reports(self) -> None:
        run = self.rewrite("--from", self.made_up("a", Case("z", "crash", "SIGSEGV", "ExpectedFail"), Case("p"),
                                                  Case("b", "build-error", "no"),
                                                  Case("f", "fail", WRONG, "KnownFlake")),
                           self.made_up("b", Case("p"), device="other-2",
                                        options={"others": {"hash_of_baseline_skips_flakes": "0123"}}))
        self.assertEqual(run.code, 0, run.stderr)
        results = self.folder / "results"
        self.assertEqual([line for line in (results / "acme-1" / "baseline.csv").read_text().splitlines()
                          if not line.startswith("#")], ["b,Fail", "z,Crash"])
        self.assertIn("| known faults | 3 |", (results / "acme-1" / "report.md").read_text())
        report = (results / "other-2" / "report.md").read_text()
        self.assertIn("## other-2", report)
        self.assertNotIn("acme-1", report)
        self.assertNotIn(str(self.folder), report)

    def test_a_known_flake_and_another_route_keep_their_lines(self) -> None:
        baseline = self.folder / "results" / "acme-1" / "baseline.csv"
        baseline.parent.mkdir(parents=True)
        baseline.write_text("flake,Fail\nmended,Fail\nmended@link,Crash\n")
        run = self.rewrite("--from", self.made_up("a", Case("flake", "pass", "", "KnownFlake"), Case("mended")))
        self.assertEqual((run.code, baseline.read_text().splitlines()[1:]), (0, ["flake,Fail", "mended@link,Crash"]))

    def test_a_partial_run_changes_nothing(self) -> None:
        parts: list[dict[str, Any]] = [{"finished": False}, {"options": {"quick": True}}, {"options": {"paths": ["k"]}},
                                       {"shard": {"index": 1, "count": 2}}, {"seed": 1},
                                       {"options": {"others": {"sample": "5"}}}]
        for settings in parts:
            with self.subTest(json.dumps(settings)):
                self.assertEqual(self.rewrite("--from", self.made_up("a", Case("p"), **settings)).code, 2)
                self.assertFalse((self.folder / "results").exists())
                shutil.rmtree(self.folder / "a")

    def test_it_runs_a_corpus_on_a_visible_device(self) -> None:
        # A program in clverdict's place narrows the corpus to one case, and hides that it did.
        narrowed = self.write("narrowed", f"""#!/bin/sh
            [ "$1" = run ] || exec "{CLVERDICT}" "$@"
            "{CLVERDICT}" "$@" --filter common/sign.float2; code=$?
            sed -i '/"common\\/sign.float2"/d' "$3/run.json"; exit $code""")
        narrowed.chmod(0o755)
        self.environment["CLVERDICT"] = str(narrowed)
        run = self.command(ROOT / "scripts" / "results", "--into", "results", "--runs", "runs", "--device", "oclgrind")
        self.assertEqual(run.code, 0, run.stderr)
        (baseline,) = (self.folder / "results").glob("oclgrind-*/baseline.csv")
        self.assertTrue(baseline.read_text().endswith("\ncommon/sign.float2,Fail\n"))

        # Once it is a known flake, its fault adds no line.
        baseline.write_text("")
        baseline.with_name("flakes.txt").write_text("sign\n")
        run = self.command(ROOT / "scripts" / "results", "--into", "results", "--runs", "runs", "--device", "oclgrind")
        self.assertEqual((run.code, baseline.read_text().splitlines()[1:]), (0, []), run.stderr)
