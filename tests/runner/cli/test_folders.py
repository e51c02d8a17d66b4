"""What the commands advise about a folder of results, and what a merged one remembers."""
import json
from pathlib import Path

from harness import OCLGRIND, SHIM, EndToEnd, kernel


class Folders(EndToEnd):
    def unfinish(self, folder: Path) -> None:
        run = json.loads((folder / "run.json").read_text())
        (folder / "run.json").write_text(json.dumps({**run, "finished": False}))

    def test_only_run_advises_to_resume_and_only_its_own(self) -> None:
        self.write("a.cl", kernel())
        hunted = self.folder / "hunted"
        self.run_kernels()
        self.clverdict("hunt", self.kernels, "--kernels", "1", "--out", hunted)
        for folder in self.out, hunted:
            self.unfinish(folder)
            other = hunted if folder == self.out else self.out
            for command in ["run", str(self.kernels)], ["sweep", "fabs"], ["hunt"], ["report", str(other)]:
                run = self.clverdict(*command, "--out", folder)
                self.assertEqual(run.code, 2)
                self.assertRegex(run.stderr, "holds an unfinished run.*--overwrite")
                self.assertEqual("--resume" in run.stderr, command[0] == "run" and folder == self.out, run.stderr)
            merged = self.clverdict("report", folder, "--out", self.folder / "merged", "--overwrite")
            self.assertEqual("--resume" in merged.stderr, folder == self.out, merged.stderr)

    def test_a_merge_keeps_the_library_of_each_device(self) -> None:
        self.write("a.cl", kernel())
        self.use_shim("refuse-build")
        self.show_drivers(OCLGRIND)  # a sound driver of the same name
        self.clverdict("run", self.kernels, "--label", "sound", "--out", "one")
        self.clverdict("run", self.kernels, "--label", "faulty", "--icd", SHIM, "--out", "two")
        self.clverdict("report", "one", "two", "--out", "both")
        self.clverdict("report", "both", "--out", self.out)
        devices = json.loads((self.out / "run.json").read_text())["devices"]
        self.assertEqual([device.get("icd") for device in devices], [None, SHIM])
        self.assertIn(f"--icd {SHIM}", (self.out / "junit.xml").read_text())
        shrunk = self.clverdict("repro", self.out, "a/k", "--out", "bug")
        self.assertEqual(shrunk.code, 0, shrunk.stderr)
        self.assertIn(f"--icd {SHIM}", shrunk.stdout)
        self.assertIn(f"used --icd {SHIM}", self.clverdict("check", "--replay", self.out, "--failed").stderr)
