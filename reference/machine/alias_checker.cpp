#include "reference/machine/alias_checker.h"

#include <algorithm>

namespace clv::machine {

void AliasChecker::onReset(ir::ObjectId id) {
  if (id < shadows_.size()) ++shadows_[id].generation;
}

void AliasChecker::report(uint8_t earlier, const Access& access) const {
  throw findingAt(access, Problem::Aliasing,
                  " as " + classNames_[access.aliasClass] +
                      (access.writes() ? ", just used as " : ", stored as ") + classNames_[earlier]);
}

inline void AliasChecker::visit(Unit& unit, const Access& access) const {
  const uint8_t type = access.aliasClass;
  if (type == 0) {
    unit = {};
    return;
  }
  const uint8_t earlier = !access.writes() ? unit.storedAs : unit.usedIn == timeline_.now() ? unit.usedAs : 0;
  if (earlier != 0 && earlier != type) report(earlier, access);
  unit = {timeline_.now(), type, access.writes() ? type : unit.storedAs};
}

void AliasChecker::onAccess(const Access& access) {
  // One class is char, which goes with any other.
  if (classNames_.size() <= 2 || access.object.readOnly || (access.aliasClass == 0 && !access.writes()))
    return;
  if (access.id >= shadows_.size()) shadows_.resize(access.id + 1);
  Shadow& shadow = shadows_[access.id];
  const uint64_t end = access.offset + access.bytes;
  for (uint64_t offset = access.offset; offset < end;) {
    const uint64_t at = offset % kPageBytes, count = std::min(end - offset, kPageBytes - at);
    Page* page = access.aliasClass != 0 ? &shadow.pages.at(offset) : shadow.pages.find(offset);
    offset += count;
    if (page == nullptr) continue;
    if (page->generation != shadow.generation) *page = {shadow.generation};
    for (uint64_t unit = at / 2; unit * 2 < at + count; ++unit) visit(page->units[unit], access);
  }
}

}  // namespace clv::machine
