"""--resume, --overwrite and --shard."""
import json
import os
import resource
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import CLVERDICT, OCLGRIND, EndToEnd, Run, json_lines, kernel


def lasting_contents(folder: Path) -> dict[str, object]:
    """The files of the format, without what depends on the time taken."""
    contents: dict[str, object] = {name: (folder / name).read_text() for name in (
        "run.json", "results.jsonl", "details.jsonl", "sources.txt", "failures.csv")}
    contents["cases.jsonl"] = [{**line, "seconds": 0} for line in json_lines(folder / "cases.jsonl")]
    contents["results.csv"] = [line.rpartition(",")[0] for line in (folder / "results.csv").read_text().splitlines()]
    return contents


def every_byte(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


class Resume(EndToEnd):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.cl", kernel("one") + kernel("two"))
        self.write("b.cl", "int x(")
        self.write("c.cl", kernel("victim"))
        self.write("d.cl", kernel("stall"))
        self.write("e.cl", kernel("one") + kernel("two"))
        self.use_shim("corrupt", match="victim")
        self.arguments: list[str | Path] = [CLVERDICT, "run", self.kernels, "--jobs", "1", "--timeout", "1000"]

    def start(self, *arguments: str) -> Run:
        return self.command(*self.arguments, "--out", self.out, *arguments)

    def unbroken(self) -> dict[str, object]:
        self.command(*self.arguments, "--out", self.folder / "unbroken")
        return lasting_contents(self.folder / "unbroken")

    @contextmanager
    def stalled_run(self, ending: signal.Signals) -> Iterator[Path]:
        mark = self.folder / ending.name
        self.use_shim("hang", match="stall", mark=str(mark), once=f"{mark}.once")
        with subprocess.Popen([*self.arguments, "--out", self.out, "--overwrite"], env=self.environment,
                              stderr=subprocess.DEVNULL,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as runner:
            try:
                while not mark.is_symlink() and runner.poll() is None:
                    time.sleep(0.02)
                yield Path(f"/proc/{runner.pid}")
            finally:
                runner.send_signal(ending)
        self.assertEqual(runner.returncode, -ending)

    def test_after_a_signal(self) -> None:
        self.use_shim("hang", match="in no source")
        expected = self.unbroken()
        for ending in signal.SIGINT, signal.SIGKILL:
            with self.subTest(ending.name):
                with self.stalled_run(ending):
                    second = self.start("--resume")
                    self.assertEqual(second.code, 2)
                    self.assertIn("another clverdict is writing", second.stderr)
                self.assertRegex(self.start().stderr, "unfinished run; add --resume")
                run = self.start("--resume")
                self.assertEqual(run.code, 0, run.stderr)
                self.assertIn("Results kept: 4", run.stdout)
                self.assertEqual(lasting_contents(self.out), expected)

    def test_little_waits_behind_a_stalled_case(self) -> None:
        self.write("rows.jsonl", "".join(f"bad row {number}\n" for number in range(60_000)))
        self.arguments += ["--jobs", "2"]
        with self.stalled_run(signal.SIGKILL) as process:
            def busy_ticks() -> int:
                return sum(map(int, (process / "stat").read_text().split()[13:15]))

            before = -10
            while (now := busy_ticks()) > before + 2:
                before = now
                time.sleep(0.5)
            (peak,) = [line for line in (process / "status").read_text().splitlines() if line.startswith("VmHWM")]
        # All the rows together would take 60 MB.
        self.assertLess(int(peak.split()[1]), 35_000)

    def test_with_files_torn_and_out_of_step(self) -> None:
        self.assertEqual(self.start().code, 1)
        expected = lasting_contents(self.out)
        for name, share in ("results.jsonl", 0.2), ("details.jsonl", 0.9), ("sources.txt", 0.9), ("journal.txt", 0.7):
            with self.subTest(name):
                whole = (self.out / name).read_bytes()
                # Zeros, as a file system may leave after a loss of power.
                (self.out / name).write_bytes(whole[:int(len(whole) * share)].ljust(len(whole), b"\0"))
                self.assertEqual(self.start("--resume").code, 1)
                self.assertEqual(lasting_contents(self.out), expected)

    def test_after_a_full_disk(self) -> None:
        expected = self.unbroken()
        limit = (self.folder / "unbroken/cases.jsonl").stat().st_size * 2 // 3
        done = subprocess.run([*self.arguments, "--out", self.out], env=self.environment, capture_output=True,
                              text=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn("cannot write", done.stderr)
        self.assertIn(len(json_lines(self.out / "results.jsonl")), range(1, 7))
        self.assertEqual(self.start("--resume").code, 1)
        self.assertEqual(lasting_contents(self.out), expected)

    def test_a_full_temporary_folder_gives_no_verdict(self) -> None:
        cramped = ["unshare", "--map-root-user", "--mount", "sh", "-c",
                   'mount -t tmpfs -o size=4m none "$TMPDIR" && exec "$@"', "sh"]
        if self.command(*cramped, "true").code != 0:
            self.skipTest("a small file system needs user namespaces")
        for fault, verdict in ("refuse-build", "build-error"), ("no-resources", "skip"):
            with self.subTest(fault):
                self.use_shim(fault, match="victim")
                run = self.command(*cramped, *self.arguments, "--out", self.out, "--overwrite")
                self.assertEqual((run.code, list(run.verdicts)), (2, ["a/one", "a/two", "b"]))
                self.assertIn("is full", run.stderr)
                self.assertEqual(self.start("--resume")["c/victim"]["verdict"], verdict)

    def test_a_device_that_takes_one_process_at_a_time_is_not_blamed(self) -> None:
        # Enough of them that the second job gets some, however late it starts.
        for number in range(100):
            self.write(f"more/{number}.cl", kernel())
        self.use_shim("no-queue", match="", once=str(self.folder / "opened"))
        run = self.clverdict("run", self.kernels, "--out", self.out, "--jobs", "2")
        self.assertEqual((run.code, set(run.verdicts.values()) - {"invalid"}), (2, {"pass", "error"}))
        self.assertRegex((self.out / "results.jsonl").read_text(), "cannot be opened.*CL_DEVICE_NOT_AVAILABLE")

    def test_a_finished_run_is_kept(self) -> None:
        self.assertEqual(self.start("--resume").code, 1)
        # A requeued task may come back on another node.
        record = json.loads((self.out / "run.json").read_text())
        (self.out / "run.json").write_text(json.dumps({**record, "machine": "another node"}))
        before = every_byte(self.out)
        again = self.start("--resume", "--jobs", "3")
        self.assertEqual(again.code, 1)
        self.assertIn("c/victim: fail", again.stdout)
        for arguments, message in [("", "finished run; add --overwrite"),
                                   ("--resume --seed 3", "`seed` was 0, and now it is 3"),
                                   ("--resume --shard 1/2", "`count` was 1"),
                                   (f"--resume --icd {OCLGRIND}", "`icd` was")]:
            run = self.start(*arguments.split())
            self.assertEqual(run.code, 2)
            self.assertIn(message, run.stderr)
        self.write("f.cl", kernel())
        self.assertRegex(self.start("--resume").stderr, "inputs have changed.*f.cl")
        self.write("b.cl", kernel())
        self.assertRegex(self.start("--resume").stderr, "inputs have changed.*b.cl")
        self.assertEqual(every_byte(self.out), before)

    def test_another_driver_is_refused(self) -> None:
        self.start("--filter", "*/two")
        self.assertEqual(self.start("--filter", "*/two", "--resume").code, 0)
        self.environment["OCLGRIND_MAX_WGSIZE"] = "64"
        self.assertIn("`max_work_group_size` was", self.start("--filter", "*/two", "--resume").stderr)

    def test_other_files_stay(self) -> None:
        self.out.mkdir()
        for name in "notes.txt", "index.html":
            (self.out / name).write_text("mine")
        self.assertRegex(self.start("--resume").stderr, "in the way: .*index.html")
        self.assertEqual((self.out / "index.html").read_text(), "mine")
        (self.out / "index.html").unlink()
        self.assertEqual(self.start("--overwrite", "--filter", "d/*").code, 0)
        self.assertEqual((self.out / "notes.txt").read_text(), "mine")


class Shards(EndToEnd):
    def listed(self, *arguments: str | Path) -> list[str]:
        run = self.clverdict("run", "--list", *arguments)
        self.assertEqual(run.code, 0, run.stderr)
        return run.stdout.split()

    def test_the_shards_of_generated_cases_are_even_and_complete(self) -> None:
        selection = ["--filter", "integer/m*"]
        whole = self.listed(*selection)
        shards = [self.listed(*selection, "--shard", f"{k}/3") for k in (1, 2, 3)]
        self.assertEqual(sorted(sum(shards, [])), sorted(whole))
        for shard in shards:
            self.assertAlmostEqual(len(shard) / len(whole), 1 / 3, delta=0.06)
        few = ["--filter", "integer/mul24.*", "--shard", "2/3"]
        run = self.clverdict("run", *few, "--out", self.out, "--seed", "5")
        self.assert_run(run, 0, {case: "pass" for case in shards[1] if case.startswith("integer/mul24.")})
        self.assertEqual(json.loads((self.out / "run.json").read_text())["shard"], {"index": 2, "count": 3})

    def test_numbered_files_are_dealt_out_in_turn(self) -> None:
        for number in range(1, 13):
            self.write(f"blur_{number:02}_x.cl", kernel())
        for count, sizes in (3, range(3, 6)), (13, range(2)):
            shards = [self.listed(self.kernels, "--shard", f"{k}/{count}") for k in range(1, count + 1)]
            self.assertEqual(sorted(sum(shards, [])), [f"blur_{number:02}_x/k" for number in range(1, 13)])
            self.assertEqual([shard for shard in shards if len(shard) not in sizes], [])

    def test_a_filter_that_selects_nothing_fails_in_a_shard_too(self) -> None:
        self.write("a.cl", kernel())
        run = self.run_kernels("--shard", "1/2", "--filter", "typo/*")
        self.assertEqual(run.code, 2)
        self.assertIn("no case was selected", run.stderr)

    def test_a_case_keeps_its_shard_as_others_come_and_go(self) -> None:
        for number in range(10):
            self.write(f"{number}.cl", kernel())
        before = self.listed(self.kernels, "--shard", "1/2")
        self.assertIn(len(before), range(2, 9))
        os.remove(self.kernels / before[0].replace("/k", ".cl"))
        self.write("00.cl", kernel())
        self.assertEqual(set(self.listed(self.kernels, "--shard", "1/2")) - {"00/k"}, set(before[1:]))

    def test_an_empty_shard_is_no_failure(self) -> None:
        self.write("a.cl", kernel())
        runs = [self.run_kernels("--shard", f"{k}/2") for k in (1, 2)]
        self.assertEqual(sorted((run.code, len(run.results)) for run in runs), [(0, 0), (0, 1)])
        for bad in "0/2", "3/2", "1", "1/0", "1/2x", "-1/2", "1/99999999999":
            self.assertIn("is not K/N", self.run_kernels(f"--shard={bad}").stderr)
