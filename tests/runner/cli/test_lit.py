"""The corpus, datasets and a user's own tests through lit. test_install.py tries an installed tree."""
import re
from pathlib import Path

from harness import BUILD, CLVERDICT, OCLGRIND, POCL, ROOT, EndToEnd, Run, kernel
from lit_harness import CHECK_PASSES, LIT, statuses_in, two_line_config

CORPUS = ROOT / "corpus"
WRITTEN_BY_HAND = CORPUS / "faults", CORPUS / "language"
UNDETERMINED = "kernel void k(global int *out) {}\n"
NEEDS_HALF = "// clverdict: requires cl_khr_fp16\n"
ODD = "odd %s %t %% 'one' \"two\" it's"


class LitTest(EndToEnd):
    def lit(self, *arguments: str | Path) -> Run:
        return self.command(*LIT, "-v", f"--param=build={BUILD}", *arguments)

    def assert_statuses(self, run: Run, code: int, statuses: dict[str, str], folder: str = "") -> None:
        found = statuses_in(run.stdout)
        self.assertEqual((run.code, {name: found.get(folder + name) for name in statuses}), (code, statuses),
                         run.stdout + run.stderr)
        self.assertEqual(run.stderr, "")

    def names(self, *arguments: str | Path) -> list[str]:
        run = self.lit("--show-tests", *arguments)
        self.assertEqual((run.code, run.stderr), (0, ""))
        return sorted(re.findall(r" :: (.*)", run.stdout))


class Corpus(LitTest):
    def test_the_faults_of_pocl_are_found_and_expected(self) -> None:
        self.show_drivers(OCLGRIND, POCL)
        if self.driver_name("--device", "pocl") != "pocl-3.1":
            self.skipTest("these are the faults of PoCL 3.1")
        self.assert_statuses(self.lit("--param=device=pocl", *WRITTEN_BY_HAND), 0, {
            "faults/barrier_after_untaken_return.cl": "XFAIL", "faults/barrier_tree_sum.cl": "XFAIL",
            "faults/barrier_untaken_in_ragged_loop.cl": "XFAIL", "faults/long_loop.cl": "PASS",
            "language/doubles.cl": "PASS"}, "corpus/")

    def test_the_faults_of_oclgrind_are_found_and_expected(self) -> None:
        self.assert_statuses(self.lit(*WRITTEN_BY_HAND), 0, {
            "mad_sat_long_negative.cl": "XFAIL", "restrict_helper.cl": "XFAIL", "rotate_by_shifts.cl": "XFAIL",
            "undefined_extern.cl": "XFAIL", "barrier_tree_sum.cl": "PASS",
            "expected_in_global_memory.cl": "UNSUPPORTED"}, "corpus/faults/")

    def test_a_builtin_is_one_test_of_its_generated_cases(self) -> None:
        statuses = {"integer/popcount.test": "PASS", "math/hypot.test": "PASS",
                    "sub_group/sub_group_all.test": "UNSUPPORTED"}
        files = [CORPUS / "generated" / name for name in statuses]
        self.assert_statuses(self.lit("--param=options=--quick", *files), 0, statuses, "corpus/generated/")
        self.use_shim("corrupt", match="popcount")
        self.assert_statuses(self.lit(files[0]), 1, {"corpus/generated/integer/popcount.test": "FAIL"})

    def test_a_pattern_is_one_test_of_its_variants(self) -> None:
        chosen = "--filter=generated/(workgroup/loop_break|primitives/device_adjacent_difference)[.]"
        self.use_shim("corrupt", match="loop_break")
        self.assert_statuses(self.lit(chosen, CORPUS), 1, {
            "workgroup/loop_break.test": "FAIL", "primitives/device_adjacent_difference.test": "PASS"},
            "corpus/generated/")

    def test_each_name_selects_its_test_and_each_folder_what_it_holds(self) -> None:
        names = self.names(CORPUS)
        self.assertEqual(len(names), len(set(names)))
        self.assertLessEqual({"corpus/generated/math/pown.test", "corpus/language/doubles.cl"}, set(names))
        (self.folder / "names").write_text("".join(f"{ROOT / name}\n" for name in names))
        self.assertEqual(self.names("@names"), names)
        self.assertEqual(self.names(*CORPUS.iterdir()), names)
        self.assertEqual(self.names(CORPUS / "workgroup", CORPUS / "generated/math"),
                         [name for name in names if re.match("corpus/generated/(workgroup|math)/", name)])


class Dataset(LitTest):
    def test_its_files_are_judged_against_the_baseline(self) -> None:
        for name in "known", "new", "worse":
            self.write(f"{name}.cl", kernel("victim"))
        self.write("known_and_new.cl", kernel("victim") + kernel("victim2"))
        self.write(f"{ODD}.cl", kernel("victim"))
        self.write("Output/sound.cl", kernel())
        self.write("mended.cl", kernel())
        self.write("broken.cl", "int x(")
        self.write("idle.cl", UNDETERMINED)
        self.write("partly_idle.cl", UNDETERMINED + kernel("busy"))
        odd_id = re.sub("[^a-z]", lambda found: f"%{ord(found[0]):02X}", ODD)
        baseline = self.write(f"{ODD}.csv", "known/victim,Fail\nworse/victim,Crash\nmended/k,Fail\n"
                                            f"known_and_new/victim,Fail\n{odd_id}/victim,Fail\n")
        self.use_shim("corrupt", match="victim")
        self.assert_statuses(self.lit(f"--param=dataset={self.kernels}", f"--param=baseline={baseline}", CORPUS), 1, {
            "known.cl.test": "XFAIL", "new.cl.test": "FAIL", "worse.cl.test": "FAIL", "known_and_new.cl.test": "FAIL",
            f"{ODD}.cl.test": "XFAIL", "Output/sound.cl.test": "PASS", "mended.cl.test": "XPASS",
            "broken.cl.test": "UNSUPPORTED", "idle.cl.test": "UNSUPPORTED", "partly_idle.cl.test": "PASS"}, "dataset/")

    def test_a_flake_may_pass_or_fail(self) -> None:
        self.write("flaky_now.cl", kernel("victim"))
        self.write("flaky_before.cl", kernel())
        self.write("steady.cl", kernel("victim"))
        baseline = self.write("known/baseline.csv", "flaky_before/k,Fail\n")
        parameters = f"--param=dataset={self.kernels}", f"--param=baseline={baseline}", CORPUS
        self.write("known/flakes.txt", "\ufeff# Sometimes\r\n\r\n^flaky_[[:lower:]] \r\n")
        self.use_shim("corrupt", match="victim")
        self.assert_statuses(self.lit(*parameters), 1, {
            "flaky_now.cl.test": "XFAIL", "flaky_before.cl.test": "PASS", "steady.cl.test": "FAIL"}, "dataset/")
        self.write("known/flakes.txt", "(")
        self.assertRegex(self.lit(*parameters).stdout, "flakes.txt:1: .* is no regular expression")

    def test_its_names_select_its_tests(self) -> None:
        self.write("a.cl", kernel())
        self.write("sub/b.cl", kernel())
        dataset = f"--param=dataset={self.kernels}"
        for paths in ["corpus"], ["."], ["dataset"], ["dataset/a.cl.test", "dataset/sub"]:
            self.assertEqual(self.names(dataset, *(ROOT / path for path in paths)),
                             ["dataset/a.cl.test", "dataset/sub/b.cl.test"])

    def test_a_bad_parameter_is_named_without_a_traceback(self) -> None:
        for parameter, message in {"dataset=absent": "absent is not a folder", "baseline=absent": "does not exist",
                                   "options='": "--param options", "build=absent": "run scripts/build",
                                   "device=absent": "absent"}.items():
            run = self.lit(f"--param={parameter}", CORPUS)
            self.assertEqual(run.code, 2)
            self.assertRegex(run.stderr, f"fatal: .*{message}")
            self.assertNotIn("Traceback", run.stderr)


class OwnFolder(LitTest):
    def setUp(self) -> None:
        super().setUp()
        self.kernels = self.folder / ODD
        self.write("lit.cfg.py", two_line_config(ROOT))

    def assert_tests(self, code: int, tests: dict[str, tuple[str, str]], *arguments: str) -> None:
        for name, (_, text) in tests.items():
            self.write(name, text)
        self.assert_statuses(self.lit(*arguments, self.kernels), code,
                             {name: status for name, (status, _) in tests.items()})

    def test_clverdict_is_on_the_path(self) -> None:
        self.write("sub/broken.txt", "int x(")
        self.assert_tests(1, {
            "explain.cl": ("PASS", "// RUN: clverdict explain %s | FileCheck %s\n// CHECK: checkable\n" + kernel()),
            "check.cl": ("PASS", CHECK_PASSES.replace("%check", "clverdict check") + kernel()),
            "code.test": ("FAIL", "RUN: clverdict check %S/absent.cl\n"),
            "errors.test": ("PASS", "RUN: not clverdict check %S/sub/broken.txt 2>&1 | FileCheck %s\n"
                                    "CHECK: broken: invalid\nCHECK: clverdict:\n")})

    def test_paths_stay_text(self) -> None:
        self.assert_tests(0, {f"sub/{ODD}.cl": ("PASS", "// RUN: %check %s > %t\n// RUN: FileCheck %s < %t\n"
                                                        "// RUN: ls %S/../lit.cfg.py %p/Output %T\n"
                                                        "// CHECK: {{^sub/odd.*}}/k: pass\n" + kernel())})

    def test_quotes_and_substitutions_of_the_user_work_as_in_any_suite(self) -> None:
        self.kernels = self.folder / "a space"
        self.write("lit.cfg.py", two_line_config(ROOT) + "config.substitutions.append(('%seeded', '%check --seed 3'))")
        self.assert_tests(0, {"a.cl": ("PASS", "// RUN: %seeded \"%S/a.cl\" | FileCheck '%s'\n// CHECK: a/k: pass\n"
                                       + kernel())})

    def test_a_driver_is_a_feature_with_or_without_its_version(self) -> None:
        faulty = CHECK_PASSES + kernel("k", "in[i] * 5 /* victim */")
        self.use_shim("corrupt", match="victim")
        self.assert_tests(1, {
            "name.cl": ("XFAIL", "// XFAIL: oclgrind\n" + faulty),
            "version.cl": ("XFAIL", "// XFAIL: oclgrind-21.10\n" + faulty),
            "major.cl": ("XFAIL", "// XFAIL: oclgrind-21\n" + faulty),
            "others.cl": ("FAIL", "// XFAIL: intel, oclgrind-2\n" + faulty),
            "mended.cl": ("XPASS", "// XFAIL: oclgrind\n" + CHECK_PASSES + kernel()),
            "feature.cl": ("PASS", "// REQUIRES: cl_khr_fp64 && oclgrind\n" + CHECK_PASSES + kernel()),
            "left_out.cl": ("UNSUPPORTED", "// UNSUPPORTED: oclgrind\n" + faulty)})

    def test_what_is_skipped_or_unchecked_is_unsupported_and_what_is_broken_fails(self) -> None:
        self.assert_tests(1, {
            "skipped.cl": ("UNSUPPORTED", CHECK_PASSES + NEEDS_HALF + kernel()),
            "by_name.cl": ("UNSUPPORTED", "// XFAIL: *\n// RUN: clverdict check %s\n" + NEEDS_HALF + kernel()),
            "idle.cl": ("UNSUPPORTED", "// RUN: %check %s\n" + UNDETERMINED),
            "broken.cl": ("FAIL", CHECK_PASSES + "int x("),
            "wrong_line.cl": ("FAIL", CHECK_PASSES + kernel("other")),
            "meant_so.cl": ("PASS", "// RUN: not %check %s | FileCheck %s\n// CHECK: meant_so: invalid\nint x(")})

    def test_a_baseline_names_cases_from_the_top_of_the_folder(self) -> None:
        baseline = self.write("known.csv", "sub/piped/victim,Fail\nsub/plain/victim,Fail\n")
        self.use_shim("corrupt", match="victim")
        self.assert_tests(0, {"sub/piped.cl": ("XFAIL", CHECK_PASSES + kernel("victim")),
                              "sub/plain.cl": ("XFAIL", "// RUN: %check %s\n" + kernel("victim"))},
                          f"--param=baseline={baseline}")

    def test_a_baseline_of_the_test_itself_makes_no_xpass(self) -> None:
        self.write("own.csv", "a/k,Fail\n")
        lines = ("// RUN: clverdict check %s --baseline %S/own.csv --allow-improvements | FileCheck %s\n"
                 "// CHECK: listed in: the baseline\n")
        self.assert_tests(0, {"a.cl": ("PASS", lines + kernel())})

    def test_strict_fails_a_warning(self) -> None:
        text = "// RUN: %check %s\nkernel void k(global float *a) { size_t i = get_global_id(0);\n" \
               "  a[i] = native_exp(a[i]); }\n"
        self.use_shim("ulps:1000000")
        self.assert_tests(0, {"a.cl": ("PASS", text)})
        self.assert_tests(1, {"a.cl": ("FAIL", text)}, "--param=strict")


class BuildTarget(LitTest):
    def test_check_clverdict_runs_the_corpus_and_fails_with_it(self) -> None:
        self.assertIn("/check-clverdict.dir", (BUILD / "CMakeFiles/TargetDirectories.txt").read_text())
        # In a project of its own, since building this one could replace the programs under the other tests.
        cache = dict(re.findall(r"^(\w+):\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.M))
        cmake, build = cache["CMAKE_COMMAND"], self.folder / "a 'build' %s"
        self.write("CMakeLists.txt", f"""cmake_minimum_required(VERSION 3.25)
            project(small C CXX)
            include("{ROOT}/cmake/Llvm.cmake")
            add_custom_target(clverdict COMMAND ${{CMAKE_COMMAND}} -E create_symlink "{CLVERDICT.parent}" bin)
            include("{ROOT}/cmake/Lit.cmake")""")
        self.assertEqual(self.command(cmake, "-S", self.kernels, "-B", build, "-G", cache["CMAKE_GENERATOR"],
                                      "-DLLVM_LIT_ARGS=-v --filter 'language/structs'").code, 0)
        run = self.command(cmake, "--build", build, "--target", "check-clverdict")
        self.assert_statuses(run, 0, {"corpus/language/structs.cl": "PASS"})
        self.use_shim("corrupt")
        run = self.command(cmake, "--build", build, "--target", "check-clverdict")
        self.assertEqual(statuses_in(run.stdout), {"corpus/language/structs.cl": "FAIL"})
        self.assertNotEqual(run.code, 0)
