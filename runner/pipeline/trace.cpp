#include "runner/pipeline/trace.h"

#include <algorithm>

#include "runner/text/text.h"

namespace clv::pipeline {
namespace {

std::string_view viewOf(const launch::Bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void addObject(store::Digest& digest, const launch::MemoryObject& object) {
  digest.add(viewOf(object.contents));
  if (!object.image) return;
  digest.add(static_cast<uint64_t>(object.image->format.order));
  digest.add(static_cast<uint64_t>(object.image->format.type));
  for (const uint32_t extent : object.image->size) digest.add(extent);
}

void addLaunch(store::Digest& digest, const launch::Launch& launch) {
  for (unsigned d = 0; d < launch.range.dimensions; ++d) {
    for (const auto* sizes : {&launch.range.global, &launch.range.local, &launch.range.offset})
      digest.add((*sizes)[d]);
  }
  for (const launch::Argument& argument : launch.arguments) {
    digest.add(viewOf(argument.value));
    digest.add(argument.number);
  }
}

bool isArbitrary(const Lane& lane) {
  return lane.isVoid() || lane.kind == Kind::Pointer || lane.cause == Cause::Address ||
         lane.cause == Cause::AtomicOrder || lane.cause == Cause::Uninitialised ||
         lane.cause == Cause::Padding;
}

}  // namespace

std::string inputsHashOf(const launch::Plan& plan) {
  if (plan.trials.empty()) return "";
  store::Digest digest;
  for (const launch::PlannedTrial& planned : plan.trials) {
    for (const launch::MemoryObject& object : planned.trial.memory) addObject(digest, object);
    for (const launch::Launch& launch : planned.trial.launches) addLaunch(digest, launch);
  }
  return digest.take();
}

void addOutputs(store::Digest& digest, const launch::PlannedTrial& planned,
                const std::vector<launch::Bytes>& memory, std::string_view printed) {
  for (size_t i = 0; i < memory.size(); ++i) {
    if (planned.allowed[i].exact.empty()) continue;
    // Whole objects, as devices with different profiles have different loose values.
    std::string bytes(viewOf(memory[i]));
    for (const launch::LooseValue& loose : planned.allowed[i].loose) {
      if (isArbitrary(loose.allowed))
        bytes.replace(loose.offset, bytesOf(loose.type), bytesOf(loose.type), '\0');
    }
    digest.add(bytes);
  }
  std::vector<std::string> lines = text::split(printed, "\n");
  std::sort(lines.begin(), lines.end());
  for (const std::string& line : lines) digest.add(line);
}

}  // namespace clv::pipeline
