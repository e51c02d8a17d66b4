// A device under test, with what has been learnt about its compiler. Shared by all jobs.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runner/device/devices.h"
#include "runner/device/probes.h"

namespace clv::session {

class Target {
 public:
  Target(const Device& device, size_t index) : device_(device), index_(index) {}

  const Profile& profile() const { return device_.description.profile; }
  size_t index() const { return index_; }

  // The compiler's values for these macros, or nothing if it cannot be asked. A macro not seen before under
  // these options is probed with `driver`, which then loses its program.
  std::optional<device::MacroValues> macros(const std::set<std::string>& names,
                                            const std::vector<std::string>& options, device::Driver& driver,
                                            double seconds);

  // Whether generated kernels are to share programs. The first call probes with `driver`, as above.
  bool gainsFromSharing(device::Driver& driver, double seconds);

  // Most drivers give the same limits for all plain kernels, so a plan can be sought before its kernel is
  // built.
  void notePlainLimits(const KernelLimits& limits);
  // Nothing unless the last two agreed.
  std::optional<KernelLimits> likelyPlainLimits();

 private:
  const Device& device_;
  size_t index_;
  std::mutex mutex_;
  std::map<std::vector<std::string>, device::MacroValues> macrosByOptions_;
  std::optional<KernelLimits> lastLimits_;
  bool limitsRepeat_ = false;
  std::mutex sharingMutex_;
  std::optional<bool> gainsFromSharing_;
};

}  // namespace clv::session
