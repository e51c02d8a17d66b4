#include "reference/machine/restrict_checker.h"

#include <algorithm>

namespace clv::machine {
namespace {

constexpr uint8_t kThroughPointer = 1, kOtherwise = 2, kChanged = 4, kEitherWay = 8;
constexpr uint8_t kBroken = kThroughPointer | kOtherwise | kChanged;
constexpr size_t kEitherScope = ir::Pointer::kEitherScope;

// The innermost scope, `limit` or below, that a pointer of `scope` is based on; or kEitherScope.
size_t ancestorUpTo(const RestrictScopes& scopes, size_t scope, size_t limit) {
  if (scope > scopes.size() && scope != kEitherScope) return 0;
  while (scope > limit && scope != kEitherScope) scope = scopes[scope - 1].basedOn;
  return scope;
}

bool maySpanBarriers(const RestrictScopes& scopes, size_t scope) {
  for (scope = ancestorUpTo(scopes, scope, scopes.size()); scope > 0; scope = scopes[scope - 1].basedOn) {
    if (scope == kEitherScope) return std::ranges::any_of(scopes, &RestrictScope::spansBarriers);
    if (scopes[scope - 1].spansBarriers) return true;
  }
  return false;
}

void addUsage(uint8_t& usage, uint8_t how, const Access& access) {
  const bool isFirst = usage == 0;
  usage |= how;
  if (usage == kBroken) {
    throw findingAt(access, Problem::Restrict,
                    ", which is changed, and reached both through a restrict pointer and otherwise");
  }
  if (!isFirst && (usage & kEitherWay) != 0 && (usage & kChanged) != 0) {
    throw findingAt(access, Problem::Undecided,
                    ", which is changed, and reached through a pointer that only some drivers base on a "
                    "restrict one");
  }
}

void setScope(Lane& lane, size_t scope) {
  ir::Pointer pointer = ir::pointerOf(lane);
  pointer.restrictScope = static_cast<uint8_t>(scope);
  lane = ir::pointerLane(ir::objectOf(lane), pointer);
}

void pushScope(RestrictScopes& scopes, RestrictScope scope) {
  if (scopes.size() + 1 == kEitherScope)
    stop(Problem::Unsupported, "more than 254 restrict pointers at once");
  scopes.push_back(std::move(scope));
}

void baseOn(RestrictScopes& scopes, size_t scope, Lane& pointer) {
  RestrictScope& own = scopes[scope - 1];
  own.basedOn = static_cast<uint8_t>(ancestorUpTo(scopes, ir::pointerOf(pointer).restrictScope, scope - 1));
  if (own.object != ir::objectOf(pointer)) own.usage.clear();
  own.object = ir::objectOf(pointer);
  setScope(pointer, scope);
}

RestrictScopes::iterator findScope(RestrictScopes& scopes, RestrictVariable variable) {
  return std::find_if(scopes.begin(), scopes.end(),
                      [&](const RestrictScope& each) { return each.variable == variable; });
}

}  // namespace

void enterRestrictScope(RestrictScopes& scopes, bool spansBarriers, Lane& pointer) {
  if (pointer.kind != Kind::Pointer) return;
  pushScope(scopes, {.spansBarriers = spansBarriers});
  baseOn(scopes, scopes.size(), pointer);
}

void assignRestrictVariable(RestrictScopes& scopes, RestrictVariable variable, bool spansBarriers,
                            Lane& pointer) {
  if (pointer.kind != Kind::Pointer) return;
  const size_t index = findScope(scopes, variable) - scopes.begin();
  if (index == scopes.size()) pushScope(scopes, {.spansBarriers = spansBarriers, .variable = variable});
  baseOn(scopes, index + 1, pointer);
}

void closeRestrictVariable(RestrictScopes& scopes, RestrictVariable variable) {
  if (const auto scope = findScope(scopes, variable); scope != scopes.end()) scope->object.reset();
}

void leaveRestrictScopes(const RestrictScopes& scopes, size_t remaining, Lane& pointer) {
  if (pointer.kind != Kind::Pointer) return;
  setScope(pointer, ancestorUpTo(scopes, ir::pointerOf(pointer).restrictScope, remaining));
}

void RestrictChecker::enterKernelScope(Lane& pointer) {
  enterRestrictScope(kernelScopes_, true, pointer);
  kernelUsage_.resize(kernelScopes_.size());
}

void RestrictChecker::checkSharing(const RestrictScopes& scopes, const Access& access) {
  if (!access.object.isShared() || access.kind == AccessKind::AtomicRead ||
      access.kind == AccessKind::AtomicWrite)
    return;
  const uint8_t how = (access.writes() ? kChanged : 0) |
                      (maySpanBarriers(scopes, access.restrictScope) ? kThroughPointer : 0);
  const std::optional<GlobalId> user = timeline_->workItemOf(timeline_->now());
  for (uint64_t i = 0; i < access.bytes; ++i) {
    Sharing& byte =
        sharing_[access.id].try_emplace(access.offset + static_cast<int64_t>(i), Sharing{user}).first->second;
    byte.usage |= how | (byte.firstUser != user ? kOtherwise : 0);
    if (byte.usage == kBroken)
      throw findingAt(access, Problem::Restrict, ", which work-items share through a restrict pointer");
  }
}

void RestrictChecker::onAccess(const Access& access) {
  if (access.object.readOnly) return;
  RestrictScopes& scopes = scopes_ != nullptr ? *scopes_ : kernelScopes_;
  if (timeline_ != nullptr) checkSharing(scopes, access);
  for (size_t scope = 1; scope <= scopes.size(); ++scope) {
    RestrictScope& open = scopes[scope - 1];
    if (open.object != access.id) continue;
    const size_t base = ancestorUpTo(scopes, access.restrictScope, scope);
    const uint8_t way = base == kEitherScope ? kEitherWay : base == scope ? kThroughPointer : kOtherwise;
    const uint8_t how = way | (access.writes() ? kChanged : 0);
    for (uint64_t i = 0; i < access.bytes; ++i) {
      const int64_t at = access.offset + static_cast<int64_t>(i);
      uint8_t& usage =
          scope <= kernelUsage_.size() ? kernelUsage_[scope - 1].at(at)[at % kPageBytes] : open.usage[at];
      addUsage(usage, how, access);
    }
  }
}

}  // namespace clv::machine
