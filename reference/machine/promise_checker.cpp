#include "reference/machine/promise_checker.h"

namespace clv::machine {
namespace {

std::string promiseOf(const ir::Function& function) {
  return "`" + function.name + "` is declared " +
         (function.purity == ir::Purity::UsesNothing ? "const" : "pure");
}

}  // namespace

void requireNoPromise(std::span<const Frame> frames, std::string_view effect) {
  for (const Frame& frame : frames) {
    const ir::Function& function = *frame.function->code;
    if (function.purity != ir::Purity::None)
      stop(Problem::BrokenPromise, promiseOf(function) + ", and " + std::string(effect));
  }
}

void PromiseChecker::onAccess(const Access& access) {
  if (workspace_ == nullptr || access.object.readOnly) return;
  for (const Frame& frame : workspace_->frames) {
    const ir::Function& function = *frame.function->code;
    const bool isRuledOut = function.purity == ir::Purity::UsesNothing ||
                            (function.purity == ir::Purity::ChangesNothing && access.writes());
    if (isRuledOut && !frame.owns(access.object))
      throw findingAt(access, Problem::BrokenPromise, ", though " + promiseOf(function));
  }
}

}  // namespace clv::machine
