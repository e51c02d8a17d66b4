"""Relaxed math, native functions and filters pass within practical bounds, and get a warning outside them."""
from harness import EndToEnd

FAST = "// clverdict: options -cl-fast-relaxed-math\n"
SAMPLED = """// clverdict: arg image format=rgba,float size=5,4 range=1,9
// clverdict: arg at range=-1,2
// clverdict: arg how sampler=linear,repeat,normalised
kernel void k(global float4 *out, read_only image2d_t image, sampler_t how, global const float2 *at) {
  out[get_global_id(0)] = read_imagef(image, how, at[get_global_id(0)]);
}
"""
RESIZED = """kernel void k(read_only image2d_t image, write_only image2d_t out) {
  const sampler_t how = CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE;
  int2 p = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, p, read_imagef(image, how, (convert_float2(p) + 0.5f) / convert_float2(get_image_dim(out))));
}
"""


def storing(value):
    return f"""kernel void k(global float *out, global int *ids, global const float *a, global const float *b) {{
  size_t i = get_global_id(0);
  out[i] = {value};
  ids[i] = abs((int)i);
}}
"""


def sampling_by(flags):
    return (f"constant sampler_t other = CLK_NORMALIZED_COORDS_TRUE | {flags};\n"
            "#define read_imagef(image, how, at) read_imagef(image, other, at)\n")


class Practical(EndToEnd):
    def assert_noticed(self, source, *preambles):
        self.write("a.cl", source)
        self.use_shim("none")
        sound = self.run_kernels()
        self.assert_run(sound, 0, {"a/k": "pass"})
        self.assertIs(sound["a/k"]["practical"], True)
        for preamble in preambles:
            self.use_shim("none", preamble=preamble)
            wrong = self.run_kernels()
            self.assert_run(wrong, 0, {"a/k": "warn"})
            self.assertIs(wrong["a/k"]["practical"], True)
            self.assertEqual([excuse["kind"] for excuse in wrong.details[0]["excuses"]], ["practical"])

    def test_a_native_function_that_is_one_percent_off(self) -> None:
        self.assert_noticed(storing("native_exp(a[i])"), "#undef native_exp\n#define native_exp(x) (1.01f * exp(x))\n")

    def test_a_relaxed_function_that_is_one_percent_off(self) -> None:
        self.assert_noticed(FAST + storing("b[i] * log(a[i] * a[i] + 2)"),
                            "#undef log\n#define log(x) (0.7f * log2(x))\n")

    def test_a_dropped_term_of_a_relaxed_sum(self) -> None:
        self.assert_noticed(FAST + storing("0.3f * a[i] + 0.7f * b[i] + 0.01f * fabs(a[i])"),
                            "#undef fabs\n#define fabs(x) 0\n")

    def test_a_sampler_that_ignores_its_filter_or_its_addressing(self) -> None:
        self.assert_noticed(SAMPLED, sampling_by("CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST"),
                            sampling_by("CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR"))

    def test_an_image_of_our_own_has_more_than_one_colour(self) -> None:
        self.assert_noticed(RESIZED, "#define read_imagef(image, how, at) read_imagef(image, (int2)(0))\n")

    def test_a_relaxed_double_function_is_not_multiplied_by_zero(self) -> None:
        self.assert_noticed(FAST + """kernel void k(global double *out, global const double *a, double t) {
  size_t i = get_global_id(0);
  out[i] = a[i] + t * sin(a[i]);
}""", "#undef sin\n#define sin(x) 3\n")

    def test_a_rule_that_binds_is_still_a_fault_beside_a_practical_bound(self) -> None:
        self.write("a.cl", storing("native_exp(a[i])"))
        self.use_shim("none", preamble="#undef abs\n#define abs(x) 7\n")
        run = self.run_kernels()
        self.assert_run(run, 1, {"a/k": "fail"})
        self.assertNotIn("practical", run["a/k"])

    def test_so_is_one_beside_a_loop_that_such_a_value_steers(self) -> None:
        self.write("a.cl", FAST + """kernel void k(global float *out, global int *ids, global const float *a) {
  size_t i = get_global_id(0);
  ids[i] = abs((int)i);
  float sum = 0;
  for (float t = 0.05f; t < 1.0f; t += 0.1f) sum += fabs(a[i]);
  out[i] = sum;
}""")
        self.use_shim("none", preamble="#undef abs\n#define abs(x) 7\n")
        self.assert_run(self.run_kernels(), 1, {"a/k": "fail"})
        self.use_shim("none", preamble="#undef fabs\n#define fabs(x) 7\n")
        self.assert_run(self.run_kernels(), 0, {"a/k": "warn"})
        self.use_shim("hang")
        self.assert_run(self.run_kernels("--timeout", "0.3"), 0, {"a/k": "warn"})

    def test_a_copied_lane_does_not_carry_a_pass(self) -> None:
        self.write("a.cl", FAST + """kernel void k(global float4 *out, global const float4 *a) {
  float4 p = a[get_global_id(0)];
  out[get_global_id(0)] = (float4)((sqrt(fabs(p.xyz)) + 1) * 1e20f, p.w);
}""")
        self.assertEqual(self.run_kernels().verdicts, {"a/k": "undetermined"})

    def test_a_kernel_with_binding_bounds_is_not_marked(self) -> None:
        self.write("a.cl", storing("exp(a[i])"))
        self.assertNotIn("practical", self.run_kernels()["a/k"])
