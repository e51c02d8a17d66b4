"""Devices elsewhere: the driver's worker behind --launcher."""
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from harness import BUILD, CLVERDICT, OCLGRIND, POCL, SHIM, EndToEnd, Run, kernel
from lit_harness import CHECK_PASSES, LIT, statuses_in, two_line_config
from loopback_sshd import SSHD, loopback_sshd

HERE = Path(__file__).resolve().parent
PRINTS = 'kernel void k(global const uint *in) {\n  if (get_global_id(0) == 0) printf("%u\\n", in[0]);\n}\n'


def processes_with(text: str) -> list[str]:
    """Those that were started with it in their environment."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if text.encode() in (process / "environ").read_bytes():
                found.append(process.name)
        except OSError:
            pass
    return found


class Launched(EndToEnd):
    """Only the other side has a driver, and it has a temporary folder of its own."""

    def setUp(self) -> None:
        super().setUp()
        self.there = self.folder / "there"
        self.there.mkdir()
        self.variables = {"TMPDIR": str(self.there), "OCL_ICD_VENDORS": self.environment["OCL_ICD_VENDORS"]}
        self.show_drivers()
        self.link: list[str] = []
        self.choice: list[str] = []

    def shim(self, fault: str, **settings: str) -> None:
        self.choice = ["--icd", SHIM]
        for name, value in {"fault": fault, "driver": OCLGRIND, **settings}.items():
            self.variables[f"CLVERDICT_SHIM_{name.upper()}"] = value

    def use_faulty_link(self, fault: str, trigger: str = "doomed", once: str = "") -> None:
        self.link = [sys.executable, "-IS", str(HERE / "faulty_link.py"), fault, trigger, once]

    def launcher(self) -> str:
        return shlex.join([*self.link, "env", *(f"{name}={value}" for name, value in self.variables.items())])

    def options(self) -> list[str]:
        return ["--launcher", self.launcher(), *self.choice]

    def run_there(self, *arguments: str | Path) -> Run:
        run = self.run_kernels("--jobs", "1", *self.options(), *arguments)
        self.assert_nothing_is_left()
        return run

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + 20
        while not condition() and time.monotonic() < deadline:
            time.sleep(0.02)

    def assert_nothing_is_left(self) -> None:
        def left() -> list[str]:
            return processes_with(f"TMPDIR={self.there}") + os.listdir(self.there)

        self.wait_until(lambda: not left())
        self.assertEqual(left(), [])

    def check_that_a_hung_worker_goes_with_clverdict(self, ending: signal.Signals) -> None:
        mark = self.folder / "marks" / ending.name
        mark.parent.mkdir(exist_ok=True)
        self.shim("hang", mark=str(mark))
        self.write("a.cl", kernel())
        with subprocess.Popen([CLVERDICT, "check", self.kernels / "a.cl", "--timeout", "600", *self.options()],
                              env=self.environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as runner:
            self.wait_until(mark.is_symlink)
            running = processes_with(f"TMPDIR={self.there}")
            runner.send_signal(ending)
        self.assertIn(os.readlink(mark), running)
        self.assert_nothing_is_left()


class Judging(Launched):
    def test_the_device_is_the_other_sides(self) -> None:
        self.assertEqual(self.clverdict("devices").code, 2)
        there = self.clverdict("devices", *self.options())
        self.assertEqual((there.code, there.stdout), (0, self.clverdict("devices", "--icd", OCLGRIND).stdout))

    def test_printed_text_large_buffers_and_images_arrive_whole(self) -> None:
        self.write("prints.cl", PRINTS)
        self.write("large.cl", "// clverdict: launch global=32768 local=64\n" + kernel())
        self.write("image.cl", "kernel void k(read_only image2d_t in, global int *out) {\n"
                   "  out[get_global_id(0)] = get_image_width(in) + 100 * get_image_height(in);\n}\n")
        self.assert_run(self.run_there(), 0, {"image/k": "pass", "large/k": "pass", "prints/k": "pass"})
        self.shim("chatter")
        self.assert_run(self.run_there("--filter", "prints/k"), 1, {"prints/k": "fail"})

    def test_included_files_are_copied(self) -> None:
        hide = ["unshare", "--map-root-user", "--mount", "sh", "-c",
                f'mount -t tmpfs none {self.kernels} && mount -t tmpfs none {self.scratch} && exec "$@"', "sh"]
        for name in ("a", "b"):
            self.write(f"{name}.cl", f'#include "sub/{name}.h"\n#include <far.h>\n' + kernel(value="in[i] * N + FAR"))
            self.write(f"sub/{name}.h", f'#include "../{name}_value.h"\n')
            self.write(f"{name}_value.h", f"#define N {ord(name)}\n")
        far = self.write("with space/far.h", "#define FAR 7\n")
        self.write("absolute.cl", f'#include "{far}"\n' + kernel(value="in[i] + FAR"))
        self.assert_run(self.run_there("-I", far.parent), 0, {"a/k": "pass", "absolute/k": "pass", "b/k": "pass"})
        if self.command(*hide, "true").code != 0:
            self.skipTest("hiding our files needs a mount namespace")
        self.link = hide
        run = self.run_there("-I", far.parent)
        self.assert_run(run, 2, {"a/k": "pass", "absolute/k": "error", "b/k": "pass"})
        self.assertIn(f"{far} is missing or differs", run["absolute/k"]["reason"])

    def test_a_build_log_names_our_files(self) -> None:
        self.write("a.cl", '#include "a.h"\n' + kernel())
        header = self.write("a.h", "constant int spoilt = 1;\n")
        self.shim("", replace='#include "a.h"', **{"with": '#define spoilt 1\n#include "a.h"'})
        self.assertIn(f"CL_BUILD_PROGRAM_FAILURE: {header}:1:", self.run_there()["a/k"]["reason"])

    def test_the_drivers_variables_go_along_and_its_cache_stays_off(self) -> None:
        self.environment.update(POCL_WORK_GROUP_METHOD="loops", POCL_AFFINITY="1")
        self.link = ["env", "-i", "PATH=" + os.environ["PATH"]]
        self.variables.update(POCL_AFFINITY="0", POCL_KERNEL_CACHE="1", POCL_CACHE_DIR=str(self.there))
        self.write("a.cl", "// clverdict: launch global=4 local=4\n" + kernel())
        self.assert_run(self.run_there("--icd", POCL, "--no-sandbox"), 0, {"a/k": "pass"})
        (device,) = json.loads((self.out / "run.json").read_text())["devices"]
        self.assertEqual((device["environment"], device["launcher"]),
                         ({"POCL_AFFINITY": "0", "POCL_WORK_GROUP_METHOD": "loops"}, self.launcher()))


class Faults(Launched):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.cl", kernel("doomed"))
        self.write("b.cl", kernel())

    def test_a_crash_keeps_its_signal_and_the_connection(self) -> None:
        logins = self.folder / "logins"
        self.link = ["sh", "-c", f'echo >> {logins}; exec "$@"', "sh"]
        self.shim("crash", match="doomed")
        run = self.run_there()
        self.assert_run(run, 1, {"a/doomed": "crash", "b/k": "pass"})
        self.assertIn("SIGSEGV", run["a/doomed"]["reason"])
        # One to list the devices, and one for the job.
        self.assertEqual(logins.read_text(), "\n\n")

    def test_a_worker_that_is_killed_there_is_no_fault(self) -> None:
        self.shim("kill", match="doomed")
        self.assert_run(self.run_there(), 2, {"a/doomed": "error", "b/k": "pass"})

    def test_the_limits_are_on_the_worker_and_not_on_the_launcher(self) -> None:
        self.use_faulty_link("cut", trigger="never sent")
        for fault, limit in ("spin", "s of CPU time"), ("hang", "s of waiting"):
            with self.subTest(fault):
                self.shim(fault, match="doomed")
                run = self.run_there("--timeout", "0.1")
                self.assert_run(run, 1, {"a/doomed": "timeout", "b/k": "pass"})
                self.assertIn(limit, run["a/doomed"]["reason"])

    def test_a_hung_worker_goes_with_clverdict(self) -> None:
        self.check_that_a_hung_worker_goes_with_clverdict(signal.SIGKILL)
        self.check_that_a_hung_worker_goes_with_clverdict(signal.SIGTERM)

    def test_a_bad_connection_is_an_error_and_the_run_goes_on(self) -> None:
        self.shim("hang-build", match="doomed")
        for fault, words in (("cut", "exit status 255; it said: Connection reset by peer"),
                             ("garble-reply", "changed bytes"), ("garble-request", "its input was garbled"),
                             ("silence", "silent for 2 s")):
            with self.subTest(fault):
                self.use_faulty_link(fault)
                self.environment["CLVERDICT_LAUNCHER_TIMEOUT"] = "2" if fault == "silence" else ""
                run = self.run_there()
                self.assert_run(run, 2, {"a/doomed": "error", "b/k": "pass"})
                self.assertIn(words, run["a/doomed"]["reason"])
                self.assertIn("lost-connection", json.dumps(run.details))

    def test_after_one_loss_the_case_is_tried_again_with_its_files(self) -> None:
        self.write("a.cl", '#include "a.h"\n' + kernel("doomed", "in[i] + VALUE"))
        self.write("a.h", "#define VALUE 5\n")
        self.use_faulty_link("cut", once=str(self.folder / "was_cut"))
        self.assert_run(self.run_there(), 0, {"a/doomed": "pass", "b/k": "pass"})
        self.assertTrue((self.folder / "was_cut").exists())

    def test_after_one_loss_a_probe_is_tried_again(self) -> None:
        self.write("a.cl", "#ifdef A_VENDORS_MACRO\n#error\n#endif\n" + kernel())
        for trigger in "clverdict_probe", "A_VENDORS_MACRO":
            self.use_faulty_link("cut", trigger, once=str(self.folder / trigger))
            self.assert_run(self.run_there(), 0, {"a/k": "pass", "b/k": "pass"})
            self.assertTrue((self.folder / trigger).exists())

    def test_a_tight_limit_there_stops_the_command(self) -> None:
        for limit in "-s 1024", "-n 100":
            run = self.clverdict("devices", "--launcher", f"ulimit {limit}; {self.launcher()}")
            self.assertEqual(run.code, 2)
            self.assertRegex(run.stderr, f"on the launcher's side, .*`ulimit {limit[:2]}` is {limit[3:]}")


class Starting(Launched):
    def refusal(self, *arguments: str | Path) -> str:
        run = self.clverdict("devices", *arguments)
        self.assertEqual((run.code, run.stdout), (2, ""))
        return run.stderr

    def test_a_banner_is_passed_over(self) -> None:
        banner = r"printf 'Welcome\r\n\0\377 no end of line'; echo 'Last login' >&2; "
        self.assertEqual(self.clverdict("devices", "--launcher", banner + self.launcher()).code, 0)

    def test_the_worker_may_lie_elsewhere(self) -> None:
        worker = self.folder / "my worker"
        self.assertRegex(self.refusal(*self.options(), "--worker", worker),
                         "did not start .*my worker .--worker .*exit status 127.*No such file")
        shutil.copy(BUILD / "bin/clverdict-driver", worker)
        self.assertEqual(self.clverdict("devices", *self.options(), "--worker", worker).code, 0)
        self.assertIn("give --launcher too", self.refusal("--worker", worker))

    def test_another_protocol_is_refused(self) -> None:
        self.assertRegex(self.refusal("--launcher", "echo clverdict-driver speaks protocol 0.1; true"),
                         r"speaks protocol 0\.1, and this clverdict speaks 1\.\w+\. Build the worker")

    def test_a_command_that_would_start_the_worker_here_is_refused(self) -> None:
        for command, cause in (("", "is empty"), (" ", "is empty"), ("false;", "must not end"),
                               ("true && ", "must not end")):
            self.assertIn(cause, self.refusal("--launcher", command))

    def test_a_launcher_that_starts_nothing(self) -> None:
        self.assertIn("exit status 0", self.refusal("--launcher", "true"))
        self.assertIn("changed bytes", self.refusal("--launcher", "cat /dev/zero; true"))
        self.environment["CLVERDICT_LAUNCHER_TIMEOUT"] = "1"
        self.assertIn("silent for 1 s", self.refusal("--launcher", "cat; true"))
        self.assertIn("not answered after 1 s", self.refusal("--launcher", "while echo wait; do sleep 0.1; done; true"))
        self.environment["CLVERDICT_LAUNCHER_TIMEOUT"] = "soon"
        self.assertIn("must be a number of seconds", self.refusal(*self.options()))


class Commands(Launched):
    def test_a_fault_is_replayed_and_shrunk_only_through_a_launcher_that_is_given(self) -> None:
        self.write("a.cl", kernel())
        self.shim("corrupt")
        self.assert_run(self.run_there(), 1, {"a/k": "fail"})
        replay: list[str | Path] = ["check", "--replay", self.out]
        repro: list[str | Path] = ["repro", self.out, "a/k", "--out", self.folder / "bug", "--seconds", "2"]
        for command, code in (replay, 1), (repro, 0):
            with self.subTest(command[0]):
                here = self.clverdict(*command)
                self.assertEqual(here.code, 2)
                self.assertIn("the run used --launcher 'env TMPDIR=", here.stderr)
                there = self.clverdict(*command, *self.options())
                self.assertEqual(there.code, code, there.stderr)
                self.assertIn(f" --launcher '{self.launcher()}'", there.stdout)
        self.assertTrue((self.folder / "bug/repro.c").exists())
        self.assert_nothing_is_left()

    def test_a_hunt(self) -> None:
        run = self.clverdict("hunt", "--out", self.out, "--seed", "1", "--kernels", "2", "--jobs", "2", *self.options())
        self.assertEqual(run.code, 0, run.stderr)
        self.assertIn("pass", run.verdicts.values())
        self.assert_nothing_is_left()

    def test_a_benchmark_is_timed_there(self) -> None:
        self.shim("ticks:2000")
        self.write("a.cl", "// clverdict: launch global=8 local=4\n" + kernel())
        run = self.clverdict("bench", self.kernels, "--benchmark_format=json", "--benchmark_min_time=0.0001",
                             *self.options())
        self.assertEqual(run.code, 0, run.stderr)
        self.assertAlmostEqual(json.loads(run.stdout)["benchmarks"][0]["real_time"], 2000)

    def test_lit(self) -> None:
        self.write("lit.cfg.py", two_line_config(HERE.parents[2]))
        self.write("a.cl", CHECK_PASSES + kernel())
        run = self.command(*LIT, "-v", f"--param=build={BUILD}", f"--param=launcher={self.launcher()}", self.kernels)
        self.assertEqual((run.code, statuses_in(run.stdout)), (0, {"a.cl": "PASS"}), run.stdout + run.stderr)

    def test_a_sweep_says_why_not(self) -> None:
        run = self.clverdict("sweep", "exp", "--out", self.out, *self.options())
        self.assertEqual(run.code, 2)
        self.assertIn("memory that it shares with the worker", run.stderr)


class OverSsh(Launched):
    def setUp(self) -> None:
        if not SSHD.exists():
            self.skipTest("this needs openssh-server")
        super().setUp()
        (self.folder / "ssh").mkdir()
        self.link = self.enterContext(loopback_sshd(self.folder / "ssh"))

    def test_verdicts_with_and_without_a_terminal(self) -> None:
        self.write("a.cl", kernel("doomed"))
        self.write("b.cl", '#include "b.h"\n' + kernel(value="in[i] + VALUE"))
        self.write("b.h", "#define VALUE 5\n")
        self.write("prints.cl", PRINTS)
        self.shim("crash", match="doomed")
        for flags in [], ["-tt", "-e", "none"]:
            with self.subTest(flags):
                self.link[1:1] = flags
                run = self.run_there()
                self.assert_run(run, 1, {"a/doomed": "crash", "b/k": "pass", "prints/k": "pass"})
                self.assertIn("SIGSEGV", run["a/doomed"]["reason"])

    def test_a_hung_worker_goes_with_clverdict(self) -> None:
        self.check_that_a_hung_worker_goes_with_clverdict(signal.SIGKILL)
