// All that the reference knows about a device.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "reference/numeric/format.h"
#include "reference/numeric/image_description.h"

namespace clv {

struct ImageSupport {
  ImageKind kind;
  ImageFormat format;
  bool read = false, write = false, readWrite = false;

  friend bool operator==(const ImageSupport&, const ImageSupport&) = default;
};

// By default, the least that the full profile allows.
struct ImageLimits {
  std::array<uint64_t, 2> size2D{16384, 16384};  // also the width of a 1-D image
  std::array<uint64_t, 3> size3D{2048, 2048, 2048};
  uint64_t bufferTexels = 65536;
  uint64_t layers = 2048;
  // For one kernel. The third counts those that it writes, whether or not it also reads them.
  uint64_t readImages = 128, writeImages = 64, readWriteImages = 64, samplers = 16;

  bool admit(const ImageDescription& image) const;
  friend bool operator==(const ImageLimits&, const ImageLimits&) = default;
};

struct Profile {
  int deviceVersion = 120;              // as __OPENCL_VERSION__
  std::set<int> languageVersions{120};  // what -cl-std accepts: 110, 120, 200, 300, 310
  // Extensions and OpenCL C 3.0 features, by their macros: cl_khr_fp64, __opencl_c_images.
  std::set<std::string> features;
  FloatMode floats;  // before build options
  bool correctlyRoundedDivideSqrt = false;
  unsigned addressBits = 64;
  bool nonUniformGroups = false;

  // Implementation-defined behaviour, found by probing.
  bool asTypeKeepsBytes = false;  // between types of different lane counts
  bool linearSubGroups = false;   // sub-groups of a 1-D group are runs of consecutive local ids

  uint64_t maxWorkGroupSize = 256;
  std::array<uint64_t, 3> maxWorkItemSizes{256, 256, 64};
  uint64_t localMemoryBytes = 32 << 10;
  uint64_t constantBufferBytes = 64 << 10;
  uint64_t constantArguments = 8;
  uint64_t parameterBytes = 1024;
  uint64_t allocationBytes = 128 << 20;
  uint64_t globalVariableBytes = 64 << 10;  // for one variable at program scope
  uint64_t printfBufferBytes = 1 << 20;
  uint64_t bufferAlignment = 128;          // in bytes
  std::vector<ImageSupport> imageFormats;  // empty without image support
  ImageLimits imageLimits;
  std::set<uint64_t> requirableSubGroupSizes;  // by cl_intel_required_subgroup_size

  bool has(const std::string& feature) const { return features.contains(feature); }
  friend bool operator==(const Profile&, const Profile&) = default;
};

// A full-profile OpenCL 3.0 device with every feature that the reference models.
Profile everyFeatureProfile();

}  // namespace clv
