#include "reference/machine/restrict_checker.h"

#include <limits>

namespace clv::machine {
namespace {

constexpr uint8_t kThroughParameter = 1, kOtherwise = 2, kChanged = 4;

// The innermost scope, `limit` or below, that a pointer of `scope` is based on.
size_t ancestorUpTo(const RestrictScopes& scopes, size_t scope, size_t limit) {
  if (scope > scopes.size()) return 0;
  while (scope > limit) scope = scopes[scope - 1].basedOn;
  return scope;
}

void setScope(Lane& lane, size_t scope) {
  ir::Pointer pointer = ir::pointerOf(lane);
  pointer.restrictScope = static_cast<uint8_t>(scope);
  lane = ir::pointerLane(ir::objectOf(lane), pointer);
}

}  // namespace

void enterRestrictScope(RestrictScopes& scopes, Lane& pointer) {
  if (pointer.kind != Kind::Pointer) return;
  if (scopes.size() == std::numeric_limits<uint8_t>::max())
    stop(Problem::Unsupported, "more than 255 restrict parameters at once");
  const size_t basedOn = ancestorUpTo(scopes, ir::pointerOf(pointer).restrictScope, scopes.size());
  scopes.push_back({.object = ir::objectOf(pointer), .basedOn = static_cast<uint8_t>(basedOn)});
  setScope(pointer, scopes.size());
}

void leaveRestrictScopes(const RestrictScopes& scopes, size_t remaining, Lane& pointer) {
  if (pointer.kind != Kind::Pointer) return;
  setScope(pointer, ancestorUpTo(scopes, ir::pointerOf(pointer).restrictScope, remaining));
}

void RestrictChecker::enterKernelScope(Lane& pointer) {
  enterRestrictScope(kernelScopes_, pointer);
  kernelUsage_.resize(kernelScopes_.size());
}

void RestrictChecker::onAccess(const Access& access) {
  if (access.object.readOnly) return;
  RestrictScopes& scopes = scopes_ != nullptr ? *scopes_ : kernelScopes_;
  for (size_t scope = 1; scope <= scopes.size(); ++scope) {
    RestrictScope& open = scopes[scope - 1];
    if (open.object != access.id) continue;
    const bool based = ancestorUpTo(scopes, access.restrictScope, scope) == scope;
    const uint8_t how = (based ? kThroughParameter : kOtherwise) | (access.writes() ? kChanged : 0);
    for (uint64_t i = 0; i < access.bytes; ++i) {
      const int64_t at = access.offset + static_cast<int64_t>(i);
      uint8_t& usage =
          scope <= kernelUsage_.size() ? kernelUsage_[scope - 1].at(at)[at % kPageBytes] : open.usage[at];
      usage |= how;
      if (usage == (kThroughParameter | kOtherwise | kChanged)) {
        throw findingAt(access, Problem::Restrict,
                        ", which this call changes and reaches through a restrict parameter and otherwise");
      }
    }
  }
}

}  // namespace clv::machine
