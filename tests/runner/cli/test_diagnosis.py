"""A fault's severity and rule, whether we recognise it, and the commands that repeat it and shrink it."""
import json
import os
import re
import shutil
from typing import Any
from xml.etree import ElementTree

from harness import CLVERDICT, ROOT, EndToEnd, Run, json_lines, kernel

RELEASED = ROOT / "tests/support/fixtures/format_1/merged"


def of_floats(value: str, inputs: str) -> str:
    return (f"// clverdict: arg in values={inputs}\nkernel void k(global const float *in, global float *out) {{\n"
            f"  size_t i = get_global_id(0);\n  out[i] = {value};\n}}\n")


class Diagnosis(EndToEnd):
    def setUp(self) -> None:
        super().setUp()
        self.environment["PATH"] = f"{CLVERDICT.parent}:{os.environ['PATH']}"

    def run_corpus(self, *options: str) -> Run:
        return self.clverdict("run", "--filter", "common/sign.float2", "--out", self.out, "--overwrite", *options)

    def test_each_kind_of_fault_has_its_severity_and_its_rule(self) -> None:
        integers, exp = kernel(), of_floats("exp(in[i])", "0.5,1.5")
        for fault, source, severity, rule in [
                ("crash", integers, "crash", "API, Executing Kernels"),
                ("corrupt", integers, "miscompile", "The OpenCL C Programming Language (C99)"),
                ("corrupt", kernel(value="clz(in[i])"), "miscompile", "Integer Functions"),
                ("refuse-build", integers, "build", "API, Building Program Executables"),
                ("ulps:40", exp, "accuracy", "Relative Error as ULPs"),
                ("corrupt:0x80000000", of_floats("sin(in[i])", "0"), "edge-case", "Edge Case Behavior")]:
            with self.subTest(fault=fault, rule=rule):
                self.use_shim(fault)
                self.write("a.cl", source)
                result = self.run_kernels()["a/k"]
                self.assertEqual((result["severity"], result["rule"], "recognised" in result), (severity, rule, False))
        self.use_shim("")
        self.assertNotIn("severity", self.run_kernels()["a/k"])

    def test_every_output_says_the_same(self) -> None:
        path = self.write("a.cl", of_floats("sign(in[i])", "0,1,-2"))
        run = self.run_kernels()
        self.assertEqual(self.clverdict("repro", self.out, "a/k", "--out", "bug").code, 0)
        texts = {"run": run.stdout, "check": self.clverdict("check", path).stdout,
                 "junit": ElementTree.parse(self.out / "junit.xml").findtext(".//failure", ""),
                 **{file.name: file.read_text() for file in (self.folder / "bug").iterdir()}}
        self.assertEqual(len(texts), 6)
        for name, text in texts.items():
            for expected in ("edge-case", "rule: Common Functions", "looks like a finding on oclgrind-21.10"):
                self.assertIn(expected, text, name)

    def test_a_warning_has_them_too(self) -> None:
        self.write("a.cl", of_floats("convert_char_sat(in[i])", "nan,1").replace("float *out", "char *out"))
        run = self.run_kernels()
        self.assertEqual((run.code, run["a/k"]["verdict"], run["a/k"]["severity"]), (0, "warn", "edge-case"))
        self.assertIn("saturated conversion of NaN", run["a/k"]["recognised"]["finding"])
        self.assertIn("Warnings of oclgrind", run.stdout)

    def test_a_folder_of_the_first_release_gets_them(self) -> None:
        run = self.clverdict("report", RELEASED, "--out", self.out)
        self.assertEqual({result["case"]: result["severity"] for result in run.results if "rule" in result},
                         {"stray/k": "miscompile", "spin-build/k": "crash", "hang/k": "crash", "crash-build/k": "crash",
                          "refuse-build/k": "build", "chatter/k": "miscompile", "refuse/k": "build",
                          "conversion/convert_float.long": "accuracy", "common/sign.double": "edge-case",
                          "conversion/convert_char_sat.double": "miscompile"})
        self.assertEqual(run["common/sign.double"]["recognised"]["by"], "case")

    def test_a_case_of_the_corpus_is_recognised_and_still_fails_the_run(self) -> None:
        run = self.run_corpus()
        self.assertEqual(run["common/sign.float2"]["recognised"],
                         {"by": "case", "driver": "oclgrind-21.10", "finding": "`sign(0.0f)` is -0."})
        self.assertEqual((run.code, (self.out / "failures.csv").read_text()), (1, "common/sign.float2,Fail\n"))
        self.assertRegex(run.stderr, "clverdict: driver faults: 1; of these, new: 0; only --baseline")
        # A baseline that lacks it says that it had been mended.
        self.assertIn("new driver faults: 1; of these, recognised: 1",
                      self.run_corpus("--baseline", str(self.write("empty.csv", ""))).stderr)

    def test_only_a_whole_run_is_offered_as_a_baseline(self) -> None:
        self.assertIn("add --baseline", self.run_corpus().stdout)
        shards = [self.run_corpus("--shard", f"{index}/2") for index in (1, 2)]
        self.assertIn(1, [shard.code for shard in shards])
        self.assertNotIn("add --baseline", "".join(shard.stdout for shard in shards))

    def test_a_copy_of_the_program_alone_recognises_it(self) -> None:
        self.run_corpus()
        run = self.command(shutil.copy(CLVERDICT, self.folder), "report", self.out, "--out", "again")
        self.assertIn("matches a finding on oclgrind-21.10", run.stdout)

    def test_only_the_same_driver_is_recognised_in_any_version(self) -> None:
        self.write("a.cl", of_floats("sign(in[i])", "0,1"))
        self.run_kernels()
        recorded = json.loads((self.out / "run.json").read_text())
        changes: list[tuple[dict[str, Any], str | None]] = [
            ({"driver": "oclgrind-26.1"}, "oclgrind-21.10"), ({"driver": "acme-21.10"}, None), ({"type": "GPU"}, None)]
        for change, driver in changes:
            with self.subTest(change):
                devices = [{**recorded["devices"][0], **change}]
                (self.out / "run.json").write_text(json.dumps({**recorded, "devices": devices}))
                self.assertEqual(self.clverdict("report", self.out, "--out", "next", "--overwrite").code, 1)
                (result,) = json_lines(self.folder / "next/results.jsonl")
                self.assertEqual(result.get("recognised", {}).get("driver"), driver)

    def test_another_fault_of_the_same_builtin_is_new(self) -> None:
        self.use_shim("corrupt:0x00400000")
        self.write("sign.cl", of_floats("sign(in[i])", "1,-2"))
        self.write("clamp.cl", of_floats("clamp(in[i], 1.0f, 2.0f)", "1.5,7"))
        self.write("mad_sat.cl", kernel(value="mad_sat(in[i], 3u, 1u)"))
        run = self.run_kernels()
        self.assertEqual([(result["severity"], result.get("recognised")) for result in run.results],
                         [("miscompile", None)] * 3)
        self.assertIn("new driver faults: 3\n", run.stderr)

    def assert_repeats_and_shrinks(self, repeat: str, shrink: str) -> None:
        again = self.command("sh", "-c", repeat)
        self.assertEqual((again.code, "bad/k: fail" in again.stdout, "good" in again.stdout), (1, True, False), repeat)
        shrunk = self.command("sh", "-c", shrink + " --seconds 0.01")
        self.assertEqual(shrunk.code, 0, shrunk.stderr)
        (made,) = self.folder.glob("repro-*/repro.cl")
        shutil.rmtree(made.parent)

    def test_the_commands_that_each_output_names_work(self) -> None:
        self.out = self.folder / "it's $(out)"
        self.write("good.cl", kernel())
        self.write("it's bad.cl", kernel(value="(in[i] ^ 77) + MORE"))
        self.use_shim("corrupt", match="^ 77")
        printed = self.run_kernels("-D", "MORE=(1 + 2)").stdout
        junit = ElementTree.parse(self.out / "junit.xml").findtext(".//failure", "")
        checked = self.clverdict("check", self.kernels, "-D", "MORE=(1 + 2)", "--seed", "3").stdout
        for text, pattern in ((printed, r"shrink it:\n(.*)\n(.*)"), (junit, r"again:\n(.*)\n\nShrink it:\n(.*)"),
                              (checked, r"repeat it: (.*)\n  shrink it: (.*)")):
            with self.subTest(pattern):
                self.assert_repeats_and_shrinks(*re.findall(pattern, text)[0])


class Origins(EndToEnd):
    def test_a_wrong_value_explains_itself_in_every_output(self) -> None:
        self.write("a.cl", """// clverdict: launch global=64 local=16
// clverdict: arg in values=1.5,2.5
// clverdict: arg n values=0
kernel void k(global float *out, global const float *in, int n) {
  int i = get_global_id(0);
  float power = pown(in[i], n);
  if (i >= 37) out[i] = power;
}
""")
        self.use_shim("none", replace="pown(in[i], n)", **{"with": "1.00000012f"})
        run = self.run_kernels()
        self.assert_run(run, 1, {"a/k": "fail"})
        origin = run.details[0]["origin"]
        self.assertEqual((origin["work_item"], origin["line"], origin["operation"]), ([37], 7, "pown(2.5, 0)"))
        merged, shrunk = self.folder / "merged", self.folder / "shrunk"
        self.clverdict("report", self.out, "--out", merged)
        for text in (run.stdout, self.clverdict("check", self.kernels).stdout, (merged / "junit.xml").read_text(),
                     (merged / "index.html").read_text()):
            for line in ("stored by: work-item 37 at line 7", "from: in[37] = 2.5, n = 0",
                         "likeliest at fault: pown(2.5, 0) at line 6", "error: 2 ulp, where 0 are allowed"):
                self.assertIn(line, text)
        self.assertEqual(self.clverdict("repro", self.out, "a/k", "--out", shrunk, "--seconds", "2").code, 0)
        self.assertRegex((shrunk / "repro.c").read_text(), r"likeliest at fault: pown\([^)]*, 0\)\n")
