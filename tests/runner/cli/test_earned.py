"""A kernel passes on a sound driver, and not on one that gets its central operation wrong."""
import json
import sys

from harness import BUILD, CLVERDICT, OCLGRIND, POCL, ROOT, EndToEnd, kernel

FLOAT_ADD = """void add_to(volatile global float *cell, float amount) {
  volatile global uint *bits = (volatile global uint *)cell;
  uint seen;
  do seen = atomic_or(bits, 0u);
  while (atomic_cmpxchg(bits, seen, as_uint(as_float(seen) + amount)) != seen);
}
"""


def source(parameters, body):
    return f"kernel void k({parameters}) {{\n  int i = get_global_id(0);\n  {body}\n}}\n"


class Earned(EndToEnd):
    def assert_caught(self, text, right, wrong, verdict="fail"):
        self.write("a.cl", text)
        self.use_shim("none", replace=right, **{"with": right})
        self.assert_run(self.run_kernels(), 0, {"a/k": "pass"})
        self.use_shim("none", replace=right, **{"with": wrong})
        run = self.run_kernels()
        self.assertEqual(run.verdicts, {"a/k": verdict})
        return run

    def test_a_tie(self):
        self.assert_caught(source("global int *out, global const float *in, float t", "out[i] = in[i] > t;"),
                           "> t;", ">= t;")

    def test_a_store_that_is_one_long_stride_too_far(self):
        self.assert_caught(source("global int *out, int n", "if (i < n) out[i * 40] = i;"), "(i < n)", "(i <= n)")

    def test_a_tie_with_a_constant_in_memory(self):
        self.assert_caught("kernel void k(global uint *data) { data[1] = data[0] > 4242; }", "> 4242", ">= 4242")

    def test_a_negative_size(self):
        self.assert_caught(source("global int *out, int n", "if (i < n) out[i] = i;"), "(i < n)", "((uint)i < n)")

    def test_a_second_round_of_a_stride(self):
        self.assert_caught(source("global float *out, global const float *in, uint n",
                                  "for (uint j = i; j < n; j += get_global_size(0)) out[j] = in[j];"), "j +=", "j -=")

    def test_the_high_half_of_a_product(self):
        self.assert_caught(source("global long *out, global const long *x, global const long *y",
                                  "long product = x[i] * y[i]; out[i] = product;"), "long product", "int product")

    def test_a_null_buffer(self):
        run = self.assert_caught(source("global int *out, global const int *bias",
                                        "out[i] = bias ? bias[i] & 1023 : i + 7;"), "i + 7", "i - 7")
        self.assertIn("arg bias null", run.details[0]["launch"])

    def test_a_loop_over_blocks_under_relaxed_math(self):
        self.assert_caught("// clverdict: options -cl-fast-relaxed-math\n" + source(
            "global const float *x, global const float *y, global float *out, int n", """float sum = 0;
  for (int j = 0; j < n / 256; ++j) sum = fma(x[i * n + j * 256], y[j * 256] - 0.3f, sum) * 0.7f;
  out[i] = sum;"""), "sum = fma", "sum = 0 * fma", "warn")

    def test_tickets(self):
        appending = "// clverdict: arg count values=0\n" + source(
            "global const uint *in, global uint *kept, global uint *count",
            "if (in[i] & 1) kept[atomic_inc(count)] = in[i];")
        self.assert_caught(appending, "atomic_inc(count)", "0 * atomic_inc(count)", "warn")

    def test_a_float_sum_by_compare_exchange(self):
        self.assert_caught(FLOAT_ADD + source("global float *sums", "add_to(sums + i % 4, 1.0f);"),
                           "as_float(seen) + amount", "amount", "warn")

    def test_the_usual_float_sum_of_terms_that_round(self):
        usual = FLOAT_ADD.replace("atomic_or(bits, 0u)", "*bits")
        launch = "// clverdict: launch global=128 local=64\n// clverdict: arg in range=0.1,1\n"
        run = self.assert_caught(launch + usual + source("global float *sum, global const float *in",
                                                         "add_to(sum, sqrt(in[i]));"),
                                 "+ amount", "+ 1.01f * amount", "warn")
        self.assertNotIn("hazards", run["a/k"])

    def test_the_fields_of_an_appended_record(self):
        self.assert_caught(source("global const uint *in, global uint2 *kept, global uint *count",
                                  "kept[atomic_inc(count)] = (uint2)(in[i], i);"), "(in[i], i)", "(i, in[i])", "warn")

    def test_the_barrier_of_a_loop_over_tiles(self):
        self.assert_caught(source("global float *out, global const float *in, local float *tile, int n", """
  int own = get_local_id(0), size = get_local_size(0);
  float sum = 0;
  for (int t = 0; t < n / size; ++t) {
    tile[own] = in[t * size + own];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < size; ++j) sum += tile[j] * in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[i] = sum;"""), "barrier(CLK_LOCAL_MEM_FENCE);", "")

    def test_two_null_buffers(self):
        self.assert_caught(source("global int *out, global const int *a, global const int *b",
                                  "out[i] = a ? a[i] ^ i : b ? b[i] ^ 1 : i + 7;"), "i + 7", "i - 7")

    def test_a_local_size_that_the_driver_picks(self):
        self.write("a.cl", "// clverdict: launch global=96 local=null\n" + kernel())
        self.show_drivers(POCL)
        self.assert_run(self.run_kernels(), 0, {"a/k": "pass"})
        self.assertIn("launch global=96 local=null", self.clverdict("explain", self.kernels).stdout)

    def test_the_benchmark_counts_mutants_and_lists_those_that_survive(self):
        self.write("a.cl", kernel(value="in[i] * 3 + (0 | 2)"))
        self.write("b.cl", "kernel void k() {}\n")
        self.show_drivers(OCLGRIND)
        done = self.command(sys.executable, ROOT / "scripts/mutants", self.kernels, "--out", self.out, "--rounds", "5",
                            "--program", CLVERDICT, "--layer", BUILD / "tests/libclverdict_mutants.so")
        self.assertIn("caught 4 of 5 mutants of 1 files", done.stdout, done.stderr)
        self.assertRegex((self.out / "survivors.tsv").read_text(), r"^logic\t.*a\.cl\t3\t\|\t\^\n$")


class Hazards(EndToEnd):
    SHARED_TILE = "// clverdict: launch global=64 local=64\n" + source(
        "global const int *in, global int *out", """local int tile[48];
  tile[min(i, 47)] = in[min(i, 47)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = abs(tile[47 - min(i, 47)]);""")

    def test_one_is_named_everywhere_and_fails_only_a_strict_run(self):
        self.write("a.cl", self.SHARED_TILE)
        run = self.run_kernels()
        self.assert_run(run, 0, {"a/k": "pass"})
        (hazard,) = run["a/k"]["hazards"]
        self.assertEqual((hazard["kind"], hazard["line"]), ("data race", 5))
        self.assertRegex(run.stdout, r"with hazards +1")
        self.assertIn("data race at line 5", (self.out / "junit.xml").read_text())
        for command in "check", "explain":
            self.assertIn("hazard: data race at line 5", self.clverdict(command, self.kernels).stdout)
        merged = self.folder / "merged"
        self.assertEqual(self.clverdict("report", self.out, "--out", merged).code, 0)
        self.assertRegex((merged / "report.md").read_text(), r"Hazards in the kernels(.|\n)*data race")
        self.assertEqual(json.loads((merged / "results.jsonl").read_text())["hazards"], [hazard])
        strict = self.run_kernels("--strict")
        self.assert_run(strict, 1, {"a/k": "pass"})
        self.assertIn("hazard: data race at line 5", strict.stdout)

    def test_a_launch_with_a_race_is_at_worst_a_warning(self):
        self.write("a.cl", self.SHARED_TILE)
        self.use_shim("none", preamble="#undef abs\n#define abs(x) 7\n")
        run = self.run_kernels()
        self.assert_run(run, 0, {"a/k": "warn"})
        self.assertIn("data race", run["a/k"]["reason"])
        self.assertEqual(len(run["a/k"]["hazards"]), 1)
