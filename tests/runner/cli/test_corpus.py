"""The corpus through lit, and the scripts that need no installing."""
import glob
import hashlib
import shutil
import sys

from harness import BUILD, OCLGRIND, POCL, ROOT, EndToEnd, Run, kernel

# Debian keeps it off the PATH, in a place that depends on the version.
LIT = max(glob.glob("/usr/lib/llvm-*/build/utils/lit/lit.py") + glob.glob("/usr/lib/llvm-*/bin/lit"),
          default=shutil.which("lit") or "lit")
WRITTEN_BY_HAND = "--filter=corpus/(faults|language)/"


class Lit(EndToEnd):
    def lit(self, *arguments: str) -> Run:
        return self.command(sys.executable, "-B", LIT, "-v", f"--param=build={BUILD}", *arguments, ROOT / "corpus")

    def assert_statuses(self, run: Run, code: int, statuses: dict[str, str]) -> None:
        self.assertEqual(run.code, code, run.stdout + run.stderr)
        self.assertNotIn("Traceback", run.stderr)
        for name, status in statuses.items():
            self.assertRegex(run.stdout, f"(?m)^{status}: clverdict :: .*{name}")

    def test_the_faults_of_pocl_are_found_and_expected(self) -> None:
        self.show_drivers(OCLGRIND, POCL)
        self.assert_statuses(self.lit("--param=device=pocl", WRITTEN_BY_HAND), 0, {
            "barrier_after_untaken_return": "XFAIL", "barrier_tree_sum": "XFAIL",
            "barrier_untaken_in_ragged_loop": "XFAIL", "long_loop": "PASS", "doubles": "PASS"})

    def test_the_faults_of_oclgrind_are_found_and_expected(self) -> None:
        self.assert_statuses(self.lit(WRITTEN_BY_HAND), 0, {
            "mad_sat_long_negative": "XFAIL", "restrict_helper": "XFAIL", "rotate_by_shifts": "XFAIL",
            "barrier_tree_sum": "PASS"})

    def test_a_builtin_is_one_test_of_its_generated_cases(self) -> None:
        self.assert_statuses(self.lit("--filter=generated/.*/(popcount|hypot)[.]", "--param=options=--quick"), 0,
                             {"popcount": "PASS", "hypot": "PASS"})
        self.use_shim("corrupt", match="popcount")
        self.assert_statuses(self.lit("--filter=generated/.*/popcount[.]"), 1, {"popcount": "FAIL"})

    def test_a_pattern_is_one_test_of_its_variants(self) -> None:
        chosen = "--filter=generated/(workgroup/loop_break|primitives/device_adjacent_difference)[.]"
        self.use_shim("corrupt", match="loop_break")
        self.assert_statuses(self.lit(chosen), 1, {"loop_break": "FAIL", "device_adjacent_difference": "PASS"})

    def test_a_dataset_of_plain_files(self) -> None:
        for name in "known", "new", "worse":
            self.write(f"{name}.cl", kernel("victim"))
        self.write("odd %s 'name'.cl", kernel())
        self.write("mended.cl", kernel())
        self.write("broken.cl", "int x(")
        baseline = self.write("baseline.csv", "known/victim,Fail\nworse/victim,Crash\nmended/k,Fail\n")
        self.use_shim("corrupt", match="victim")
        self.assert_statuses(self.lit(f"--param=dataset={self.kernels}", f"--param=baseline={baseline}"), 1, {
            "known": "XFAIL", "new": "FAIL", "worse": "FAIL", "odd": "PASS", "mended": "XPASS",
            "broken": "UNSUPPORTED"})


class DatasetScript(EndToEnd):
    def test_kernels_are_restored_and_verified(self) -> None:
        original = "kernel void k(global int *a) { a[(1 + 2)] = 0; }\n"
        hooked = ('//{"a":0}\nint hook(int argId, int id) {\n  return id;\n}\n'
                  + original.replace("[(1 + 2)]", "[hook(0, (1 + 2))]"))
        name = hashlib.sha256(original.encode()).hexdigest() + ".cl"
        self.write(f"github-crawled-kernels-modified/{name}", hooked)
        self.write(f"github-crawled-kernels-modified/{name[0] * 64}.cl", hooked)
        git = ["git", "-C", str(self.kernels), "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for step in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "kernels"]:
            self.assertEqual(self.command(*git, *step).code, 0)

        for number, source in enumerate([str(self.kernels), self.kernels.as_uri()]):
            out = self.folder / str(number)
            run = self.command(ROOT / "scripts/dataset", out, "--from", source, "--revision", "HEAD",
                               "--digits", name[0])
            self.assertRegex(run.stdout, "^1 kernels restored .* 1 left out", run.stderr)
            self.assertEqual((out / name).read_text(), original)
        run = self.command(ROOT / "scripts/dataset", self.out, "--from", self.kernels)
        self.assertNotEqual(run.code, 0)
        self.assertIn("--from needs a copy of", run.stderr)
