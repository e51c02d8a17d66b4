"""Every command that uses a driver agrees on who is to blame: the driver, the host or nobody."""
import shlex
import shutil
import subprocess

from harness import CLVERDICT, OCLGRIND, POCL, EndToEnd, json_lines, kernel

STORES_A_NUMBER = "// clverdict: launch global=64 local=64\n" + kernel(value="7")
FILLS_PRIVATE_ARRAY = """// clverdict: launch global=1 local=1
kernel void k(global const uint *in, global uint *out) {
  uint a[200000];
  for (uint i = 0; i < 200000; ++i) a[i] = i * in[0];
  out[0] = a[in[1] % 200000];
}
"""
NEEDS_CONSTANTS = """kernel void k(global uint *out) {
  local uint shared;
  if (get_local_id(0) == 0) shared = 7;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = shared;
}
"""
FAULTS = {"fail", "build-error", "crash", "timeout"}


class Blame(EndToEnd):
    def setUp(self) -> None:
        super().setUp()
        self.file = self.write("a.cl", STORES_A_NUMBER)
        self.earlier = self.folder / "earlier"

    def record_fault(self, fault, driver=OCLGRIND):
        """Gives `repro` something to start from."""
        self.use_shim(fault, driver)
        run = self.clverdict("run", self.file, "--out", self.earlier, "--overwrite", "--timeout", "0.3")
        self.assertEqual(run.code, 1, run.stderr)

    def each_command(self, prefix=""):
        """Yields what each command did, and the verdicts that it gave. `prefix` is shell code to run before it."""
        out, brief = ("--out", self.out), ("--timeout", "0.3")
        for words in (("run", self.file, *out, *brief),
                      ("check", self.file, *brief),
                      ("hunt", self.file, "--kernels", "1", "--no-shrink", *out, *brief),
                      ("sweep", "fabs", "--samples", "64", *out, *brief),
                      ("bench", self.file, "--benchmark_min_time=0.01", *out, *brief),
                      ("repro", self.earlier, "a/k", "--seconds", "4", *out)):
            shutil.rmtree(self.out, ignore_errors=True)
            run = self.command("/bin/bash", "-c", f"{prefix} {shlex.join(map(str, [CLVERDICT, *words]))}")
            verdicts = {result["verdict"] for result in run.results}
            if words[0] == "check":
                verdicts = {line.split(": ")[1] for line in run.stdout.splitlines() if line.startswith("a/k: ")}
            if words[0] == "repro" and (self.out / "repro.cl").exists():
                verdicts = {verdict for verdict in FAULTS if f"): {verdict}: " in run.stdout}
            yield words[0], run, verdicts

    def assert_host_is_blamed(self, cause, prefix=""):
        for command, run, verdicts in self.each_command(prefix):
            with self.subTest(command=command):
                self.assertEqual((run.code, verdicts & FAULTS), (2, set()), run.stdout + run.stderr)
                self.assertRegex(f"{run.stdout}{run.stderr}{run.results}", cause)

    def test_a_fault_of_the_driver(self) -> None:
        for fault, verdict in (("corrupt:0x20000000", "fail"), ("refuse", "fail"), ("refuse-build", "build-error"),
                               ("crash", "crash"), ("crash-build", "crash"), ("spin", "timeout")):
            self.record_fault(fault)
            for command, run, verdicts in self.each_command():
                with self.subTest(fault=fault, command=command):
                    self.assertEqual((run.code, verdicts), (0 if command == "repro" else 1, {verdict}),
                                     run.stdout + run.stderr)

    def test_a_lack_of_resources_is_nobodys_fault(self) -> None:
        self.record_fault("crash")
        self.use_shim("no-resources")
        for command, run, verdicts in self.each_command():
            with self.subTest(command=command):
                self.assertEqual((run.code, verdicts), (2, set() if command == "repro" else {"skip"}))

    def test_a_kill_from_outside(self) -> None:
        self.record_fault("crash")
        self.use_shim("kill")
        self.assert_host_is_blamed("killed from outside")

    def test_one_kill_costs_nothing(self) -> None:
        self.use_shim("kill", once=str(self.folder / "killed"))
        run = self.run_kernels()
        self.assertTrue((self.folder / "killed").exists())
        self.assert_run(run, 0, {"a/k": "pass"})
        self.assertNotIn("flaky", run["a/k"])

    def test_a_driver_that_can_run_nothing(self) -> None:
        self.record_fault("crash")
        for fault, cause in (("crash", "SIGSEGV(.|\n)*about to crash"), ("corrupt", "its result is wrong")):
            self.use_shim(fault, probes="1")
            self.assert_host_is_blamed("cannot run a trivial kernel.*" + cause)

    def test_a_broken_installation_or_host_of_pocl(self) -> None:
        self.record_fault("refuse", POCL)
        self.use_shim("", POCL)
        for prefix, cause in (("POCL_EXTRA_BUILD_FLAGS=-Dkernel=@", "cannot run a trivial kernel(.|\n)*error"),
                              ("ulimit -f 200;", "ulimit -f"), ("ulimit -s 1024;", "ulimit -s"),
                              ("ulimit -v 350000;", "ulimit -v")):
            with self.subTest(prefix):
                self.assert_host_is_blamed(cause, prefix)

    def test_temporary_files_that_cannot_be_run(self) -> None:
        mount = f"mount -t tmpfs -o noexec none {self.scratch}"
        if subprocess.run(["unshare", "-rm", "sh", "-c", mount], capture_output=True).returncode != 0:
            self.skipTest("no mount namespace can be had")
        self.record_fault("refuse", POCL)
        self.use_shim("", POCL)
        self.assert_host_is_blamed("noexec", f"""unshare -rm sh -c '{mount} && exec "$@"' sh""")

    def test_a_tight_limit_excuses_a_crash_and_no_wrong_value(self) -> None:
        sound = self.write("b.cl", kernel(value="in[i] + 1"))
        command = f"ulimit -v 8000000; {shlex.quote(str(CLVERDICT))} check {self.file} {sound}"
        for fault, code, verdict in (("", 0, "pass"), ("corrupt", 1, "fail"), ("crash", 2, "error")):
            with self.subTest(fault):
                self.use_shim(fault, match="= 7")
                run = self.command("bash", "-c", command)
                self.assertEqual(run.code, code)
                self.assertRegex(run.stdout, f"a/k: {verdict}(.|\n)*b/k: pass")

    def test_workers_get_the_usual_stack_whatever_ours_is(self) -> None:
        self.show_drivers(POCL)
        self.write("a.cl", FILLS_PRIVATE_ARRAY)
        run = self.command("bash", "-c", f"ulimit -S -s 512; {shlex.quote(str(CLVERDICT))} check {self.file}")
        self.assertEqual(run.code, 0, run.stdout + run.stderr)
        self.assertIn("a/k: pass", run.stdout)

    def test_a_corrupted_probe_makes_no_kernel_undefined(self) -> None:
        self.write("a.cl", NEEDS_CONSTANTS)
        self.assert_run(self.run_kernels(), 0, {"a/k": "pass"})
        for seed in range(4):
            self.use_shim("corrupt", probes="1", match="(CLK_", seed=str(seed))
            self.assert_run(self.run_kernels(), 2, {"a/k": "error"})

    def test_max_failures_stops_a_run_that_can_be_resumed(self) -> None:
        for name in "bcdef":
            self.write(f"{name}.cl", kernel(value="in[i] + 1" if name == "b" else "in[i] + 99"))
        self.use_shim("corrupt", match="99")
        stopped = self.run_kernels("--max-failures", "2")
        self.assert_run(stopped, 1, {"a/k": "pass", "b/k": "pass", "c/k": "fail", "d/k": "fail"})
        self.assertIn("--resume", stopped.stdout)
        self.assertEqual((self.out / "failures.csv").read_text(), "c/k,Fail\nd/k,Fail\n")

        resumed = self.run_kernels("--resume", "--max-failures", "2")
        self.assertEqual((resumed.code, len(json_lines(self.out / "results.jsonl"))), (1, 6))
        self.assertNotIn("Stopped", resumed.stdout)
        self.assertIn("had finished", self.run_kernels("--resume").stdout)
