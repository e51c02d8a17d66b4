// Finds accesses of different types to one place, which a compiler may reorder.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "reference/machine/observer.h"
#include "reference/machine/timeline.h"
#include "reference/program/program.h"

namespace clv::machine {

// A load must have the type of the last store. A store may give memory a new type, but only across a
// barrier or from another work-item, since only there is it safe from reordering. Two types agree if one is
// the other within further structs. A store that may alias anything ends a type, unless a vector or a char
// only puts back what was read: a compiler drops such a store.
class AliasChecker : public Observer {
 public:
  AliasChecker(std::span<const ir::AliasClass> classes, const Timeline& timeline)
      : classes_(classes), timeline_(timeline) {}
  void onAccess(const Access& access) override;
  void onReset(ir::ObjectId id) override;

 private:
  // Two bytes, the least that a type other than char takes.
  struct Unit {
    SliceId usedIn = 0;
    uint16_t usedAs = 0, storedAs = 0;
    bool wasCopied = false;  // read as any type, since it was last used as one
  };
  struct Page {
    uint64_t generation = 0;
    std::array<Unit, kPageBytes / 2> units;
  };
  struct Shadow {
    uint64_t generation = 0;
    PageTable<Page> pages;
  };

  [[noreturn]] void report(uint16_t earlier, const Access& access) const;
  bool isWithin(uint16_t inner, uint16_t outer) const;
  void visitTyped(Unit& unit, const Access& access) const;
  void visitUntyped(Unit& unit, uint64_t offset, const Access& access) const;

  std::span<const ir::AliasClass> classes_;
  const Timeline& timeline_;
  std::vector<Shadow> shadows_;  // by object
};

}  // namespace clv::machine
