// The application's buffers, images, samplers and shared virtual memory (SVM).
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "reference/numeric/image_description.h"
#include "runner/tools/record/layer/dispatch.h"
#include "runner/tools/record/layer/omission.h"

namespace clv::record {

struct Memory {
  cl_mem handle = nullptr;
  std::shared_ptr<const Memory> parent;  // of a sub-buffer, or of an image that is made of another object
  uint64_t offset = 0, size = 0;
  std::optional<ImageDescription> image;
  bool hostMayRead = true;
  std::optional<Omission> omission;  // of any launch that takes it

  const Memory& root() const { return parent ? parent->root() : *this; }
};

struct Sampler {
  std::optional<uint32_t> bits;
};

struct SvmAllocation {
  const char* start = nullptr;
  uint64_t size = 0;
};

std::optional<SvmAllocation> svmAllocationAt(const void* pointer);
// Whether any aligned word is an address in SVM.
bool holdsSvmPointer(std::string_view bytes);

}  // namespace clv::record
