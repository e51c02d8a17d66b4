// Why a launch cannot be kept.
#pragma once

#include <cstdint>
#include <string>

namespace clv::record {

// Of one launch's memory, which is all held at once.
constexpr uint64_t kMostLaunchBytes = uint64_t{256} << 20;

enum class Omission : uint8_t {
  ArgumentNotSeen,
  ReleasedMemory,
  Pipe,
  ImageFormat,
  ImageSharesMemory,
  Sampler,
  SystemPointer,
  StoredPointers,
  TooLarge,
  RecordingFull,
  TooManyWaiting,
  Unreadable,
  NeverStarted,
  Refused,
};

std::string describe(Omission omission);

}  // namespace clv::record
