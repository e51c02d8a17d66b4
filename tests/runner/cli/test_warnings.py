"""A driver is blamed only under a rule that binds it. What is merely suspect is a `warn`."""
from xml.etree import ElementTree

from harness import POCL, EndToEnd, kernel

# Oclgrind gives the least int.
SATURATED_NAN = """// clverdict: launch global=2 local=2
// clverdict: arg x values=nan,1.5
kernel void k(global const float *x, global int *out) {
  size_t i = get_global_id(0);
  out[i] = convert_int_sat(x[i])%s;
}
"""
# The machine lets any two chars alias, and LLVM does not if they are members of different structs.
MISSED_ALIASING = """// clverdict: launch global=1 local=1
// clverdict: arg j values=0
struct P { char x, y; };
struct Q { char u, v; };
kernel void k(global int *out, global struct P *p, global const int *j) {
  global struct Q *q = (global struct Q *)(p + *j);
  p->y = 1;
  q->v = 2;
  *out = p->y;
}
"""


class Warnings(EndToEnd):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.cl", SATURATED_NAN % "")

    def junit_case(self):
        return ElementTree.parse(self.out / "junit.xml").find(".//testcase")

    def test_a_broken_should_is_a_warning_in_every_output(self) -> None:
        run = self.run_kernels()
        self.assert_run(run, 0, {"a/k": "warn"})
        self.assertRegex(run["a/k"]["reason"], "only should give 0; out.0. is 0x80000000")
        self.assertEqual([excuse["kind"] for excuse in run.details[0]["excuses"]], ["contested"])
        self.assertRegex((self.out / "results.csv").read_text(), "^a/k,Warn,")
        self.assertEqual((self.out / "failures.csv").read_text(), "")
        self.assertEqual([child.tag for child in self.junit_case()], ["system-out"])
        self.assertEqual(self.clverdict("report", self.out, "--out", self.out).code, 0)
        self.assertRegex((self.out / "report.md").read_text(), "### Warnings\n\n.*\n.*\n.*only should give 0")

    def test_strict_fails_the_run_for_it(self) -> None:
        self.assert_run(self.run_kernels("--strict"), 1, {"a/k": "warn"})
        self.assertEqual((self.out / "failures.csv").read_text(), "a/k,Warn\n")
        self.assertEqual([child.tag for child in self.junit_case()], ["failure"])
        self.assertEqual(self.clverdict("report", self.out, "--out", self.folder / "merged").code, 1)
        self.assertEqual(self.clverdict("check", self.kernels, "--strict").code, 1)

    def test_a_baseline_excuses_it_as_a_fault_or_as_a_warning(self) -> None:
        baseline = self.folder / "baseline.csv"
        for status in ("Fail", "Warn"):
            baseline.write_text(f"a/k,{status}\n")
            for strict in ((), ("--strict",)):
                self.assert_run(self.run_kernels("--baseline", baseline, *strict), 0, {"a/k": "warn"})
        self.use_shim("crash")
        self.assertEqual(self.run_kernels("--baseline", baseline).code, 1)

    def test_a_pass_that_became_one_is_a_regression(self) -> None:
        self.run_kernels()
        self.write("a.cl", kernel())
        self.clverdict("run", self.kernels, "--out", self.folder / "before")
        changed = self.clverdict("diff", self.folder / "before", self.out)
        self.assertEqual(changed.code, 1)
        self.assertIn("a/k: pass -> warn", changed.stdout)

    def test_a_fault_in_the_same_case_outranks_it(self) -> None:
        # Oclgrind also rounds a negative float the wrong way.
        self.write("a.cl", SATURATED_NAN % " + (i ? convert_int_rtn(-x[i]) : 0)")
        run = self.run_kernels()
        self.assert_run(run, 1, {"a/k": "fail"})
        self.assertRegex(run["a/k"]["reason"], r"^out\[1\] is [^;]*$")

    def test_only_what_we_do_not_model_excuses_a_wrong_value(self) -> None:
        self.write("empty.h", "")
        self.write("a.cl", "// clverdict: options -DQ -UQ\n" + kernel())
        self.write("b.cl", '#include "empty.h"\n__attribute__((noinline)) ' + kernel())
        self.use_shim("corrupt")
        self.assert_run(self.run_kernels(), 1, {"a/k": "warn", "b/k": "fail"})

    def test_undefined_behaviour_that_the_machine_misses_shows_in_the_optimiser(self) -> None:
        self.show_drivers(POCL)
        self.write("a.cl", MISSED_ALIASING)
        run = self.run_kernels()
        self.assert_run(run, 0, {"a/k": "warn"})
        self.assertIn("LLVM's optimiser", run["a/k"]["reason"])
