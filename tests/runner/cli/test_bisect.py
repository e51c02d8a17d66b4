"""scripts/bisect, alone and under `git bisect run`."""
import os
import shutil
from pathlib import Path

from harness import CLVERDICT, ROOT, EndToEnd, Run, kernel
from toy_driver import LIBRARY, write_driver

BISECT: list[str | Path] = [ROOT / "scripts" / "bisect", "--clverdict", CLVERDICT, "--icd", LIBRARY]
GOOD: dict[str, str] = {}
FAULTY = {"fault": "corrupt", "match": "broken"}
UNBUILDABLE = {"statement": "not C"}
UNLOADABLE = {"statement": "extern int absent; absent = 1"}


class Bisect(EndToEnd):
    def setUp(self) -> None:
        super().setUp()
        self.environment = {name: value for name, value in self.environment.items() if not name.startswith("GIT_")}
        self.environment.update(GIT_CONFIG_GLOBAL=os.devnull, LC_ALL="C")
        self.out = self.folder / "last night's \"run\""
        for name in ("broken", "sound"):
            self.write(f"{name}.cl", kernel(name))
        write_driver(self.folder, **FAULTY)
        self.assertEqual(self.command("make").code, 0)
        self.assert_run(self.run_kernels("--icd", LIBRARY), 1, {"broken/broken": "fail", "sound/sound": "pass"})
        shutil.rmtree(self.kernels)

    def git(self, *arguments: str | Path) -> str:
        run = self.command("git", "-c", "user.name=test", "-c", "user.email=", *arguments)
        self.assertEqual(run.code, 0, run.stdout + run.stderr)
        return run.stdout + run.stderr

    def start_bisection(self, *history: dict[str, str]) -> None:
        self.git("init")
        for number, driver in enumerate(history):
            write_driver(self.folder, **driver)
            self.git("add", "Makefile", "driver.c")
            self.git("commit", "--allow-empty", "--message", f"commit {number}")
        self.git("bisect", "start", "HEAD", f"HEAD~{len(history) - 1}")

    def judge(self, driver: dict[str, str], *options: str) -> Run:
        write_driver(self.folder, **driver)
        return self.command(*BISECT, "--build", "make", self.out, *options)

    def test_git_finds_the_first_faulty_commit_past_those_that_cannot_be_tested(self) -> None:
        # git starts in the middle, among the four that it must skip.
        self.start_bisection(GOOD, GOOD, UNBUILDABLE, UNLOADABLE, UNBUILDABLE, UNLOADABLE, GOOD, FAULTY, FAULTY)
        output = self.git("bisect", "run", *BISECT, "--build", "make", self.out)
        self.assertEqual(self.git("log", "-1", "--format=%s", "refs/bisect/bad"), "commit 7\n")
        self.assertIn("is the first bad commit", output)
        self.assertRegex(self.git("bisect", "log"), r"# skip: \[\w+\] commit [2-5]")

    def test_each_kind_of_commit_has_its_exit_code(self) -> None:
        for name, driver, code in [("good", GOOD, 0),
                                   ("faulty", FAULTY, 1),
                                   ("another fault in the same case", {"fault": "crash"}, 1),
                                   ("a fault in a case that passed", {"fault": "corrupt", "match": "sound"}, 0),
                                   ("does not build, and leaves the last library", UNBUILDABLE, 125),
                                   ("does not load", UNLOADABLE, 125),
                                   ("shows no device", {"statement": "return 0"}, 125),
                                   ("crashes while it loads", {"fault": "crash-listing"}, 125),
                                   ("refuses the launch for lack of memory", {"fault": "no-resources"}, 125)]:
            with self.subTest(name):
                run = self.judge(driver)
                self.assertEqual(run.code, code, run.stdout + run.stderr)
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_a_known_fault_counts_only_where_it_is_the_only_one(self) -> None:
        self.write("broken.cl", kernel("broken"))
        self.write("old (1).cl", kernel("old"))
        baseline = self.write("baseline.csv", "old%20(1)/old,Fail\n")
        self.judge({"fault": "corrupt"})
        self.assertEqual(self.run_kernels("--icd", LIBRARY, "--baseline", baseline, "--overwrite").code, 1)
        only_the_old = {"fault": "corrupt", "match": "void old"}
        self.assertEqual(self.judge(only_the_old).code, 0)
        self.assertEqual(self.judge(only_the_old, "--", "--filter", "old*").code, 1)

    def test_a_crash_on_a_kernel_that_is_never_launched_can_be_bisected(self) -> None:
        self.write("invalid.cl", kernel(value="absent"))
        self.assertEqual(self.judge({"fault": "crash-build"}).code, 1)
        self.assertEqual(self.run_kernels("--icd", LIBRARY, "--overwrite").code, 1)
        self.assertEqual([self.judge(driver).code for driver in ({"fault": "crash-build"}, GOOD)], [1, 0])

    def test_a_driver_that_shows_a_device_and_cannot_use_it_is_skipped_whatever_the_options(self) -> None:
        self.assertEqual(self.judge({"fault": "no-queue"}, "--", "--filter", "broken/*").code, 125)

    def test_a_fault_that_is_excused_is_not_gone(self) -> None:
        self.assertEqual(self.judge(FAULTY, "--", "--flakes", str(self.write("flakes.txt", "broken"))).code, 1)

    def test_no_build_command_is_needed(self) -> None:
        self.assertEqual(self.command(*BISECT, self.out).code, 1)
        (self.folder / LIBRARY).unlink()
        self.assertEqual(self.command(*BISECT, self.out).code, 125)

    def test_a_usage_error_is_no_verdict_on_the_commit(self) -> None:
        mistakes: list[list[str | Path]] = [[], [self.out, "--wrong"], ["absent"], [self.out, "--", "--wrong"],
                                            [self.out, "--", "--filter", "sound/*"],
                                            [self.out, "--", "--flakes", "absent"],
                                            [self.out, "--clverdict", "./absent"]]
        for arguments in mistakes:
            with self.subTest(arguments):
                run = self.command(*BISECT, *arguments)
                self.assertEqual(run.code, 128, run.stderr)
                self.assertNotIn("Traceback", run.stderr)

    def test_a_usage_error_ends_the_bisection_with_no_commit_marked(self) -> None:
        self.start_bisection(GOOD, GOOD, FAULTY, FAULTY)
        before = self.git("bisect", "log")
        self.assertNotEqual(self.command("git", "bisect", "run", *BISECT, "absent").code, 0)
        self.assertEqual(self.git("bisect", "log"), before)
