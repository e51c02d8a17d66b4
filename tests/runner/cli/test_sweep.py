"""`clverdict sweep`, on real drivers and on ones that the shim spoils."""
import json
import struct
from fractions import Fraction
from typing import Any

from harness import OCLGRIND, POCL, EndToEnd, Run, json_lines, kernel

FEW = ("--samples", "600")


def float_of(bits: int) -> Fraction:
    return Fraction(struct.unpack("<f", struct.pack("<I", bits))[0])


class Sweep(EndToEnd):
    def sweep(self, *arguments: str) -> Run:
        return self.clverdict("sweep", *arguments, "--out", self.out, "--overwrite")

    def case(self, name: str) -> dict[str, Any]:
        (case,) = [case for case in json_lines(self.out / "cases.jsonl") if case["case"] == f"sweep/{name}"]
        return case

    def replace(self, builtin: str, expression: str, driver: str = OCLGRIND, type_name: str = "float") -> None:
        """The driver gives `expression` of x and of its own result, y."""
        self.use_shim("", driver, preamble=(
            f"__attribute__((always_inline)) static {type_name} spoilt({type_name} x) {{\n"
            f"  {type_name} y = {builtin}(x);\n  return {expression};\n}}\n"
            f"#undef {builtin}\n#define {builtin} spoilt\n"))

    def test_one_value_just_past_the_bound_is_found_among_all_floats(self) -> None:
        # sqrt costs the device least of all that have a bound in ulps, and one sweep serves both plants.
        past, inside = (0x5380000A, 0x49800005 + 3), (0x5380000E, 0x49800007 - 3)
        ulp, hair = Fraction(1, 8), Fraction(1, 100_000)
        self.assertTrue((float_of(past[1]) - (3 + hair) * ulp) ** 2 < float_of(past[0])
                        < (float_of(past[1]) - 3 * ulp) ** 2)
        self.assertTrue((float_of(inside[1]) + (3 - hair) * ulp) ** 2 < float_of(inside[0])
                        < (float_of(inside[1]) + 3 * ulp) ** 2)
        plants = "".join(f"as_uint(x) == {x}u ? as_float({y}u) : " for x, y in (past, inside))
        self.replace("sqrt", plants + "y", POCL)

        run = self.sweep("sqrt")
        self.assert_run(run, 1, {"sweep/sqrt.float": "fail"})
        self.assertRegex(run.results[0]["reason"], r"^sqrt\(0x5380000a [^;]* is 0x49800008 [^;]*$")
        sweep, accuracy = (self.case("sqrt.float")[field] for field in ("sweep", "accuracy"))
        self.assertEqual((sweep["exhaustive"], sweep["inputs"], sweep["violations"]), (True, 2**32, 1))
        self.assertEqual(sweep["worst_input"], ["0x5380000a"])
        self.assertAlmostEqual(accuracy["worst"], 3 + 25 / 2**24, delta=1e-8)
        # The zeros, and each positive number.
        self.assertEqual([(each["up_to"], each["count"]) for each in sweep["histogram"]],
                         [(0.5, 0x7F800001 - 2), (1, 0), (2, 0), (4, 2)])
        self.assertIn("worst error: 3.000001 ulp, 3 allowed", run.stdout)

    def test_each_shape_of_builtin_passes_on_a_right_driver(self) -> None:
        for names, type_name, width in ((["exp", "pown", "mad", "nan", "ilogb", "half_log"], "float", "1"),
                                        (["frexp", "sincos", "fma"], "float", "3"),
                                        (["hypot", "modf"], "double", "16")):
            run = self.sweep(*names, "--type", type_name, "--width", width, *FEW)
            suffix = type_name + (width if width != "1" else "")
            self.assert_run(run, 0, {f"sweep/{name}.{suffix}": "pass" for name in names})
            self.assertEqual({result["checked"] for result in run.results}, {1})
        self.assertEqual(self.case("modf.double16")["accuracy"]["values"], 1200)
        self.assertTrue(json.loads((self.out / "run.json").read_text())["finished"])

    def test_the_samples_follow_the_seed_and_not_the_threads(self) -> None:
        def figures(*options: str) -> dict[str, Any]:
            self.assertEqual(self.sweep("cbrt", "--samples", "9000", *options).code, 1)
            return dict(self.case("cbrt.float")["sweep"])

        self.replace("cbrt", "y * 1.0000002f")
        first = figures("--jobs", "1")
        self.assertEqual(figures("--jobs", "3"), first)
        self.assertNotEqual(figures("--seed", "1"), first)

    def test_native_functions_are_measured_without_a_verdict(self) -> None:
        self.replace("native_sqrt", "y * 1.001f")
        self.assert_run(self.sweep("native_sq*", *FEW), 0, {"sweep/native_sqrt.float": "undetermined"})
        accuracy = self.case("native_sqrt.float")["accuracy"]
        self.assertIsNone(accuracy["allowed"])
        self.assertTrue(8000 < accuracy["worst"] < 17000, accuracy)

    def test_a_missing_store_shows_even_where_nan_is_due(self) -> None:
        self.use_shim("", preamble="#undef log\n#define log(x) log2(x) * M_LN2_F; if (x0[i] < 0) return\n")
        self.assert_run(self.sweep("log", *FEW), 1, {"sweep/log.float": "fail"})
        self.assertGreater(self.case("log.float")["accuracy"]["wrong_non_finite"], 10)

    def test_a_driver_that_breaks_down_costs_one_sweep(self) -> None:
        for fault, verdict in (("crash", "crash"), ("spin", "timeout"), ("refuse", "fail"),
                               ("refuse-build", "build-error")):
            self.use_shim(fault, match="cbrt")
            self.assert_run(self.sweep("cbrt", "exp", "--timeout", "0.4", *FEW), 1,
                            {"sweep/cbrt.float": verdict, "sweep/exp.float": "pass"})

    def test_a_fault_that_does_not_come_back_is_flaky(self) -> None:
        self.use_shim("ulps:9", once=str(self.folder / "once"))
        run = self.sweep("exp", *FEW)
        self.assert_run(run, 0, {"sweep/exp.float": "pass"})
        self.assertTrue(run.results[0]["flaky"])

    def test_a_device_without_the_type_is_skipped(self) -> None:
        run = self.sweep("exp", "--type", "half")
        self.assert_run(run, 2, {"sweep/exp.half": "skip"})
        self.assertIn("cl_khr_fp16", run.results[0]["reason"])

    def test_mistakes_are_named_and_leave_earlier_results(self) -> None:
        self.assertEqual(self.sweep("exp", *FEW).code, 0)
        for arguments, complaint in ((["exq"], "exp10"), (["lgamma"], "with a bound"),
                                     (["exp", "--width", "5"], "--width"), (["exp", "--type", "int"], "--type"),
                                     (["half_exp", "--type", "double"], "in double"),
                                     (["exp", "--device", "nothing"], "no device matches")):
            run = self.sweep(*arguments)
            self.assert_run(run, 2, {"sweep/exp.float": "pass"})
            self.assertIn(complaint, run.stderr)
        self.assertIn("--overwrite", self.clverdict("sweep", "log", "--out", self.out).stderr)

    def test_a_violation_is_merged_with_a_run_and_replayed(self) -> None:
        self.replace("exp", "x.s0 == 2.5f ? y * 2 : y", type_name="float2")
        self.assert_run(self.sweep("exp", "--width", "2", *FEW), 1, {"sweep/exp.float2": "fail"})
        swept, figures = self.out, self.case("exp.float2")["sweep"]
        self.write("plain.cl", kernel())
        self.out = ran = self.folder / "run"
        self.assertEqual(self.run_kernels().code, 0)

        self.out = self.folder / "both"
        verdicts = {"plain/k": "pass", "sweep/exp.float2": "fail"}
        self.assert_run(self.clverdict("report", ran, swept, "--out", self.out), 1, verdicts)
        self.assertEqual(self.case("exp.float2")["sweep"], figures)
        self.assertRegex((self.out / "report.md").read_text(),
                         rf"\| sweep/exp.float2 \| fail \| 600 \| {figures['violations']} \|.*≤ 0.5: \d+")
        both, self.out = self.out, self.folder / "again"
        self.assert_run(self.clverdict("run", "--replay", both, "--out", self.out), 1, verdicts)
