// Checkers watch memory, and throw a Finding; they never steer execution.
#pragma once

#include <cstdint>
#include <string>

#include "reference/machine/finding.h"
#include "reference/machine/object.h"
#include "reference/program/pointer.h"

namespace clv::machine {

enum class AccessKind : uint8_t { Read, Write, AtomicRead, AtomicWrite };

struct Access {
  const Object& object;
  ir::ObjectId id;
  int64_t offset;
  uint64_t bytes;
  AccessKind kind;
  uint16_t aliasClass;
  uint8_t restrictScope;
  LocationId location;
  uint8_t lanes = 1;
  uint16_t unchangedLanes = 0;   // of a store that may alias anything: those that keep their value
  const Lane* stored = nullptr;  // by a plain store

  bool writes() const { return kind == AccessKind::Write || kind == AccessKind::AtomicWrite; }
};

// "write of 4 bytes at offset 16 of `out`"
std::string describe(const Access& access);
// A finding about `access`, whose message is its description followed by `complaint`.
Finding findingAt(const Access& access, Problem problem, const std::string& complaint);

class Observer {
 public:
  virtual ~Observer() = default;
  virtual void onAccess(const Access& access) = 0;
  // The object begins a new life: nothing that was done to it matters any more.
  virtual void onReset(ir::ObjectId /*id*/) {}
};

}  // namespace clv::machine
