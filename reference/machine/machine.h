// Runs one launch of a kernel, and gives everything that a conforming driver may leave behind.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "reference/builtins/printf.h"
#include "reference/machine/finding.h"
#include "reference/machine/object.h"
#include "reference/machine/prepared_kernel.h"
#include "reference/program/range.h"

namespace clv::machine {

struct Argument {
  std::vector<Lane> lanes;  // of a value or a sampler
  ContentSource contents;   // of a buffer, an image or a struct
  uint64_t size = 0;        // the bytes that a buffer may take
  std::optional<ImageDescription> image;
  Object* earlier = nullptr;       // the same memory, as an earlier launch left it
  std::optional<uint32_t> sameAs;  // another argument, whose buffer this one points to as well
};

struct Invocation {
  NDRange range;
  std::vector<Argument> arguments;
  uint32_t subGroupSize = 0;  // 0 if sub-groups are not known to be runs of this many work-items
  bool asTypeKeepsBytes = false;
  uint64_t bufferAlignment = 128;
  uint64_t stepBudget = 10'000'000;
  std::span<Object> earlierVariables;  // Execution::variables of the launch before, if any
};

struct Execution {
  std::optional<Finding> finding;
  std::vector<Object> arguments;  // as the launch left them; empty for one that is not memory
  std::vector<Object> variables;  // likewise, as Program::variables
  std::vector<builtins::Printed> printed;
  bool changesProgramVariables = false;

  std::vector<bool> reachedBlocks;  // for certain; by PreparedFunction::firstBlock
  uint64_t steps = 0;
  uint64_t finishedWorkItems = 0;
  uint64_t activeWorkItems = 0;  // those that touched a buffer or an image
};

Execution execute(const PreparedKernel& kernel, const Invocation& invocation);

}  // namespace clv::machine
