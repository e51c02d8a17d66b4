#include "reference/program/profile.h"

#include "reference/program/float_atomics.h"

namespace clv {
namespace {

// Every format that the reference models, for every access.
std::vector<ImageSupport> everyImageFormat() {
  using enum ImageKind;
  std::vector<ImageSupport> formats;
  for (ImageKind kind : {Image1D, Image1DBuffer, Image1DArray, Image2D, Image2DArray, Image3D}) {
    for (auto order = static_cast<uint16_t>(ChannelOrder::R); ChannelOrder{order} <= ChannelOrder::ABGR;
         ++order) {
      for (auto type = static_cast<uint16_t>(ChannelType::SnormInt8);
           ChannelType{type} <= ChannelType::UnormInt2101010; ++type) {
        const ImageFormat format{ChannelOrder{order}, ChannelType{type}};
        const bool suitsDepth = (kind == Image2D || kind == Image2DArray) &&
                                (format.type == ChannelType::UnormInt16 || format.type == ChannelType::Float);
        if (format.isKnown() && (format.order != ChannelOrder::Depth || suitsDepth))
          formats.push_back({kind, format, true, true, true});
      }
    }
  }
  return formats;
}

}  // namespace

bool ImageLimits::admit(const ImageDescription& image) const {
  const auto fits = [&](std::array<uint64_t, 3> most) {
    return image.size[0] <= most[0] && image.size[1] <= most[1] && image.size[2] <= most[2];
  };
  switch (image.kind) {
    case ImageKind::Image1DBuffer: return fits({bufferTexels, 1, 1});
    case ImageKind::Image1DArray: return fits({size2D[0], layers, 1});
    case ImageKind::Image3D: return fits(size3D);
    default: return fits({size2D[0], size2D[1], layers});
  }
}

Profile everyFeatureProfile() {
  Profile profile;
  profile.deviceVersion = 300;
  profile.languageVersions = {100, 110, 120, 200, 300, 310};
  profile.features = {"cl_ext_float_atomics",
                      "cl_intel_subgroups",
                      "cl_intel_subgroups_char",
                      "cl_intel_subgroups_short",
                      "cl_khr_3d_image_writes",
                      "cl_khr_byte_addressable_store",
                      "cl_khr_depth_images",
                      "cl_khr_extended_bit_ops",
                      "cl_khr_fp16",
                      "cl_khr_fp64",
                      "cl_khr_global_int32_base_atomics",
                      "cl_khr_global_int32_extended_atomics",
                      "cl_khr_int64_base_atomics",
                      "cl_khr_int64_extended_atomics",
                      "cl_khr_integer_dot_product",
                      "cl_khr_local_int32_base_atomics",
                      "cl_khr_local_int32_extended_atomics",
                      "cl_khr_srgb_image_writes",
                      "cl_khr_subgroup_ballot",
                      "cl_khr_subgroup_clustered_reduce",
                      "cl_khr_subgroup_extended_types",
                      "cl_khr_subgroup_non_uniform_arithmetic",
                      "cl_khr_subgroup_non_uniform_vote",
                      "cl_khr_subgroup_rotate",
                      "cl_khr_subgroup_shuffle",
                      "cl_khr_subgroup_shuffle_relative",
                      "cl_khr_subgroups",
                      "cl_khr_work_group_uniform_arithmetic",
                      "__opencl_c_3d_image_writes",
                      "__opencl_c_atomic_order_acq_rel",
                      "__opencl_c_atomic_order_seq_cst",
                      "__opencl_c_atomic_scope_all_devices",
                      "__opencl_c_atomic_scope_device",
                      "__opencl_c_device_enqueue",
                      "__opencl_c_fp64",
                      "__opencl_c_generic_address_space",
                      "__opencl_c_images",
                      "__opencl_c_int64",
                      "__opencl_c_integer_dot_product_input_4x8bit",
                      "__opencl_c_integer_dot_product_input_4x8bit_packed",
                      "__opencl_c_pipes",
                      "__opencl_c_program_scope_global_variables",
                      "__opencl_c_read_write_images",
                      "__opencl_c_subgroups",
                      "__opencl_c_work_group_collective_functions"};
  for (const unsigned bits : {16, 32, 64}) profile.features.merge(floatAtomicFeatures(bits));
  profile.correctlyRoundedDivideSqrt = true;
  profile.nonUniformGroups = true;
  profile.asTypeKeepsBytes = true;
  profile.linearSubGroups = true;
  profile.maxWorkGroupSize = 1024;
  profile.maxWorkItemSizes = {1024, 1024, 64};
  profile.localMemoryBytes = 64 << 10;
  profile.imageFormats = everyImageFormat();
  return profile;
}

}  // namespace clv
