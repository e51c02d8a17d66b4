#include "reference/machine/alias_checker.h"

#include <algorithm>

namespace clv::machine {

void AliasChecker::onReset(ir::ObjectId id) {
  if (id < shadows_.size()) shadows_[id].forEach([](uint64_t, Page& page) { page.fill(0); });
}

void AliasChecker::onAccess(const Access& access) {
  if (!access.writes() && (access.aliasClass == 0 || !access.object.written)) return;
  if (access.id >= shadows_.size()) shadows_.resize(access.id + 1);
  PageTable<Page>& shadow = shadows_[access.id];
  const uint64_t end = access.offset + access.bytes;
  for (uint64_t offset = access.offset; offset < end;) {
    const uint64_t at = offset % kPageBytes, count = std::min(end - offset, kPageBytes - at);
    Page* page = access.writes() && access.aliasClass != 0 ? &shadow.at(offset) : shadow.find(offset);
    offset += count;
    if (page == nullptr) continue;
    for (uint8_t& stored : std::span(*page).subspan(at, count)) {
      if (access.writes()) {
        stored = access.aliasClass;
      } else if (stored != 0 && stored != access.aliasClass) {
        throw findingAt(access, Problem::Aliasing,
                        " as " + classNames_[access.aliasClass] + ", stored as " + classNames_[stored]);
      }
    }
  }
}

}  // namespace clv::machine
