"""Each way in which a driver can go wrong gets its verdict, and costs one case."""
import os
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from harness import CLVERDICT, POCL, EndToEnd, kernel

EXP = "kernel void k(global float *out) { out[get_global_id(0)] = exp(1.0f + get_global_id(0) % 7); }"
# A driver with enumerators of its own in place of some of Clang's macros, and without one of them.
RENUMBERED = """
#undef CLK_LOCAL_MEM_FENCE
#undef CLK_GLOBAL_MEM_FENCE
#undef CLK_FILTER_NEAREST
#undef CLK_ADDRESS_MIRRORED_REPEAT
enum { CLK_LOCAL_MEM_FENCE = 4, CLK_GLOBAL_MEM_FENCE = 8, CLK_FILTER_NEAREST = 0x40 };
#define barrier(flags) barrier((flags) >> 2)
"""


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class BadDrivers(EndToEnd):
    def write_victim_among_others(self) -> None:
        for name, source in {"a": kernel(), "b": kernel("victim"), "c": kernel()}.items():
            self.write(f"{name}.cl", source)

    def test_each_fault_costs_one_case(self) -> None:
        self.write_victim_among_others()
        for fault, verdict, reason in [
            ("corrupt", "fail", r"^out\[\d+\] is 0x[0-9a-f]{8} \(\d+\), allowed 0x[0-9a-f]{8} \(\d+\)$"),
            ("stray", "fail", r"^out\[\d+\] is .* a write where the kernel makes none"),
            ("refuse", "fail", "clEnqueueNDRangeKernel returned CL_INVALID_OPERATION"),
            ("refuse-build", "build-error", "clBuildProgram returned CL_BUILD_PROGRAM_FAILURE"),
            ("crash", "crash", "SIGSEGV while running"),
            ("crash-build", "crash", "SIGSEGV while building"),
            ("spin", "timeout", "CPU time while running"),
            ("hang", "timeout", "waiting while running"),
            ("hang-build", "timeout", "waiting while building"),
            ("no-resources", "skip", "CL_OUT_OF_RESOURCES"),
        ]:
            with self.subTest(fault):
                self.use_shim(fault, match="victim")
                run = self.run_kernels("--jobs", "1", "--timeout", "0.5")
                self.assert_run(run, int(verdict != "skip"), {"a/k": "pass", "b/victim": verdict, "c/k": "pass"})
                self.assertRegex(run["b/victim"]["reason"], reason)
                self.assertFalse(any("flaky" in result for result in run.results))
                self.assertEqual(list(self.scratch.iterdir()), [])

    def test_a_slow_build_is_a_fault_only_if_it_had_the_time_that_its_math_may_need(self) -> None:
        for name, (builtin, calls) in {"few": ("sin", 1), "cheap": ("fabs", 4), "many": ("sin", 4)}.items():
            self.write(f"{name}.cl", f"float16 twice(float16 x) {{ return {builtin}({builtin}(x)); }}\n"
                                     f"kernel void k(global float16 *p) {{ {'*p = twice(*p);' * calls} }}")
        self.write("dear.cl", "kernel void k(global float16 *p) { *p = sincos(sincos(*p, p + 1), p + 2); }")
        self.use_shim("spin-build")
        run = self.run_kernels("--timeout", "0.2")
        self.assert_run(run, 1, {"few/k": "timeout", "cheap/k": "timeout", "many/k": "skip", "dear/k": "skip"})
        self.assertIn("may need a larger --timeout", run["many/k"]["reason"])

    def test_the_values_of_the_constants_are_the_drivers_own(self) -> None:
        self.use_shim("", preamble=RENUMBERED)
        reverse = ("kernel void k(global int *p) {{ local int t[8]; size_t i = get_local_id(0); t[i] = p[i];\n"
                   "barrier({}); p[i] = t[7 - i] + CLK_LOCAL_MEM_FENCE; }}\n// clverdict: launch global=8 local=8\n")
        self.write("named.cl", reverse.format("CLK_LOCAL_MEM_FENCE"))
        self.write("theirs.cl", reverse.format("4"))
        self.write("clangs.cl", reverse.format("1"))
        self.write("sampler.cl", "constant sampler_t unused = 0x12;\n" + kernel())
        self.assert_run(self.run_kernels(), 0,
                        {"named/k": "pass", "theirs/k": "pass", "clangs/k": "undefined", "sampler/k": "skip"})

    def test_a_fault_that_does_not_come_back_is_flaky(self) -> None:
        self.write("a.cl", kernel())
        for fault, symptom in [("corrupt", "fail: out["), ("crash", "SIGSEGV"), ("refuse-build", "build-error")]:
            with self.subTest(fault):
                self.use_shim(fault, once=str(self.folder / fault))
                run = self.run_kernels()
                self.assert_run(run, 0, {"a/k": "pass"})
                self.assertIs(run["a/k"]["flaky"], True)
                self.assertIn(symptom, run["a/k"]["reason"])

    def test_each_kernel_of_a_file_gets_its_own_verdict(self) -> None:
        self.write("a.cl", kernel("first") + kernel("second"))
        self.use_shim("crash", once=str(self.folder / "once"))
        run = self.run_kernels()
        self.assert_run(run, 0, {"a/first": "pass", "a/second": "pass"})
        self.assertEqual([result.get("flaky") for result in run.results], [True, None])

    def test_a_refusal_is_a_fault_only_for_a_valid_portable_kernel(self) -> None:
        self.write("broken.cl", "kernel void k(")
        self.write("clang.cl", kernel(value="__builtin_popcount(in[i])"))
        self.write("huge.cl", kernel(value="1; local uint a[1 << 26]; a[i] = 1; out[i] = a[i]"))
        self.write("sound.cl", kernel())
        self.use_shim("refuse-build")
        run = self.run_kernels()
        self.assertEqual([result["verdict"] for result in run.results], ["invalid", "skip", "skip", "build-error"])

    def test_a_crash_while_building_an_invalid_kernel_is_a_fault(self) -> None:
        self.write("broken.cl", "int broken(")
        self.use_shim("crash-build")
        self.assert_run(self.run_kernels(), 1, {"broken": "crash"})

    def test_a_kernel_with_nothing_pinned_can_still_fail(self) -> None:
        self.write("a.cl", kernel(value="as_uint(native_sin(1e30f + i))"))
        self.assert_run(self.run_kernels(), 0, {"a/k": "undetermined"})
        self.use_shim("stray")
        self.assert_run(self.run_kernels(), 1, {"a/k": "fail"})

    def test_exp_may_be_off_by_two_ulps_but_not_by_five(self) -> None:
        self.write("exp.cl", EXP)
        for ulps, verdict in [(2, "pass"), (-2, "pass"), (5, "fail"), (-5, "fail")]:
            with self.subTest(ulps):
                self.use_shim(f"ulps:{ulps}")
                self.assert_run(self.run_kernels(), int(verdict == "fail"), {"exp/k": verdict})

    def test_a_wrong_texel_is_named(self) -> None:
        self.write("a.cl", """kernel void k(write_only image2d_t picture) {
            int2 at = (int2)(get_global_id(0), get_global_id(1));
            write_imagei(picture, at, (int4)(at, at.yx));
        }""")
        self.use_shim("", POCL)
        self.assert_run(self.run_kernels(), 0, {"a/k": "pass"})
        self.use_shim("corrupt", POCL)
        self.assertRegex(self.run_kernels()["a/k"]["reason"], r"^picture\(\d+, \d+\)")

    def test_printed_text_is_judged(self) -> None:
        self.write("a.cl", 'kernel void k() { printf("item %d\\n", (int)get_global_id(0)); }')
        self.write("silent.cl", kernel())
        self.assert_run(self.run_kernels(), 0, {"a/k": "pass", "silent/k": "pass"})
        self.use_shim("chatter")
        self.assert_run(self.run_kernels(), 1, {"a/k": "fail", "silent/k": "pass"})

    def test_what_a_driver_says_is_kept_and_stays_text(self) -> None:
        path = self.write("a.cl", kernel())
        self.use_shim("crash")
        self.assertIn("about to crash", self.run_kernels().details[0]["stderr"])
        self.assertIn(r"about to crash \x1b[31m\xff", self.clverdict("check", path).stdout)

    def test_a_baseline_excuses_just_the_faults_that_it_lists(self) -> None:
        self.write_victim_among_others()
        self.use_shim("corrupt", match="victim")
        self.assertEqual(self.run_kernels().code, 1)
        baseline = (self.out / "failures.csv").rename(self.folder / "baseline.csv")
        self.assertEqual(baseline.read_text(), "b/victim,Fail\n")
        self.assertEqual(self.run_kernels("--baseline", baseline).code, 0)
        self.use_shim("crash")
        self.assertEqual(self.run_kernels("--baseline", baseline).code, 1)

    def test_a_crash_while_listing_is_explained(self) -> None:
        self.use_shim("crash-listing")
        run = self.clverdict("devices")
        self.assertEqual(run.code, 2)
        self.assertIn("SIGABRT", run.stderr)

    def test_no_worker_outlives_the_runner(self) -> None:
        self.write("a.cl", kernel())
        for ending in [signal.SIGTERM, signal.SIGKILL]:
            with self.subTest(ending.name):
                mark = self.folder / ending.name
                self.use_shim("hang", mark=str(mark))
                command = [CLVERDICT, "run", self.kernels, "--out", self.out, "--overwrite", "--timeout", "1000"]
                with subprocess.Popen(list(map(str, command)), env=self.environment) as runner:
                    wait_until(lambda: mark.is_symlink() or runner.poll() is not None)
                    runner.send_signal(ending)
                self.assertEqual(runner.returncode, -ending)
                wait_until(lambda: not is_alive(int(os.readlink(mark))))
                if ending == signal.SIGTERM:
                    self.assertEqual(list(self.scratch.iterdir()), [])
