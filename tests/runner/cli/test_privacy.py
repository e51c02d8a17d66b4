"""No source can read the user's other files, or get them into results."""
import ctypes
import json
import shutil
import tarfile
import unittest

from harness import CLVERDICT, POCL, SHIM, EndToEnd, kernel

SECRET = "hunter2_is_the_password"
HAS_LANDLOCK = ctypes.CDLL(None).syscall(444, None, 0, 1) > 0


class Privacy(EndToEnd):
    def setUp(self) -> None:
        super().setUp()
        self.private = self.folder / "private"
        self.private.mkdir()
        for name in ("notes.txt", "keys.h"):
            (self.private / name).write_text(SECRET + "\n")

    def run_on(self, path, *options):
        run = self.clverdict("run", path, "--out", self.out, "--overwrite", *options)
        for file in self.out.iterdir():
            self.assertNotIn(SECRET, file.read_text(), file.name)
        self.assertNotIn(SECRET, run.stdout + run.stderr)
        return run

    def verdicts_of_rows(self, *starts, options=()):
        rows = "".join(json.dumps({"kernel_code": f"{start}\n{kernel()}"}) + "\n" for start in starts)
        return [result["verdict"] for result in self.run_on(self.write("rows.jsonl", rows), *options).results]

    def test_a_row_includes_only_from_its_own_tree_and_from_the_users_folders(self) -> None:
        self.write("own.h", "")
        self.write("notes.txt", SECRET)
        (self.kernels / "link.h").symlink_to(self.private / "keys.h")
        self.assertEqual(self.verdicts_of_rows('// #include "../private/notes.txt"',
                                               '#if 0\n#include "../private/notes.txt"\n#endif',
                                               '#include "own.h"'), ["pass"] * 3)
        self.write(".git/hidden.h", SECRET)
        refused = ('#include ".git/hidden.h"', '#include "../private/keys.h"',
                   f'#include "{self.private}/keys.h"', '#include "link.h"',
                   '#include "notes.txt"', '// clverdict: options -I../private\n#include "keys.h"')
        self.assertEqual(self.verdicts_of_rows(*refused), ["skip"] * len(refused))
        again = self.clverdict("check", "--replay", self.out)
        self.assertEqual(again.stdout.count(": skip: it includes a file outside"), len(refused))

        (self.private / "table.txt").write_text("")
        self.assertEqual(self.verdicts_of_rows('#include "table.txt"', options=("-I", self.private)), ["pass"])

    def test_a_row_includes_from_its_datasets_folder_whatever_the_current_one(self) -> None:
        self.write("set/inc/n.h", "#define N 1\n")
        starts = ('#include "inc/n.h"', '// clverdict: options -I inc\n#include "n.h"')
        rows = self.write("set/rows.jsonl", "".join(
            json.dumps({"kernel_code": f"{start}\n{kernel(value='in[i] + N')}"}) + "\n" for start in starts))
        with tarfile.open(self.folder / "all.tar", "w") as archive:
            archive.add(self.kernels, "k")
        self.write("inc/n.h", "#error the current folder's\n")
        for folder, path in ((self.folder, rows), (self.kernels, "."), (rows.parent, rows.name),
                             (self.private, "../kernels/set"), (self.kernels, "../all.tar")):
            with self.subTest(folder=folder, path=path):
                run = self.command("env", "-C", folder, CLVERDICT, "run", path, "--out", self.out, "--overwrite")
                self.assertEqual([result["verdict"] for result in run.results], ["pass"] * 2)
                self.assertEqual(self.clverdict("check", "--replay", self.out).code, 0)

    def test_an_archive_includes_only_its_own_files(self) -> None:
        self.write("inc/table.txt", "")
        self.write("src/own.cl", '#include "../inc/table.txt"\n' + kernel())
        self.write("src/other.cl", f'#include "{self.private}/keys.h"\n' + kernel())
        self.write("src/test.program_test", f"[config]\nprogram_source_file: {'../' * 12}{self.private}/keys.h\n")
        with tarfile.open(self.folder / "all.tar", "w") as archive:
            archive.add(self.kernels, "k")
        verdicts = [result["verdict"] for result in self.run_on(self.folder / "all.tar").results]
        self.assertEqual(verdicts, ["skip", "pass", "error"])

    def test_a_loose_file_may_also_include_headers_from_elsewhere(self) -> None:
        (self.folder / "common.h").write_text("")
        self.write(".env", SECRET)
        for name, file in (("a", "../common.h"), ("b", self.folder / "common.h"), ("c", "../private/notes.txt"),
                           ("d", ".env")):
            self.write(f"{name}.cl", f'#include "{file}"\n' + kernel())
        self.assertEqual([result["verdict"] for result in self.run_on(self.kernels).results],
                         ["pass", "pass", "skip", "skip"])

    @unittest.skipUnless(HAS_LANDLOCK, "this system has no Landlock")
    def test_a_driver_cannot_read_what_only_it_is_told_to(self) -> None:
        self.write("a.cl", f"// clverdict: options -include {self.private}/notes.txt\n" + kernel())
        self.assertEqual(self.run_on(self.kernels).verdicts, {"a/k": "skip"})
        self.assertIn(SECRET, self.clverdict("check", self.kernels, "--no-sandbox").stdout)

    @unittest.skipUnless(HAS_LANDLOCK, "this system has no Landlock")
    def test_a_driver_cannot_write_outside_its_own_folder(self) -> None:
        mark = self.private / "mark"
        self.write("a.cl", kernel())
        self.show_drivers(POCL)
        self.environment.update(POCL_TRACING="text", POCL_TRACING_OPT=str(mark))

        def traces_a_launch(*options):
            mark.write_text("")
            self.run_kernels(*options)
            return "ndrange" in mark.read_text()

        self.assertFalse(traces_a_launch())
        self.assertTrue(traces_a_launch("--no-sandbox"))
        self.environment["CLVERDICT_SANDBOX_ALLOW"] = str(self.private)
        self.assertTrue(traces_a_launch())

    def test_a_driver_that_is_not_installed_still_works(self) -> None:
        self.write("a.cl", kernel())
        self.use_shim("", POCL)
        self.show_drivers()
        self.assert_run(self.run_kernels("--icd", shutil.copy(SHIM, self.folder)), 0, {"a/k": "pass"})
