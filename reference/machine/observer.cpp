#include "reference/machine/observer.h"

namespace clv::machine {

std::string describe(const Access& access) {
  const bool atomic = access.kind == AccessKind::AtomicRead || access.kind == AccessKind::AtomicWrite;
  const std::string place = access.offset == ir::Pointer::kWild ? "an address that has left"
                            : access.offset >= ir::Pointer::kFar
                                ? "an offset beyond 2 GiB of"
                                : "offset " + std::to_string(access.offset) + " of";
  return std::string(atomic ? "atomic " : "") + (access.writes() ? "write of " : "read of ") +
         std::to_string(access.bytes) + (access.bytes == 1 ? " byte at " : " bytes at ") + place + " `" +
         std::string(access.object.name) + "`";
}

Finding findingAt(const Access& access, Problem problem, const std::string& complaint) {
  return {.problem = problem,
          .message = describe(access) + complaint,
          .argument = access.object.argument,
          .offset = access.offset};
}

}  // namespace clv::machine
