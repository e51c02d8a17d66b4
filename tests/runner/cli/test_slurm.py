"""scripts/slurm on a real Slurm of one node."""
import json
import subprocess
import unittest
from contextlib import suppress
from pathlib import Path

import slurm_cluster
from harness import CLVERDICT, ROOT, EndToEnd, Run, json_lines, kernel
from slurm_cluster import wait_until

CASES = {f"k{number:02}/k{number:02}": "pass" for number in range(12)}
inside: list[str] = []


def setUpModule() -> None:
    if reason := slurm_cluster.obstacle():
        raise unittest.SkipTest(reason)
    inside.extend(unittest.enterModuleContext(slurm_cluster.cluster()))


class Slurm(EndToEnd):
    def setUp(self) -> None:
        super().setUp()
        self.folder /= "a b'c\"d $(touch run) %j"
        self.folder.mkdir()
        self.kernels, self.out = self.folder / "my kernels;", self.folder / "the `results`"
        self.hung = self.folder / "hung"
        for name in (case.partition("/")[0] for case in CASES):
            self.write(f"{name}.cl", kernel(name))
        self.environment["PATH"] = slurm_cluster.PATH
        self.addCleanup(self.empty_the_queue)

    def empty_the_queue(self) -> None:
        self.in_cluster("scancel", "--user=root")
        wait_until(lambda: not self.in_cluster("squeue", "--noheader").stdout, "the queue is empty")

    def cases_of(self, shard: int) -> list[str]:
        return self.clverdict("run", self.kernels, "--list", "--shard", f"{shard}/3").stdout.split()

    def words(self, *command: str | Path) -> list[str | Path]:
        return [*inside, f"--chdir={self.folder}", *command]

    def in_cluster(self, *command: str | Path) -> Run:
        return self.command(*self.words(*command))

    def script(self, *options: str, run: tuple[str, ...] = ()) -> list[str | Path]:
        # The hang must outlast the test.
        return [ROOT / "scripts" / "slurm", "--clverdict", CLVERDICT, "--shards", "3", "--out", self.out.name,
                *options, "--", self.kernels.name, "--timeout", "1000", *run]

    def start_with_a_task_that_hangs(self, *options: str) -> "subprocess.Popen[str]":
        """Returns when the task of shard 2 has recorded some cases, and hangs in its last."""
        *earlier, last = self.cases_of(2)
        self.assertTrue(earlier)
        self.use_shim("hang", match=last.partition("/")[0], once=str(self.folder / "once"), mark=str(self.hung))
        process = self.enterContext(subprocess.Popen(self.words(*self.script(*options)), env=self.environment,
                                                     stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True))
        self.addCleanup(self.signal, process, "TERM")
        records = self.out / "shards/2/cases.jsonl"
        wait_until(lambda: self.hung.is_symlink() and records.read_text().count("\n") == len(earlier)
                   or process.poll() is not None, "the driver hangs")
        if process.poll() is not None:
            self.fail(process.communicate()[1])
        return process

    def signal(self, process: "subprocess.Popen[str]", name: str) -> None:
        """To the script, which is the child of nsenter."""
        if process.poll() is None:
            with suppress(FileNotFoundError):
                script = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().strip()
                subprocess.run(["sh", "-c", 'kill -s "$0" "$1"', name, script])

    def task_that_hangs(self) -> str:
        tasks = self.in_cluster("squeue", "--noheader", "--states=RUNNING", "--format=%i").stdout.split()
        (task,) = [task for task in tasks if task.endswith("_2")]
        return task

    def kill_the_task_that_hangs(self) -> None:
        self.assertEqual(self.in_cluster("scancel", "--full", "--signal=KILL", self.task_that_hangs()).code, 0)

    def assert_ends(self, process: "subprocess.Popen[str]", code: int) -> str:
        messages = process.communicate(timeout=slurm_cluster.PATIENCE_SECONDS)[1]
        self.assertEqual(process.returncode, code, messages)
        return messages

    def assert_each_case_once(self) -> None:
        merged = json_lines(self.out / "results.jsonl")
        self.assertEqual(sorted((line["case"], line["verdict"]) for line in merged), sorted(CASES.items()))
        self.assertIs(json.loads((self.out / "run.json").read_text())["finished"], True)

    def test_shards_merge_into_one_exit_code_and_the_users_words_stay_text(self) -> None:
        self.use_shim("corrupt", match="k05")
        self.out = self.folder / "back\\slash"
        label = "it's \"$HOME\" `id` \\ *"
        command = self.script("--sbatch=--comment=a b", "--at-once", "2", run=("--label", label))
        run = self.in_cluster(*command)
        self.assert_run(run, 1, {**CASES, "k05/k05": "fail"})
        self.assertEqual({result["device"] for result in run.results}, {label})
        for shard in (1, 2, 3):
            results = json_lines(self.out / f"shards/{shard}/results.jsonl")
            self.assertEqual([result["case"] for result in results], self.cases_of(shard))
        self.assertEqual((self.out / "failures.csv").read_text(), "k05/k05,Fail\n")
        for name in ("index.html", "junit.xml", "slurm/3.log"):
            self.assertTrue((self.out / name).is_file(), name)

        again = self.in_cluster(*command)
        self.assertEqual((again.code, again.results), (1, run.results))
        self.assertNotIn("runs shards", again.stderr)
        other = self.in_cluster(*command, "--seed", "1")
        self.assertEqual((other.code, other.results), (2, run.results))
        self.assertIn("holds another run", other.stderr)

    def test_a_killed_task_is_submitted_again_and_goes_on(self) -> None:
        process = self.start_with_a_task_that_hangs()
        before = (self.out / "shards/2/cases.jsonl").read_text().splitlines()[0]
        self.kill_the_task_that_hangs()
        self.assertIn("runs shards 2 of 3", self.assert_ends(process, 0))
        self.assert_each_case_once()
        # The line has the case's time, which a second run would change.
        self.assertEqual((self.out / "shards/2/cases.jsonl").read_text().splitlines()[0], before)

    def test_a_requeued_task_goes_on_and_a_second_command_waits_for_it(self) -> None:
        process = self.start_with_a_task_that_hangs()
        self.signal(process, "KILL")
        task = self.task_that_hangs()
        self.assertEqual(self.in_cluster("scontrol", "requeue", task).code, 0)
        # Slurm would hold it back for two minutes.
        wait_until(lambda: self.in_cluster("squeue", "-h", "-j", task, "-o%T").stdout == "PENDING\n", "it is pending")
        self.assertEqual(self.in_cluster("scontrol", "update", f"JobId={task}", "StartTime=now+2").code, 0)
        run = self.in_cluster(*self.script())
        self.assertEqual(run.code, 0, run.stderr)
        self.assertNotIn("runs shards", run.stderr)
        self.assertRegex((self.out / "slurm/2.log").read_text(), "(?s)JOB REQUEUE.*Resuming")
        self.assert_each_case_once()

    def test_an_unfinished_shard_is_not_merged_until_the_same_command_finishes_it(self) -> None:
        process = self.start_with_a_task_that_hangs("--attempts", "1")
        self.kill_the_task_that_hangs()
        self.assertIn("these shards did not finish: 2\n", self.assert_ends(process, 2))
        self.assertEqual(sorted(path.name for path in self.out.iterdir()), ["shards", "slurm"])
        self.assertEqual(self.in_cluster(*self.script()).code, 0)
        self.assert_each_case_once()

    def test_an_interrupt_cancels_the_tasks(self) -> None:
        process = self.start_with_a_task_that_hangs()
        task = self.task_that_hangs()
        self.signal(process, "TERM")
        self.assert_ends(process, 2)
        self.assertRegex(self.in_cluster("scontrol", "show", "job", task).stdout, "JobState=(CANCELLED|COMPLETING)")

    def test_a_mistake_is_refused_before_anything_is_queued(self) -> None:
        for command, message in [(self.script(run=("--wrong",)), "--wrong"),
                                 (self.script(run=("absent",)), "absent"),
                                 (self.script(run=("--shard=1/2",)), "cannot be passed on"),
                                 (self.script("--shards", "0"), "not a whole number"),
                                 (self.script("--sbatch=--partition=absent"), "sbatch did not take the job")]:
            with self.subTest(message):
                run = self.in_cluster(*command)
                self.assertEqual(run.code, 2)
                self.assertIn(message, run.stderr)
                self.assertNotIn("runs shards", run.stderr)

    def test_the_merge_replaces_no_file_of_the_user(self) -> None:
        self.out.mkdir()
        (self.out / "report.md").write_text("mine")
        run = self.in_cluster(*self.script())
        self.assertEqual((run.code, (self.out / "report.md").read_text()), (2, "mine"))
        self.assertIn("would replace", run.stderr)

    def test_the_cluster_has_no_network_but_loopback(self) -> None:
        devices = json.loads(self.in_cluster("ip", "-json", "link", "show", "up").stdout)
        self.assertEqual([device["ifname"] for device in devices], ["lo"])
