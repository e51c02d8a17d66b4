"""The corpus catches a builtin that is wrong only where the compiler knows something about an operand."""
from harness import EndToEnd

CASES = ("integer/rotate.uint", "constant/rotate.uint", "narrow/rotate.uint")


class KnownOperands(EndToEnd):
    def cases_that_fail(self, condition: str) -> list[str]:
        """On a driver whose `rotate(x, n)` loses the high half where the condition holds."""
        self.use_shim("none", preamble=f"#define rotate(x, n) (rotate(x, n) & ({condition} ? 0xffffu : ~0u))\n")
        run = self.clverdict("run", "--out", self.out, "--overwrite", *(f"--filter={case}" for case in CASES))
        self.assertEqual(set(run.verdicts), set(CASES), run.stderr)
        self.assertLessEqual(set(run.verdicts.values()), {"pass", "fail"})
        return [case for case in CASES if run.verdicts[case] == "fail"]

    def test_a_sound_builtin_passes(self) -> None:
        self.assertEqual(self.cases_that_fail("0"), [])

    def test_a_small_constant_that_is_rotated(self) -> None:
        self.assertEqual(self.cases_that_fail("__builtin_constant_p(x) && (x) < 65536"), ["constant/rotate.uint"])

    def test_a_constant_count_that_is_the_width(self) -> None:
        self.assertEqual(self.cases_that_fail("__builtin_constant_p(n) && (n) == 32"), ["constant/rotate.uint"])

    def test_a_value_that_is_known_to_be_narrow(self) -> None:
        self.assertEqual(self.cases_that_fail("!__builtin_constant_p(x) && __builtin_constant_p((x) >> 16)"),
                         ["narrow/rotate.uint"])
