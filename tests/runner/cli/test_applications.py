"""From an application to its verdicts, with our own host program and with Debian's PyOpenCL."""
from harness import BUILD, POCL, ROOT, EndToEnd

DOT_PRODUCT = """import numpy, pyopencl, pyopencl.array
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
x = pyopencl.array.to_device(queue, numpy.arange(3000, dtype="int32") % 7)
print(pyopencl.array.dot(x, x).get())
"""


class Applications(EndToEnd):
    def record(self, name, *command):
        self.kernels = self.folder / name
        run = self.clverdict("record", "--out", self.kernels, "--", *command)
        self.assertEqual(run.code, 0, run.stderr)
        return run.stdout

    def judged_launches(self):
        run = self.run_kernels()
        self.assertEqual((run.code, set(run.verdicts.values())), (0, {"pass"}), run.stdout)
        return {result["kernel"]: result.get("recorded_judged") for result in run.results}

    def test_what_one_driver_recorded_is_judged_on_another(self):
        oclgrind = dict(self.environment)
        self.show_drivers(POCL)
        self.record("rec", BUILD / "tests/clverdict_application", "aliases", "sub-buffers", "null-and-local", "images",
                    "includes", "link")
        self.environment = oclgrind
        self.assertEqual(self.judged_launches(),
                         dict.fromkeys(["in_place", "parts", "reverse", "sample", "included", "linked"], 1))

    def test_a_recording_of_format_1_is_judged_whole(self):
        self.kernels = ROOT / "tests/support/fixtures/recording_1"
        self.assertEqual(self.judged_launches(),
                         {"parts": 1, "reverse": 1, "sample": 1, "included": 1, "linked": 1, "varied": 1,
                          "paint": None})

    def test_pyopencl_keeps_its_ids_once_its_cache_is_full_and_shows_lost_barriers(self):
        self.show_drivers(POCL)
        command = "/usr/bin/python3", "-c", DOT_PRODUCT
        self.assertEqual(self.record("first", *command), "38962\n")
        self.assertEqual(self.command(*command).stdout, "38962\n")
        self.assertEqual(self.record("second", *command), "38962\n")
        first, second = (self.clverdict("run", "--list", self.folder / name).stdout for name in ("first", "second"))
        self.assertEqual(first, second)
        self.assertEqual(self.judged_launches()["reduce_kernel_stage1"], 1)

        self.use_shim("", POCL, preamble="#undef barrier\n#define barrier(flags)\n")
        (result,) = self.run_kernels("--filter", "*stage1").results
        self.assertEqual((result["verdict"], result["in_added_launch"]), ("fail", False))
