"""What the commands advise about a folder of results, and what a merged one remembers."""
import json
from pathlib import Path

from harness import EndToEnd, kernel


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
