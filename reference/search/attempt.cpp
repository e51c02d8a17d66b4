#include "reference/search/attempt.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "reference/program/layouts.h"
#include "reference/search/coverage.h"
#include "reference/search/schedules.h"
#include "reference/search/weighing.h"

namespace clv::search {
namespace {

using ir::ParameterKind;
using ir::Space;

// Drivers may align each local argument this much.
constexpr uint64_t kLocalSlack = 128;
constexpr uint64_t kBytesForEachWorkItem = 128;

uint64_t roundUp(uint64_t value, uint64_t unit) {
  return unit == 0 ? value : (value + unit - 1) / unit * unit;
}

uint64_t roomFor(const SearchSpace& space, const ir::Parameter& parameter, const ArgumentSpec& argument) {
  const SearchRequest& request = space.request;
  if (argument.count)
    return std::min(*argument.count, kMaxLaunchBytes) * std::min(parameter.layout.size, kMaxLaunchBytes);
  if (parameter.space == Space::Local) return std::min(request.profile.localMemoryBytes, kMaxBufferBytes);
  const uint64_t limit = parameter.space == Space::Constant ? request.profile.constantBufferBytes
                                                            : request.profile.allocationBytes;
  // A range that the user fixed may be an application's.
  const uint64_t forRange = space.fixedWorkItems() * kBytesForEachWorkItem;
  return std::min(limit - kGuardBytes, std::clamp(forRange, kMaxBufferBytes, kMaxLaunchBytes));
}

}  // namespace

View viewOf(const ArgumentSpec& argument, size_t object) {
  if (argument.part) return {static_cast<uint32_t>(object), argument.part->offset, argument.part->size};
  return argument.isNull ? View::null() : View::whole(object);
}

machine::Invocation invocationOf(const SearchSpace& space, Attempt& attempt, uint64_t stepBudget) {
  const SearchRequest& request = space.request;
  const NDRange& range = attempt.setup.range;
  machine::Invocation invocation{.range = range,
                                 .asTypeKeepsBytes = request.profile.asTypeKeepsBytes,
                                 .bufferAlignment = request.profile.bufferAlignment,
                                 .stepBudget = stepBudget,
                                 .isTraced = true,
                                 .sample = attempt.setup.sample};
  const auto subGroup = request.limits.subGroupSizes.find(range.local[0]);
  if (request.profile.linearSubGroups && range.groupSize() == range.local[0] &&
      range.global[0] % range.local[0] == 0 && subGroup != request.limits.subGroupSizes.end())
    invocation.subGroupSize =
        request.kernel.requiredSubGroupSize != 0 ? request.kernel.requiredSubGroupSize : subGroup->second;

  attempt.contents.resize(space.parameters.size());
  for (size_t i = 0; i < space.parameters.size(); ++i) {
    const ir::Parameter& parameter = space.parameters[i];
    const ArgumentSpec& spec = attempt.setup.arguments[i];
    machine::Argument& argument = invocation.arguments.emplace_back();
    machine::MemoryObject& object = invocation.memory.emplace_back();
    argument.view = viewOf(spec, space.ownerOf(i));
    if (space.ownerOf(i) != i) continue;
    if (spec.content && !attempt.contents[i])
      attempt.contents[i] = std::make_shared<const Contents>(*spec.content, layoutOf(parameter, spec),
                                                             request.seed, i, request.data);
    if (const std::shared_ptr<const Contents>& contents = attempt.contents[i]) {
      object.contents = [contents](uint64_t offset, std::span<uint8_t> bytes) {
        contents->fill(offset, bytes);
      };
    }
    if (parameter.kind == ParameterKind::Value) {
      for (uint64_t k = 0; k < scalarCount(parameter.layout); ++k)
        argument.lanes.push_back(
            Lane::exact(attempt.contents[i]->scalar(k, parameter.layout.fields.front().scalar)));
    } else if (parameter.kind == ParameterKind::Sampler) {
      argument.lanes = {Lane::exact(*spec.sampler)};
    } else if (parameter.kind == ParameterKind::Image) {
      object.image = imageOf(parameter, spec);
      object.size = object.image->bytes();
      object.isCapped = !space.fixed(i).imageSize &&
                        std::ranges::count(*spec.imageSize, largestGuessedSide(parameter.imageKind)) > 0;
    } else if (parameter.kind == ParameterKind::Buffer) {
      object.size = roomFor(space, parameter, spec);
      object.isCapped = !spec.count;
      object.isOnlyRead = !space.mayWriteMemoryOf(i);
    }
  }
  return invocation;
}

void measureMemory(const SearchSpace& space, Attempt& attempt) {
  const Profile& profile = space.request.profile;
  uint64_t local = space.request.limits.localMemoryBytes, constant = 0, total = 0;
  attempt.bytes.resize(space.parameters.size());
  for (size_t i = 0; i < space.parameters.size(); ++i) {
    const ir::Parameter& parameter = space.parameters[i];
    const machine::Object& object = attempt.execution.memory[i];
    uint64_t& bytes = attempt.bytes[i];
    if (object.image || attempt.setup.arguments[i].count) {
      bytes = object.size;
    } else if (parameter.kind == ParameterKind::Buffer) {
      bytes = std::min(roundUp(std::max<uint64_t>(object.extent, 1), parameter.layout.size), object.size);
      if (object.extent == 0) bytes = std::min<uint64_t>(bytes, 128);
    }
    const std::optional<SubBuffer>& part = attempt.setup.arguments[i].part;
    if (part && space.ownerOf(i) == i) bytes = std::max(bytes, part->offset + part->size);
    if (parameter.space == Space::Local) local += roundUp(bytes, kLocalSlack);
    if (parameter.space == Space::Constant)
      constant += part ? part->size : attempt.bytes[space.ownerOf(i)] + kGuardBytes;
    total += bytes;
    if (bytes + kGuardBytes > profile.allocationBytes)
      attempt.shortage = "a buffer is larger than the device can allocate";
    if (object.image && !profile.imageLimits.admit(*object.image))
      attempt.shortage = "the image `" + parameter.name + "` is larger than the device allows";
  }
  if (local > profile.localMemoryBytes)
    attempt.shortage = "needs " + std::to_string(local) + " bytes of local memory";
  if (constant > profile.constantBufferBytes)
    attempt.shortage = "needs " + std::to_string(constant) + " bytes of constant memory";
  if (total > kMaxLaunchBytes)
    attempt.shortage =
        "needs " + std::to_string(total) +
        " bytes of global memory, and the reference takes 256 MiB; fix a smaller launch with directives";
  // A driver may buffer the arguments in place of the text, so this leaves room for both.
  uint64_t printed = 0;
  for (const builtins::Printed& call : attempt.execution.printed)
    printed += builtins::describe(call).size() + 32 * call.pieces.size();
  if (printed > profile.printfBufferBytes) attempt.shortage = "prints more than the device's buffer holds";
  const NDRange& range = attempt.setup.range;
  const uint64_t largestGroup = attempt.setup.localIsNull
                                    ? std::min(range.workItems(), space.request.limits.maxGroupSize)
                                    : range.groupSize();
  const uint64_t privateBytes = largestGroup * space.prepared.privateBytes;
  if (privateBytes > kPrivateBytesPerGroup)
    attempt.shortage = "a work-group needs " + std::to_string(privateBytes) + " bytes of private memory";
  bool fits = range.groupSize() <= space.request.limits.maxGroupSize;
  for (unsigned d = 0; d < 3; ++d) fits = fits && range.local[d] <= profile.maxWorkItemSizes[d];
  if (!fits) attempt.shortage = "needs a work-group of " + std::to_string(range.groupSize()) + " work-items";
}

void measureUnrun(const SearchSpace& space, Attempt& attempt, const machine::Invocation& invocation) {
  for (const machine::MemoryObject& object : invocation.memory)
    attempt.execution.memory.push_back({.size = object.size, .image = object.image});
  measureMemory(space, attempt);
}

namespace {

// From 0 at one to 1 at `full`, in whole doublings, so that no host's logarithm has a say.
double doublings(uint64_t value, uint64_t full) {
  return static_cast<double>(std::bit_width(std::min(value, full) / 2)) / std::bit_width(full / 2);
}

// Any launch that passes is above any that is only defined, and that above any that is not.
double scoreOf(const SearchSpace& space, const Attempt& attempt, size_t variety) {
  const machine::Execution& execution = attempt.execution;
  if (!attempt.isDefined())
    return 0.5 * attempt.coverage + 0.4 * doublings(execution.finishedWorkItems + 1, 128);
  const double width =
      isWide(space, attempt) ? 1 : 0.6 * doublings(execution.activeWorkItems, kManyWorkItems);
  if (!attempt.passes())
    return 1 + 0.5 * attempt.coverage + 0.1 * width + (attempt.written > 0 ? 0.3 : 0) +
           0.3 * attempt.observed;
  const NDRange& range = attempt.setup.range;
  uint64_t bytes = 0;
  for (uint64_t size : attempt.bytes) bytes += size;
  const double cost = static_cast<double>(execution.steps) / 2e7 + static_cast<double>(bytes) / 1e8;
  return 3 + 1.2 * width + 1.5 * attempt.checked() + 0.5 * attempt.coverage + 1.2 * attempt.observed +
         0.4 * doublings(variety, 32) - (execution.sameValueRace ? 0.5 : 0) +
         (range.workItems() > range.groupSize() && space.use.ids.byWorkItem() ? 0.05 : 0) +
         (space.prepared.waits ? 0.4 : 0.05) * doublings(range.groupSize(), 32) +
         (attempt.usesBarrier ? 0.8 : 0) - std::min(cost, 0.5);
}

}  // namespace

bool isWide(const SearchSpace& space, const Attempt& attempt) {
  return attempt.execution.activeWorkItems >= kManyWorkItems || !space.use.ids.byWorkItem() ||
         space.fixesRange();
}

Attempt makeAttempt(const SearchSpace& space, Guess guess, Setup setup, uint64_t stepBudget) {
  Attempt attempt{.guess = std::move(guess), .setup = std::move(setup)};
  const machine::Invocation invocation = invocationOf(space, attempt, stepBudget);
  attempt.execution = machine::execute(space.prepared, invocation);
  if (attempt.setup.localIsNull) requireSameInEveryGroup(space, invocation, attempt);
  if (attempt.execution.dependsOnOrder && attempt.setup.sample.empty())
    compareOrders(space, invocation, attempt);
  attempt.coverage = coverageOf(space.prepared, attempt.execution.reachedBlocks);
  if (attempt.execution.memory.size() == space.parameters.size()) measureMemory(space, attempt);
  size_t variety = 0;
  if (attempt.isDefined()) {
    const Weight weight = weighOutputs(attempt);
    variety = weight.variety;
    observeOperations(space.use, weight.sources, attempt);
  } else {
    attempt.execution.memory.clear();
  }
  attempt.execution.variables.clear();
  attempt.execution.trace.reset();
  attempt.score = scoreOf(space, attempt, variety);
  return attempt;
}

}  // namespace clv::search
