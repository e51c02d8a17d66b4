"""Plans are kept between runs, and a run gives the same results whatever the cache holds."""
import fcntl
import os
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any, Callable

from harness import CLVERDICT, EndToEnd, Run, kernel

OUT_OF_BOUNDS = "kernel void k(global int *out) {\n  int a[2] = {0, 0};\n  out[0] = a[get_global_id(0) + 2];\n}\n"


class Cache(EndToEnd):
    def setUp(self) -> None:
        super().setUp()
        self.plans = self.cache / "clverdict" / "plans"
        self.write("a.cl", kernel())

    def entries(self) -> list[Path]:
        return sorted(path for path in self.plans.glob("*") if path.name not in ("size", "draft", "notes"))

    def cases(self) -> list[dict[str, Any]]:
        return [{**case, "seconds": 0} for case in self.read_cases()]

    def needs_reference(self, *arguments: str | Path) -> bool:
        with self.counting_workers() as started:
            self.assertIn(self.run_kernels(*arguments).code, (0, 1))
        return started["clverdict-reference"] > 0

    def assert_as_without_cache(self, *arguments: str | Path) -> Run:
        run = self.run_kernels(*arguments)
        cases = self.cases()
        self.assertEqual((run, cases), (self.run_kernels("--no-cache", *arguments), self.cases()))
        return run

    def test_a_second_run_does_not_start_the_reference(self) -> None:
        self.write("undefined.cl", OUT_OF_BOUNDS)
        self.write("invalid.cl", "kernel void k(")
        self.write("macro.cl", "#ifdef cl_khr_fp64\n" + kernel() + "#endif\n")
        self.write("t.cltmpl", f"%for n in 1 2 3\n%case t/add${{n}}.uint\n{kernel('${kernel}', 'in[i] + ${n}')}%end\n")
        self.assertTrue(self.needs_reference())
        self.assertFalse(self.needs_reference())
        self.assert_as_without_cache()

    def test_no_cache_neither_reads_nor_writes(self) -> None:
        self.run_kernels("--no-cache")
        self.assertEqual(list(self.cache.iterdir()), [])
        self.run_kernels()
        self.assertTrue(self.needs_reference("--no-cache"))

    def test_a_drivers_answer_is_not_kept(self) -> None:
        self.assert_run(self.run_kernels(), 0, {"a/k": "pass"})
        self.use_shim("corrupt")
        self.assert_run(self.run_kernels(), 1, {"a/k": "fail"})
        self.assertFalse(self.needs_reference())

    def test_whatever_changes_a_plan_is_in_its_key(self) -> None:
        self.write("a.cl", "#ifndef N\n#define N 3\n#endif\n" + kernel(value="in[i] * N"))
        self.run_kernels()
        for arguments in ["--seed", "1"], ["-D", "N=5"]:
            self.assertTrue(self.needs_reference(*arguments))
            self.assert_run(self.assert_as_without_cache(*arguments), 0, {"a/k": "pass"})
        self.use_shim("none", preamble="#define N 7\n")
        self.assert_run(self.assert_as_without_cache(), 0, {"a/k": "pass"})
        (self.folder / "pins").write_text("files *.cl\nlaunch global=6 local=2\n")
        self.assertEqual(self.run_kernels("--directives", "pins")["a/k"]["work_items"], 6)

    def test_a_moved_file_is_found_but_its_diagnostics_name_the_new_place(self) -> None:
        self.run_kernels()
        self.kernels = self.kernels.rename(self.folder / "moved")
        self.assertFalse(self.needs_reference())
        self.write("b.cl", OUT_OF_BOUNDS)
        self.run_kernels()
        (self.kernels / "b.cl").rename(self.kernels / "c.cl")
        self.assertIn("c.cl", self.assert_as_without_cache().details[0]["diagnostic"])

    def test_included_files_count_even_where_they_were_missing(self) -> None:
        def write_header(name: str, value: int) -> None:
            self.write(name, f"#define N {value}\n")
            time.sleep(0.03)  # what is written while the reference reads is not trusted

        self.write("a.cl", '#include "n.h"\n' + kernel(value="in[i] * N"))
        for options, names in [("-I kernels/near -I kernels/far", "far/n.h far/n.h near/n.h"), ("", "n.h n.h")]:
            search = options.split()
            self.assert_run(self.run_kernels(*search), 2, {"a/k": "invalid"})
            for value, name in enumerate(names.split(), 2):
                write_header(name, value)
                self.assert_run(self.run_kernels(*search), 0, {"a/k": "pass"})
                self.assertFalse(self.needs_reference(*search))

    def test_another_build_of_the_reference_starts_afresh(self) -> None:
        self.run_kernels()
        copy = self.folder / "bin"
        copy.mkdir()
        for name in "clverdict", "clverdict-driver", "clverdict-reference":
            shutil.copy(CLVERDICT.with_name(name), copy)

        def new_entries() -> int:
            before = len(self.entries())
            self.assertEqual(self.command(copy / "clverdict", "check", self.kernels / "a.cl").code, 0)
            return len(self.entries()) - before

        self.assertEqual(new_entries(), 1)  # only which build it is
        code = bytearray((copy / "clverdict-reference").read_bytes())
        code[code.index(b"\x14\0\0\0\x03\0\0\0GNU\0") + 12] ^= 1  # the linker's hash
        (copy / "clverdict-reference").write_bytes(code)
        self.assertEqual(new_entries(), 3)

    def test_damage_costs_only_the_entries(self) -> None:
        self.run_kernels()
        self.assertEqual(len(self.entries()), 3)
        other = self.entries()[0].read_bytes()
        damages: list[Callable[[bytes], bytes]] = [lambda old: b"", lambda old: old[:-9], lambda old: other,
                                                   lambda old: old[:-9] + bytes([old[-9] ^ 4]) + old[-8:]]
        for damage in damages:
            for path in self.entries():
                path.write_bytes(damage(path.read_bytes()))
            for leftover in "size", "draft":
                (self.plans / leftover).write_text("as a kill may leave it")
            self.assertTrue(self.needs_reference())
            self.assertFalse(self.needs_reference())
            self.assert_run(self.run_kernels(), 0, {"a/k": "pass"})

    def test_a_folder_that_cannot_be_written_is_no_error(self) -> None:
        self.plans.mkdir(parents=True)
        with open(self.plans / "size", "w") as ledger:
            fcntl.flock(ledger, fcntl.LOCK_EX)  # as by a run that is suspended
            self.assert_run(self.run_kernels(), 0, {"a/k": "pass"})
        self.assertEqual(self.entries(), [])
        self.environment["XDG_CACHE_HOME"] = str(self.kernels / "a.cl")
        run = self.run_kernels()
        self.assertEqual((run.code, run.stderr), (0, ""))

    def test_a_disk_that_is_nearly_full_is_left_alone(self) -> None:
        namespace = ["unshare", "--map-root-user", "--mount"]
        if subprocess.run([*namespace, "true"], capture_output=True).returncode != 0:
            self.skipTest("it cannot mount a small disk")
        script = 'mount -t tmpfs -o size=8k none "$XDG_CACHE_HOME" && "$@" && find "$XDG_CACHE_HOME" -type f'
        run = self.command(*namespace, "sh", "-c", script, "sh", CLVERDICT, "check", self.kernels / "a.cl")
        self.assertEqual(run.code, 0, run.stderr)
        self.assertNotIn(str(self.cache), run.stdout)

    def test_two_runs_at_once_stay_within_the_bound(self) -> None:
        self.environment["CLVERDICT_CACHE_MIB"] = "1"
        self.plans.mkdir(parents=True)
        (self.plans / "notes").write_text("not an entry")
        os.utime(self.plans / "notes", (0, 0))
        for n in range(10):
            self.write(f"{n}.cl", "// clverdict: launch global=8192 local=64\n" + kernel(value=f"in[i] + {n}"))
        runs = [subprocess.Popen([CLVERDICT, "run", self.kernels, "--out", self.folder / seed, "--seed", seed],
                                 env=self.environment, stdout=subprocess.DEVNULL) for seed in "12"]
        self.assertEqual([run.wait() for run in runs], [0, 0])
        self.assertLess(len(self.entries()), 1 + 3 * 11)
        self.assertLessEqual(sum(path.stat().st_size for path in self.entries()), 1 << 20)
        self.assertTrue((self.plans / "notes").exists())
        self.assertEqual(set(self.assert_as_without_cache("--seed", "1").verdicts.values()), {"pass"})

    def test_a_bad_size_is_refused(self) -> None:
        self.environment["CLVERDICT_CACHE_MIB"] = "1G"
        run = self.run_kernels()
        self.assertEqual(run.code, 2)
        self.assertIn("CLVERDICT_CACHE_MIB", run.stderr)
