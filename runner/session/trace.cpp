#include "runner/session/trace.h"

#include <algorithm>

#include "runner/base/text.h"

namespace clv::session {
namespace {

std::string_view viewOf(const Bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void addObject(Digest& digest, const MemoryObject& object) {
  digest.add(viewOf(object.contents));
  if (!object.image) return;
  digest.add(static_cast<uint64_t>(object.image->format.order));
  digest.add(static_cast<uint64_t>(object.image->format.type));
  for (const uint32_t extent : object.image->size) digest.add(extent);
}

void addLaunch(Digest& digest, const Launch& launch) {
  for (unsigned d = 0; d < launch.range.dimensions; ++d) {
    digest.add(launch.range.global[d]);
    digest.add(launch.localIsNull ? 0 : launch.range.local[d]);
    digest.add(launch.range.offset[d]);
  }
  for (const Argument& argument : launch.arguments) {
    digest.add(viewOf(argument.value));
    digest.add(argument.kind == Argument::Kind::Memory ? argument.view.object : argument.number);
    if (!argument.view.isSubBuffer()) continue;
    digest.add("sub-buffer");
    digest.add(argument.view.offset);
    digest.add(argument.view.size);
  }
}

bool isArbitrary(const Lane& lane) {
  return lane.isVoid() || lane.kind == Kind::Pointer || lane.cause == Cause::Address ||
         lane.cause == Cause::AtomicOrder || lane.cause == Cause::Uninitialised ||
         lane.cause == Cause::Padding;
}

}  // namespace

std::string inputsHashOf(const Plan& plan) {
  if (plan.trials.empty()) return "";
  Digest digest;
  for (const PlannedTrial& planned : plan.trials) {
    for (const MemoryObject& object : planned.trial.memory) addObject(digest, object);
    for (const Launch& launch : planned.trial.launches) addLaunch(digest, launch);
  }
  return digest.take();
}

void addOutputs(Digest& digest, const PlannedTrial& planned, const std::vector<Bytes>& memory,
                std::string_view printed) {
  for (size_t i = 0; i < memory.size(); ++i) {
    if (planned.allowed[i].exact.empty()) continue;
    // Whole objects, as devices with different profiles have different loose values.
    std::string bytes(viewOf(memory[i]));
    for (const LooseValue& loose : planned.allowed[i].loose) {
      if (isArbitrary(loose.allowed))
        bytes.replace(loose.offset, bytesOf(loose.type), bytesOf(loose.type), '\0');
    }
    digest.add(bytes);
  }
  std::vector<std::string> lines = text::split(printed, "\n");
  std::sort(lines.begin(), lines.end());
  for (const std::string& line : lines) digest.add(line);
}

}  // namespace clv::session
