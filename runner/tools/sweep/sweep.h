// Sweeps one builtin on one device.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "runner/device/devices.h"
#include "runner/model/record.h"
#include "runner/session/session.h"

namespace clv::sweep {

struct Settings {
  ValueType type{Scalar::F32};
  uint64_t seed = 0;
  uint64_t samples = 0;  // 0 takes the default
  unsigned threads = 1;
  double timeoutSeconds = 15;  // for the build, and for each launch
  std::function<void(double share)> onProgress = [](double) {};
};

// `sweep/exp.float4`
std::string idOf(const std::string& builtin, ValueType type);

// `builtin` is one of Subject::namesFor() the type. A failure of the driver or of our own is a verdict.
// Throws what a session throws.
Record sweepBuiltin(const std::string& builtin, session::Session& session, const Settings& settings);

}  // namespace clv::sweep
