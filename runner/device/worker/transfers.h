// Moves bytes to, from or within a device, again and again.
#pragma once

#include <optional>
#include <span>

#include "runner/device/protocol.h"
#include "runner/device/worker/stopwatch.h"

namespace clv::device {

class Transfers {
 public:
  Transfers(const cl::Context& context, const cl::Device& device, const TransferRequest& request);
  ~Transfers();

  bool serves(const TransferRequest& request) const;
  RunTimes run();
  // Where the target differs from the source.
  std::optional<uint64_t> firstWrongByte();

 private:
  TransferRequest request_;
  Stopwatch stopwatch_;
  cl::Buffer source_, target_, pageLocked_;
  Bytes pageable_;
  std::span<uint8_t> host_;
};

}  // namespace clv::device
