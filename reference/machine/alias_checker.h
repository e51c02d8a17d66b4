// Finds accesses of different types to one place, which a compiler may reorder.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "reference/machine/observer.h"
#include "reference/machine/timeline.h"

namespace clv::machine {

// A load must have the type of the last store. A store may give memory a new type, but only across a
// barrier or from another work-item, since only there is it safe from reordering.
class AliasChecker : public Observer {
 public:
  AliasChecker(std::span<const std::string> classNames, const Timeline& timeline)
      : classNames_(classNames), timeline_(timeline) {}
  void onAccess(const Access& access) override;
  void onReset(ir::ObjectId id) override;

 private:
  // Two bytes, the least that a type other than char takes.
  struct Unit {
    SliceId usedIn = 0;
    uint8_t usedAs = 0, storedAs = 0;
  };
  struct Page {
    uint64_t generation = 0;
    std::array<Unit, kPageBytes / 2> units;
  };
  struct Shadow {
    uint64_t generation = 0;
    PageTable<Page> pages;
  };

  [[noreturn]] void report(uint8_t earlier, const Access& access) const;
  void visit(Unit& unit, const Access& access) const;

  std::span<const std::string> classNames_;
  const Timeline& timeline_;
  std::vector<Shadow> shadows_;  // by object
};

}  // namespace clv::machine
