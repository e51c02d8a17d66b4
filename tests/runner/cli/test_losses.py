"""Nothing of the user's is replaced, dropped or cut short without a word."""
import json
import os
import shlex
import shutil
import zipfile

from harness import CLVERDICT, OCLGRIND, POCL, EndToEnd, kernel

NEEDS_N = kernel(value="in[i] + N")


class OwnFiles(EndToEnd):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.cl", kernel())

    def put(self, *names):
        for name in names:
            (self.out / name).parent.mkdir(parents=True, exist_ok=True)
            (self.out / name).write_text("mine")

    def assert_refused(self, run, *names):
        self.assertEqual(run.code, 2)
        for name in names:
            self.assertIn(name, run.stderr)
            self.assertEqual((self.out / name).read_text(), "mine")

    def test_a_report_of_the_users_is_neither_replaced_nor_removed(self) -> None:
        self.put("report.md")
        for _ in range(2):
            self.assertEqual(self.run_kernels().code, 0)
        self.assert_refused(self.clverdict("report", self.out, "--out", self.out), "report.md")

    def test_all_that_is_in_the_way_is_named(self) -> None:
        self.show_drivers(OCLGRIND, POCL)
        names = ("oclgrind-21.10/failures.csv", "index.html", "sources.txt")
        self.put(*names)
        self.assert_refused(self.run_kernels(), *names)

    def test_a_baseline_is_not_overwritten(self) -> None:
        self.run_kernels()
        (self.out / "failures.csv").write_text("b/k,Fail\n")
        self.assertEqual(self.run_kernels("--baseline", self.out / "failures.csv").code, 2)
        self.assertEqual((self.out / "failures.csv").read_text(), "b/k,Fail\n")

    def test_diff_refuses_an_old_run_that_was_cut_short(self) -> None:
        self.run_kernels()
        old = shutil.copytree(self.out, self.folder / "old")
        (old / "results.jsonl").write_text("")
        self.assertEqual(self.clverdict("diff", old, self.out).code, 2)

    def test_an_input_is_not_overwritten(self) -> None:
        rows = json.dumps({"kernel_code": kernel()}) + "\n"
        for holds_run in (False, True):
            self.out = self.folder / str(holds_run)
            self.out.mkdir()
            if holds_run:
                self.run_kernels()
            (self.out / "cases.jsonl").write_text(rows)
            self.assertEqual(self.clverdict("run", self.out / "cases.jsonl", "--out", self.out, "--overwrite").code, 2)
            self.assertEqual((self.out / "cases.jsonl").read_text(), rows)

    def test_a_shard_that_was_cut_short_does_not_merge_to_success(self) -> None:
        self.write("b.cl", kernel(value="99"))
        self.use_shim("corrupt", match="99")
        self.assertEqual(self.run_kernels().code, 1)
        first = (self.out / "results.jsonl").read_text().splitlines(keepends=True)[0]
        for rest in (first, ""):
            (self.out / "results.jsonl").write_text(rest)
            for words in (("report", self.out, "--out", self.folder / "all", "--overwrite"),
                          ("report", self.out, "--out", self.out), ("check", "--replay", self.out, "--failed")):
                run = self.clverdict(*words)
                self.assertEqual(run.code, 2)
                self.assertIn("cut short", run.stderr)

    def test_standard_output_that_is_full_closed_or_left(self) -> None:
        self.use_shim("corrupt")
        command = shlex.join([str(CLVERDICT), "run", str(self.kernels), "--out", str(self.out), "--overwrite"])
        for ending, code in (("> /dev/full", 2), (">&-", 2), ("| true; exit $PIPESTATUS", 1)):
            with self.subTest(ending):
                self.assertEqual(self.command("bash", "-c", f"{command} {ending}").code, code)
                self.assertTrue(json.loads((self.out / "run.json").read_text())["finished"])
                self.assertEqual((self.out / ".lock").read_text(), "")


class Folders(EndToEnd):
    def test_kernels_beside_results_are_read_and_the_results_are_not(self) -> None:
        for name in ("a.cl", "b.ocl", "sub/c.clc"):
            self.write(name, kernel())
        self.clverdict("run", self.kernels / "sub", "--out", self.kernels / "sub")
        self.out = self.kernels
        for _ in range(2):
            run = self.run_kernels()
            self.assert_run(run, 0, {"a/k": "pass", "b/k": "pass", "sub/c/k": "pass"})
            self.assertEqual(run.stderr, "")

    def test_files_that_are_none_of_our_business_are_passed_over(self) -> None:
        self.write("a.cl", kernel())
        self.write("tsconfig.json", '{\n  // a comment\n  "strict": true,\n}\n')
        self.write("settings.json", "// a comment\n[1, 2]")
        self.write("log.jsonl", "not JSON\n")
        self.write("empty.json", "")
        self.write("prices.csv", 'name,"price\n')
        self.write("broken.zip", "PK\3\4 and no more")
        self.write("notes.txt.gz", b"\x1f\x8b\x08 damaged")
        (self.kernels / "compile_commands.json").symlink_to("build/compile_commands.json")
        with zipfile.ZipFile(self.kernels / "pictures.zip", "w", zipfile.ZIP_DEFLATED) as pictures:
            pictures.writestr("a.png", os.urandom(1000))
            pictures.writestr("blank.bmp", bytes(200 << 20))
        self.assert_run(self.run_kernels(), 0, {"a/k": "pass"})

    def test_a_dataset_is_not_passed_over_for_its_first_row(self) -> None:
        self.write("cut.jsonl", '{"kernel_code": "kernel void k(')
        self.write("gap.jsonl", '{"kernel_code": null}\n' + json.dumps({"kernel_code": kernel()}) + "\n")
        self.assertEqual([result["verdict"] for result in self.run_kernels().results], ["error", "invalid", "pass"])

    def test_a_broken_kernel_file_or_shard_is_still_an_error(self) -> None:
        self.write("a.cl", kernel())
        self.write("rows.json", '[{"kernel_code": "kernel void')
        for name in ("b.cl", "train-00000-of-00001.json"):
            (self.kernels / name).symlink_to("missing")
        self.assert_run(self.run_kernels(), 2,
                        {"a/k": "pass", "b": "error", "rows.json": "error", "train-00000-of-00001.json": "error"})


class Directives(EndToEnd):
    def test_any_style_of_comment_is_obeyed(self) -> None:
        styles = ("/* clverdict: %s */", "/// clverdict: %s", "// CLVerdict : %s", "/*\n * clverdict: %s\n */",
                  "/*\nclverdict: %s\n*/", "//! clverdict:%s")
        for number, style in enumerate(styles):
            self.write(f"{number}.cl", style % "options -DN=1" + "\n" + NEEDS_N)
        self.write("off.cl", "// // clverdict: options -DN=1\n" + NEEDS_N)
        self.assert_run(self.run_kernels(), 0, {**{f"{n}/k": "pass" for n in range(len(styles))}, "off/k": "invalid"})

    def test_a_mistake_is_named_whatever_the_filter(self) -> None:
        self.write("a.cl", "// clverdict: kernel K\n// clverdict: launch global=4\n" + kernel())
        self.write("b.cl", "// clverdict: kernel blur\n// clverdict: launch global=4\n" + kernel())
        self.write("c.cl", "#define A // clverdict: options -DN=1\n" + kernel())
        self.write("d.cl", "// clverdict: kernel wide\n// clverdict: launch global=4\n"
                   f"#ifdef WIDE\n{kernel('wide')}#endif\n{kernel()}")
        run = self.run_kernels("--filter", "*/k")
        self.assert_run(run, 2, {"a/k": "error", "b/k": "error", "c": "error", "d/k": "pass"})
        self.assertIn("names the kernel K, but the source has k", run["a/k"]["reason"])
        self.assertIn("c.cl:1: a directive needs a line to itself", run["c"]["reason"])

    def test_a_directive_that_would_be_dropped_is_an_error(self) -> None:
        launch = "\n// clverdict: launch global=2\n"
        for name, start in enumerate(("// clverdict: kernel blur" + launch + "// blur() was renamed\n",
                                      "// clverdict: kernel helper" + launch + "void helper(void) {}\n",
                                      "/* clverdict: options -DX=1\n   launch global=2 */\n",
                                      "/* clverdict: options -DX=1 */ /* clverdict: launch global=2 */\n")):
            self.write(f"{name}.cl", start + kernel())
        self.assertEqual([result["verdict"] for result in self.run_kernels().results], ["error"] * 4)

    def test_a_side_files_globs_match_as_people_write_them(self) -> None:
        file = self.write("blas/gemm.cl", NEEDS_N)
        side = self.folder / "side.txt"
        for glob in ("blas/g*.cl", "./blas/*.cl", "**/gemm.cl", "blas/**/*.cl", "kernels/blas/gemm.cl", str(file)):
            side.write_text(f"files {glob}\noptions -DN=1\n")
            for path in (self.kernels, file.parent, file):
                with self.subTest(glob=glob, path=path):
                    run = self.clverdict("explain", path, "--directives", side)
                    self.assertEqual(("gemm/k: checkable" in run.stdout, run.stderr), (True, ""))

    def test_a_part_of_a_side_file_that_applies_to_nothing_is_named(self) -> None:
        self.write("a.cl", kernel())
        side = self.folder / "side.txt"
        side.write_text("files k*.cl\noptions -DN=1\nfiles *.cl\nkernel blur\nlaunch global=4\n")
        self.assertRegex(self.run_kernels("--directives", side).stderr, "k\\*.cl` matches no file\n.*the kernel blur")

    def test_a_filter_changes_no_notice_about_a_side_file(self) -> None:
        self.write("a.cl", kernel())
        self.write("b.cl", kernel("sharpen"))
        self.write("rows.jsonl", json.dumps({"kernel_code": kernel("row")}) + "\n")
        side = self.folder / "side.txt"
        side.write_text("files c.cl\noptions -DN=1\nfiles rows.jsonl\nkernel row\nlaunch global=4\n"
                        "files *.cl\nkernel blur\nlaunch global=4\nkernel sharpen\nlaunch global=4\n")
        for options in ((), ("--filter", "a/k")):
            notices = self.clverdict("run", self.kernels, "--list", "--directives", side, *options).stderr
            self.assertRegex(notices, r"\A.*`files c.cl` matches no file\n.*names the kernel blur.*\n\Z")

    def test_a_filter_hides_no_mistake_in_the_launches_of_a_file_that_it_takes(self) -> None:
        for lines, case in ((("kernel other", "arg nothing values=1"), "a/other"),
                            (("kernel other", "arg in values=1.5"), "a/other"),
                            (("kernel other", "launch global=5 local=2"), "a/other"),
                            (("sequence both", "step other global=4 local=4"), "a/both"),
                            (("kernel other", "arg in values=1"), None)):
            with self.subTest(lines=lines):
                self.write("a.cl", "".join(f"// clverdict: {line}\n" for line in lines) + kernel() + kernel("other"))
                self.write("b.cl", "// clverdict: arg nothing values=1\n" + kernel("third"))
                mistakes = {case: "error"} if case else {}
                self.assert_run(self.run_kernels("--filter", "*/k"), 2 if case else 0, {"a/k": "pass"} | mistakes)
                explained = self.clverdict("explain", self.kernels, "--filter", "*/k")
                self.assertEqual("bad option or directive" in explained.stdout, bool(case))

    def test_an_empty_value_does_not_take_the_next_word(self) -> None:
        self.write("a.cl", NEEDS_N)
        for words in (("--build-options=",), ("--build-options", ""), ("--directives=",), ("--baseline=",),
                      ("--device=",), ("--label=",), ("--skips=",), ("-D", ""), ("-I", "")):
            with self.subTest(words=words):
                self.assert_run(self.run_kernels(*words, "-DN=1"), 0, {"a/k": "pass"})
        run = self.run_kernels("--seed=", "1")
        self.assertEqual(run.code, 2)
        self.assertIn("--seed: an empty value is not a whole number", run.stderr)


class Memory(EndToEnd):
    def test_variants_are_made_one_at_a_time(self) -> None:
        variants = "// clverdict: repeat n=1,3000\n// clverdict: variant v@n -DN=@n\n// clverdict: end\n"
        file = self.write("a.cl", variants + f"/*{' ' * 100_000}*/\n" + NEEDS_N)
        self.assertLess(self.peak_memory("run", file, "--list", "--shard", "1/3000"), 100 << 20)

    def test_large_launches_are_held_one_at_a_time(self) -> None:
        launches = "".join(f"// clverdict: launch global={n} local=1\n// clverdict: arg out count=4000000\n"
                           "// clverdict: arg in range=0,9\n"
                           for n in range(1, 13))
        self.write("a.cl", launches + kernel())
        self.assertLess(self.peak_memory("run", self.kernels, "--no-cache", "--out", self.out), 400 << 20)
        (case,) = self.read_cases()
        self.assertEqual((case["verdict"], len(case["trials"])), ("pass", 12))
