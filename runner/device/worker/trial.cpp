#include "runner/device/worker/trial.h"

#include <stdexcept>
#include <utility>

#include "runner/device/worker/describe.h"

namespace clv::device {
namespace {

cl_mem_flags flagsOf(ir::ImageAccess access) {
  if (access == ir::ImageAccess::ReadWrite) return CL_MEM_READ_WRITE;
  return access == ir::ImageAccess::Read ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY;
}

cl_image_desc shapeOf(const ImageDescription& image) {
  cl_image_desc shape{};
  shape.image_type = objectTypeOf(image.kind);
  shape.image_width = image.size[0];
  (image.kind == ImageKind::Image1DArray ? shape.image_array_size : shape.image_height) = image.size[1];
  (image.kind == ImageKind::Image2DArray ? shape.image_array_size : shape.image_depth) = image.size[2];
  return shape;
}

cl::Sampler createSampler(const cl::Context& context, uint64_t bits) {
  constexpr std::array<cl_addressing_mode, 5> kAddressing{CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE,
                                                          CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
                                                          CL_ADDRESS_MIRRORED_REPEAT};
  const bool linear = (bits & sampler::kFilterMask) == sampler::kLinear;
  cl_int status = CL_SUCCESS;
  // The bindings would call clCreateSamplerWithProperties, which OpenCL 1.2 lacks.
  cl::Sampler created(clCreateSampler(context(), (bits & sampler::kNormalised) != 0 ? CL_TRUE : CL_FALSE,
                                      kAddressing.at((bits & sampler::kAddressMask) / 2),
                                      linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status));
  require(status, "clCreateSampler");
  return created;
}

// Cut short, it would make the launch another than the one that is judged.
size_t hostSizeOf(uint64_t size) {
  if (!std::in_range<size_t>(size)) throw std::range_error("the launch is too large for a 32-bit worker");
  return static_cast<size_t>(size);
}

cl::NDRange rangeOf(unsigned dimensions, const std::array<uint64_t, 3>& wide) {
  const std::array sizes{hostSizeOf(wide[0]), hostSizeOf(wide[1]), hostSizeOf(wide[2])};
  if (dimensions == 1) return {sizes[0]};
  return dimensions == 2 ? cl::NDRange(sizes[0], sizes[1]) : cl::NDRange(sizes[0], sizes[1], sizes[2]);
}

}  // namespace

DeviceObject createObject(const cl::Context& context, MemoryObject& object) {
  DeviceObject created;
  const bool hasBuffer = !object.image || object.image->kind == ImageKind::Image1DBuffer;
  if (hasBuffer) {
    created.buffer = cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, object.contents.size(),
                                object.contents.data());
  }
  if (!object.image) return created;

  const cl_image_format format{static_cast<cl_channel_order>(object.image->format.order),
                               static_cast<cl_channel_type>(object.image->format.type)};
  cl_image_desc shape = shapeOf(*object.image);
  shape.buffer = created.buffer();
  cl_int status = CL_SUCCESS;
  created.image = cl::Memory(
      clCreateImage(context(), flagsOf(object.imageAccess) | (hasBuffer ? 0 : CL_MEM_COPY_HOST_PTR), &format,
                    &shape, hasBuffer ? nullptr : object.contents.data(), &status),
      /*retainObject=*/false);
  require(status, "clCreateImage");
  return created;
}

Bytes readBack(const cl::CommandQueue& queue, const DeviceObject& created, const MemoryObject& object) {
  Bytes bytes(object.contents.size());
  if (object.image) {
    const std::array<size_t, 3> origin{};
    const std::array<size_t, 3> region{object.image->size[0], object.image->size[1], object.image->size[2]};
    require(clEnqueueReadImage(queue(), created.image(), CL_TRUE, origin.data(), region.data(), 0, 0,
                               bytes.data(), 0, nullptr, nullptr),
            "clEnqueueReadImage");
  } else {
    queue.enqueueReadBuffer(created.buffer, CL_TRUE, 0, bytes.size(), bytes.data());
  }
  return bytes;
}

BoundLaunch::BoundLaunch(const cl::Context& context, const cl::Program& program, const Launch& launch,
                         const std::vector<DeviceObject>& objects)
    : kernel_(program, launch.kernel.c_str()), range_(launch.range), localIsNull_(launch.localIsNull) {
  for (cl_uint i = 0; i < launch.arguments.size(); ++i) {
    const Argument& argument = launch.arguments[i];
    switch (argument.kind) {
      case Argument::Kind::Value: kernel_.setArg(i, argument.value.size(), argument.value.data()); break;
      case Argument::Kind::Local: kernel_.setArg(i, hostSizeOf(argument.number), nullptr); break;
      case Argument::Kind::Memory: {
        cl_mem handle = handleOf(argument.view, objects);
        kernel_.setArg(i, sizeof(cl_mem), &handle);
        break;
      }
      case Argument::Kind::Sampler:
        samplers_.push_back(createSampler(context, argument.number));
        kernel_.setArg(i, sizeof(cl_sampler), &samplers_.back()());
        break;
    }
  }
}

cl_mem BoundLaunch::handleOf(const View& view, const std::vector<DeviceObject>& objects) {
  if (view.isNull()) return nullptr;
  cl_mem whole = objects.at(view.object).handle();
  if (view.isWhole()) return whole;
  cl::Buffer& part = subBuffers_[view];
  if (part() == nullptr) {
    const cl_buffer_region region{hostSizeOf(view.offset), hostSizeOf(view.size)};
    cl_int status = CL_SUCCESS;
    part = cl::Buffer(
        clCreateSubBuffer(whole, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
    require(status, "clCreateSubBuffer");
  }
  return part();
}

cl::Event BoundLaunch::enqueue(const cl::CommandQueue& queue) const {
  const auto sizes = [&](const std::array<uint64_t, 3>& of) { return rangeOf(range_.dimensions, of); };
  const bool hasOffset = range_.offset != std::array<uint64_t, 3>{};
  cl::Event event;
  queue.enqueueNDRangeKernel(kernel_, hasOffset ? sizes(range_.offset) : cl::NullRange, sizes(range_.global),
                             localIsNull_ ? cl::NullRange : sizes(range_.local), nullptr, &event);
  return event;
}

void requireSuccess(const cl::Event& finished) {
  const cl_int status = finished.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
  if (status < 0) throw cl::Error(status, "the launch's event");
}

std::vector<Bytes> runTrial(const cl::Context& context, const cl::CommandQueue& queue,
                            const cl::Program& program, Trial& trial) {
  std::vector<DeviceObject> objects;
  objects.reserve(trial.memory.size());
  for (MemoryObject& object : trial.memory) objects.push_back(createObject(context, object));
  for (const Launch& launch : trial.launches) {
    const BoundLaunch bound(context, program, launch, objects);
    const cl::Event event = bound.enqueue(queue);
    queue.finish();
    requireSuccess(event);
  }
  std::vector<Bytes> contents(objects.size());
  for (size_t i = 0; i < objects.size(); ++i) contents[i] = readBack(queue, objects[i], trial.memory[i]);
  return contents;
}

}  // namespace clv::device
