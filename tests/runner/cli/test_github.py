"""The GitHub Actions example of docs/ci.md: its own commands, with each job in a fresh folder as on a runner."""
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

from ci_example import FAULTY_CASE, CiExample


class GitHub(CiExample):
    def setUp(self) -> None:
        super().setUp()
        self.jobs = self.load_example("GitHub Actions", "env")["jobs"]
        self.summary = self.folder / "summary.md"
        self.environment["GITHUB_STEP_SUMMARY"] = str(self.summary)

    def run_step(self, step: dict[str, Any], folder: Path, shard: int) -> int:
        def expanded(text: str) -> str:
            values = {"matrix.shard": str(shard), "env.CASES": self.environment["CASES"]}
            return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: values[found[1]], text)

        if "run" in step:
            return subprocess.run(["sh", "-ec", expanded(step["run"])], cwd=folder, env=self.environment,
                                  stdout=subprocess.DEVNULL).returncode
        action, inputs = step["uses"].partition("@")[0], step.get("with")
        if action == "actions/checkout":
            shutil.copytree(self.repository, folder, dirs_exist_ok=True)
        elif action == "actions/upload-artifact":
            shutil.copytree(folder / inputs["path"], self.artifacts / expanded(inputs["name"]),
                            ignore=shutil.ignore_patterns(".*"))
        else:
            self.assertEqual(action, "actions/download-artifact")
            for artifact in self.artifacts.glob(inputs["pattern"]):
                shutil.copytree(artifact, folder / inputs["path"] / artifact.name)
        return 0

    def run_workflow(self) -> list[int]:
        """The exit code of each job that ran."""
        codes: list[int] = []
        for name, job in self.jobs.items():
            if any(codes) and "if" not in job:
                continue
            for shard in job["strategy"]["matrix"]["shard"] if "strategy" in job else [0]:
                folder, code = self.folder / f"{name} {shard}", 0
                folder.mkdir()
                for step in job["steps"]:
                    if code == 0 or "if" in step:
                        code = max(code, self.run_step(step, folder, shard))
                codes.append(code)
        return codes

    def test_a_new_fault_fails_its_shard_and_shows_in_the_report(self) -> None:
        *shards, report = self.run_workflow()
        self.assertEqual((sorted(shards), report), ([0, 0, 0, 1], 1))
        self.assertEqual((self.artifacts / "report/failures.csv").read_text(), f"{FAULTY_CASE},Fail\n")
        self.assertIn(FAULTY_CASE, self.summary.read_text())

    def test_a_known_fault_leaves_every_job_green(self) -> None:
        (self.repository / "ci/baseline.csv").write_text(f"{FAULTY_CASE},Fail\n")
        self.assertEqual(self.run_workflow(), [0] * 5)
