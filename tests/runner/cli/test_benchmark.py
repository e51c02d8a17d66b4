"""The benchmark's baselines do the work of the run. Nothing here asserts a time."""
from harness import BUILD, ROOT, EndToEnd, kernel


class Benchmark(EndToEnd):
    def test_the_rows_that_take_a_dataset(self) -> None:
        self.write("a.cl", kernel() + kernel("other"))
        self.write("b.cl", "kernel void k(global float *out, float4 x) { out[get_global_id(0)] = x.y; }")
        self.write("invalid.cl", "kernel void k(")
        self.environment.update(CLVERDICT_BUILD=str(BUILD), CLVERDICT_DRIVERS=str(self.folder / "drivers"))
        self.run_kernels()
        trials = sum(len(case.get("trials", [])) for case in self.read_cases())

        run = self.command(ROOT / "scripts" / "benchmark", "piglit", "floor", "reference", "share", "growth",
                           "--dataset", self.kernels, "--driver", "oclgrind", "--small-sample", "1")
        self.assertEqual(run.code, 0, run.stderr)
        self.assertIn("3 builds and 2 launches, and 1 tests failed", run.stdout)
        self.assertIn(f"3 builds and {trials} trials", run.stdout)
        self.assertNotIn("differ", run.stdout)
        self.assertEqual(run.stdout.count("=>"), 7)
