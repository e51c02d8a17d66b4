// Where one value that a launch stores comes from, to explain why a driver's differs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clv {

struct TrialPlace {
  uint64_t object = 0, offset = 0;  // in Trial::memory
};

struct Origin {
  struct Input {
    std::string name, value;
    std::optional<TrialPlace> place;  // for an element of a buffer, which `name` does not single out
  };

  std::string kernel;  // in a sequence
  std::vector<uint64_t> workItem;
  uint32_t line = 0;
  std::vector<Input> inputs;  // those nearest to the store
  uint64_t inputCount = 0;
  // The one most likely at fault, with its operands: `pown(3.5, 0)`. Empty for a copy or a constant.
  std::string operation;
  std::string builtin;  // if it is a call of one
  uint32_t operationLine = 0;

  // Of a float that a driver gave, from the middle of the allowed set; and how far that set reaches.
  struct Error {
    double ulps, allowedUlps;
  };
  std::optional<Error> error;
};

}  // namespace clv
