#include "reference/search/recorded.h"

#include <stdexcept>
#include <utility>

#include "reference/program/layouts.h"
#include "reference/search/contents.h"

namespace clv::search {
namespace {

using ir::ParameterKind;
using Mode = Content::Mode;

bool hasData(const ArgumentSpec& argument) {
  return argument.content && argument.content->mode == Mode::Data;
}

// Numbers are easier to read than bytes, and to shrink.
Content valueOf(const ArgumentSpec& argument, const ir::Parameter& parameter) {
  const std::optional<Content>& given = argument.content;
  if (!given || given->mode != Mode::Raw || given->values.front().size() != 2 * parameter.layout.size)
    throw std::invalid_argument("`" + parameter.name + "` was given a value of another size");
  if (parameter.kind == ParameterKind::Struct) return *given;
  const Contents contents(*given, parameter.layout, 0, 0);
  Content listed{.mode = Mode::Values};
  const Scalar type = parameter.layout.fields.front().scalar;
  for (uint64_t i = 0; i < ir::scalarCount(parameter.layout); ++i)
    listed.values.push_back(literalOf(contents.scalar(i, type), type));
  return listed;
}

void fitBuffer(ArgumentSpec& argument, const ir::Parameter& parameter) {
  if (parameter.space != ir::Space::Local && !hasData(argument) && argument.buffer.empty()) {
    if (argument.content && argument.content->mode == Mode::Raw &&
        argument.content->values.front().find_first_not_of('0') != std::string::npos)
      throw std::invalid_argument("the memory of `" + parameter.name +
                                  "` was made in a way that is not recorded");
    argument = {.isNull = true};
  } else if (argument.count) {
    const uint64_t element = std::max<uint64_t>(parameter.layout.size, 1);
    argument.count = (*argument.count + element - 1) / element;
  }
}

// A pointer into shared virtual memory, or a sub-buffer of another device, may start where no sub-buffer of
// this one can. If nothing else sees that memory, a buffer of its own does as well.
void detachPart(ArgumentSpec& argument) {
  argument.content->lo = static_cast<double>(argument.part->offset);
  argument.count = argument.part->size;
  argument.part.reset();
}

ArgumentSpec& argumentOf(LaunchSpec& fitted, size_t index) {
  return fitted.arguments.at(std::to_string(index));
}

}  // namespace

LaunchSpec fitToKernel(const LaunchSpec& recorded, const SearchRequest& request) {
  const std::vector<ir::Parameter>& parameters = request.kernel.parameters;
  LaunchSpec fitted = recorded;
  fitted.isRecorded = false;
  if (fitted.localIsNull && request.kernel.requiredGroupSize) {
    fitted.localIsNull = false;
    fitted.local.clear();
  }
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (recorded.arguments.size() != parameters.size() || !recorded.arguments.contains(std::to_string(i)))
      throw std::invalid_argument("it has " + std::to_string(recorded.arguments.size()) + " arguments");
    const ir::Parameter& parameter = parameters[i];
    ArgumentSpec& argument = argumentOf(fitted, i);
    if (argument.part && argument.part->offset % request.profile.bufferAlignment != 0 && hasData(argument) &&
        !isSharedIn(recorded, std::to_string(i)))
      detachPart(argument);
    if (parameter.kind == ParameterKind::Buffer) fitBuffer(argument, parameter);
    if (parameter.kind == ParameterKind::Value || parameter.kind == ParameterKind::Struct)
      argument.content = valueOf(argument, parameter);
    if (parameter.kind == ParameterKind::Unsupported) argument = {};
  }
  return fitted;
}

LaunchSpec withOtherData(const SearchSpace& space, LaunchSpec fitted) {
  for (size_t i = 0; i < space.parameters.size(); ++i) {
    ArgumentSpec& argument = argumentOf(fitted, i);
    // Indices hang together with the sizes.
    if (hasData(argument) && !space.use.parameters[i].contents.indexes) argument.content.reset();
  }
  return fitted;
}

LaunchSpec withOtherSizes(const SearchSpace& space, LaunchSpec fitted) {
  fitted.global.clear();
  fitted.offset.clear();
  if (std::exchange(fitted.localIsNull, false)) fitted.local.clear();
  for (size_t i = 0; i < space.parameters.size(); ++i) {
    ArgumentSpec& argument = argumentOf(fitted, i);
    argument = {.imageFormat = argument.imageFormat, .sampler = argument.sampler, .isNull = argument.isNull};
  }
  return fitted;
}

}  // namespace clv::search
