#include "reference/machine/alias_checker.h"

#include <algorithm>

namespace clv::machine {

void AliasChecker::onReset(ir::ObjectId id) {
  if (id < shadows_.size()) ++shadows_[id].generation;
}

void AliasChecker::report(uint16_t earlier, const Access& access) const {
  throw findingAt(access, Problem::Aliasing,
                  " as " + classes_[access.aliasClass].name +
                      (access.writes() ? ", just used as " : ", stored as ") + classes_[earlier].name);
}

inline bool AliasChecker::isWithin(uint16_t inner, uint16_t outer) const {
  while (outer != inner && outer != 0) outer = classes_[outer].inner;
  return outer == inner;
}

inline void AliasChecker::visitTyped(Unit& unit, const Access& access) const {
  const uint16_t type = access.aliasClass, usedAs = unit.usedIn == timeline_.now() ? unit.usedAs : 0;
  const uint16_t earlier = access.writes() ? usedAs : unit.storedAs;
  if (!isWithin(type, earlier) && !isWithin(earlier, type)) report(earlier, access);
  unit = {timeline_.now(), isWithin(type, usedAs) ? usedAs : type, access.writes() ? type : unit.storedAs};
}

// `offset` is that of the unit's first byte in the access.
inline void AliasChecker::visitUntyped(Unit& unit, uint64_t offset, const Access& access) const {
  if (!access.writes()) {
    unit.wasCopied = true;
    return;
  }
  const bool isUnchanged = (access.unchangedLanes >> (offset * access.lanes / access.bytes) & 1) != 0;
  const bool isUnionMember = access.lanes == 1 && access.bytes > 1;
  if (isUnionMember || !isUnchanged || !unit.wasCopied || unit.usedIn != timeline_.now()) unit = {};
}

void AliasChecker::onAccess(const Access& access) {
  if (access.object.isNeverWritten()) return;
  if (access.id >= shadows_.size()) shadows_.resize(access.id + 1);
  Shadow& shadow = shadows_[access.id];
  const uint64_t end = access.offset + access.bytes;
  for (uint64_t offset = access.offset; offset < end;) {
    const uint64_t at = offset % kPageBytes, count = std::min(end - offset, kPageBytes - at);
    Page* page = access.aliasClass != 0 ? &shadow.pages.at(offset) : shadow.pages.find(offset);
    const uint64_t done = offset - access.offset;
    offset += count;
    if (page == nullptr) continue;
    if (page->generation != shadow.generation) *page = {shadow.generation};
    for (uint64_t unit = at / 2; unit * 2 < at + count; ++unit) {
      if (access.aliasClass != 0) {
        visitTyped(page->units[unit], access);
      } else {
        visitUntyped(page->units[unit], done + std::max(unit * 2, at) - at, access);
      }
    }
  }
}

}  // namespace clv::machine
