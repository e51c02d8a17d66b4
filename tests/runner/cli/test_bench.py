"""`clverdict bench`, for correctness alone: no test here depends on how fast anything is."""
import csv
import json
import re
import signal
import subprocess
import time
import unittest
from pathlib import Path
from typing import Any

from harness import CLVERDICT, OCLGRIND, POCL, EndToEnd, Run, json_lines, kernel

COMPARE = Path("/usr/share/benchmark/compare.py")
SCALE = """%for V unroll in uint 1  uint4 1  uint 4  uint 3  uint2 2  uint2 0
%case own/scale.${V}_u${unroll}
// clverdict: launch global=${256 / V.lanes / max(unroll, 1) / 4 * 4} local=4
// clverdict: arg out count=256 values=0
// clverdict: arg in count=256 range=1,99
kernel void ${kernel}(global uint* out, global const uint* in) {
  uint first = get_global_id(0) * ${unroll * V.lanes};
  for (uint i = first; i < first + ${max(unroll, 1) * V.lanes}; ++i) out[i] = 3 * in[i - ${1 - min(unroll, 1)}];
}
%end
"""


class Bench(EndToEnd):
    def bench(self, *arguments: str | Path) -> Run:
        self.json = self.folder / "bench.json"
        return self.clverdict("bench", "--out", self.out, "--overwrite", "--benchmark_min_time=0.00001",
                              f"--benchmark_out={self.json}", *arguments)

    def rows(self) -> dict[str, dict[str, Any]]:
        rows = json.loads(self.json.read_text())["benchmarks"]
        return {row["name"].replace("/manual_time", ""): row for row in rows}

    def figures(self) -> set[str]:
        return {name for name, row in self.rows().items() if not row.get("error_occurred")}

    def names(self, *arguments: str) -> list[str]:
        run = self.clverdict("bench", "--benchmark_list_tests", *arguments)
        self.assertEqual(run.code, 0, run.stderr)
        return [line.removesuffix("/manual_time") for line in run.stdout.splitlines()]

    def test_a_few_of_each_kind_are_judged_and_get_figures(self) -> None:
        self.show_drivers(POCL)
        units = {"latency/sqrt.float": "calls", "latency/add.int4": "calls", "throughput/mad.float4": "results",
                 "throughput/native_exp.float": "results", "throughput/frexp.double2": "results",
                 "throughput/divide.float": "results",
                 "bandwidth/global_copy.uint4_stride2": "bytes", "bandwidth/local_read.uint2_stride1": "bytes",
                 "bandwidth/constant_read.uint_stride0": "bytes", "bandwidth/device_to_host.pinned_64KiB": "bytes",
                 "overhead/launch.batch": "launches", "overhead/barrier.local_32": "barriers",
                 "overhead/atomic.global_contended": "atomics", "overhead/build.small": "builds",
                 "pattern/device_reduce.halving_add_int_32_by4": "elements",
                 "pattern/gemm.blocked_float_u4_16x2": "operations"}
        run = self.bench("--chain", "64", f"--benchmark_filter=^({'|'.join(units)})/")
        self.assert_run(run, 0, dict.fromkeys(units, "pass"))
        rows = self.rows()
        for name, unit in units.items():
            with self.subTest(name):
                row = rows[name]
                verdict, amount, *notes = row["label"].split("; ")
                self.assertEqual((verdict, amount.split()[1]), (run[name]["verdict"], unit))
                self.assertEqual(notes, ["host clock"] if unit == "builds" else
                                 ["checked on a sample"] if name == "pattern/gemm.blocked_float_u4_16x2"
                                 else ["unchecked at this size"] if name.startswith("pattern/") else [])
                rate = row["bytes_per_second" if unit == "bytes" else "items_per_second"]
                self.assertAlmostEqual(rate * row["real_time"] * 1e-9 / int(amount.split()[0]), 1)
                self.assertGreaterEqual(row["samples"], 5)
                self.assertGreaterEqual(row["spread"], 0)
        self.assertEqual(rows["latency/sqrt.float"]["chain"], 64)
        mad = rows["throughput/mad.float4"]
        self.assertAlmostEqual(mad["flops"] / mad["items_per_second"], 2)
        root = rows["latency/sqrt.float"]
        self.assertTrue(0.4 < root["max_ulps"] <= root["allowed_ulps"])
        self.assertEqual(rows["throughput/divide.float"]["allowed_ulps"], 2.5)
        self.assertNotIn("allowed_ulps", rows["throughput/native_exp.float"])
        self.assertIn("mad.float4", (self.out / "report.md").read_text())

    def test_the_default_is_part_of_all_and_any_filter_chooses_from_all(self) -> None:
        default, everything = self.names(), self.names("--all")
        self.assertEqual(len(set(everything)), len(everything))
        self.assertLess(set(default), set(everything))
        self.assertEqual({name.split("/")[0] for name in default},
                         {"latency", "throughput", "bandwidth", "overhead", "pattern"})
        self.assertEqual(self.names("--benchmark_filter=^latency/clz.ulong3/"), ["latency/clz.ulong3"])
        self.assertEqual(self.names("--filter", "l*/clz.ulong3"), ["latency/clz.ulong3"])
        self.assertEqual(self.names("--benchmark_filter=-^[^o]"), [name for name in default if name[0] == "o"])

    def test_time_is_what_the_events_say(self) -> None:
        self.use_shim("ticks:2000")
        self.write("a.cl", "// clverdict: launch global=8 local=4\n" + kernel())
        self.assert_run(self.bench(self.kernels), 0, {"kernel/a/k": "pass"})
        row = self.rows()["kernel/a/k"]
        self.assertEqual((row["label"], row["spread"]), ("pass; 8 work-items; global=8 local=4", 0))
        self.assertAlmostEqual(row["real_time"], 2000)
        self.assertEqual(row["clverdict"],
                         {"verdict": "pass", "amount": 8, "unit": "work-items", "launch": "global=8 local=4"})

    def test_the_host_clock_stands_in_for_missing_events(self) -> None:
        self.use_shim("no-profiling")
        self.assertEqual(self.bench("--filter", "overhead/launch.single").code, 0)
        self.assertEqual(self.rows()["overhead/launch.single"]["label"], "pass; 1 launches; host clock")

    def test_growth_compares_the_chain_with_its_half(self) -> None:
        self.use_shim("ticks:2000", match="kernel void chain")
        run = self.bench("--filter", "latency/sqrt.float", "--chain", "8")
        self.assertEqual((run.code, self.rows()["latency/sqrt.float"]["growth"]), (0, 1))

    def test_a_chain_whose_time_does_not_grow_gets_no_figure(self) -> None:
        self.use_shim("ticks:2000", preamble="#define while(more) while (0)\n")
        run = self.bench("--filter", "latency/sqrt.float")
        self.assert_run(run, 2, {"latency/sqrt.float": "undetermined"})
        self.assertIn("does not grow with the chain", self.rows()["latency/sqrt.float"]["error_message"])

    def test_a_faulty_kernel_gets_no_figure_and_costs_only_itself(self) -> None:
        for name in ("a", "bad", "c"):
            self.write(f"{name}.cl", "// clverdict: launch global=8 local=4\n" + kernel(f"{name}_kernel"))
        for fault, verdict in {"corrupt": "fail", "crash": "crash", "hang": "timeout",
                               "refuse-build": "build-error"}.items():
            with self.subTest(fault):
                self.use_shim(fault, match="bad_kernel")
                run = self.bench(self.kernels, "--timeout", "0.2" if fault == "hang" else "15")
                self.assert_run(run, 1, {"kernel/a/a_kernel": "pass", "kernel/bad/bad_kernel": verdict,
                                         "kernel/c/c_kernel": "pass"})
                self.assertEqual(self.figures(), {"kernel/a/a_kernel", "kernel/c/c_kernel"})
                self.assertRegex(self.rows()["kernel/bad/bad_kernel"]["error_message"], f"^{verdict}: ")
                self.assertEqual(self.rows()["kernel/bad/bad_kernel"]["clverdict"]["verdict"], verdict)
        baseline = self.folder / "known.csv"
        baseline.write_text("kernel/bad/bad_kernel,Fail\n")
        self.assertEqual(self.bench(self.kernels, "--baseline", baseline).code, 0)

    def test_kernels_that_cannot_be_timed_say_why(self) -> None:
        self.write("good.cl", "// clverdict: launch global=8 local=4\n" + kernel())
        self.write("broken.cl", "kernel void k( {")
        self.write("null.cl", "kernel void k(global int* out) { out[0] = *(global int*)0; }")
        self.write("absent.cl", "// clverdict: requires cl_absent\n" + kernel())
        self.assert_run(self.bench(self.kernels), 0, {"kernel/good/k": "pass", "kernel/broken": "invalid",
                                                      "kernel/null/k": "undefined", "kernel/absent/k": "skip"})
        self.assertEqual(self.figures(), {"kernel/good/k"})
        self.assertEqual(self.bench(self.kernels / "null.cl").code, 2)

    def test_a_fault_that_only_the_timed_launch_shows_is_found(self) -> None:
        self.use_shim("corrupt", POCL, **{"from": "4096"})
        self.write("a.cl", kernel())
        run = self.bench(self.kernels)
        self.assert_run(run, 1, {"kernel/a/k": "fail"})
        self.assertIn("in the timed launch", run["kernel/a/k"]["reason"])
        self.assertEqual(self.figures(), set())

        self.use_shim("stray", POCL, **{"from": "512"})
        run = self.bench("--filter", "bandwidth/local_read.uint_stride1", "--chain", "64")
        self.assert_run(run, 1, {"bandwidth/local_read.uint_stride1": "fail"})
        self.assertIn("of the timed launch", run.results[0]["reason"])
        self.assert_only_bench_repeats("bandwidth/local_read.uint_stride1")

        self.use_shim("chatter", POCL, **{"from": "512"})
        self.write("a.cl", 'kernel void k(global int* a) { a[get_global_id(0)] = 1;\n'
                           '  if (!get_global_id(0)) printf("a"); }')
        self.assert_run(self.bench(self.kernels), 1, {"kernel/a/k": "fail"})

    def assert_only_bench_repeats(self, case: str) -> None:
        self.assertIn("clverdict bench --filter", self.clverdict("repro", self.out, case, "--out", "small").stderr)
        self.clverdict("run", "--replay", self.out, "--filter", case, "--out", "again")
        (result,) = json_lines(self.folder / "again" / "results.jsonl")
        self.assertEqual(result["verdict"], "skip")

    def test_a_fault_while_timing_that_does_not_come_back_is_flaky(self) -> None:
        self.use_shim("crash", POCL, once=str(self.folder / "once"), **{"from": "512"})
        run = self.bench("--filter", "bandwidth/local_read.uint_stride1", "--chain", "64")
        self.assertEqual([(result["verdict"], result["flaky"]) for result in run.results], [("pass", True)])
        self.assertEqual(self.figures(), {"bandwidth/local_read.uint_stride1"})

    def test_the_driver_is_not_blamed_for_a_launch_beyond_the_reference(self) -> None:
        self.use_shim("crash", **{"from": "100000"})
        run = self.bench("--filter", "pattern/element_to_element.1d_plain_blend_float_u1_32")
        self.assertEqual((run.code, run.results[0]["verdict"], self.figures()), (2, "undetermined", set()))
        self.assertIn("too large for the reference", run.results[0]["reason"])

    def test_a_transfer_is_checked(self) -> None:
        self.use_shim("short-copy")
        run = self.bench("--filter", "bandwidth/*_to_device.*64KiB")
        self.assert_run(run, 1, {"bandwidth/host_to_device.pageable_64KiB": "pass",
                                 "bandwidth/host_to_device.pinned_64KiB": "pass",
                                 "bandwidth/device_to_device.64KiB": "fail"})
        self.assert_only_bench_repeats("bandwidth/device_to_device.64KiB")

    def test_the_driver_is_not_blamed_for_a_chain_of_the_users_length(self) -> None:
        run = self.bench("--filter", "latency/sqrt.float", "--chain", "1000000000", "--timeout", "0.2")
        self.assert_run(run, 2, {"latency/sqrt.float": "skip"})

    def test_csv_has_a_column_for_every_counter(self) -> None:
        run = self.bench("--benchmark_filter=^latency/(add.half|add.int|sqrt.float)/", "--chain", "8",
                         "--benchmark_format=csv", "--benchmark_out_format=csv")
        for text in (run.stdout, self.json.read_text()):
            rows = list(csv.DictReader(text[text.index("name,iterations"):].splitlines()))
            self.assertEqual([(row["error_occurred"], row["allowed_ulps"] or "") for row in rows],
                             [("", ""), ("true", ""), ("", "3")])

    def test_an_interrupt_leaves_the_figures_so_far(self) -> None:
        mark = self.folder / "hanging"
        self.use_shim("hang", match="sqrt", mark=str(mark))
        self.json = self.folder / "bench.json"
        with subprocess.Popen([CLVERDICT, "bench", "--filter", "latency/add.int", "--filter", "latency/sqrt.float",
                               "--chain", "8", "--out", self.out, f"--benchmark_out={self.json}"], env=self.environment,
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            while not mark.is_symlink() and process.poll() is None:
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
        self.assertEqual(self.figures(), {"latency/add.int"})
        self.assertEqual([result["case"] for result in json_lines(self.out / "results.jsonl")], ["latency/add.int"])

    def test_diff_does_not_compare_unlike_launches(self) -> None:
        for name, ticks, rounds in (("old", 1000, 3), ("new", 3000, 9)):
            self.use_shim(f"ticks:{ticks}")
            self.write("a.cl", f"// clverdict: launch global=1 local=1\n// clverdict: arg n values={rounds}\n"
                       "kernel void k(global uint* a, int n) { while (n--) *a *= 3; }")
            self.bench(self.kernels)
            self.json.rename(self.folder / f"{name}.json")
        for new in ("new.json", str(self.out)):
            run = self.clverdict("diff", "old.json", new)
            self.assertEqual(run.code, 0)
            self.assertIn("was global=1 local=1 n=3, and is now global=1 local=1 n=9", run.stdout)

    def test_a_kernel_that_works_in_place_starts_afresh_each_time(self) -> None:
        self.write("a.cl", "// clverdict: launch global=8 local=4\n"
                   "kernel void k(global int* a) { a[get_global_id(0)] *= 3; }")
        self.assert_run(self.bench(self.kernels), 0, {"kernel/a/k": "pass"})

    def test_repetitions_interleaving_and_two_devices(self) -> None:
        self.show_drivers(OCLGRIND, POCL)
        run = self.bench("--filter", "overhead/launch.batch", "--filter", "latency/add.int",
                         "--benchmark_repetitions=3", "--benchmark_format=json",
                         "--benchmark_enable_random_interleaving=true")
        self.assertEqual([result["verdict"] for result in run.results], ["pass"] * 4)
        printed = {row["name"] for row in json.loads(run.stdout)["benchmarks"]}
        self.assertIn("overhead/launch.batch/device:2/manual_time_stddev", printed)
        self.assertEqual(self.bench("--filter", "overhead/launch.single", "--device", "oclgrind").code, 0)
        self.assertEqual(self.figures(), {"overhead/launch.single"})

    @unittest.skipUnless(COMPARE.exists(), "needs libbenchmark-tools")
    def test_compare_py_and_diff_read_the_json(self) -> None:
        self.write("a.cl", "// clverdict: launch global=8 local=4\n" + kernel())
        self.write("broken.cl", "kernel void k( {")
        for name, ticks in (("old", 1000), ("new", 3000)):
            self.use_shim(f"ticks:{ticks}")
            self.bench(self.kernels)
            self.json.rename(self.folder / f"{name}.json")
        compared = self.command("/usr/bin/python3", "-B", COMPARE, "--no-color", "benchmarks", "old.json", "new.json")
        self.assertRegex(compared.stdout, r"kernel/a/k/manual_time +\+2\.0000", compared.stderr)
        self.assertEqual(self.clverdict("diff", "old.json", "new.json").code, 1)
        self.assertEqual(self.clverdict("diff", "new.json", self.out).code, 0)

    @unittest.skipUnless(COMPARE.exists(), "needs libbenchmark-tools")
    def test_compare_py_shows_no_speed_up_for_a_lost_figure(self) -> None:
        self.write("kept.cl", "// clverdict: launch global=8 local=4\n" + kernel("kept"))
        for name, text in (("old", "in[i] * 3"), ("new", "in[i] * 5")):
            self.write("lost.cl", "// clverdict: launch global=8 local=4\n" + kernel("lost", text))
            self.use_shim("ticks:1000", replace="in[i] * 5", **{"with": "in[i] * 7"})
            self.bench(self.kernels)
            self.json.rename(self.folder / f"{name}.json")
        compared = self.command("/usr/bin/python3", "-B", COMPARE, "--no-color", "benchmarks", "old.json", "new.json")
        self.assertEqual(re.findall(r"(?m)^(\S+) +([-+][\d.]+)", compared.stdout),
                         [("kernel/kept/kept/manual_time", "+0.0000")], compared.stderr)
        self.assertIn("kernel/lost/lost: pass -> fail", self.clverdict("diff", "old.json", "new.json").stdout)

    def test_rows_fit_a_terminal(self) -> None:
        self.use_shim("ticks:2000")
        self.write("a.cl", "// clverdict: launch global=8 local=4\n" + kernel())
        self.write("b.cl", "// clverdict: launch global=8 local=4\n" + kernel("k" * 50))
        self.write("c.cl", "kernel void k(global int* out) { out[0] = " + "an_undeclared_name + " * 9 + "1; }")
        rows = self.bench(self.kernels).stdout.partition("\n\n")[0]
        rows += "\n" + self.bench("--filter", "latency/sqrt.float", "--chain", "8").stdout.partition("\n\n")[0]
        self.assertLessEqual(max(map(len, rows.splitlines())), 80, rows)
        self.assertRegex(rows, r"kernel/a/k +4.00 M work-items/s +±0.0%\n +global=8 local=4\n")
        self.assertRegex(rows, r"kernel/c/k\n +invalid: ")
        self.assertRegex(rows, r"latency/sqrt.float .*s +±0.0% +0\.\d+ ulp")
        self.assertIn("items_per_second=", self.bench(self.kernels, "--benchmark_format=console").stdout)

    def test_tune_ranks_the_right_variants_and_drops_the_rest(self) -> None:
        self.use_shim("corrupt", match="scale_uint4")
        run = self.bench("--tune", self.write("scale.cltmpl", SCALE))
        self.assertEqual(run.code, 1, run.stderr)
        ranking = run.stdout.partition("kernel/own/scale on ")[2].partition("\n\n")[0].splitlines()[1:7]
        self.assertEqual([line.split()[0] for line in ranking], ["1", "2", "3"] + ["dropped"] * 3)
        lines = {line.split()[1]: line for line in ranking}
        self.assertIn("fail: ", lines["uint4_u1"])
        self.assertIn("undefined: ", lines["uint2_u0"])
        self.assertEqual([name for name, line in lines.items() if "other results" in line], ["uint_u3"])
        rates = [self.rows()[f"kernel/own/scale.{line.split()[1]}"]["bytes_per_second"] for line in ranking[:3]]
        self.assertEqual(rates, sorted(rates, reverse=True))

    def test_tune_drops_a_variant_that_goes_wrong_only_at_its_large_size(self) -> None:
        run = self.bench("--tune", self.write("copy.cltmpl", """%for I in int uint char
%let n 64
%large n 1024
%case own/copy.${I}
// clverdict: launch global=${n} local=16
// clverdict: arg out count=${n} values=0
// clverdict: arg n values=${n}
kernel void ${kernel}(global int* out, int n) { if (get_global_id(0) < (${I})n) out[get_global_id(0)] = 1; }
%end
"""))
        self.assertEqual(re.findall(r"dropped +(\w+) +other results", run.stdout), ["char"])

    def test_tune_gives_each_variant_the_same_loops(self) -> None:
        self.show_drivers(POCL)
        source = ("// clverdict: variant few -DR=1\n// clverdict: variant many -DR=16\n"
                  "kernel void k(global uint* a, int n) {\n"
                  "  for (int i = 0; i < n; ++i) for (int r = 0; r < R; ++r) *a = *a * 3 + i; }")
        self.bench("--tune", self.write("a.cl", source))
        few, many = (row["label"] for row in self.rows().values())
        self.assertEqual(few, many)

    def test_the_least_time_is_taken_with_or_without_its_unit(self) -> None:
        for value in ("0.01", "0.01s"):
            run = self.bench("--filter", "overhead/launch.single", f"--benchmark_min_time={value}")
            self.assertEqual((run.code, self.figures()), (0, {"overhead/launch.single"}))
            self.assertNotIn("min_time", run.stderr)

    def test_mistakes_exit_2_and_leave_results_alone(self) -> None:
        self.assertEqual(self.bench("--filter", "overhead/launch.single").code, 0)
        for mistake in (["--benchmark_filter=nothing"], ["--benchmark_filter=("], ["--benchmark_format=xml"],
                        ["--benchmark_out=no/folder.json"], ["--benchmark_min_time=soon"], ["--benchmark_mistyped"],
                        ["--benchmark_repetitions=0"], ["--device", "absent"], ["absent.cl"],
                        ["--tune", "absent.cltmpl"], ["-DA"], ["--chain", "0"]):
            with self.subTest(mistake):
                run = self.bench(*mistake)
                self.assertEqual((run.code, run.verdicts), (2, {"overhead/launch.single": "pass"}))
                self.assertTrue(run.stderr)
                self.assertEqual(self.figures(), {"overhead/launch.single"})
        self.assertIn("--overwrite", self.clverdict("bench", "--out", self.out).stderr)
