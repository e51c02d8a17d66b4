// Finds conflicting accesses that no barrier orders, whichever of them happened to run first.
#pragma once

#include <vector>

#include "reference/machine/observer.h"
#include "reference/machine/timeline.h"

namespace clv::machine {

class RaceChecker : public Observer {
 public:
  explicit RaceChecker(const Timeline& timeline) : timeline_(timeline) {}
  void onAccess(const Access& access) override;
  void onReset(ir::ObjectId id) override;

 private:
  struct Stamp {
    SliceId slice = 0;
    LocationId location = 0;
  };
  // Two of the accesses that may overlap each other: a newcomer is unordered with one of these if it is
  // with any.
  using Witnesses = std::array<Stamp, 2>;
  struct Granule {
    Stamp write;
    Witnesses reads;
  };
  struct AtomicGranule {
    Witnesses reads, writes;
  };
  struct Page {
    unsigned shift = 2;  // a granule is a word, until something narrower is accessed
    std::vector<Granule> plain = std::vector<Granule>(kPageBytes / 4);
    std::vector<AtomicGranule> atomic;
  };

  static void splitIntoBytes(Page& page);
  void visit(Page& page, unsigned granule, const Access& access);
  void check(const Stamp& earlier, const char* what, const Access& access) const;
  [[noreturn]] void report(const Stamp& earlier, const char* what, const Access& access) const;
  void record(Witnesses& witnesses, const Access& access) const;

  const Timeline& timeline_;
  std::vector<PageTable<Page>> shadows_;  // by object
};

}  // namespace clv::machine
