#include "reference/search/shortage.h"

namespace clv::search {

std::optional<std::string> findShortage(const SearchSpace& space, const LaunchSpec& spec) {
  const SearchRequest& request = space.request;
  if (request.limits.localMemoryBytes > request.profile.localMemoryBytes)
    return "needs " + std::to_string(request.limits.localMemoryBytes) + " bytes of local memory";
  for (const ir::Variable& variable : request.program.variables) {
    // A driver may leave out what it finds unused, but then what it keeps is not known.
    if (variable.space == ir::Space::Local && variable.size > request.profile.localMemoryBytes &&
        request.program.kernels.size() == 1)
      return "needs " + std::to_string(variable.size) + " bytes of local memory";
    if (variable.space == ir::Space::Global && variable.size > request.profile.allocationBytes)
      return "needs " + std::to_string(variable.size) + " bytes for one global variable";
  }
  uint64_t constantArguments = 0, parameterBytes = 0;
  for (size_t i = 0; i < space.parameters.size(); ++i) {
    const ir::Parameter& parameter = space.parameters[i];
    const bool byValue =
        parameter.kind == ir::ParameterKind::Value || parameter.kind == ir::ParameterKind::Struct;
    parameterBytes += byValue ? parameter.layout.size : request.profile.addressBits / 8;
    constantArguments += parameter.space == ir::Space::Constant ? 1 : 0;
    if (parameter.kind == ir::ParameterKind::Image && space.imageFormatsFor(i).empty())
      return "has no image format for `" + parameter.name + "`";
  }
  if (constantArguments > request.profile.constantArguments)
    return "needs " + std::to_string(constantArguments) + " constant arguments";
  if (parameterBytes > request.profile.parameterBytes)
    return "needs " + std::to_string(parameterBytes) + " bytes of arguments";
  if (const auto& required = request.kernel.requiredGroupSize) {
    const uint64_t items = (*required)[0] * (*required)[1] * (*required)[2];
    if (items > request.limits.maxGroupSize)
      return "needs a work-group of " + std::to_string(items) + " work-items";
  }
  uint64_t room = request.limits.maxGroupSize;
  for (const uint64_t size : spec.local) room /= size;
  if (room == 0)
    return "needs a work-group of more than " + std::to_string(request.limits.maxGroupSize) + " work-items";
  return std::nullopt;
}

}  // namespace clv::search
