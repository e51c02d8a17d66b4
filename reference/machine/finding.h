// Why the machine did not finish a launch.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "reference/numeric/lane.h"

namespace clv::machine {

enum class Problem : uint8_t {
  OutOfBounds,
  Misaligned,
  InvalidPointer,
  DeadVariable,
  WriteToConstant,
  Aliasing,
  Restrict,
  BrokenPromise,
  Overlap,
  Race,
  Divergence,
  SignedOverflow,
  VoidValue,
  MissingReturn,
  ImageMisuse,
  UndefinedOperation,
  // The launch may well be defined.
  Undecided,
  DivisionByZero,  // its value is unspecified, and compilers assume that it does not happen
  OutOfRoom,       // beyond an object whose size is only our cap
  OutOfSteps,
  OutOfMemory,
  Unsupported,
};

constexpr bool isUndefined(Problem problem) { return problem < Problem::Undecided; }
std::string_view nameOf(Problem problem);

using GlobalId = std::array<uint64_t, 3>;

struct Note {
  std::string message;
  LocationId location = 0;
  std::optional<GlobalId> workItem;
};

// Thrown by whichever part of the machine meets the problem; the interpreter adds where it was.
struct Finding {
  Problem problem = Problem::Unsupported;
  std::string message;
  std::optional<Note> note;          // the other access of a race, or where a value arose
  std::optional<uint32_t> argument;  // the kernel argument whose memory was accessed
  int64_t offset = 0;                // of that access

  LocationId location = 0;
  uint32_t function = 0, instruction = 0;
  std::optional<GlobalId> workItem;
  bool isCertain = true;  // it does not hang on a value that drivers may compute either way

  bool isUndefined() const { return isCertain && machine::isUndefined(problem); }
};

[[noreturn]] void stop(Problem problem, std::string message);
// Stops because `lane`, which is not exact, is needed as `use`: "a branch", "an address".
[[noreturn]] void stopAtInexact(const Lane& lane, std::string_view use);

inline uint64_t requireExact(const Lane& lane, std::string_view use) {
  if (!lane.isExact()) stopAtInexact(lane, use);
  return lane.bits;
}

}  // namespace clv::machine
