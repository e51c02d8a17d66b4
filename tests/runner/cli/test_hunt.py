"""A hunt is repeatable, keeps and shrinks its faults, and leaves a folder that the other commands take."""
import signal
import subprocess
from pathlib import Path
from typing import Any

from harness import CLVERDICT, OCLGRIND, EndToEnd, Run, json_lines, kernel

PINNED = """// clverdict: options -DSTEP=3
// clverdict: launch global=6 local=3
// clverdict: arg in values=7
""" + kernel(value="in[i] * STEP")


class Hunt(EndToEnd):
    def hunt(self, *arguments: str | Path) -> Run:
        return self.clverdict("hunt", "--out", self.out, "--overwrite", "--seconds", "600", *arguments)

    def tried(self) -> list[tuple[Any, ...]]:
        return [(case["case"], case["program"]["source"]["hash"], case["pins"], case["seed"])
                for case in json_lines(self.out / "cases.jsonl")]

    def test_a_seed_and_a_number_give_the_kernel(self) -> None:
        run = self.hunt("--seed", "3", "--kernels", "6", "--no-shrink", "--jobs", "1")
        self.assertEqual(list(run.verdicts), [f"hunt/{number}/k" for number in range(6)])
        self.assertIn("pass", run.verdicts.values())
        self.assertIn("--seed 3 --first 6", run.stdout)
        tried = self.tried()
        self.hunt("--seed", "3", "--first", "2", "--kernels", "4", "--no-shrink", "--jobs", "3")
        self.assertEqual(self.tried(), tried[2:])
        self.hunt("--seed", "4", "--kernels", "1", "--no-shrink")
        self.assertNotEqual(self.tried()[0][1], tried[0][1])

    def test_faults_are_kept_shrunk_and_grouped(self) -> None:
        self.use_shim("corrupt", match="rotate")
        self.write("a.cl", kernel(value="rotate(in[i], in[i]) + in[i] / 3"))
        self.write("b.cl", kernel())
        self.assert_run(self.hunt(self.kernels, "--kernels", "3"), 1,
                        {"a/k.hunt0": "fail", "b/k.hunt1": "pass", "a/k.hunt2": "fail"})
        (cause,) = json_lines(self.out / "causes.jsonl")
        self.assertEqual(cause["cause"], "Wrong values, with rotate")
        self.assertEqual(sorted((fault["folder"], fault["shrunk"]) for fault in cause["faults"]),
                         [("faults/0", "yes"), ("faults/2", "yes")])
        whole, small = self.out / "faults/0/kernel.cl", self.out / "faults/0/repro.cl"
        self.assertIn("in[i] / 3", whole.read_text())
        self.assertNotIn("/ 3", small.read_text())
        self.assertTrue((self.out / "faults/0/repro.c").exists())
        for path in (whole, small):
            self.assertEqual(self.clverdict("check", path).code, 1)
            self.assertEqual(self.clverdict("check", path, "--icd", OCLGRIND).code, 0)

        refused = self.clverdict("hunt", "--out", self.out)
        self.assertEqual((refused.code, len(refused.results)), (2, 3))
        self.assertIn("--overwrite", refused.stderr)
        (self.out / "faults/2/notes.txt").write_text("mine")
        self.assertEqual(self.hunt(self.kernels / "b.cl", "--kernels", "1").code, 0)
        self.assertEqual([path.name for path in (self.out / "faults").rglob("*")], ["2", "notes.txt"])

    def test_the_other_commands_take_its_folder(self) -> None:
        self.use_shim("refuse-build")
        self.assert_run(self.hunt("--kernels", "1", "--no-shrink"), 1, {"hunt/0/k": "build-error"})
        again = self.folder / "again"
        self.assertEqual(self.clverdict("run", "--replay", self.out, "--failed", "--out", again).code, 1)
        self.assertEqual(self.clverdict("diff", self.out, again).code, 0)
        self.clverdict("report", self.out, "--out", self.folder / "report")
        self.assertIn("hunt/0/k", (self.folder / "report/junit.xml").read_text())
        self.assertEqual(self.clverdict("repro", self.out, "hunt/0/k", "--out", self.folder / "bug").code, 0)

    def test_variations_keep_to_the_directives(self) -> None:
        self.write("free.cl", kernel())
        self.write("pinned.cl", PINNED)
        run = self.hunt(self.kernels, "--kernels", "16")
        self.assertEqual((run.code, set(run.verdicts.values())), (0, {"pass"}))
        cases = json_lines(self.out / "cases.jsonl")
        self.assertGreater(len({case["trials"][0].splitlines()[0] for case in cases[::2]}), 2)
        self.assertGreater(len({str(case["program"].get("options")) for case in cases[::2]}), 1)
        self.assertEqual(len({case["inputs_hash"] for case in cases[::2]}), 8)
        for case in cases[1::2]:
            self.assertIn("-DSTEP=3", case["program"]["options"])
            for trial in case["trials"]:
                self.assertRegex(trial, r"launch global=6 local=3\n(.*\n)*.*arg in .*values=7\n")

    def test_only_a_full_wait_blames_the_driver(self) -> None:
        self.use_shim("spin")
        self.write("a.cl", kernel())
        patient = self.hunt(self.kernels, "--kernels", "1", "--timeout", "0.1", "--no-shrink")
        self.assert_run(patient, 1, {"a/k.hunt0": "timeout"})

        # The signal comes during the long wait, which starts with a new worker.
        mark = self.folder / "mark"
        self.environment["CLVERDICT_SHIM_MARK"] = str(mark)
        with self.start(self.kernels, "--timeout", "1000") as process:
            for _ in range(2):
                while not mark.is_symlink():
                    self.assertRaises(subprocess.TimeoutExpired, process.wait, 0.02)
                mark.unlink()
            process.send_signal(signal.SIGTERM)
            self.assertIn("may be hangs", process.communicate()[0])
        (result,) = json_lines(self.out / "results.jsonl")
        self.assertEqual(result["verdict"], "skip")

    def test_the_file_at_hand_keeps_its_results(self) -> None:
        self.write("a.cl", kernel("one") + kernel("two") + kernel("stuck") + kernel("never"))
        for fault, verdict in ("none", "pass"), ("corrupt", "fail"):
            self.use_shim(fault, stall="stuck")
            self.interrupt_at_the_mark()
            self.assertEqual([(result["case"], result["verdict"]) for result in json_lines(self.out / "results.jsonl")],
                             [("a/one.hunt0", verdict), ("a/two.hunt0", verdict)])
        self.assertIn("a/two.hunt0", (self.out / "faults/0-2/kernel.cl").read_text())

    def test_a_fault_without_its_retry_is_kept_as_a_doubt(self) -> None:
        self.write("a.cl", kernel())
        self.use_shim("corrupt", stall="k", once=str(self.folder / "once"))
        self.assertIn("went wrong once", self.interrupt_at_the_mark())
        (result,) = json_lines(self.out / "results.jsonl")
        self.assertEqual(result["verdict"], "skip")
        self.assertRegex(result["reason"], r"no time for a second attempt; the first was a fail: out\[")

    def interrupt_at_the_mark(self) -> str:
        mark = self.folder / "mark"
        self.environment["CLVERDICT_SHIM_MARK"] = str(mark)
        with self.start(self.kernels) as process:
            while not mark.is_symlink():
                self.assertRaises(subprocess.TimeoutExpired, process.wait, 0.02)
            process.send_signal(signal.SIGTERM)
            said = process.communicate()[0]
        mark.unlink()
        return said

    def start(self, *arguments: str | Path) -> "subprocess.Popen[str]":
        return subprocess.Popen([CLVERDICT, "hunt", "--out", self.out, "--overwrite", "--seconds", "100000",
                                 "--jobs", "1", *arguments], env=self.environment, stdout=subprocess.PIPE,
                                stderr=subprocess.DEVNULL, text=True)

    def test_an_interrupt_loses_nothing(self) -> None:
        self.use_shim("corrupt")
        with self.start() as process:
            assert process.stdout
            first = process.stdout.readline().split()[2].rstrip(":")
            process.send_signal(signal.SIGTERM)
            self.assertIn("Likely causes", process.communicate()[0])
        self.assertEqual(process.returncode, -signal.SIGTERM)
        self.assertIn(first, (self.out / "failures.csv").read_text())
        self.assertIn(first, (self.out / "causes.jsonl").read_text())
        self.assertIn(first, (self.out / "faults" / first.split("/")[1] / "kernel.cl").read_text())
        self.assertTrue((self.out / "index.html").exists())
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_refusals(self) -> None:
        for message, *arguments in (("the time was up", "--seconds", "0.01"), ("needs a PATH", "-DX"),
                                    ("nowhere", "nowhere"), ("--kernels", "--kernels", "0")):
            run = self.hunt(*arguments)
            self.assertEqual(run.code, 2)
            self.assertIn(message, run.stderr)
