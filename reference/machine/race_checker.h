// Finds conflicting accesses that no barrier orders, whichever of them happened to run first.
//
// Two kinds are common in shipped code, and are noted without ending the launch: two stores of one value, and
// global memory that a group shares across a barrier with only the local flag.
#pragma once

#include <vector>

#include "reference/machine/memory.h"
#include "reference/machine/observer.h"
#include "reference/machine/timeline.h"
#include "reference/machine/work_item.h"

namespace clv::machine {

class RaceChecker : public Observer {
 public:
  RaceChecker(const Timeline& timeline, Memory& memory, bool isTolerant)
      : timeline_(timeline), memory_(memory), isTolerant_(isTolerant) {}
  void onAccess(const Access& access) override;
  void onReset(ir::ObjectId id) override;

  void watch(const Workspace* workspace) { workspace_ = workspace; }

  std::optional<Finding> sameValueRace, localFenceRace;

 private:
  struct Stamp {
    SliceId slice = 0;
    LocationId location = 0;
  };
  // Two of the accesses that may overlap each other: a newcomer is unordered with one of these if it is
  // with any.
  using Witnesses = std::array<Stamp, 2>;
  struct AtomicGranule {
    Witnesses reads, writes;
  };
  struct Page {
    unsigned shift = 2;  // a granule is a word, until something narrower is accessed
    // Each is by granule, and empty until there is such an access.
    std::vector<Stamp> writes;
    std::vector<Witnesses> reads;
    std::vector<AtomicGranule> atomic;

    template <typename T>
    T& edit(std::vector<T>& all, unsigned granule) const {
      if (all.empty()) all.resize(kPageBytes >> shift);
      return all[granule];
    }
  };

  static void splitIntoBytes(Page& page);
  void visit(Page& page, unsigned granule, const Access& access);
  bool storesSameValue(const Stamp& earlier, const Access& access);
  bool isOrdered(SliceId slice, const Access& access) const;
  void check(const Stamp& earlier, const char* what, const Access& access);
  void bearOrReport(const Stamp& earlier, const char* what, const Access& access);
  Finding raceWith(const Stamp& earlier, const char* what, const Access& access) const;
  void record(Witnesses& witnesses, const Access& access) const;

  const Timeline& timeline_;
  Memory& memory_;
  const Workspace* workspace_ = nullptr;
  bool isTolerant_;
  std::vector<PageTable<Page>> shadows_;  // by object
};

}  // namespace clv::machine
