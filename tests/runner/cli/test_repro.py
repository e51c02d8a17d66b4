"""A fault becomes a small kernel, a C program and a piglit test, which tell a faulty driver from a sound one."""
import os
import signal
import subprocess
from pathlib import Path

from harness import CLVERDICT, OCLGRIND, POCL, ROOT, SHIM, EndToEnd, Run, kernel

PIGLIT = next(Path("/usr/lib").glob("*/piglit/bin/cl-program-tester"), Path("cl-program-tester"))

# Oclgrind takes the wrong arm of a choice by `i % 4`. All else here is beside the point.
HEADER = "#define ARMS 4\ntypedef struct { uint scale, unused; float weight; } Settings;\n"
PADDED = """#include "arms.h"
#define TWICE(x) ((x) + (x))
constant uint table[4] = {3, 5, 7, 11};
uint never_called(uint x) { return x * 3; }
uint pick(uint i, uint a, uint b, uint c) {  /* the culprit */
  return i % ARMS == 0 ? a : i % ARMS == 1 ? b : i % ARMS == 2 ? c : 7;
}
kernel void other(global uint *out) { out[get_global_id(0)] = 1; }
kernel void k(global const uint *in, global uint *out, global float *extra, Settings settings, int rounds) {
  uint i = get_global_id(0), sum = 0;
  for (int round = 0; round < 3; ++round) {
#ifdef VERBOSE
    sum += 1000;
#endif
    if (rounds > round) sum += table[round] * settings.scale;
  }
  float blend = settings.weight * 0.5f;
  extra[i] = blend + TWICE(sum % 16);
  {
    uint picked = pick(i, in[i], in[i] * 3, in[i] + 5);
    out[i] = picked + sum;
  }
}
"""
ALL_KINDS = """typedef struct { char tag; int a, b; } Triple;
// clverdict: launch global=64 local=64
// clverdict: arg smp sampler=nearest,clamp_to_edge
// clverdict: arg picture format=rgba,unsigned_int8 size=2,2
kernel void k(global uint *out, Triple t, local uint *slots, read_only image2d_t picture, sampler_t smp,
              global const half *h) {
  slots[63 - get_local_id(0)] = t.a ^ t.b ^ t.tag;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint texel = read_imageui(picture, smp, (int2)(1, 1)).x;
  out[get_global_id(0)] = slots[get_local_id(0)] + texel + as_uint(vload_half(0, h));
}
"""


class Repro(EndToEnd):
    def setUp(self) -> None:
        super().setUp()
        self.bug = self.folder / "bug"

    def repro(self, case: str, *arguments: str) -> Run:
        return self.clverdict("repro", self.out, case, "--out", self.bug, *arguments)

    def shrink(self, source: str, verdict: str, *run_arguments: str) -> str:
        """Returns what the command prints."""
        self.write("a.cl", source)
        self.assertEqual(self.run_kernels("--filter", "a/k", *run_arguments).verdicts, {"a/k": verdict})
        done = self.repro("a/k", "--overwrite")
        self.assertEqual(done.code, 0, done.stderr)
        self.assertNotIn("not been confirmed", done.stdout)
        self.compile()
        return done.stdout

    def compile(self) -> None:
        done = self.command("cc", "-std=c11", "-Wall", "-Wextra", "-Werror", self.bug / "repro.c", "-lOpenCL")
        self.assertEqual((done.code, done.stderr), (0, ""))

    def code(self) -> list[str]:
        return [line for line in (self.bug / "repro.cl").read_text().splitlines() if not line.startswith("//")]

    def program(self, *arguments: str) -> Run:
        return self.command(self.folder / "a.out", *arguments)

    def piglit(self) -> str:
        done = self.command(PIGLIT, self.bug / "repro.program_test")
        last = done.stdout.strip().rpartition("\n")[2]
        return last.split('"')[3] if last.startswith('PIGLIT: {"result"') else "crash"

    def assert_separates(self, sound: str = OCLGRIND, piglit: str | None = "fail") -> str:
        """Tries the files on the present driver and then on a sound one. Returns repro.c's complaint."""
        faulty = self.program()
        self.assertEqual(faulty.code, 1, faulty.stdout)
        self.assertEqual(self.clverdict("check", self.bug / "repro.cl").code, 1)
        if piglit:
            self.assertEqual(self.piglit(), piglit)
        self.assert_passes_on(sound, with_piglit=bool(piglit))
        return faulty.stdout

    def assert_passes_on(self, driver: str, with_piglit: bool = True) -> None:
        self.show_drivers(driver)
        done = self.program()
        self.assertEqual(done.code, 0, done.stdout)
        self.assertIn("repro/k: pass", self.clverdict("check", self.bug / "repro.cl").stdout)
        if with_piglit:
            self.assertEqual(self.piglit(), "pass")

    def test_a_real_fault_loses_all_that_is_beside_the_point(self) -> None:
        self.write("arms.h", HEADER)
        self.write("a.cl", PADDED)
        self.assertEqual(self.run_kernels("-D", "VERBOSE").verdicts, {"a/other": "pass", "a/k": "fail"})
        for path in self.kernels.iterdir():
            path.unlink()
        self.assertEqual(self.repro("a/k").code, 0)
        code = "\n".join(self.code())
        self.assertLessEqual(len(self.code()), 8, code)
        self.assertIn("% 4", code)
        self.assertNotRegex(code, r"#|/\*|other|never_called|table|Settings|extra|for")
        self.compile()
        self.assertEqual(self.program("no such platform").code, 2)
        self.assertRegex(self.assert_separates(POCL), r"WRONG: out\[\d+\] is 0x\w+ \(\d+\), expected 0x")
        self.show_drivers(POCL, OCLGRIND)
        codes = [self.program(*text).code for text in ([], ["portable"], ["pocl"], ["oclgrind"])]
        self.assertEqual(codes, [1, 0, 0, 1])

    def test_a_refused_call_stays_the_same_one(self) -> None:
        self.shrink((ROOT / "corpus/faults/rotate_by_shifts.cl").read_text(), "fail")
        self.assertIn("<< 9", "".join(self.code()))
        self.assertIn("clCreateKernel returned", self.assert_separates(POCL))

    def test_each_kind_of_fault(self) -> None:
        for fault, verdict, complaint, piglit in [
            ("stray", "fail", "the kernel does not write there", "fail"),
            ("crash", "crash", "the driver crashed: Segmentation fault", "crash"),
            ("refuse-build", "build-error", "clBuildProgram returned -11", "fail"),
        ]:
            with self.subTest(fault):
                self.use_shim(fault, match="* 3")
                self.shrink(kernel(), verdict)
                self.assertIn("global=1 local=1", (self.bug / "repro.cl").read_text())
                self.assertIn(complaint, self.assert_separates(piglit=piglit))

    def test_the_runs_library_is_used_and_so_are_the_printed_commands(self) -> None:
        self.bug = self.folder / "it's $(a bug)"
        self.use_shim("corrupt:1", match="* 3")
        self.show_drivers(OCLGRIND)  # a sound driver of the same name
        library = self.folder / "my driver.so"
        library.symlink_to(SHIM)
        said = self.shrink(kernel(), "fail", "--icd", str(library))
        self.environment["PATH"] = f"{CLVERDICT.parent}:{PIGLIT.parent}:{os.environ['PATH']}"
        for line, complaint in zip(said.splitlines()[-3:], ["repro/k: fail", "FAULT: wrong", '"result": "fail"']):
            self.assertIn(complaint, self.command("sh", "-c", line).stdout, line)
        library.unlink()
        refused = self.repro("a/k", "--overwrite")
        self.assertEqual((refused.code, "the run used --icd" in refused.stderr), (2, True), refused.stderr)

    def test_a_launch_of_any_length_is_read_back(self) -> None:
        self.use_shim("corrupt:1", match="* 3")
        values = ",".join(str(value) for value in range(100_000, 105_000))
        self.shrink(f"// clverdict: arg in values={values}\n{kernel()}", "fail")
        self.assertIn(values, self.command("cat", self.out / "details.jsonl").stdout)

    def test_a_generated_case(self) -> None:
        case = "conversion/convert_int_rtn.float"
        self.assertEqual(self.clverdict("run", "--filter", case, "--out", self.out).verdicts, {case: "fail"})
        self.assertEqual(self.repro(case).code, 0)
        self.assertEqual(len(self.code()), 3, self.code())
        self.compile()
        self.assertEqual((self.program().code, self.piglit()), (1, "fail"))

    def test_a_hang(self) -> None:
        self.use_shim("spin", match="in[i] * 3")
        self.shrink(kernel(), "timeout", "--timeout", "0.3")
        self.assertNotIn("+ 1", "".join(self.code()))
        self.assertIn("FAULT: no end after", self.program().stdout)
        self.assert_passes_on(OCLGRIND)

    def test_a_crash_on_an_invalid_source(self) -> None:
        self.use_shim("crash-build", match="oops")
        self.shrink(kernel(value="oops"), "crash")
        self.assertEqual([line.strip() for line in self.code()], ["out[i] = oops;"])
        self.assertEqual(self.program().code, 1)
        self.show_drivers(OCLGRIND)
        self.assertEqual((self.program().code, self.piglit()), (0, "pass"))

    def test_any_allowed_float_passes(self) -> None:
        self.use_shim("ulps:9", match="sqrt(")
        self.shrink("kernel void k(global float3 *out, float x) { out[get_global_id(0)] = sqrt(x * x + 2); }", "fail")
        self.assert_separates()
        self.use_shim("ulps:1", match="sqrt(")
        self.assert_passes_on(SHIM)

    def test_every_kind_of_argument(self) -> None:
        self.use_shim("corrupt:1", match=ALL_KINDS[ALL_KINDS.index("  slots[63"):])
        self.shrink(ALL_KINDS, "fail")
        self.assert_separates()

    def test_a_written_image(self) -> None:
        self.use_shim("corrupt:1", match="(1, 2, 3, 4)")
        self.shrink("kernel void k(write_only image2d_t out) {\n"
                    "  write_imageui(out, (int2)(get_global_id(0), get_global_id(1)), (uint4)(1, 2, 3, 4));\n}", "fail")
        self.assertIn("size=1,1", (self.bug / "repro.cl").read_text())
        self.assert_separates()

    def test_printed_text_stays_text(self) -> None:
        line = r'printf("?\?/ */ !*/ \\ \" [%d] é\n", '
        self.use_shim("chatter", match=line)
        said = self.shrink("kernel void k(int x) { " + line + "x); }\n/* ??) \n[test]\n */", "fail")
        self.assertIn("no piglit test", said)
        self.assertFalse((self.bug / "repro.program_test").exists())
        self.assertIn("shim: not from the kernel", self.assert_separates(piglit=None))

    def test_a_fault_that_hangs_on_a_comment(self) -> None:
        comment = '/*! ??/ "\\ \n[test]\n!*/'
        self.use_shim("corrupt:1", match=comment.partition("\n")[0])
        self.shrink(comment + "\n" + kernel(), "fail")
        self.assertIn(comment, (self.bug / "repro.cl").read_text())
        self.assert_separates()

    def test_stopping_early_gives_the_best_so_far(self) -> None:
        self.use_shim("spin")
        self.write("a.cl", kernel())
        self.run_kernels("--timeout", "0.5")
        self.assertIn("The time was up", self.repro("a/k", "--seconds", "0.01").stdout)
        self.compile()
        self.assertIn("in[i] * 3 + 1", "".join(self.code()))

        with subprocess.Popen([CLVERDICT, "repro", self.out, "a/k", "--out", self.bug, "--overwrite"], text=True,
                              env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            assert process.stderr
            self.assertIn("lines", process.stderr.readline())
            process.send_signal(signal.SIGINT)
            self.assertIn("Interrupted", process.communicate()[0])
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertEqual(list(self.scratch.iterdir()), [])
        self.compile()
        self.assert_passes_on(OCLGRIND)

    def test_refusals(self) -> None:
        def assert_refused(message: str, case: str, *arguments: str) -> None:
            done = self.repro(case, *arguments)
            self.assertEqual(done.code, 2)
            self.assertIn(message, done.stderr)

        assert_refused("out", "a/k")
        self.write("a.cl", kernel())
        self.write("b.cl", kernel("victim"))
        self.use_shim("crash", match="victim")
        self.run_kernels()
        assert_refused("a/k is no driver fault", "a/k")
        assert_refused("Faults with that text:\n  b/victim", "victim")
        assert_refused("no device of the run matches", "b/victim", "--device", "nvidia")
        self.environment["CLVERDICT_SHIM_ONCE"] = str(self.folder / "once")
        assert_refused("flaky", "b/victim")
        assert_refused("no longer reproduces", "b/victim")
        self.show_drivers(POCL)
        assert_refused("is not here", "b/victim")
        self.assertFalse(self.bug.exists())

        self.bug.mkdir()
        (self.bug / "repro.c").write_text("mine")
        assert_refused("--overwrite", "b/victim")
        self.assertEqual([path.read_text() for path in self.bug.iterdir()], ["mine"])

    def test_a_fault_of_two_devices_needs_a_choice(self) -> None:
        self.show_drivers(POCL, OCLGRIND)
        self.write("a.cl", (ROOT / "corpus/faults/size_of_absent_dimension.cl").read_text())
        self.run_kernels()
        self.assertIn("Choose one with --device", self.repro("a/k").stderr)
        self.assertRegex(self.repro("a/k", "--device", "oclgrind").stdout, "^oclgrind")
