#include "runner/base/process/ending.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

namespace clv::process {

bool Death::isFromOutside() const {
  constexpr std::array kSignals{SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGXCPU, SIGXFSZ};
  return std::count(kSignals.begin(), kSignals.end(), signal) > 0;
}

std::string describe(const Death& death) {
  if (death.signal == 0) return "exit status " + std::to_string(death.exitStatus);
  const char* name = sigabbrev_np(death.signal);
  return name != nullptr ? std::string("SIG") + name : "signal " + std::to_string(death.signal);
}

std::string describe(const Overrun& overrun) {
  constexpr std::array kUnits{" s of CPU time", " s of waiting", " MiB of memory"};
  return std::to_string(overrun.amount) + kUnits[static_cast<size_t>(overrun.limit)];
}

}  // namespace clv::process
