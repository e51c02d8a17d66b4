#include "runner/tools/record/layer/memory.h"

#include <cstring>
#include <map>
#include <mutex>

#include "runner/tools/record/layer/registry.h"

namespace clv::record {
namespace {

std::optional<ImageDescription> imageOf(cl_mem handle, cl_mem_object_type type) {
  const auto extent = [&](cl_image_info name) {
    return static_cast<uint32_t>(infoOf<size_t>(&Table::clGetImageInfo, handle, name));
  };
  const auto format = infoOf<cl_image_format>(&Table::clGetImageInfo, handle, CL_IMAGE_FORMAT);
  const auto with = [&](ImageKind kind, uint32_t height, uint32_t depth) {
    return ImageDescription{kind,
                            {static_cast<ChannelOrder>(format.image_channel_order),
                             static_cast<ChannelType>(format.image_channel_data_type)},
                            {extent(CL_IMAGE_WIDTH), height, depth}};
  };
  if (infoOf<cl_uint>(&Table::clGetImageInfo, handle, CL_IMAGE_NUM_MIP_LEVELS) > 1 ||
      infoOf<cl_uint>(&Table::clGetImageInfo, handle, CL_IMAGE_NUM_SAMPLES) > 1)
    return std::nullopt;
  using enum ImageKind;
  switch (type) {
    case CL_MEM_OBJECT_IMAGE1D: return with(Image1D, 1, 1);
    case CL_MEM_OBJECT_IMAGE1D_BUFFER: return with(Image1DBuffer, 1, 1);
    case CL_MEM_OBJECT_IMAGE1D_ARRAY: return with(Image1DArray, extent(CL_IMAGE_ARRAY_SIZE), 1);
    case CL_MEM_OBJECT_IMAGE2D: return with(Image2D, extent(CL_IMAGE_HEIGHT), 1);
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
      return with(Image2DArray, extent(CL_IMAGE_HEIGHT), extent(CL_IMAGE_ARRAY_SIZE));
    case CL_MEM_OBJECT_IMAGE3D: return with(Image3D, extent(CL_IMAGE_HEIGHT), extent(CL_IMAGE_DEPTH));
    default: return std::nullopt;
  }
}

void adoptMemory(cl_mem handle) {
  constexpr auto kQuery = &Table::clGetMemObjectInfo;
  Memory memory{.handle = handle};
  memory.parent = Registry<const Memory>::find(infoOf<cl_mem>(kQuery, handle, CL_MEM_ASSOCIATED_MEMOBJECT));
  const auto flags = infoOf<cl_mem_flags>(kQuery, handle, CL_MEM_FLAGS);
  memory.hostMayRead = (flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) == 0 &&
                       (!memory.parent || memory.parent->hostMayRead);
  const auto type = infoOf<cl_mem_object_type>(kQuery, handle, CL_MEM_TYPE);
  if (type == CL_MEM_OBJECT_BUFFER) {
    if (memory.parent) memory.offset = infoOf<size_t>(kQuery, handle, CL_MEM_OFFSET);
    memory.size = infoOf<size_t>(kQuery, handle, CL_MEM_SIZE);
  } else if (type == CL_MEM_OBJECT_PIPE) {
    memory.omission = Omission::Pipe;
  } else if (memory.image = imageOf(handle, type); memory.image && memory.image->format.isKnown()) {
    memory.size = memory.image->bytes();
  } else {
    memory.omission = Omission::ImageFormat;
  }
  Registry<const Memory>::add(handle, std::make_shared<const Memory>(std::move(memory)));
}

std::optional<uint32_t> bitsOfSampler(cl_sampler handle) {
  const auto mode = [&](cl_sampler_info name) {
    return infoOf<cl_uint>(&Table::clGetSamplerInfo, handle, name);
  };
  const uint32_t bits =
      (mode(CL_SAMPLER_NORMALIZED_COORDS) != 0 ? sampler::kNormalised : 0) |
      (mode(CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR ? sampler::kLinear : sampler::kNearest);
  switch (mode(CL_SAMPLER_ADDRESSING_MODE)) {
    case CL_ADDRESS_NONE: return bits | sampler::kNone;
    case CL_ADDRESS_CLAMP_TO_EDGE: return bits | sampler::kClampToEdge;
    case CL_ADDRESS_CLAMP: return bits | sampler::kClamp;
    case CL_ADDRESS_REPEAT: return bits | sampler::kRepeat;
    case CL_ADDRESS_MIRRORED_REPEAT: return bits | sampler::kMirroredRepeat;
    default: return std::nullopt;
  }
}

void adoptSampler(cl_sampler handle) {
  Registry<const Sampler>::add(handle, std::make_shared<const Sampler>(Sampler{bitsOfSampler(handle)}));
}

struct SvmAllocations {
  std::mutex mutex;
  std::map<const char*, uint64_t> sizes;

  // The caller locks.
  std::optional<SvmAllocation> at(const char* pointer) const {
    const auto after = sizes.upper_bound(pointer);
    if (after == sizes.begin()) return std::nullopt;
    const auto& [start, size] = *std::prev(after);
    return std::less()(pointer, start + size) ? std::optional(SvmAllocation{start, size}) : std::nullopt;
  }
};

void* allocateSvm(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  void* pointer = next(context).clSVMAlloc(context, flags, size, alignment);
  guarded([&] {
    auto& all = lasting<SvmAllocations>();
    const std::lock_guard lock(all.mutex);
    if (pointer != nullptr) all.sizes[static_cast<const char*>(pointer)] = size;
  });
  return pointer;
}

void forgetSvm(const void* pointer) {
  auto& all = lasting<SvmAllocations>();
  const std::lock_guard lock(all.mutex);
  all.sizes.erase(static_cast<const char*>(pointer));
}

void freeSvm(cl_context context, void* pointer) {
  forgetSvm(pointer);
  next(context).clSVMFree(context, pointer);
}

template <class Free, class... Rest>
cl_int enqueueFreeSvm(cl_command_queue queue, cl_uint count, void** pointers, Free free, Rest... rest) {
  // The application's own function calls clSVMFree, if it frees at all.
  for (cl_uint i = 0; i < count && pointers != nullptr && free == nullptr; ++i) forgetSvm(pointers[i]);
  return next(queue).clEnqueueSVMFree(queue, count, pointers, free, rest...);
}

template <auto... entries>
void adoptMemoryFrom(Table& table) {
  ((table.*entries = creating<entries, adoptMemory>), ...);
}

}  // namespace

std::optional<SvmAllocation> svmAllocationAt(const void* pointer) {
  auto& all = lasting<SvmAllocations>();
  const std::lock_guard lock(all.mutex);
  return all.at(static_cast<const char*>(pointer));
}

bool holdsSvmPointer(std::string_view bytes) {
  auto& all = lasting<SvmAllocations>();
  const std::lock_guard lock(all.mutex);
  if (all.sizes.empty()) return false;
  for (const char* word = nullptr; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    if (all.at(word)) return true;
  }
  return false;
}

void addMemoryHooks(Table& table) {
  adoptMemoryFrom<&Table::clCreateBuffer, &Table::clCreateBufferWithProperties, &Table::clCreateSubBuffer,
                  &Table::clCreateImage, &Table::clCreateImageWithProperties, &Table::clCreateImage2D,
                  &Table::clCreateImage3D, &Table::clCreatePipe, &Table::clCreateFromGLBuffer,
                  &Table::clCreateFromGLTexture, &Table::clCreateFromGLTexture2D,
                  &Table::clCreateFromGLTexture3D, &Table::clCreateFromGLRenderbuffer,
                  &Table::clCreateFromEGLImageKHR>(table);
  table.clRetainMemObject = Registry<const Memory>::retain<&Table::clRetainMemObject>;
  table.clReleaseMemObject = Registry<const Memory>::release<&Table::clReleaseMemObject>;
  table.clCreateSampler = creating<&Table::clCreateSampler, adoptSampler>;
  table.clCreateSamplerWithProperties = creating<&Table::clCreateSamplerWithProperties, adoptSampler>;
  table.clRetainSampler = Registry<const Sampler>::retain<&Table::clRetainSampler>;
  table.clReleaseSampler = Registry<const Sampler>::release<&Table::clReleaseSampler>;
  table.clSVMAlloc = allocateSvm;
  table.clSVMFree = freeSvm;
  table.clEnqueueSVMFree = enqueueFreeSvm;
}

}  // namespace clv::record
