#include "runner/device/worker/describe.h"

#include <algorithm>
#include <map>

#include "reference/program/float_atomics.h"
#include "runner/base/text.h"

namespace clv::device {
namespace {

// Zero or empty for a query that the device does not know.
template <class Value>
Value query(const cl::Device& device, cl_device_info name) {
  try {
    Value value{};
    device.getInfo(name, &value);
    return value;
  } catch (const cl::Error&) {
    return {};
  }
}

std::string tidy(const std::string& padded) {
  return std::string(text::trimmed(std::string_view(padded).substr(0, padded.find('\0'))));
}

std::string queryText(const cl::Device& device, cl_device_info name) {
  return tidy(query<std::string>(device, name));
}

int parseVersion(const std::string& words) {
  const size_t dot = words.find('.');
  if (dot == std::string::npos || dot == 0 || dot + 1 == words.size()) return 120;
  return (words[dot - 1] - '0') * 100 + (words[dot + 1] - '0') * 10;
}

std::set<int> languageVersionsOf(const cl::Device& device) {
  std::set<int> versions;
  // OpenCL C 3.0 does not imply 2.0, so only the list can tell from there on.
  const int highest = parseVersion(queryText(device, CL_DEVICE_OPENCL_C_VERSION));
  for (int version : {110, 120, 200}) {
    if (version <= highest && (version < 200 || highest < 300)) versions.insert(version);
  }
  if (versionOf(device) < 300) return versions;
  for (const auto& entry : query<std::vector<cl_name_version>>(device, CL_DEVICE_OPENCL_C_ALL_VERSIONS)) {
    const int version = CL_VERSION_MAJOR(entry.version) * 100 + CL_VERSION_MINOR(entry.version) * 10;
    if (version >= 110 && version <= 310) versions.insert(version);
  }
  return versions;
}

// cl_khr_il_program has the same query under the same number.
std::set<int> spirvVersionsOf(const cl::Device& device) {
  std::set<int> versions;
  for (const std::string& word : text::split(queryText(device, CL_DEVICE_IL_VERSION), " ")) {
    if (word.starts_with("SPIR-V_")) versions.insert(parseVersion(word));
  }
  return versions;
}

// A device need not list these among its features. The Khronos CTS, too, goes by the capabilities.
void addFloatAtomics(const cl::Device& device, std::set<std::string>& features) {
  // CL_DEVICE_*_FP_ATOMIC_CAPABILITIES_EXT, which older headers lack.
  constexpr cl_device_info kOfSingle = 0x4231, kOfDouble = 0x4232, kOfHalf = 0x4233;
  const auto add = [&](unsigned bits, cl_device_info name) {
    features.merge(floatAtomicFeatures(bits, query<cl_bitfield>(device, name)));
  };
  add(32, kOfSingle);
  if (features.contains("cl_khr_fp64")) add(64, kOfDouble);
  if (features.contains("cl_khr_fp16")) add(16, kOfHalf);
}

std::set<std::string> featuresOf(const cl::Device& device, const Profile& profile) {
  const std::vector<std::string> extensions = text::split(queryText(device, CL_DEVICE_EXTENSIONS), " ");
  std::set<std::string> features(extensions.begin(), extensions.end());
  if (features.contains("cl_ext_float_atomics")) addFloatAtomics(device, features);
  if (profile.deviceVersion >= 300) {
    for (const auto& entry : query<std::vector<cl_name_version>>(device, CL_DEVICE_OPENCL_C_FEATURES))
      features.insert(tidy(std::string(entry.name, sizeof entry.name)));
    return features;
  }
  // An older device has no feature list, but its version and extensions imply one.
  const bool images = query<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT) != 0;
  if (images) features.insert("__opencl_c_images");
  if (features.contains("cl_khr_3d_image_writes")) features.insert("__opencl_c_3d_image_writes");
  if (features.contains("cl_khr_fp64")) features.insert("__opencl_c_fp64");
  if (!profile.floats.embedded || features.contains("cles_khr_int64")) features.insert("__opencl_c_int64");
  if (profile.languageVersions.contains(200)) {
    features.insert({"__opencl_c_atomic_order_acq_rel", "__opencl_c_atomic_order_seq_cst",
                     "__opencl_c_atomic_scope_all_devices", "__opencl_c_atomic_scope_device",
                     "__opencl_c_device_enqueue", "__opencl_c_generic_address_space", "__opencl_c_pipes",
                     "__opencl_c_program_scope_global_variables",
                     "__opencl_c_work_group_collective_functions"});
    if (images) features.insert("__opencl_c_read_write_images");
  }
  return features;
}

FormatSupport supportOf(cl_device_fp_config config) {
  if (config == 0) return {};  // no arithmetic in this format
  return {.mayFlush = (config & CL_FP_DENORM) == 0,
          .truncates = (config & CL_FP_ROUND_TO_NEAREST) == 0,
          .infNan = (config & CL_FP_INF_NAN) != 0};
}

std::optional<ImageFormat> modelledFormat(const cl_image_format& listed) {
  if (std::max(listed.image_channel_order, listed.image_channel_data_type) > UINT16_MAX) return std::nullopt;
  const ImageFormat format{static_cast<ChannelOrder>(listed.image_channel_order),
                           static_cast<ChannelType>(listed.image_channel_data_type)};
  return format.isKnown() ? std::optional(format) : std::nullopt;
}

std::vector<ImageSupport> imageFormatsOf(const cl::Device& device, const Profile& profile) {
  using enum ImageKind;
  const cl::Context& context = contextOf(device);
  std::vector<ImageSupport> all;
  for (ImageKind kind : {Image1D, Image1DBuffer, Image1DArray, Image2D, Image2DArray, Image3D}) {
    std::map<ImageFormat, ImageSupport> found;
    const auto mark = [&](cl_mem_flags flags, bool ImageSupport::*access) {
      std::vector<cl::ImageFormat> formats;
      context.getSupportedImageFormats(flags, objectTypeOf(kind), &formats);
      for (const cl::ImageFormat& listed : formats) {
        if (const std::optional<ImageFormat> format = modelledFormat(listed))
          found.try_emplace(*format, ImageSupport{kind, *format}).first->second.*access = true;
      }
    };
    try {
      mark(CL_MEM_READ_ONLY, &ImageSupport::read);
      mark(CL_MEM_WRITE_ONLY, &ImageSupport::write);
      if (profile.has("__opencl_c_read_write_images"))
        mark(CL_MEM_KERNEL_READ_AND_WRITE, &ImageSupport::readWrite);
    } catch (const cl::Error&) {
      // What the driver does not list is never asked of it.
    }
    for (auto& [format, support] : found) {
      // Whatever the list says, only this extension lets a kernel write them.
      if (format.isSrgb() && !profile.has("cl_khr_srgb_image_writes"))
        support.write = support.readWrite = false;
      all.push_back(support);
    }
  }
  return all;
}

ImageLimits imageLimitsOf(const cl::Device& device) {
  const auto size = [&](cl_device_info name) { return uint64_t{query<size_t>(device, name)}; };
  const auto count = [&](cl_device_info name) { return uint64_t{query<cl_uint>(device, name)}; };
  return {.size2D = {size(CL_DEVICE_IMAGE2D_MAX_WIDTH), size(CL_DEVICE_IMAGE2D_MAX_HEIGHT)},
          .size3D = {size(CL_DEVICE_IMAGE3D_MAX_WIDTH), size(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                     size(CL_DEVICE_IMAGE3D_MAX_DEPTH)},
          .bufferTexels = size(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE),
          .layers = size(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE),
          .readImages = count(CL_DEVICE_MAX_READ_IMAGE_ARGS),
          .writeImages = count(CL_DEVICE_MAX_WRITE_IMAGE_ARGS),
          .readWriteImages = count(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS),
          .samplers = count(CL_DEVICE_MAX_SAMPLERS)};
}

Profile profileOf(const cl::Device& device) {
  Profile profile;
  profile.deviceVersion = versionOf(device);
  profile.languageVersions = languageVersionsOf(device);
  profile.floats.embedded = queryText(device, CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE";
  profile.features = featuresOf(device, profile);

  const auto single = query<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG);
  profile.floats.f32 = supportOf(single);
  if (profile.has("cl_khr_fp16"))
    profile.floats.f16 = supportOf(query<cl_device_fp_config>(device, CL_DEVICE_HALF_FP_CONFIG));
  if (profile.has("cl_khr_fp64"))
    profile.floats.f64 = supportOf(query<cl_device_fp_config>(device, CL_DEVICE_DOUBLE_FP_CONFIG));
  profile.correctlyRoundedDivideSqrt = (single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  profile.addressBits = query<cl_uint>(device, CL_DEVICE_ADDRESS_BITS);
  profile.nonUniformGroups = profile.deviceVersion >= 300
                                 ? query<cl_bool>(device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) != 0
                                 : profile.languageVersions.contains(200);

  profile.maxWorkGroupSize = query<size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  std::vector<size_t> itemSizes = query<std::vector<size_t>>(device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  itemSizes.resize(3, 1);
  std::copy(itemSizes.begin(), itemSizes.end(), profile.maxWorkItemSizes.begin());
  profile.localMemoryBytes = query<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
  profile.constantBufferBytes = query<cl_ulong>(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  profile.constantArguments = query<cl_uint>(device, CL_DEVICE_MAX_CONSTANT_ARGS);
  profile.parameterBytes = query<size_t>(device, CL_DEVICE_MAX_PARAMETER_SIZE);
  profile.allocationBytes = query<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  if (const auto bytes = query<size_t>(device, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE); bytes > 0)
    profile.globalVariableBytes = bytes;
  profile.printfBufferBytes = query<size_t>(device, CL_DEVICE_PRINTF_BUFFER_SIZE);
  profile.bufferAlignment = std::max(query<cl_uint>(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 1U);
  if (profile.has("cl_intel_required_subgroup_size")) {
    const auto sizes = query<std::vector<size_t>>(device, CL_DEVICE_SUB_GROUP_SIZES_INTEL);
    profile.requirableSubGroupSizes = {sizes.begin(), sizes.end()};
  }
  if (query<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT) != 0) {
    profile.imageLimits = imageLimitsOf(device);
    try {
      profile.imageFormats = imageFormatsOf(device, profile);
    } catch (const cl::Error&) {
      // It gives no context; a run on it will say so.
    }
  }
  return profile;
}

}  // namespace

std::vector<cl::Device> allDevices() {
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error&) {
    return {};  // how the loader says that there is no platform
  }
  std::vector<cl::Device> all;
  for (const cl::Platform& platform : platforms) {
    try {
      std::vector<cl::Device> devices;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
      all.insert(all.end(), devices.begin(), devices.end());
    } catch (const cl::Error&) {
      // A platform without devices must not hide the others.
    }
  }
  return all;
}

int versionOf(const cl::Device& device) { return parseVersion(queryText(device, CL_DEVICE_VERSION)); }

// Versions of the bindings disagree on the type that this query gives.
cl_platform_id platformOf(const cl::Device& device) {
  return query<cl_platform_id>(device, CL_DEVICE_PLATFORM);
}

const cl::Context& contextOf(const cl::Device& device) {
  static std::map<cl_device_id, cl::Context> contexts;
  return contexts.try_emplace(device(), device).first->second;
}

DeviceDescription describe(const cl::Device& device) {
  const cl::Platform platform(platformOf(device));
  const auto type = query<cl_device_type>(device, CL_DEVICE_TYPE);
  return {.platform = tidy(platform.getInfo<CL_PLATFORM_NAME>()),
          .platformVersion = tidy(platform.getInfo<CL_PLATFORM_VERSION>()),
          .name = queryText(device, CL_DEVICE_NAME),
          .vendor = queryText(device, CL_DEVICE_VENDOR),
          .type = (type & CL_DEVICE_TYPE_CPU) != 0   ? "CPU"
                  : (type & CL_DEVICE_TYPE_GPU) != 0 ? "GPU"
                                                     : "accelerator",
          .version = queryText(device, CL_DEVICE_VERSION),
          .driverVersion = queryText(device, CL_DRIVER_VERSION),
          .profile = profileOf(device),
          .computeUnits = query<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS),
          .cacheBytes = query<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
          .isBigEndian = device.getInfo<CL_DEVICE_ENDIAN_LITTLE>() == CL_FALSE,
          .hasLinker = query<cl_bool>(device, CL_DEVICE_LINKER_AVAILABLE) != 0,
          .spirvVersions = spirvVersionsOf(device)};
}

cl_mem_object_type objectTypeOf(ImageKind kind) {
  switch (kind) {
    case ImageKind::Image1D: return CL_MEM_OBJECT_IMAGE1D;
    case ImageKind::Image1DBuffer: return CL_MEM_OBJECT_IMAGE1D_BUFFER;
    case ImageKind::Image1DArray: return CL_MEM_OBJECT_IMAGE1D_ARRAY;
    case ImageKind::Image2D: return CL_MEM_OBJECT_IMAGE2D;
    case ImageKind::Image2DArray: return CL_MEM_OBJECT_IMAGE2D_ARRAY;
    case ImageKind::Image3D: break;
  }
  return CL_MEM_OBJECT_IMAGE3D;
}

}  // namespace clv::device
