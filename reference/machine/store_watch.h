// Notes which work-item stores last to one byte of the launch's memory.
#pragma once

#include <optional>

#include "reference/machine/observer.h"
#include "reference/machine/timeline.h"

namespace clv::machine {

struct MemoryByte {
  uint32_t object = 0;  // in Invocation::memory
  uint64_t offset = 0;
};

struct LastStore {
  std::optional<GlobalId> workItem;  // none for an async copy
  LocationId location = 0;
};

class StoreWatch : public Observer {
 public:
  StoreWatch(MemoryByte byte, const Timeline& timeline, std::optional<LastStore>& last)
      : byte_(byte), timeline_(timeline), last_(last) {}

  void onAccess(const Access& access) override {
    const std::optional<View>& view = access.object.view;
    if (access.writes() && view && view->object == byte_.object &&
        byte_.offset - view->offset - access.offset < access.bytes)
      last_ = {timeline_.workItemOf(timeline_.now()), access.location};
  }

 private:
  MemoryByte byte_;
  const Timeline& timeline_;
  std::optional<LastStore>& last_;
};

}  // namespace clv::machine
