#include "runner/planner/worker/spirv_environment.h"

#include <algorithm>
#include <map>
#include <spirv/unified1/spirv.hpp>

namespace clv::planner {
namespace {

struct Capability {
  const char* name;
  std::vector<std::string> features;  // any of which brings it. With none, every device has it
};

const std::map<uint32_t, Capability>& knownCapabilities() {
  constexpr const char *kImages = "__opencl_c_images", *kDot = "cl_khr_integer_dot_product",
                       *kIntel = "cl_intel_spirv_subgroups", *kAtomics = "cl_ext_float_atomics";
  // clang-format off
#define CAPABILITY(name, ...) {spv::Capability##name, {#name, {__VA_ARGS__}}}
  // clang-format on
  static const std::map<uint32_t, Capability> kKnown{
      CAPABILITY(Addresses), CAPABILITY(Float16Buffer), CAPABILITY(Int8), CAPABILITY(Int16),
      CAPABILITY(Kernel), CAPABILITY(Linkage), CAPABILITY(Vector16), CAPABILITY(Int64, "__opencl_c_int64"),
      CAPABILITY(Float16, "cl_khr_fp16"), CAPABILITY(Float64, "cl_khr_fp64"),
      CAPABILITY(Int64Atomics, "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"),
      CAPABILITY(GenericPointer, "__opencl_c_generic_address_space"),
      CAPABILITY(DeviceEnqueue, "__opencl_c_device_enqueue"), CAPABILITY(Pipes, "__opencl_c_pipes"),
      CAPABILITY(Groups, "__opencl_c_work_group_collective_functions", "__opencl_c_subgroups",
                 "cl_khr_subgroups"),
      CAPABILITY(SubgroupDispatch, "__opencl_c_subgroups"), CAPABILITY(ImageBasic, kImages),
      CAPABILITY(LiteralSampler, kImages), CAPABILITY(Sampled1D, kImages), CAPABILITY(Image1D, kImages),
      CAPABILITY(SampledBuffer, kImages), CAPABILITY(ImageBuffer, kImages),
      CAPABILITY(ImageReadWrite, "__opencl_c_read_write_images"),
      // Each of the others implies it.
      CAPABILITY(GroupNonUniform, "cl_khr_subgroup_non_uniform_vote", "cl_khr_subgroup_ballot",
                 "cl_khr_subgroup_non_uniform_arithmetic", "cl_khr_subgroup_shuffle",
                 "cl_khr_subgroup_shuffle_relative", "cl_khr_subgroup_clustered_reduce",
                 "cl_khr_subgroup_rotate"),
      CAPABILITY(GroupNonUniformVote, "cl_khr_subgroup_non_uniform_vote"),
      CAPABILITY(GroupNonUniformBallot, "cl_khr_subgroup_ballot"),
      CAPABILITY(GroupNonUniformArithmetic, "cl_khr_subgroup_non_uniform_arithmetic"),
      CAPABILITY(GroupNonUniformShuffle, "cl_khr_subgroup_shuffle"),
      CAPABILITY(GroupNonUniformShuffleRelative, "cl_khr_subgroup_shuffle_relative"),
      CAPABILITY(GroupNonUniformClustered, "cl_khr_subgroup_clustered_reduce"),
      CAPABILITY(GroupNonUniformRotateKHR, "cl_khr_subgroup_rotate"),
      CAPABILITY(GroupUniformArithmeticKHR, "cl_khr_work_group_uniform_arithmetic"),
      CAPABILITY(BitInstructions, "cl_khr_extended_bit_ops"), CAPABILITY(DotProductKHR, kDot),
      CAPABILITY(DotProductInput4x8BitKHR, "__opencl_c_integer_dot_product_input_4x8bit"),
      CAPABILITY(DotProductInput4x8BitPackedKHR, kDot), CAPABILITY(SubgroupShuffleINTEL, kIntel),
      CAPABILITY(SubgroupBufferBlockIOINTEL, kIntel), CAPABILITY(SubgroupImageBlockIOINTEL, kIntel),
      CAPABILITY(AtomicFloat16AddEXT, kAtomics), CAPABILITY(AtomicFloat32AddEXT, kAtomics),
      CAPABILITY(AtomicFloat64AddEXT, kAtomics), CAPABILITY(AtomicFloat16MinMaxEXT, kAtomics),
      CAPABILITY(AtomicFloat32MinMaxEXT, kAtomics), CAPABILITY(AtomicFloat64MinMaxEXT, kAtomics)};
#undef CAPABILITY
  return kKnown;
}

}  // namespace

std::vector<std::string> spirvExtensionsOf(const Profile& profile) {
  constexpr std::pair<const char*, const char*> kByFeature[] = {
      {"cl_khr_spirv_no_integer_wrap_decoration", "SPV_KHR_no_integer_wrap_decoration"},
      {"cl_khr_extended_bit_ops", "SPV_KHR_bit_instructions"},
      {"cl_khr_integer_dot_product", "SPV_KHR_integer_dot_product"},
      {"cl_khr_subgroup_rotate", "SPV_KHR_subgroup_rotate"},
      {"cl_khr_work_group_uniform_arithmetic", "SPV_KHR_uniform_group_instructions"},
      {"cl_ext_float_atomics", "SPV_EXT_shader_atomic_float_add"},
      {"cl_ext_float_atomics", "SPV_EXT_shader_atomic_float_min_max"},
      {"cl_ext_float_atomics", "SPV_EXT_shader_atomic_float16_add"}};
  // Only Intel's own builtins use this one, so their capabilities can say what a device lacks.
  std::vector<std::string> extensions{"SPV_INTEL_subgroups"};
  for (const auto& [feature, extension] : kByFeature) {
    if (profile.has(feature)) extensions.emplace_back(extension);
  }
  return extensions;
}

std::optional<std::string> lackOfCapability(uint32_t capability, const Profile& profile) {
  const auto known = knownCapabilities().find(capability);
  if (known == knownCapabilities().end()) return "the SPIR-V capability " + std::to_string(capability);
  const auto& [name, features] = known->second;
  if (features.empty() ||
      std::ranges::any_of(features, [&](const std::string& each) { return profile.has(each); }))
    return std::nullopt;
  return std::string("the SPIR-V capability ") + name;
}

}  // namespace clv::planner
