#include "reference/machine/finding.h"

#include <utility>

namespace clv::machine {

std::string_view nameOf(Problem problem) {
  switch (problem) {
    case Problem::OutOfBounds: return "out of bounds";
    case Problem::Misaligned: return "misaligned access";
    case Problem::InvalidPointer: return "invalid pointer";
    case Problem::DeadVariable: return "dead variable";
    case Problem::WriteToConstant: return "write to a constant";
    case Problem::Aliasing: return "type-based aliasing";
    case Problem::Restrict: return "broken restrict";
    case Problem::Overlap: return "overlapping arguments";
    case Problem::Race: return "data race";
    case Problem::Divergence: return "divergent barrier";
    case Problem::SignedOverflow: return "signed overflow";
    case Problem::DivisionByZero: return "unspecified division";
    case Problem::OutOfRoom: return "out of room";
    case Problem::BrokenPromise: return "broken promise";
    case Problem::VoidValue: return "undefined value";
    case Problem::MissingReturn: return "missing return value";
    case Problem::ImageMisuse: return "image misuse";
    case Problem::UndefinedOperation: return "undefined operation";
    case Problem::Undecided: return "undecided";
    case Problem::OutOfSteps: return "step budget spent";
    case Problem::OutOfMemory: return "memory budget spent";
    case Problem::Unsupported: break;
  }
  return "not modelled";
}

void stop(Problem problem, std::string message) {
  throw Finding{.problem = problem, .message = std::move(message)};
}

void stopAtInexact(const Lane& lane, std::string_view use) {
  const bool undefined = lane.isVoid() && lane.cause != Cause::PossiblyUndefined;
  Finding finding{.problem = undefined ? Problem::VoidValue : Problem::Undecided,
                  .message = std::string(use) + " depends on a value that "};
  finding.message += undefined ? "is undefined" : "may differ between drivers";
  if (lane.kind == Kind::Void || lane.kind == Kind::Unknown) {
    finding.message += " (" + std::string(describe(lane.cause)) + ")";
    if (lane.origin != 0) finding.note = Note{"the value arose here", lane.origin};
  }
  throw Finding(std::move(finding));
}

}  // namespace clv::machine
