#include "reference/search/shortage.h"

#include <algorithm>
#include <set>

namespace clv::search {
namespace {

// No query gives a device's private memory. This is the most that NVIDIA's GPUs give a work-item.
constexpr uint64_t kPrivateBytes = 512 << 10;
constexpr uint64_t kLargestGlobalSize = 1 << 30;

struct Demand {
  uint64_t needed, limit;
  const char* what;
};

std::string firstExcess(std::initializer_list<Demand> demands) {
  for (const Demand& demand : demands) {
    if (demand.needed > demand.limit) return std::to_string(demand.needed) + " " + demand.what;
  }
  return "";
}

uint64_t samplerConstantsOf(const ir::Program& program, const ir::Kernel& kernel) {
  std::set<ir::Operand> constants;
  for (const uint32_t function : ir::reachableFunctions(program, kernel.function)) {
    for (const ir::Instruction& instruction : program.functions[function].code) {
      if (instruction.op == ir::Op::ImageRead && instruction.c != ir::kNoOperand &&
          (instruction.c & ir::kConstantBit) != 0)
        constants.insert(instruction.c);
    }
  }
  return constants.size();
}

std::string excessOfKernel(const ir::Program& program, const ir::Kernel& kernel, const Profile& profile) {
  using enum ir::ParameterKind;
  uint64_t constants = 0, bytes = 0, read = 0, written = 0, readAndWritten = 0,
           samplers = samplerConstantsOf(program, kernel);
  for (const ir::Parameter& parameter : kernel.parameters) {
    bytes +=
        parameter.kind == Value || parameter.kind == Struct ? parameter.layout.size : profile.addressBits / 8;
    constants += parameter.space == ir::Space::Constant ? 1 : 0;
    samplers += parameter.kind == Sampler ? 1 : 0;
    if (parameter.kind != Image) continue;
    ++(parameter.imageAccess == ir::ImageAccess::Read    ? read
       : parameter.imageAccess == ir::ImageAccess::Write ? written
                                                         : readAndWritten);
  }
  uint64_t largestVariable = 0;
  for (const ir::Variable& variable : program.variables) {
    if (variable.space == ir::Space::Global) largestVariable = std::max(largestVariable, variable.size);
  }
  const ImageLimits& images = profile.imageLimits;
  return firstExcess(
      {{largestVariable, profile.globalVariableBytes, "bytes for one global variable"},
       {constants, profile.constantArguments, "constant arguments"},
       {bytes, profile.parameterBytes, "bytes of arguments"},
       {read, images.readImages, "images to read"},
       {written, images.writeImages, "images to write"},
       {readAndWritten > 0 ? written + readAndWritten : 0, images.readWriteImages, "images to write"},
       {samplers, images.samplers, "samplers"}});
}

std::optional<std::string> shortageOfRange(const SearchRequest& request, const LaunchSpec& spec) {
  if (const auto& required = request.kernel.requiredGroupSize) {
    const uint64_t items = (*required)[0] * (*required)[1] * (*required)[2];
    if (items > request.limits.maxGroupSize)
      return "needs a work-group of " + std::to_string(items) + " work-items";
  }
  uint64_t room = request.limits.maxGroupSize;
  for (const uint64_t size : spec.local) room /= size;
  if (room == 0)
    return "needs a work-group of more than " + std::to_string(request.limits.maxGroupSize) + " work-items";
  for (const uint64_t size : spec.global) {
    if (size > kLargestGlobalSize)
      return "the reference takes no global size beyond 2^30; fix a smaller launch";
  }
  for (size_t d = 0; d < spec.offset.size(); ++d) {
    const uint64_t size = spec.global.empty() ? kLargestGlobalSize : spec.global[d];
    if (spec.offset[d] > maskOf(request.profile.addressBits) - size)
      return "needs global ids beyond the device's size_t";
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> findShortage(const SearchSpace& space, const LaunchSpec& spec) {
  const SearchRequest& request = space.request;
  if (request.limits.localMemoryBytes > request.profile.localMemoryBytes)
    return "needs " + std::to_string(request.limits.localMemoryBytes) + " bytes of local memory";
  for (const ir::Variable& variable : request.program.variables) {
    // A driver may leave out what it finds unused, but then what it keeps is not known.
    if (variable.space == ir::Space::Local && variable.size > request.profile.localMemoryBytes &&
        request.program.kernels.size() == 1)
      return "needs " + std::to_string(variable.size) + " bytes of local memory";
  }
  for (size_t i = 0; i < space.parameters.size(); ++i) {
    if (space.parameters[i].kind == ir::ParameterKind::Image && space.imageFormatsFor(i).empty())
      return "has no image format for `" + space.parameters[i].name + "`";
    const std::optional<SubBuffer>& part = space.fixed(i).part;
    if (part && part->offset % request.profile.bufferAlignment != 0)
      return "needs a sub-buffer that starts at byte " + std::to_string(part->offset);
  }
  if (const std::string excess = excessOfKernel(request.program, request.kernel, request.profile);
      !excess.empty())
    return "needs " + excess;
  return shortageOfRange(request, spec);
}

std::string findExcess(const ir::Program& program, const Profile& profile) {
  for (const ir::Kernel& kernel : program.kernels) {
    if (std::string excess = excessOfKernel(program, kernel, profile); !excess.empty()) return excess;
  }
  uint64_t localBytes = 0, constantBytes = 0, privateBytes = 0;
  for (const ir::Variable& variable : program.variables) {
    if (variable.space == ir::Space::Local) localBytes += variable.size;
    if (variable.space == ir::Space::Constant) constantBytes += variable.size;
  }
  for (const ir::Function& function : program.functions) {
    for (const ir::Variable& variable : function.variables) privateBytes += variable.size;
  }
  return firstExcess({{localBytes, profile.localMemoryBytes, "bytes of local memory"},
                      {constantBytes, profile.constantBufferBytes, "bytes of constant memory"},
                      {privateBytes, kPrivateBytes, "bytes of private memory"}});
}

}  // namespace clv::search
