// Every object of a launch, and the checked accesses to them.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "reference/machine/object.h"
#include "reference/machine/observer.h"
#include "reference/numeric/scalar.h"
#include "reference/program/pointer.h"

namespace clv::machine {

struct AccessStyle {
  uint64_t alignment = 1;
  uint16_t aliasClass = 0;
  bool atomic = false;
};

class Memory {
 public:
  ir::ObjectId add(Object object);
  Object& object(ir::ObjectId id) { return *objects_[id]; }
  ir::ObjectId objectCount() const { return static_cast<ir::ObjectId>(objects_.size()); }
  void observe(Observer& observer) { observers_.push_back(&observer); }
  void stopObserving(Observer& observer) { std::erase(observers_, &observer); }
  // The source location of the accesses that follow.
  void setLocation(LocationId location) { location_ = location; }

  // An address with alternatives loads their join, and stores to each of them only possibly.
  void load(const Lane& address, ValueType type, const AccessStyle& style, Lane* result);
  void store(const Lane& address, ValueType type, const AccessStyle& style, const Lane* value);
  void copy(const Lane& to, const Lane& from, uint64_t bytes, uint64_t alignment);
  void fill(const Lane& to, uint64_t bytes, const Lane& byte);
  std::string loadString(const Lane& address);
  // For a warp, which checks its own addresses. Nobody must care who reads the object, or in which order.
  template <typename Read>
  void readUnwatched(Object& target, const Read& read) {
    const uint64_t pages = target.storage.pagesTouched();
    read(target.storage);
    addPages(target, target.storage.pagesTouched() - pages);
  }

  // For an observer of a store: whether the place holds those very values already.
  bool changesNothing(const Access& access);

  // Stops unless so many bytes could be accessed there.
  void require(const Lane& address, uint64_t bytes, uint64_t alignment);
  // What was loaded from there is known to lie in `lane`, on this side of an undecided branch.
  void narrow(const Lane& address, Scalar type, const Lane& lane);

  // A new life, with the initial contents.
  void start(ir::ObjectId id);
  // The same, and no earlier pointer reaches it. Returns its address.
  Lane startVariable(ir::ObjectId id);
  uint64_t births() const { return births_; }
  void end(ir::ObjectId id);

  // Both sides of an undecided branch start from the same memory, and leave their join.
  void beginFork();
  void switchToSecondSide();
  void joinFork();
  unsigned forkDepth() const { return static_cast<unsigned>(forks_.size()); }

  // How many stores within them have changed a value.
  uint64_t forkedChanges() const { return forkedChanges_; }

  // The work since the last call, beyond the step that every instruction costs.
  uint64_t takeSteps() { return std::exchange(steps_, 0); }
  uint64_t hostAccesses() const { return hostAccesses_; }
  // The launch stopped at a write to an object that was taken to be only read.
  bool hasBrokenHint() const { return hasBrokenHint_; }

 private:
  struct Change {
    ir::ObjectId object;
    uint32_t offset;
    Scalar type;
    Lane lane;
  };
  struct Fork {
    size_t logStart;
    std::vector<Change> firstSide;  // what it left behind
  };

  // Checks one alternative of an address.
  Access check(const Lane& address, unsigned alternative, uint64_t bytes, bool writes,
               const AccessStyle& style);
  // Tells the observers, and returns its offset.
  uint64_t announce(const Access& access, unsigned alternative);
  // Both.
  uint64_t admit(const Lane& address, unsigned alternative, uint64_t bytes, bool writes,
                 const AccessStyle& style);
  void addPages(const Object& target, uint64_t pages);
  Lane read(ir::ObjectId id, uint64_t offset, unsigned bytes);
  void write(ir::ObjectId id, uint64_t offset, Scalar type, Lane lane, bool certain);
  // The present values of the places changed since the innermost fork began, which are then put back.
  std::vector<Change> undoSide();

  std::vector<std::unique_ptr<Object>> objects_;
  std::vector<Observer*> observers_;
  LocationId location_ = 0;
  std::vector<Fork> forks_;
  std::vector<Change> undoLog_;
  uint64_t steps_ = 0;
  uint64_t births_ = 0;
  uint64_t forkedChanges_ = 0;
  uint64_t hostAccesses_ = 0;
  uint64_t bytesHeld_ = 0;
  bool hasBrokenHint_ = false;
};

}  // namespace clv::machine
