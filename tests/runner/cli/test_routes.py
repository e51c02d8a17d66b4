"""The routes into a driver, programs of several sources, and the version that is left to the driver."""
import os
import unittest
from pathlib import Path

from harness import BUILD, OCLGRIND, ROOT, EndToEnd, Run, kernel
from lit_harness import LIT, statuses_in

DATA = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "clverdict"
POCL_7 = Path(os.environ.get("CLVERDICT_DRIVERS") or DATA / "drivers") / "pocl7/vendors/pocl7.icd"
CASE = "integer/popcount.uint"
TWO_SOURCES = """static uint own(uint x) { return x + 1; }
uint other(uint x);
kernel void k(global uint *a) { a[get_global_id(0)] = other(own(a[get_global_id(0)])); }
// clverdict: source
static uint own(uint x) { return x * 3; }
uint other(uint x) { return own(x); }
"""


def on(route: str, case: str) -> str:
    return case if route == "source" else f"{case}@{route}"


class RouteTest(EndToEnd):
    driver = OCLGRIND

    def run_corpus(self, route: str, *arguments: str | Path) -> Run:
        return self.clverdict("run", "--filter", CASE, "--via", route, "--out", self.out, "--overwrite", *arguments)

    def assert_caught_only_on(self, faulty: str, routes: tuple[str, ...]) -> None:
        self.use_shim("corrupt", self.driver, route=faulty)
        for route in routes:
            self.assert_run(self.run_corpus(route), int(route == faulty),
                            {on(route, CASE): "fail" if route == faulty else "pass"})

    def assert_reproducer_takes(self, route: str) -> None:
        self.write("a.cl", kernel())
        self.use_shim("corrupt", self.driver, route=route)
        self.run_kernels("--via", route)
        done = self.clverdict("repro", self.out, on(route, "a/k"), "--out", "bug", "--overwrite", "--seconds", "4")
        self.assertIn(f"repro.cl --via {route}", done.stdout, done.stderr)
        self.assertIn("no piglit test", done.stdout)
        self.assertEqual(self.command("cc", "-Wall", "-Werror", "bug/repro.c", "-lOpenCL").stderr, "")
        self.assertEqual(self.command("./a.out").code, 1)
        self.environment["CLVERDICT_SHIM_FAULT"] = ""
        self.assertEqual(self.command("./a.out").code, 0)


class Routes(RouteTest):
    def test_the_corpus_catches_a_fault_on_its_route_and_on_no_other(self) -> None:
        for faulty in ("binary", "link"):
            self.assert_caught_only_on(faulty, ("source", "binary", "link"))

    def test_a_doubtful_source_does_not_excuse_refusing_its_binary(self) -> None:
        self.write("a.cl", kernel() + ";")
        for route, verdict, reason in ("source", "skip", "not standard"), ("binary", "build-error", "its own binary"):
            self.use_shim("refuse-build", route=route)
            result = self.run_kernels("--via", route)[on(route, "a/k")]
            self.assertEqual(result["verdict"], verdict)
            self.assertIn(reason, result["reason"])

    def test_a_replay_takes_the_route(self) -> None:
        self.use_shim("corrupt", route="binary")
        self.run_corpus("binary")
        self.assertIn(f"{CASE}@binary: fail", self.clverdict("check", "--replay", self.out, "--filter", CASE).stdout)
        self.assertIn("cannot be used", self.clverdict("check", "--replay", self.out, "--via", "link").stderr)

    def test_a_reproducer_takes_the_route(self) -> None:
        for route in ("binary", "link"):
            self.assert_reproducer_takes(route)

    def test_one_baseline_serves_all_routes(self) -> None:
        baseline = self.write("baseline.csv", f"{CASE}@link,Fail\n")
        self.use_shim("corrupt")
        self.assertEqual([self.run_corpus(route, "--baseline", baseline).code for route in ("link", "binary")], [0, 1])
        self.show_drivers(OCLGRIND)
        self.assertEqual([self.run_corpus(route, "--baseline", baseline).code for route in ("link", "source")], [1, 0])

    def test_a_finding_from_source_is_recognised_on_another_route(self) -> None:
        run = self.clverdict("run", "--filter", "faults/select_by_remainder/*", "--via", "link", "--out", self.out)
        self.assertEqual([result["recognised"]["by"] for result in run.results], ["case"])

    def test_filters_and_shards_choose_the_same_cases_on_each_route(self) -> None:
        def listed(*arguments: str) -> list[str]:
            return self.clverdict("run", "--list", "--shard", "1/2", *arguments).stdout.split()

        plain = listed("--filter", "integer/popcount.*4")
        self.assertTrue(plain)
        for glob in ("integer/popcount.*4", "integer/popcount.*4@link"):
            self.assertEqual(listed("--filter", glob, "--via", "link"), [on("link", case) for case in plain])

    def test_the_shards_of_several_routes_merge(self) -> None:
        self.write("a.cl", kernel())
        parts = [(route, shard) for route in ("source", "link") for shard in (1, 2)]
        for route, shard in parts:
            self.clverdict("run", self.kernels, "--via", route, "--shard", f"{shard}/2", "--out", f"{route}{shard}")
        folders = [f"{route}{shard}" for route, shard in parts]
        self.assert_run(self.clverdict("report", *folders, "--out", self.out), 0, {"a/k": "pass", "a/k@link": "pass"})
        self.assertIn("via link: shard 2 of 2", self.clverdict("report", *folders[:3], "--out", "less").stderr)

    def test_a_hunt_takes_the_route(self) -> None:
        self.write("a.cl", kernel())
        self.use_shim("corrupt", route="link")
        run = self.clverdict("hunt", self.kernels, "--via", "link", "--kernels", "1", "--no-shrink", "--out", self.out)
        self.assert_run(run, 1, {"a/k.hunt0@link": "fail"})

    def test_lit_takes_the_route(self) -> None:
        self.use_shim("corrupt", route="link")
        for route, status in (("binary", "PASS"), ("link", "FAIL")):
            run = self.command(*LIT, "-v", f"--param=build={BUILD}", f"--param=via={route}",
                               ROOT / "corpus/language/structs.cl")
            self.assertEqual(statuses_in(run.stdout), {"corpus/language/structs.cl": status}, run.stdout + run.stderr)

    def test_a_device_without_the_route_is_skipped(self) -> None:
        run = self.run_corpus("spirv")
        self.assertEqual((run.verdicts, run[CASE + "@spirv"]["reason"]),
                         ({CASE + "@spirv": "skip"}, "the device lacks SPIR-V"))
        self.assertRegex(run.stderr, "nothing was judged.*lacks SPIR-V")

    def test_an_unknown_route_is_refused(self) -> None:
        run = self.run_corpus("ptx")
        self.assertEqual(run.code, 2)
        self.assertIn("ptx is not source, spirv, binary or link", run.stderr)


class SeveralSources(RouteTest):
    def test_they_are_linked_on_every_route(self) -> None:
        self.write("a.cl", TWO_SOURCES)
        for route in ("source", "binary"):
            self.assert_run(self.run_kernels("--via", route), 0, {on(route, "a/k"): "pass"})
        self.use_shim("", replace="x * 3", **{"with": "x * 5"})
        self.assert_run(self.run_kernels(), 1, {"a/k": "fail"})
        self.use_shim("refuse-build", route="link")
        self.assertIn("clLinkProgram returned CL_LINK_PROGRAM_FAILURE", self.run_kernels()["a/k"]["reason"])

    def test_a_driver_may_call_an_inline_definition_or_the_external_one(self) -> None:
        self.write("a.cl", TWO_SOURCES.replace("uint other(uint x);", "inline uint other(uint x) { return x; }"))
        self.use_shim("", replace="inline uint", **{"with": "static uint"})
        run = self.run_kernels()
        self.assertEqual(run.code, 0)
        self.assertIn("both an inline and an external definition", run["a/k"]["reason"])

    def test_a_mistake_in_them_is_the_users(self) -> None:
        self.write("twice.cl", TWO_SOURCES.replace("static ", ""))
        self.write("unlike.cl", TWO_SOURCES.replace("uint other(uint x);", "uint other(float x);"))
        self.write("typo.cl", TWO_SOURCES.replace("own(x);", "own(y);"))
        self.write("spelling.cl", TWO_SOURCES.replace("// clverdict: source", "/* clverdict: source */"))
        self.write("sign.cl", TWO_SOURCES.replace("other(uint x);", "other(char x);")
                   .replace("other(uint", "other(uchar"))
        self.write("variable.cl", "extern constant float t[1];\n" + TWO_SOURCES.replace("x + 1", "x + t[0]")
                   + "constant int t[1] = {1};")
        said = self.clverdict("explain", self.kernels).stdout
        for pattern in ("twice/k: invalid.*do not link", "unlike/k: invalid.*different types",
                        "sign/k: invalid.*different types", "variable/k: invalid.*t different types",
                        "typo/k: invalid.*line 6", "spelling: error.*write exactly"):
            self.assertRegex(said, pattern)


class DefaultVersion(RouteTest):
    def test_a_refusal_of_our_version_hides_no_fault(self) -> None:
        self.write("chosen.cl", kernel())
        self.write("wrong.cl", kernel(value="in[i] ^ 77"))
        self.write("named.cl", "// clverdict: options -cl-std=CL1.2\n" + kernel())
        self.use_shim("corrupt", match="^ 77", refused_option="-cl-std")
        run = self.run_kernels()
        self.assert_run(run, 1, {"chosen/k": "pass", "wrong/k": "fail", "named/k": "build-error"})
        self.assertIn("only with no -cl-std", run["chosen/k"]["reason"])
        self.assertEqual(self.clverdict("repro", self.out, "wrong/k", "--out", "bug", "--seconds", "2").code, 0)
        self.assertIn("-cl-std=default", (self.folder / "bug/repro.cl").read_text())

    def test_a_refusal_in_both_modes_stands(self) -> None:
        self.write("a.cl", kernel())
        self.use_shim("refuse-build")
        run = self.run_kernels()
        self.assert_run(run, 1, {"a/k": "build-error"})
        self.assertEqual(run.details[0]["options"], "-cl-std=CL1.2")


@unittest.skipUnless(POCL_7.exists(), "no driver takes SPIR-V; run scripts/drivers pocl7 and scripts/spirv")
class Spirv(RouteTest):
    def setUp(self) -> None:
        super().setUp()
        self.driver = POCL_7.read_text().strip()
        self.show_drivers(self.driver)

    def test_the_corpus_catches_a_fault_on_this_route_alone(self) -> None:
        self.assert_caught_only_on("spirv", ("source", "spirv"))

    def test_a_reproducer_holds_the_module(self) -> None:
        self.assert_reproducer_takes("spirv")

    def test_the_optimised_module_is_judged_too(self) -> None:
        # Only the optimiser makes a value of this name.
        self.write("a.cl", kernel(value="in[i] > 5 ? in[i] * 3 : 2"))
        self.use_shim("corrupt", self.driver, route="spirv", match="spec.select")
        self.assert_run(self.run_kernels("--via", "spirv"), 1, {"a/k@spirv": "fail"})
        self.assertTrue(self.read_cases()[0]["program"]["optimised_module"])
        self.assert_run(self.run_kernels("--via", "spirv", "--build-options=-cl-opt-disable"), 0, {"a/k@spirv": "pass"})

    def test_intels_sub_groups_are_declared(self) -> None:
        verdicts = {"sub_group/cl_intel_subgroups.reduce_add_int@spirv": "pass",
                    "sub_group/intel_sub_group_block_read2.buffer@spirv": "skip"}
        filters = [f"--filter={case}" for case in verdicts]
        self.assert_run(self.clverdict("run", *filters, "--via", "spirv", "--out", self.out), 0, verdicts)

    def test_included_files_are_read(self) -> None:
        self.write("a.cl", '#include "a.h"\n' + kernel(value="in[i] + VALUE"))
        self.write("a.h", "#define VALUE 5\n")
        self.assert_run(self.run_kernels("--via", "spirv"), 0, {"a/k@spirv": "pass"})

    def test_an_unused_image_or_sampler_is_not_held_against_the_driver(self) -> None:
        self.write("images.cl", "kernel void k(global uint *a, write_only image2d_t to, read_only image3d_t from)\n"
                                "{ a[get_global_id(0)] += 1; }")
        self.write("sampler.cl", "kernel void k(global uint *a, read_only image2d_t from, sampler_t how)\n"
                                 "{ read_imagef(from, how, (int2)0); a[get_global_id(0)] += 1; }")
        run = self.run_kernels("--via", "spirv")
        self.assert_run(run, 0, {"images/k@spirv": "pass", "sampler/k@spirv": "pass"})
        self.assertEqual(run["images/k@spirv"]["reason"], "")

    def test_a_bug_of_the_translator_is_not_the_drivers(self) -> None:
        self.write("a.cl", kernel(value="in[i] ^ 0x41414141"))
        real = next(iter([*DATA.glob("spirv/bin/llvm-spirv-*"), *Path("/usr/bin").glob("llvm-spirv-*")]))
        # Beside the real one's libraries, which its sandbox then lets it read.
        tools = self.folder / "tools"
        (tools / "bin").mkdir(parents=True)
        (tools / "lib").symlink_to(real.resolve().parents[1])
        translator = tools / "bin/translator"
        self.environment["CLVERDICT_LLVM_SPIRV"] = str(translator)
        for script, reason in ((f'[ "$1" = -r ] && exec {real} "$@"\n{real} "$@" | LC_ALL=C sed s/AAAA/BBBB/',
                                "our SPIR-V module may be at fault: read back"),
                               ("echo no way >&2; exit 1", "the SPIR-V translator fails on it: no way")):
            translator.write_text(f"#!/bin/sh\n{script}\n")
            translator.chmod(0o755)
            run = self.run_kernels("--via", "spirv")
            self.assertEqual(run.verdicts, {"a/k@spirv": "unsupported"}, run.results)
            self.assertIn(reason, run["a/k@spirv"]["reason"])

    def test_a_missing_tool_is_named(self) -> None:
        self.environment.update(XDG_DATA_HOME=str(self.folder), PATH=str(self.folder))
        run = self.run_corpus("spirv")
        self.assertEqual((run.code, run.results), (2, []))
        self.assertRegex(run.stderr, "needs Khronos's translator.*scripts/spirv")
