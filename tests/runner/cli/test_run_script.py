"""scripts/run, in a checkout whose results/ the test decides, on a PoCL with a planted fault."""
import shutil

from harness import BUILD, POCL, ROOT, EndToEnd, Run, kernel


class RunScript(EndToEnd):
    def setUp(self) -> None:
        super().setUp()
        self.checkout = self.folder / "checkout"
        shutil.copytree(ROOT / "scripts", self.checkout / "scripts")
        (self.checkout / "scripts/build").write_text("#!/bin/sh\n")
        (self.checkout / "build").symlink_to(BUILD)
        (self.checkout / "results").mkdir()
        self.use_shim("corrupt", POCL)
        self.write("a.cl", kernel())

    def run_script(self, *arguments: str) -> Run:
        return self.command(self.checkout / "scripts/run", self.kernels, "--out", self.out, "--overwrite", *arguments)

    def test_without_a_baseline_a_fault_is_shown_and_fails_nothing(self) -> None:
        run = self.run_script()
        self.assert_run(run, 0, {"a/k": "fail"})
        self.assertIn("a/k: fail: ", run.stdout)
        self.assertRegex(run.stderr, "no baseline for pocl-.*, so the faults above do not fail this run")
        self.assertEqual(self.run_script("--strict").code, 1)
        self.assertEqual(self.run_script("--filter", "nothing").code, 2)

    def test_with_a_baseline_only_a_new_fault_fails(self) -> None:
        baseline = self.checkout / "results" / self.driver_name() / "baseline.csv"
        baseline.parent.mkdir()
        for listed, code in (("", 1), ("a/k,Fail\n", 0)):
            baseline.write_text(listed)
            self.assert_run(self.run_script(), code, {"a/k": "fail"})
        baseline.write_text("")
        baseline.with_name("flakes.txt").write_text("^a/\n")
        self.assert_run(self.run_script(), 0, {"a/k": "fail"})
        self.assert_run(self.run_script("--baseline", str(self.write("../own.csv", ""))), 1, {"a/k": "fail"})
