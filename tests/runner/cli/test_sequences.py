"""Several launches over shared buffers, from the directives to a reproducer."""
import unittest

from harness import EndToEnd

SCAN = """
// clverdict: sequence scan
// clverdict: buffer in count=100 range=0,9
// clverdict: buffer data count=100
// clverdict: buffer spare count=100
// clverdict: arg n values=100
// clverdict: step copy global=128 local=32
// clverdict: arg out buffer=data
// clverdict: repeat level=0,6
// clverdict: step add_neighbour global=128 local=32
// clverdict: arg level values=@level
// clverdict: step copy global=128 local=32
// clverdict: arg in buffer=spare
// clverdict: arg out buffer=data
// clverdict: end
kernel void copy(global const uint *in, global uint *out, uint n) {
  size_t i = get_global_id(0);
  if (i < n) out[i] = in[i];
}
kernel void add_neighbour(global const uint *data, global uint *spare, uint n, uint level) {
  size_t i = get_global_id(0);
  if (i < n) spare[i] = data[i] + (i >> level ? data[i - (1 << level)] : 0);
}
kernel void alone(global uint *out) { out[get_global_id(0)] = 7; }
"""

PICTURE = """
// clverdict: sequence picture
// clverdict: buffer image format=rgba,unsigned_int8 size=8,8
// clverdict: buffer out count=64
// clverdict: step paint global=8,8 local=4,4
// clverdict: step look global=8,8 local=4,4
#define AT (int2)(get_global_id(0), get_global_id(1))
kernel void paint(write_only image2d_t image) { write_imageui(image, AT, (uint4)(AT.x, AT.y, 3, 4)); }
kernel void look(read_only image2d_t image, global uint4 *out) { out[AT.y * 8 + AT.x] = read_imageui(image, AT.yx); }
"""


class Sequences(EndToEnd):
    def test_a_sequence_is_one_case_in_place_of_its_kernels(self) -> None:
        self.write("a.cl", SCAN)
        self.write("b.cl", PICTURE)
        run = self.run_kernels()
        self.assert_run(run, 0, {"a/scan": "pass", "a/alone": "pass", "b/picture": "pass"})
        self.assertEqual([run["a/scan"][field] for field in ("work_items", "coverage", "checked")], [100, 1, 1])

    def test_explain_prints_a_sequence_that_can_be_pasted(self) -> None:
        shown = self.clverdict("explain", self.write("a.cl", SCAN), "--filter", "*scan").stdout
        directives = "".join(line + "\n" for line in shown.splitlines() if line.startswith("// clverdict:"))
        self.assertEqual(directives.count(" step "), 15)
        pasted = self.write("a.cl", directives + SCAN[SCAN.index("kernel void"):])
        self.assertEqual(self.clverdict("explain", pasted, "--filter", "*scan").stdout, shown)

    def test_a_misspelt_kernel_is_no_fault_of_the_driver(self) -> None:
        self.write("a.cl", SCAN.replace("step add_neighbour", "step add_neighbor"))
        run = self.run_kernels("--filter", "*scan")
        self.assert_run(run, 2, {"a/scan": "error"})
        self.assertIn("no kernel is named add_neighbor", run["a/scan"]["reason"])

    def test_a_fault_is_found_replayed_and_reproduced(self) -> None:
        self.write("a.cl", SCAN)
        self.use_shim("corrupt")
        self.assert_run(self.run_kernels("--filter", "*scan"), 1, {"a/scan": "fail"})
        again = self.clverdict("run", "--replay", self.out, "--out", self.folder / "again")
        self.assertEqual(again.code, 1, again.stderr)

        shrunk = self.clverdict("repro", self.out, "a/scan", "--out", "bug")
        self.assertEqual(shrunk.code, 0, shrunk.stderr)
        self.assertEqual((self.folder / "bug/repro.cl").read_text().count(" step "), 1)
        self.assertEqual(self.clverdict("check", "bug/repro.cl").code, 1)
        self.assertEqual(self.command("cc", "bug/repro.c", "-lOpenCL").code, 0)
        self.assertEqual(self.command("./a.out").code, 1)
        self.use_shim("none")
        self.assertEqual(self.command("./a.out").code, 0)


if __name__ == "__main__":
    unittest.main()
