#include "reference/search/planned_trial.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "reference/machine/outputs.h"
#include "reference/plan/directives.h"
#include "reference/search/sampling.h"

namespace clv::search {
namespace {

using ir::ParameterKind;

void markWritten(std::vector<ByteRange>& ranges, uint64_t begin, uint64_t end) {
  if (!ranges.empty() && ranges.back().end >= begin) {
    ranges.back().end = std::max(ranges.back().end, end);
  } else {
    ranges.push_back({begin, end});
  }
}

std::vector<ByteRange> paddingOf(const ir::Layout& layout) {
  std::vector<ByteRange> gaps;
  uint64_t covered = 0;
  for (const ir::Field& field : layout.fields) {
    if (field.offset > covered) gaps.push_back({covered, field.offset});
    covered = std::max(covered, field.offset + field.count * clv::bytesOf(field.scalar));
  }
  if (covered < layout.size) gaps.push_back({covered, layout.size});
  return gaps;
}

// A store to any member leaves the padding of the whole element unspecified. What the kernel itself stores
// there, through another type, stands.
void loosenPadding(AllowedMemory& allowed) {
  const std::vector<ByteRange> gaps = paddingOf(allowed.element);
  if (gaps.empty()) return;
  const uint64_t size = allowed.element.size;
  const std::vector<ByteRange> stored = std::exchange(allowed.written, {});
  std::vector<bool> isWritten(allowed.exact.size());
  for (const ByteRange& range : stored) {
    for (uint64_t at = range.begin; at < range.end; ++at) isWritten[at] = true;
  }
  uint64_t element = 0;
  for (const ByteRange& range : stored) {
    for (element = std::max(element, range.begin / size); element * size < range.end; ++element) {
      for (const ByteRange& gap : gaps) {
        const uint64_t end = std::min<uint64_t>(element * size + gap.end, isWritten.size());
        for (uint64_t at = element * size + gap.begin; at < end; ++at) {
          if (!isWritten[at]) allowed.loose.push_back({at, Scalar::U8, Lane::voided(Cause::Padding)});
          isWritten[at] = true;
        }
      }
    }
  }
  std::sort(allowed.loose.begin(), allowed.loose.end(), [](auto& a, auto& b) { return a.offset < b.offset; });
  for (uint64_t at = 0; at < isWritten.size(); ++at) {
    if (isWritten[at]) markWritten(allowed.written, at, at + 1);
  }
}

}  // namespace

Bytes bytesOf(const Contents& contents, uint64_t size) {
  Bytes bytes(size);
  contents.fill(0, bytes);
  return bytes;
}

AllowedMemory allowedIn(machine::Object& object, const ir::Layout& layout, const Bytes& initial) {
  AllowedMemory allowed{.name = std::string(object.name), .element = layout};
  if (!object.written) return allowed;
  allowed.exact = initial;
  forEachOutput(object, layout, [&](const machine::Output& output) {
    const unsigned width = clv::bytesOf(output.type);
    markWritten(allowed.written, output.offset, output.offset + width);
    if (output.allowed.isExact()) {
      std::memcpy(&allowed.exact[output.offset], &output.allowed.bits, width);
    } else {
      allowed.loose.push_back({output.offset, output.type, output.allowed});
    }
  });
  loosenPadding(allowed);
  return allowed;
}

Launch launchOf(const SearchSpace& space, const Attempt& attempt) {
  Launch launch{.kernel = space.request.kernel.name,
                .range = attempt.setup.range,
                .localIsNull = attempt.setup.localIsNull};
  for (size_t i = 0; i < space.parameters.size(); ++i) {
    const ir::Parameter& parameter = space.parameters[i];
    Argument& argument = launch.arguments.emplace_back();
    if (parameter.kind == ParameterKind::Value || parameter.kind == ParameterKind::Struct) {
      argument.value = bytesOf(*attempt.contents[i], parameter.layout.size);
    } else if (parameter.kind == ParameterKind::Sampler) {
      argument = {.kind = Argument::Kind::Sampler, .number = *attempt.setup.arguments[i].sampler};
    } else if (parameter.space == ir::Space::Local) {
      argument = {.kind = Argument::Kind::Local, .number = attempt.bytes[i]};
    } else {
      argument.kind = Argument::Kind::Memory;
      if (attempt.setup.arguments[i].isNull) argument.view = View::null();
    }
  }
  return launch;
}

Trial trialOf(const SearchSpace& space, const Attempt& attempt) {
  Trial trial{.launches = {launchOf(space, attempt)},
              .needsFreshProgram = attempt.execution.changesProgramVariables};
  for (size_t i = 0; i < space.parameters.size(); ++i) {
    Argument& argument = trial.launches.front().arguments[i];
    if (argument.kind != Argument::Kind::Memory || argument.view.isNull()) continue;
    if (const size_t owner = space.ownerOf(i); owner != i) {
      argument.view = viewOf(attempt.setup.arguments[i], trial.launches.front().arguments[owner].view.object);
      ir::ImageAccess& access = trial.memory[argument.view.object].imageAccess;
      if (access != space.parameters[i].imageAccess) access = ir::ImageAccess::ReadWrite;
      continue;
    }
    argument.view = viewOf(attempt.setup.arguments[i], trial.memory.size());
    const std::optional<ImageDescription> image = imageOf(space.parameters[i], attempt.setup.arguments[i]);
    const uint64_t size = attempt.bytes[i] + (image ? 0 : kGuardBytes);
    trial.memory.push_back({bytesOf(*attempt.contents[i], size), image, space.parameters[i].imageAccess});
  }
  return trial;
}

PlannedTrial planTrial(const SearchSpace& space, Attempt& attempt) {
  PlannedTrial planned{.trial = trialOf(space, attempt),
                       .printed = attempt.execution.printed,
                       .spec = space.specOf(attempt.setup),
                       .steps = attempt.execution.steps,
                       .mayNotEnd = attempt.execution.mayNotEnd,
                       .sampled = shareOf(attempt.setup)};
  const std::vector<Argument>& arguments = planned.trial.launches.front().arguments;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].kind != Argument::Kind::Memory || arguments[i].view.isNull() || space.ownerOf(i) != i)
      continue;
    planned.allowed.push_back(allowedIn(attempt.execution.memory[i], attempt.contents[i]->layout(),
                                        planned.trial.memory[arguments[i].view.object].contents));
    if (!attempt.permuted.empty()) planned.allowed.back().permuted = attempt.permuted[i];
    if (planned.sampled && space.mayWriteMemoryOf(i)) planned.allowed.back().openBytes = attempt.bytes[i];
  }
  return planned;
}

}  // namespace clv::search
