"""Where a driver or the reference reaches a limit."""
from harness import POCL, ROOT, EndToEnd

RECIPROCAL = """// clverdict: launch global=1 local=1
// clverdict: arg in values={value}
kernel void k(global const float *in, global float *out) {{ *out = half_recip(*in); }}
"""


class Limits(EndToEnd):
    def test_a_compiler_that_aborts_leaves_no_files(self) -> None:
        self.show_drivers(POCL)
        run = self.clverdict("check", ROOT / "corpus/faults/barrier_after_switch_in_loop.cl")
        if "SIGABRT" not in run.stdout:
            self.skipTest("this version of PoCL compiles the kernel")
        self.assertEqual(list(self.folder.iterdir()), [self.scratch])

    def test_the_hull_of_a_flushed_operand_is_no_pass(self) -> None:
        self.write("normal.cl", RECIPROCAL.format(value="0x1.8p-126"))
        self.write("subnormal.cl", RECIPROCAL.format(value="0x1.8p-127"))
        self.assert_run(self.run_kernels(), 0, {"normal/k": "pass", "subnormal/k": "undetermined"})
