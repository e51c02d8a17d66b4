"""The GitLab example of docs/ci.md: its own commands, with each job in a fresh folder as on a runner."""
import shutil
import subprocess
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ci_example import FAULTY_CASE, CiExample
from harness import CLVERDICT, ROOT, json_lines


class GitLab(CiExample):
    def setUp(self) -> None:
        super().setUp()
        self.pipeline = self.load_example("GitLab", "variables")

    def run_job(self, job: dict[str, Any], folder: Path, **variables: str) -> int:
        for source in (self.repository, self.artifacts):
            shutil.copytree(source, folder, dirs_exist_ok=True)
        done = subprocess.run(["bash", "-eo", "pipefail", "-c", "\n".join(job["script"])], cwd=folder,
                              env={**self.environment, **variables}, capture_output=True, text=True)
        self.log += done.stdout + done.stderr
        return done.returncode

    def upload(self, job: dict[str, Any], folder: Path) -> None:
        for name in [*job["artifacts"]["paths"], *job["artifacts"].get("reports", {}).values()]:
            if (folder / name).is_dir():
                shutil.copytree(folder / name, self.artifacts / name, dirs_exist_ok=True)
            elif (folder / name).exists():
                (self.artifacts / name).parent.mkdir(exist_ok=True)
                shutil.copy(folder / name, self.artifacts / name)

    def run_pipeline(self, lost: str = "") -> dict[str, int]:
        """The exit code of each job that ran. The one named `lost` never does."""
        self.log = ""
        codes: dict[str, int] = {}
        jobs = {name: job for name, job in self.pipeline.items() if "script" in job}
        stages: list[str] = self.pipeline["stages"]
        for name, job in sorted(jobs.items(), key=lambda item: stages.index(item[1]["stage"])):
            if any(codes.values()) and job.get("when") != "always":
                continue
            total = job.get("parallel", 1)
            for index in range(1, total + 1):
                title = f"{name} {index}" if total > 1 else name
                if title == lost:
                    continue
                codes[title] = self.run_job(job, self.folder / title, CI_NODE_INDEX=str(index),
                                            CI_NODE_TOTAL=str(total))
                if codes[title] == 0 or job["artifacts"].get("when") == "always":
                    self.upload(job, self.folder / title)
        return codes

    def test_a_new_fault_fails_its_shard_and_shows_in_the_artifacts(self) -> None:
        codes = self.run_pipeline()
        self.assertEqual((codes.pop("driver"), codes.pop("report")), (0, 1), self.log)
        self.assertEqual(sorted(codes.values()), [0, 0, 0, 1], self.log)
        report = self.pipeline["report"]["artifacts"]
        junit = ElementTree.parse(self.artifacts / report["reports"]["junit"])
        cases = self.clverdict("run", "--list", *self.environment["CASES"].split()).stdout.split()
        self.assertEqual((len(junit.findall(".//testcase")), len(junit.findall(".//failure"))), (len(cases), 1))
        self.assertCountEqual([line["case"] for line in json_lines(self.artifacts / "report/results.jsonl")], cases)
        self.assertTrue((self.artifacts / report["paths"][0]).is_file())
        self.assertEqual((self.artifacts / "report/failures.csv").read_text(), f"{FAULTY_CASE},Fail\n")
        bisect = self.command(ROOT / "scripts/bisect", "--clverdict", CLVERDICT, self.artifacts / "report",
                              "--icd", self.artifacts / self.environment["DRIVER"])
        self.assertEqual(bisect.code, 1, bisect.stderr)

    def test_a_known_fault_leaves_every_job_green(self) -> None:
        (self.repository / "ci/baseline.csv").write_text(f"{FAULTY_CASE},Fail\n")
        self.assertEqual(list(self.run_pipeline().values()), [0] * 6, self.log)

    def test_a_lost_shard_fails_the_report(self) -> None:
        self.assertEqual(self.run_pipeline(lost="conformance 4")["report"], 2, self.log)

    def test_the_default_cases_exist(self) -> None:
        run = self.clverdict("run", "--list", *self.pipeline["variables"]["CASES"].split())
        self.assertEqual(run.code, 0)
        self.assertIn("\nmath/", run.stdout)
