"""How a run ends: its faults by cause, its default folder, and the driver's variables."""
import json
import re

from harness import EndToEnd, kernel
from made_up_runs import Case, crash, write_run, wrong


class Summary(EndToEnd):
    def test_faults_are_grouped_worst_first_and_no_row_is_empty(self) -> None:
        cases = [*(wrong(f"zero{number}", "sign-of-zero", "sin") for number in range(5)), Case("fine"),
                 crash("old", "fatal: old", status="ExpectedFail"), wrong("bits", "other-value", "clz"), crash("boom")]
        run = self.clverdict("report", write_run(self.folder / "a", cases), "--out", self.out)
        self.assertEqual(re.findall(r"(?m)^(\w[\w ]*?) +(\d+)$", run.stdout),
                         [("pass", "1"), ("fail", "6"), ("crash", "2"), ("total", "9"), ("known faults", "1"),
                          ("new faults", "7")])
        self.assertEqual(re.findall(r"(?m)^  ([\w-]+): .*\n +(.*)", run.stdout),
                         [("crash", "1 case, 1 new: boom"), ("miscompile", "1 case, 1 new: bits"),
                          ("edge-case", "5 cases, 5 new: zero0, ..."), ("crash", "1 case, 1 known: old")])
        self.assertIn(f"The page is {self.out}/index.html", run.stdout)
        self.assertIn(f"clverdict repro {self.out} boom --out", run.stdout)


class DefaultFolder(EndToEnd):
    def folders(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("clverdict-out/*"))

    def test_each_run_gets_a_folder_of_its_own(self) -> None:
        self.write("a.cl", kernel())
        self.assertIn("The page is clverdict-out/1/index.html", self.clverdict("run", ".").stdout)
        first = (self.folder / "clverdict-out/1/results.jsonl").read_text()
        self.use_shim("corrupt")
        second = self.clverdict("run", ".")
        self.assertEqual((second.code, self.folders()), (1, ["1", "2", "latest"]), second.stderr)
        self.assertIn("clverdict diff clverdict-out/1 clverdict-out/2\n", second.stdout)
        self.assertEqual((self.folder / "clverdict-out/1/results.jsonl").read_text(), first)
        self.assertEqual(self.clverdict("run", "--replay", "clverdict-out/latest", "--failed").code, 1)
        self.assertEqual((self.folder / "clverdict-out/latest").resolve().name, "3")

    def test_resume_takes_the_last_and_a_mistake_leaves_nothing(self) -> None:
        for name in "ab":
            self.write(f"{name}.cl", kernel(name))
        self.assertEqual(self.clverdict("run", self.kernels, "--filter", "nothing").code, 2)
        self.assertFalse((self.folder / "clverdict-out").exists())
        self.use_shim("corrupt")
        self.clverdict("run", self.kernels, "--max-failures", "1", "--jobs", "1")
        self.assertIn("Results kept: 1", self.clverdict("run", self.kernels, "--resume").stdout)
        self.assertEqual(self.folders(), ["1", "latest"])

    def test_the_other_commands_have_it_too(self) -> None:
        for words in (["sweep", "fabs", "--samples", "9"], ["hunt", "--kernels", "1"], ["report", "clverdict-out/1"]):
            self.assertIn("The page is clverdict-out/", self.clverdict(*words).stdout, words)
        self.assertEqual(self.folders(), ["1", "2", "3", "latest"])


class Variables(EndToEnd):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.cl", kernel())
        self.use_shim("corrupt")
        self.environment.update(OCLGRIND_MAX_ERRORS="7", POCL_DEBUG="it's", POCL_API_TOKEN="hunter2", MINE="hunter2")
        self.first = self.run_kernels()
        del self.environment["POCL_DEBUG"]

    def test_only_the_drivers_own_are_recorded_and_the_commands_set_them(self) -> None:
        text = (self.out / "run.json").read_text()
        recorded = json.loads(text)["devices"][0]["environment"]
        self.assertEqual((recorded["OCLGRIND_MAX_ERRORS"], recorded["POCL_DEBUG"]), ("7", "it's"))
        self.assertNotIn("hunter2", text)
        self.assertIn("POCL_DEBUG='it'\\''s' ", self.first.stdout)

    def test_a_change_is_named_wherever_two_runs_meet(self) -> None:
        change = "POCL_DEBUG was `it's`, and is now unset"
        self.assertIn(change, self.clverdict("run", "--replay", self.out, "--out", "later").stderr)
        self.assertIn(change, self.clverdict("diff", self.out, "later").stdout)
        self.assertNotIn("variables", self.clverdict("diff", self.out, self.out).stdout)
        self.assertIn(change, self.clverdict("report", self.out, "later", "--out", "both").stderr)
        self.assertIn("`POCL_DEBUG` was", self.run_kernels("--resume").stderr)
        shrunk = self.clverdict("repro", self.out, "a/k", "--out", "bug", "--seconds", "0.01")
        self.assertIn(change, shrunk.stderr)
        self.assertNotIn("another symptom", shrunk.stdout + shrunk.stderr)

    def test_repro_says_when_it_shrinks_another_symptom(self) -> None:
        self.use_shim("stray")  # a `fail` too
        shrunk = self.clverdict("repro", self.out, "a/k", "--out", "bug", "--seconds", "3")
        for text in (shrunk.stderr, shrunk.stdout, (self.folder / "bug/repro.c").read_text()):
            self.assertIn("another symptom than the run's, which was fail: out[", text)

    def test_a_foreign_run_cannot_put_other_variables_into_a_command(self) -> None:
        about = {"environment": {"LD_PRELOAD": "evil.so", "POCL_A;touch made": "1", "POCL_B": "$(id)"}}
        run = self.clverdict("report", write_run(self.folder / "a", [crash("x")], about=about), "--out", "b")
        self.assertIn("\n  POCL_B='$(id)' clverdict repro b x ", run.stdout)
