#include "runner/session/trace.h"

#include <algorithm>

#include "runner/base/text.h"
#include "runner/model/inputs_hash.h"

namespace clv::session {
namespace {

bool isArbitrary(const Lane& lane) {
  return lane.isVoid() || lane.kind == Kind::Pointer || lane.cause == Cause::Address ||
         lane.cause == Cause::AtomicOrder || lane.cause == Cause::Uninitialised ||
         lane.cause == Cause::Padding;
}

}  // namespace

void addOutputs(Digest& digest, const PlannedTrial& planned, const std::vector<Bytes>& memory,
                std::string_view printed) {
  for (size_t i = 0; i < memory.size(); ++i) {
    if (planned.allowed[i].exact.empty() || planned.allowed[i].openBytes > 0) continue;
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
