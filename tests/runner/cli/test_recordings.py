"""A recording is a PATH like any other. test_record.py makes real ones."""
import json
import shutil

from harness import BUILD, OCLGRIND, POCL, ROOT, EndToEnd
from lit_harness import LIT, statuses_in
from made_up_recordings import Recording, ints, memory, value

# No search would think of this number, so only the recorded data reaches the first arm.
SECRET = 0x5ec2e7
GUARDED = """kernel void k(global const int *in, global int *out, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = (uint)in[i] * 2654435761u == 0x%xu ? in[i] / 3 : in[i] / 5;
}
kernel void unlaunched(global int *out) { out[0] = 1; }
""" % (SECRET * 2654435761 % 2**32)
# 2^20 work-items of some 1,000 steps: beyond the usual budget, and within the utmost one.
LONG = """kernel void k(global uint *out, uint last) {
  uint i = get_global_id(0), x = i;
  for (int round = 0; round < 200; ++round) x = x * 1664525 + 12345;
  out[i] = x + 0;
  %s
}
"""


class RecordingTest(EndToEnd):
    def setUp(self):
        super().setUp()
        self.kernels = self.folder / "a \"rec\", ${x} 100%"
        self.recording = Recording(self.kernels)

    def guarded(self, program=None):
        data = ints(*(SECRET if i == 37 else 7000001 + i for i in range(64)))
        return self.recording.launch(program or self.recording.program(GUARDED), [64], [16],
                                     [memory(0), memory(1), value(60)], [data, bytes(256)])

    def long(self, tail=""):
        return self.recording.launch(self.recording.program(LONG % tail), [1 << 20], [64],
                                     [memory(0), value((1 << 20) - 1)], [bytes(4 << 20)])

    def break_source(self, old, new, driver=OCLGRIND):
        self.use_shim("", driver, replace=old, **{"with": new})


class Judging(RecordingTest):
    def test_only_launched_kernels_are_cases_and_the_search_adds_launches(self):
        case = self.guarded()
        run = self.run_kernels()
        self.assert_run(run, 0, {case: "pass"})
        self.assertEqual((run[case]["recorded_launches"], run[case]["recorded_judged"]), (1, 1))
        self.assertNotIn("sampled", run[case])
        recorded, *added = self.read_cases()[0]["trials"]
        self.assertRegex(recorded, r"global=64 local=16\n.*arg in count=64 data=\S+\n.*arg n values=60\n")
        self.assertTrue(any("global=64" not in trial for trial in added))
        self.assertTrue(any("global=64" in trial and "values=60" in trial and "data=" not in trial for trial in added))

    def test_a_fault_that_needs_the_recorded_data_is_found_and_replayed(self):
        case = self.guarded()
        self.break_source("/ 3", "/ 4")
        run = self.run_kernels()
        self.assert_run(run, 1, {case: "fail"})
        self.assertIn("out[37]", run[case]["reason"])
        self.assertFalse(run[case]["in_added_launch"])
        self.assertIn(f"{case}: fail", self.clverdict("check", "--replay", self.out, "--filter", case).stdout)

    def test_a_fault_that_the_recorded_data_hides_is_found_around_it(self):
        program = self.recording.program("kernel void k(global int *a) { a[get_global_id(0)] *= 3; }")
        case = self.recording.launch(program, [64], [16], [memory(0)], [bytes(256)])
        self.assertEqual(self.run_kernels()[case]["recorded_judged"], 0)
        self.break_source("*= 3", "*= 5")
        run = self.run_kernels()
        self.assert_run(run, 1, {case: "fail"})
        self.assertTrue(run[case]["in_added_launch"])
        self.assertIn("one that the search added", run[case]["reason"])

    def test_every_kind_of_argument_arrives(self):
        program = self.recording.program("""typedef struct { int a; char b; } S;
            kernel void k(global int *whole, global int *same, global int *left, global const int *right,
                          global int *inner, global int *null1, global int *null2, global int *null3, local int *slots,
                          S s, read_only image2d_t picture, sampler_t sampler) {
              int i = get_global_id(0);
              slots[3 - i] = read_imagei(picture, sampler, (int2)(i, 0)).x;
              barrier(CLK_LOCAL_MEM_FENCE);
              whole[i] = slots[i] + s.a + s.b;
              left[i] = same[i] + right[i] + inner[i] + (null1 || null2 || null3 ? 1000000 : 0);
            }""")
        image = {"kind": "image2d", "channel_order": 0x10B5, "channel_type": 0x10D9, "size": [2, 1, 1]}
        case = self.recording.launch(
            program, [4], [4],
            [memory(0), memory(0), memory(1, 0, 16), memory(1, 512, 16), memory(2, 4, 16), memory(None), {"local": 8},
             {"value": "00" * 8}, {"local": 16}, {"value": ints(20, 3).hex()}, memory(3), {"sampler": 0x12}],
            [ints(9, 9, 9, 9), ints(*range(132)), ints(0, 1000, 2000, 3000, 4000),
             (ints(1, 0, 0, 0, 2, 0, 0, 0), image)])
        explained = self.clverdict("explain", self.kernels).stdout.partition("trial 2")[0]
        for i, due in enumerate([1153, 2154, 3155, 4155]):
            self.assertIn(f"left[{i}] = {due:#010x}", explained)
        run = self.run_kernels()
        self.assert_run(run, 0, {case: "pass"})
        self.assertEqual(run[case]["recorded_judged"], 1)

    def test_includes_headers_and_linked_sources_need_no_other_file(self):
        main = "kernel void k(global int *a) { a[get_global_id(0)] = twice(a[get_global_id(0)]) + STEP; }\n"
        twice = "int twice(int x) { return x * FACTOR; }\n"
        own = "static int own(void) { return STEP; }\n"
        unit = self.recording.unit
        programs = [self.recording.program(unit('#include "twice.h"\n' + main, '-I lib -D "STEP=(1 + 2)" -DFACTOR=2',
                                                includes={"/application/lib/twice.h": twice})),
                    self.recording.program(unit('#include "/opt/quote.h"\n#include QUOTE(LIB/twice.h)\n' + main,
                                                "-DSTEP=3 -DFACTOR=2 -D LIB=/opt/lib",
                                                includes={"/opt/quote.h": "#define TEXT(x) #x\n"
                                                                          "#define QUOTE(x) TEXT(x)",
                                                          "/opt/lib/twice.h": twice})),
                    self.recording.program(unit(own + "#include <own/twice.h>\n" + main, "-DSTEP=3",
                                                headers={"own/twice.h": "int twice(int x);\n"}),
                                           unit(own + twice.replace("FACTOR", "STEP"), "-DSTEP=2"))]
        cases = [self.recording.launch(program, [1], None, [memory(0)], [ints(50)]) for program in programs]
        self.assert_run(self.run_kernels(), 0, dict.fromkeys(cases, "pass"))
        self.assertEqual(self.clverdict("explain", self.kernels).stdout.count("a[0] = 0x00000067 (103)"), 3)

    def test_the_applications_undefined_behaviour_is_a_hazard(self):
        program = self.recording.program(GUARDED)
        case = self.recording.launch(program, [64], [16], [memory(0), memory(1), value(64)], [bytes(252), bytes(256)])
        run = self.run_kernels()
        self.assert_run(run, 0, {case: "pass"})
        self.assertEqual([(hazard["kind"], hazard["line"]) for hazard in run[case]["hazards"]], [("out of bounds", 3)])
        self.assertEqual(run[case]["recorded_judged"], 0)
        self.assertEqual(self.run_kernels("--strict").code, 1)

    def test_a_launch_that_does_not_fit_the_device_is_skipped(self):
        sound = self.guarded()
        large = self.recording.launch(self.recording.program(GUARDED + "\n"), [4096], [4096],
                                      [memory(0), memory(1), value(1)], [bytes(4), bytes(4)])
        other = self.recording.launch(self.recording.program(GUARDED + "\n\n"), [1], [1], [memory(0)], [bytes(4)])
        unseen = self.recording.launch(self.recording.program(GUARDED + "\n\n\n"), [1], [1],
                                       [{"value": "70" * 8}, memory(0), value(1)], [bytes(4)])
        run = self.run_kernels()
        self.assert_run(run, 0, {sound: "pass", large: "skip", other: "skip", unseen: "skip"})
        self.assertIn("work-group", run[large]["reason"])
        self.assertIn("does not fit the kernel", run[other]["reason"])

    def test_added_launches_do_not_pass_for_one_that_the_reference_cannot_follow(self):
        program = self.recording.program('kernel void k(global int *a) { printf("%d", a[0] + 1); }')
        case = self.recording.launch(program, [8192], [4], [memory(0)], [bytes(4)])
        run = self.run_kernels()
        self.assert_run(run, 0, {case: "undetermined"})
        self.assertIn("printf", run[case]["reason"])

    def test_another_vendors_tuning_options_are_left_out(self):
        unit = self.recording.unit(GUARDED, "-cl-nv-maxrregcount=32 -fno-bin-llvmir -cl-mad-enable")
        case = self.guarded(self.recording.program(unit, platform="Another"))
        self.break_source("/ 3", "/ 4")
        run = self.run_kernels()
        self.assert_run(run, 1, {case: "fail"})
        self.assertEqual(run.details[0]["options"], "-cl-mad-enable -cl-std=default")

    def test_a_null_local_size_that_matters_is_judged_with_one_that_the_driver_might_pick(self):
        program = self.recording.program("kernel void k(global int *a) { a[get_global_id(0)] += get_local_id(0) + 1; }")
        case = self.recording.launch(program, [96], None, [memory(0)], [bytes(384)])
        self.assertEqual(self.run_kernels()[case]["recorded_judged"], 1)

    def test_the_driver_gets_no_version_that_the_application_did_not_give(self):
        source = "kernel void k(global int *a) { a[0] += __OPENCL_C_VERSION__; }"
        cases = [self.recording.launch(self.recording.program(self.recording.unit(source, options)), [1], [1],
                                       [memory(0)], [bytes(4)]) for options in ("", "-cl-std=CL1.1")]
        self.show_drivers(POCL)
        self.assert_run(self.run_kernels(), 0, dict.fromkeys(cases, "pass"))
        self.assertCountEqual([case.get("uses", []) for case in self.read_cases()], [[], ["CL1.1"]])

    def test_a_refusal_of_what_an_earlier_version_built_is_a_warning(self):
        source = "kernel void k(global int *a) { a[0] = lenient(); }\n"
        origins = {("Oclgrind", "Oclgrind 19.10"): "warn", ("Oclgrind", "Oclgrind 21.10"): "invalid",
                   ("Oclgrind", "Oclgrind 100.1"): "invalid", ("Another", "Oclgrind 19.10"): "invalid"}
        verdicts = {self.recording.program(source + "\n" * i, platform=platform, version=version) + "/k": verdict
                    for i, ((platform, version), verdict) in enumerate(origins.items())}
        run = self.run_kernels()
        self.assert_run(run, 0, verdicts)
        self.assertIn("version Oclgrind 19.10 of this driver built the program", run[next(iter(verdicts))]["reason"])
        self.assertNotIn("warn", self.run_kernels("-D", "OTHER").verdicts.values())

    def test_lost_or_changed_data_is_named_and_blames_nobody(self):
        case = self.guarded()
        data = self.kernels / "data" / self.recording.keep(bytes(256))
        data.write_bytes(b"\1" * 256)
        run = self.run_kernels()
        self.assert_run(run, 2, {case: "error"})
        self.assertIn("is missing, unreadable or changed", run[case]["reason"])
        data.unlink()
        run = self.run_kernels()
        self.assertEqual((run.code, list(run.verdicts.values())), (2, ["error"]))
        self.assertIn(data.name, run.results[0]["reason"])

    def test_a_directive_reads_no_file_whose_hash_it_does_not_know(self):
        private = self.folder / "private"
        private.write_bytes(ints(SECRET))
        self.kernels = self.folder / "kernels"
        self.write("a.cl", f"// clverdict: arg a count=1 data={private}\nkernel void k(global int *a) {{ ++*a; }}\n")
        explained = self.clverdict("explain", self.kernels / "a.cl")
        self.assertIn("a/k: error", explained.stdout)
        self.assertNotIn(str(SECRET + 1), explained.stdout)


class Samples(RecordingTest):
    def setUp(self):
        super().setUp()
        self.show_drivers(POCL)

    def test_a_large_launch_is_checked_on_a_sample_and_blamed_by_a_smaller_one(self):
        case = self.long()
        run = self.run_kernels()
        self.assert_run(run, 0, {case: "pass"})
        self.assertTrue(0.01 < run[case]["sampled"] < 0.25, run[case])
        self.break_source("x + 0", "x + (i > 700000)", POCL)
        run = self.run_kernels()
        self.assert_run(run, 1, {case: "fail"})
        self.assertRegex(run.details[0]["launch"], r"global=\d{1,5} local=64 offset=\d{6}\n")

    def test_a_fault_of_the_whole_range_is_blamed_once_that_is_found_defined(self):
        case = self.long()
        self.break_source("x + 0", "x + (get_global_size(0) > last && last > 999999)", POCL)
        run = self.run_kernels()
        self.assert_run(run, 1, {case: "fail"})
        self.assertIn("global=1048576 local=64\n", run.details[0]["launch"])

    def test_undefined_behaviour_outside_the_sample_is_not_blamed(self):
        case = self.long("if (i == last / 8 + 777 && get_global_size(0) > last) out[0] = 1;")
        sound = self.guarded()
        run = self.run_kernels()
        self.assert_run(run, 0, {case: "undefined", sound: "pass"})
        self.assertEqual([hazard["kind"] for hazard in run[case]["hazards"]], ["data race"])


class Tools(RecordingTest):
    def repro(self, case):
        self.assertEqual(self.run_kernels().verdicts, {case: "fail"})
        done = self.clverdict("repro", self.out, case, "--out", self.folder / "bug")
        self.assertEqual(done.code, 0, done.stderr)
        shutil.rmtree(self.kernels)
        self.assertIn("repro/k: fail", self.clverdict("check", self.folder / "bug" / "repro.cl").stdout)
        return done.stdout, "".join(path.read_text() for path in (self.folder / "bug").iterdir())

    def test_a_reproducer_keeps_only_the_data_that_the_fault_needs(self):
        case = self.guarded()
        self.break_source("in[i] / 3", "in[i] / 3 + (in[i] == %d)" % SECRET)
        said, files = self.repro(case)
        self.assertIn("some of the application's data, in in.", said)
        self.assertIn(str(SECRET), files)
        self.assertNotRegex(files, r"70000\d\d|data=")

    def test_a_reproducer_keeps_none_where_any_data_will_do(self):
        case = self.guarded()
        self.break_source("in[i] / 5", "in[i] / 5 + 1")
        said, files = self.repro(case)
        self.assertNotIn("application's data", said)
        self.assertNotRegex(files, rf"70000\d\d|{SECRET}|data=")

    def test_a_reproducer_names_data_in_a_shared_buffer_and_drops_that_of_a_vector(self):
        program = self.recording.program(
            "kernel void k(global int *a, global int *b, global int *out, int4 key) { *out = *a + *b / 3 + key.y; }")
        case = self.recording.launch(program, [1], [1],
                                     [memory(0), memory(0), memory(1), {"value": ints(*[7000001] * 4).hex()}],
                                     [ints(SECRET), bytes(4)])
        self.break_source("*b / 3", "*b / 3 + (*b == %d)" % SECRET)
        said, files = self.repro(case)
        self.assertIn("some of the application's data, in b.", said)
        self.assertNotIn("7000001", files)
        self.clverdict("run", "--replay", self.out, "--out", "again")
        self.clverdict("report", self.out, "--out", "merged")
        copies = [self.folder / run / name for run in ("again", "merged") for name in ("details.jsonl", "index.html")]
        for path in self.out, self.out / "details.jsonl", self.folder / "bug" / "repro.c", *copies:
            self.assertEqual(path.stat().st_mode & 0o77, 0, path)

    def test_check_hunt_bench_and_lit_take_it(self):
        case = self.guarded()
        self.assertIn("1 of 1 recorded launches judged", self.clverdict("check", self.kernels).stdout)
        hunt = self.clverdict("hunt", self.kernels, "--kernels", "2", "--out", self.out)
        self.assert_run(hunt, 0, {f"{case}.hunt{number}": "pass" for number in range(2)})
        bench = self.clverdict("bench", self.kernels, "--benchmark_format=json", "--benchmark_min_time=0.01")
        (row,) = json.loads(bench.stdout)["benchmarks"]
        self.assertIn("global=64 local=16 n=60", row["label"])
        lit = self.command(*LIT, f"--param=build={BUILD}", f"--param=dataset={self.kernels}", ROOT / "corpus")
        self.assertEqual(statuses_in(lit.stdout), {f"dataset/{case.partition('/')[0]}.test": "PASS"}, lit.stdout)

    def test_ids_stay_when_it_moves_or_lies_in_a_folder_or_an_archive(self):
        case = self.guarded()
        self.kernels = self.kernels.rename(self.folder / "rec")
        self.assert_run(self.run_kernels(), 0, {case: "pass"})
        self.assertIn(f"rec/{case}\n", self.clverdict("run", "--list", self.folder).stdout)
        self.kernels = shutil.make_archive(self.folder / "packed", "gztar", self.kernels)
        self.assert_run(self.run_kernels(), 0, {case: "pass"})
