"""Generated kernels share a program, yet each is judged as if it were alone."""
from harness import POCL, EndToEnd, kernel


class SharedPrograms(EndToEnd):
    def write_members(self, middle: str) -> None:
        values = {"first": "in[i] + 1", "middle": middle, "last": "in[i] + 3"}
        self.write("t.cltmpl", "".join(f"%case t/{name}.uint\n{kernel('${kernel}', value)}%end\n"
                                       for name, value in values.items()))

    def assert_middle(self, code: int, verdict: str) -> None:
        run = self.run_kernels()
        self.assert_run(run, code, {"t/first.uint": "pass", "t/middle.uint": verdict, "t/last.uint": "pass"})

    def test_one_member_that_breaks_the_build_does_not_take_the_others(self) -> None:
        self.write_members("in[i] + 777")
        for fault, verdict in [("refuse-build", "build-error"), ("crash-build", "crash")]:
            with self.subTest(fault):
                self.use_shim(fault, match="777")
                self.assert_middle(1, verdict)

    def test_the_local_memory_of_other_members_excuses_no_refusal(self) -> None:
        self.write("t.cltmpl", """%for name in first middle last
%case t/${name}.uint
// clverdict: launch global=4 local=4
kernel void ${kernel}(global uint* out) {
  local uint large[4000];
  large[get_local_id(0)] = 1;
  out[get_global_id(0)] = large[get_local_id(0)];
}
%end
""")
        self.use_shim("refuse", match="middle")
        self.assert_middle(1, "fail")

    def test_one_invalid_member_does_not_take_the_others(self) -> None:
        self.write_members("undeclared")
        self.assert_middle(0, "invalid")

    def test_a_misnamed_kernel_is_an_error_and_one_that_is_left_out_a_skip(self) -> None:
        sources = {"misnamed": kernel("k"), "left_out": f"#if 0\n{kernel('${kernel}')}#endif\n",
                   "sound": kernel("${kernel}")}
        self.write("t.cltmpl", "".join(f"%case t/{name}.uint\n{source}%end\n" for name, source in sources.items()))
        self.assert_run(self.run_kernels(), 2,
                        {"t/misnamed.uint": "error", "t/left_out.uint": "skip", "t/sound.uint": "pass"})

    def test_a_fault_counts_only_if_the_kernel_shows_it_alone(self) -> None:
        self.write_members("in[i] + 777")
        for fault, verdict in [("corrupt", "fail"), ("crash", "crash")]:
            with self.subTest(fault):
                self.use_shim(fault, match="777")
                self.assert_middle(1, verdict)
                self.assertEqual([result.get("flaky") for result in self.run_kernels().results], [True, None, True])

    def write_many(self, count: int, value: str) -> None:
        self.write("t.cltmpl", f"%for n in {' '.join(map(str, range(100, 100 + count)))}\n"
                               f"%case t/case${{n}}.uint\n{kernel('${kernel}', value)}%end\n")

    def test_a_program_that_does_not_build_is_split(self) -> None:
        self.write_many(20, "in[i] + ${n}")
        self.use_shim("crash-build", match="+ 108")
        with self.counting_workers() as started:
            run = self.run_kernels("--jobs", "1")
        self.assert_run(run, 1, {f"t/case{n}.uint": "crash" if n == 108 else "pass" for n in range(100, 120)})
        # One lists the devices. The whole, a part and the member each cost one, and so does the retry.
        self.assertEqual(started["clverdict-driver"], 6)

    def test_each_faulty_member_is_confirmed_in_a_fresh_worker(self) -> None:
        self.write_many(5, "as_uint(${n}.0f + i)")
        self.use_shim("ulps:1")
        with self.counting_workers() as started:
            run = self.run_kernels("--jobs", "1")
        self.assert_run(run, 1, {f"t/case{n}.uint": "fail" for n in range(100, 105)})
        self.assertEqual(started["clverdict-driver"], 2 + 5)

    def test_a_worker_that_showed_a_new_fault_does_not_confirm_a_known_one(self) -> None:
        self.write_many(2, "as_uint(${n}.0f + i)")
        baseline = self.folder / "baseline.csv"
        baseline.write_text("t/case101.uint,Fail\n")
        self.use_shim("ulps:1")
        with self.counting_workers() as started:
            self.run_kernels("--jobs", "1", "--baseline", baseline)
        # One lists the devices, and one runs the shared program.
        self.assertEqual(started["clverdict-driver"], 2 + 2)

    def test_a_wrong_member_of_a_fused_kernel_is_found_and_confirmed_alone(self) -> None:
        self.write("t.cltmpl", """%for n in 100 101 102 103 104
%case t/case${n}.uint4
// clverdict: launch global=64 local=32
kernel void ${kernel}(global uint4* out, global const uint4* in) {
  out[get_global_id(0)] = in[get_global_id(0)] ^ ${n};
}
%end
""")
        verdicts = {f"t/case{n}.uint4": "pass" for n in range(100, 105)}
        self.use_shim("none", POCL, replace="^ 102", **{"with": "| 102"})
        self.assert_run(self.run_kernels(), 1, {**verdicts, "t/case102.uint4": "fail"})
        self.use_shim("crash", POCL, match="clverdict_fused", replace="")
        run = self.run_kernels()
        self.assert_run(run, 0, verdicts)
        self.assertFalse(any(result.get("flaky") for result in run.results))
        self.use_shim("corrupt", POCL, match="clverdict_fused")
        self.assertTrue(all(result.get("flaky") for result in self.run_kernels().results))

    def test_the_cases_behind_a_hang_go_to_other_jobs_and_keep_their_order(self) -> None:
        self.write_many(6, "in[i] + ${n}")
        self.use_shim("none", stall="test_case101_uint")
        run = self.run_kernels("--jobs", "3", "--timeout", "0.1")
        self.assertEqual(list(run.verdicts.items()),
                         [(f"t/case{n}.uint", "timeout" if n == 101 else "pass") for n in range(100, 106)])

    def test_a_known_fault_costs_no_worker_and_a_known_hang_no_retry_yet_their_repair_shows(self) -> None:
        self.write_members("as_uint(777.0f + i)")
        for fault, status, workers in [("hang", "Timeout", 2), ("ulps:1", "Fail", 2), ("refuse-build", "Fail", 2)]:
            with self.subTest(fault):
                baseline = self.folder / "baseline.csv"
                baseline.write_text(f"t/middle.uint,{status}\n")
                options = ("--filter", "t/middle*", "--baseline", baseline, "--jobs", "1", "--timeout", "0.1")
                self.use_shim(fault, match="777")
                with self.counting_workers() as started:
                    self.assertEqual(self.run_kernels(*options).code, 0)
                self.assertEqual(self.read_cases()[0]["status"], "ExpectedFail")
                self.assertEqual(started["clverdict-driver"], workers)
                self.use_shim("none")
                self.assert_run(self.run_kernels(*options), 1, {"t/middle.uint": "pass"})
