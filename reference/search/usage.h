// What a kernel does with each of its inputs, which says what values are worth trying.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "reference/search/data_flow.h"

namespace clv::search {

struct InputUse {
  bool indexes = false;  // it reaches an address or an image coordinate
  bool steers = false;   // it reaches a branch
  bool divides = false;  // it reaches an integer divisor
  Variation bounds;      // of what it is compared with
  Variation multiplies;  // of what it is multiplied by
  double tile = 0;       // the greatest constant that it is divided by, or that a loop up to it steps by
  std::set<double> constants;  // that it is compared with

  bool isSize() const { return indexes || divides || (steers && bounds.any()); }
  void add(const InputUse& other);
};

// A scalar that the search sets on its own.
struct Knob {
  Input input;
  Scalar type = Scalar::I32;
  InputUse use;
};

struct ParameterUse {
  bool read = false, written = false;
  bool isTestedForNull = false;
  InputUse contents;                // of whatever is not a knob
  std::optional<Scalar> colour;     // that an image is read or written as
  bool isAccessedInBlocks = false;  // an image whose bytes a sub-group reads or writes
};

// One instruction of the kernel or of a function that it calls.
struct Operation {
  uint32_t function = 0;
  const ir::Instruction* instruction = nullptr;
  uint32_t index = 0;       // from PreparedFunction::firstInstruction
  bool makesValue = false;  // its result may be stored, and is no mere address or condition
};

struct KernelUse {
  explicit KernelUse(const machine::PreparedKernel& kernel);

  // It prints, or stores to a buffer or an image.
  bool hasOutput() const { return prints || storesToHost; }

  DataFlow flow;
  std::vector<Knob> knobs;
  std::vector<ParameterUse> parameters;
  Variation ids;            // that the kernel asks for
  uint8_t dimensions = 0;   // a mask of those that any query names
  bool cooperates = false;  // through barriers, collectives or atomics
  bool usesSubGroups = false;
  bool prints = false, storesToHost = false;
  std::set<uint64_t> sizeHints;    // lengths of local arrays, and what ids are compared with
  std::array<uint64_t, 3> tile{};  // what the group's id is multiplied by, or 0
  bool knowsItsGroup = false;      // it may do something else with another local size, barriers aside
  std::vector<Operation> operations;
};

}  // namespace clv::search
