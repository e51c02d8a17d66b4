"""The commands, their options, and the files that they write."""
import json
import os
import pty
import subprocess

from harness import CLVERDICT, OCLGRIND, POCL, SHIM, EndToEnd, kernel

OUT_OF_BOUNDS = "kernel void k(global int *out) {\n  int none[2];\n  out[0] = none[2 + get_global_id(0)];\n}\n"
FIELDS = ["case", "file", "kernel", "device", "verdict", "reason"]


class Devices(EndToEnd):
    def test_no_platform(self) -> None:
        self.write("a.cl", kernel())
        self.show_drivers()
        for run in self.clverdict("devices"), self.run_kernels():
            self.assertEqual(run.code, 2)
            self.assertIn("apt install pocl-opencl-icd", run.stderr)

    def test_a_device_that_matches_nothing(self) -> None:
        self.write("a.cl", kernel())
        run = self.run_kernels("--device", "abacus")
        self.assertEqual(run.code, 2)
        self.assertRegex(run.stderr, "(?s)abacus.*oclgrind")
        self.assertFalse(self.out.exists())

    def test_icd_and_label(self) -> None:
        self.write("a.cl", kernel())
        self.show_drivers()
        run = self.run_kernels("--icd", OCLGRIND, "--label", "nightly")
        self.assertEqual((run.code, run["a/k"]["device"]), (0, "nightly"))
        run = self.clverdict("devices", "--icd", self.folder / "missing.so")
        self.assertEqual(run.code, 2)
        self.assertIn("missing.so", run.stderr)

    def test_every_device_is_judged(self) -> None:
        self.write("a.cl", kernel())
        self.use_shim("corrupt")
        self.show_drivers(SHIM, POCL)
        run = self.run_kernels()
        by_driver = {result["device"].split("-")[0]: result["verdict"] for result in run.results}
        self.assertEqual((run.code, by_driver), (1, {"oclgrind": "fail", "pocl": "pass"}))
        self.assertEqual(self.run_kernels("--device", "PoCL").code, 0)


class Results(EndToEnd):
    def test_fields(self) -> None:
        path = self.write("deep/a b,c.cl", kernel())
        self.write("outside.cl", OUT_OF_BOUNDS)
        run = self.run_kernels("--seed", "7")
        self.assert_run(run, 0, {"deep/a%20b%2Cc/k": "pass", "outside/k": "undefined"})
        passed, undefined = run.results
        self.assertEqual(list(passed), [*FIELDS, "work_items", "coverage", "checked", "observed"])
        self.assertEqual([passed[field] for field in ("file", "kernel", "coverage", "checked")], [str(path), "k", 1, 1])
        self.assertGreaterEqual(passed["work_items"], 64)
        self.assertEqual(list(undefined), FIELDS)
        self.assertRegex(run.stdout, r"\npass +1\n(.*\n)*undefined +1\n")
        record = json.loads((self.out / "run.json").read_text())
        self.assertEqual((record["format_version"], record["seed"]), (1, 7))
        self.assertRegex(record["clang_version"], r"\d+\.\d")
        self.assertEqual([device["device"] for device in record["devices"]], [passed["device"]])

    def test_the_same_at_any_number_of_jobs(self) -> None:
        for number in range(12):
            self.write(f"{number}.cl", kernel("victim" if number % 4 == 0 else "k", f"in[i] + {number + 1}"))
        self.use_shim("corrupt", match="victim")
        alone = self.run_kernels("--jobs", "1").results
        self.assertEqual(sorted(result["verdict"] for result in alone), ["fail"] * 3 + ["pass"] * 9)
        self.assertEqual(self.run_kernels("--jobs", "5", "--no-cache").results, alone)
        self.assertNotEqual(self.run_kernels("--seed", "1").results, alone)

    def test_nothing_judged_is_trouble(self) -> None:
        self.write("outside.cl", OUT_OF_BOUNDS)
        run = self.run_kernels()
        self.assert_run(run, 2, {"outside/k": "undefined"})
        self.assertIn("nothing was judged", run.stderr)
        # A run that selects nothing leaves the earlier results alone.
        self.assert_run(self.run_kernels("--filter", "other*"), 2, {"outside/k": "undefined"})
        for bad in "--seed=-1", "--seed=99999999999999999999", "--timeout=nan":
            self.assertIn("is not a", self.run_kernels(bad).stderr)

    def test_a_folder_that_cannot_be_written(self) -> None:
        run = self.clverdict("run", self.kernels, "--out", self.write("a.cl", kernel()))
        self.assertEqual(run.code, 2)
        self.assertIn("cannot write", run.stderr)

    def test_a_terminal_gets_a_progress_bar(self) -> None:
        self.write("a.cl", kernel())
        self.assertEqual(self.run_kernels().stderr, "")
        screen, terminal = pty.openpty()
        subprocess.run([CLVERDICT, "run", self.kernels, "--out", self.out, "--overwrite"], env=self.environment,
                       check=True, stdout=subprocess.DEVNULL, stderr=terminal)
        self.assertRegex(os.read(screen, 4096).decode(), r"1/1 programs.* left")
        os.close(screen)
        os.close(terminal)


class Inputs(EndToEnd):
    def test_bad_input_costs_one_line_each(self) -> None:
        self.write("binary.cl", bytes(range(256)))
        self.write("clang_crash.cl", "#pragma clang __debug crash\n")
        self.write("empty.cl", "")
        self.write("endless.cl", kernel(value="0; for (;;) ++out[i]"))
        self.write("escape.cl", '#error \x1b[2J\n'.encode() + b"\xff")
        self.write("recursion.cl", "uint f(uint n) { return f(n + 1) * f(n); }\n" + kernel(value="f(in[i])"))
        self.write("sound.cl", kernel())
        (self.kernels / "lost.cl").symlink_to("nowhere")
        run = self.run_kernels()
        verdicts = {case.split("/")[0]: verdict for case, verdict in run.verdicts.items()}
        self.assertEqual(len(run.results), 8)
        self.assertNotIn(verdicts.pop("recursion"), ["pass", "fail", "error"])
        self.assertIn(verdicts.pop("clang_crash"), ["error", "crash"])
        self.assertEqual(verdicts, {"binary": "invalid", "empty": "invalid", "endless": "undetermined",
                                    "escape": "invalid", "lost": "error", "sound": "pass"})
        self.assertEqual(run.code, 2)
        self.assertNotIn("\x1b", run.stdout + run.stderr + (self.out / "results.jsonl").read_text())

    def test_dataset_rows(self) -> None:
        rows = [json.dumps({"kernel_code": code}) for code in (kernel(), kernel()[:40], kernel())]
        self.write("rows.jsonl", "\n".join(rows))
        run = self.run_kernels()
        self.assertEqual([result["verdict"] for result in run.results], ["pass", "invalid"])
        self.assertRegex(run.results[0]["case"], "^[0-9a-f]{16}/k$")
        self.assertIn("share its case: 1", run.stdout)

    def test_both_sides_get_the_macros_and_the_headers(self) -> None:
        self.write("my dir/near.h", "#define NEAR 3\n")
        far = self.write("other dir/far.h", "#define FAR 5\n").parent
        value = "in[i] * NEAR + FAR + SUM + PLAIN + MORE"
        self.write("my dir/a.cl", '#include "near.h"\n#include "far.h"\n' + kernel(value=value))
        run = self.run_kernels("-I", far, "-D", "SUM=(1 + 2)", "-DPLAIN", "--build-options=-D MORE=9 -cl-opt-disable")
        self.assert_run(run, 0, {"my%20dir/a/k": "pass"})

    def test_a_missing_feature_is_a_skip(self) -> None:
        self.write("a.cl", "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                           "kernel void k(global half *p) { half h = p[get_global_id(0)]; p[get_global_id(0)] = -h; }")
        self.assert_run(self.run_kernels("--icd", POCL), 2, {"a/k": "skip"})

    def test_list_and_filter(self) -> None:
        self.write("a.cl", kernel("one") + kernel("two"))
        self.write("b.cl", kernel("two"))
        self.assertEqual(self.clverdict("run", "--list", self.kernels).stdout, "a/one\na/two\nb/two\n")
        self.assert_run(self.run_kernels("--filter", "*two"), 0, {"a/two": "pass", "b/two": "pass"})
        self.assertIn("faults/long_loop/k\n", self.clverdict("run", "--list", "--filter", "faults/*").stdout)

    def test_bad_command_lines(self) -> None:
        path = str(self.write("a.cl", kernel()))
        for arguments in [["run", path, "--out="], ["check"], ["check", "missing.cl"], ["check", path, "--jobs", "0"],
                          ["check", path, "--timeout", "-1"], ["check", path, "--baseline", "missing.csv"]]:
            with self.subTest(arguments):
                run = self.clverdict(*arguments)
                self.assertEqual((run.code, run.stdout), (2, ""))
                self.assertNotEqual(run.stderr, "")


class Explain(EndToEnd):
    def test_a_launch_and_its_allowed_outputs(self) -> None:
        self.show_drivers()
        run = self.clverdict("explain", self.write("a.cl", kernel(value="i + 10")))
        self.assertEqual(run.code, 0)
        for text in "a/k: checkable", "coverage 1.00, checked 1.00", "// clverdict:", "out[1] = 0x0000000b (11)":
            self.assertIn(text, run.stdout)

    def test_why_there_is_none(self) -> None:
        run = self.clverdict("explain", self.write("a.cl", OUT_OF_BOUNDS))
        self.assertRegex(run.stdout, r"(?s)a/k: undefined.*a\.cl:3")
        self.assertRegex(self.clverdict("explain", self.write("b.cl", "int x(")).stdout, r"(?s)b: invalid.*b\.cl:1")
