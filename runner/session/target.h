// A device under test, with what has been learnt about it. All jobs share it.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "reference/frontend/compile.h"
#include "reference/plan/kernel_limits.h"
#include "runner/device/probes.h"
#include "runner/model/device.h"

namespace clv::session {

class Target {
 public:
  using Words = std::vector<std::string>;
  using MacroProbe =
      std::function<frontend::MacroValues(const std::set<std::string>& names, const Words& options)>;

  // `index` is its place among the devices of the run.
  Target(Device device, size_t index) : device_(std::move(device)), index_(index) {}

  const Device& device() const { return device_; }
  const Profile& profile() const { return device_.description.profile; }
  size_t index() const { return index_; }
  // For the probes to complete, before a second job starts.
  Profile& editProfile() { return device_.description.profile; }

  // The compiler's values for these macros. `probe` is asked for those not seen before under these options.
  frontend::MacroValues macros(const std::set<std::string>& names, const Words& options,
                               const MacroProbe& probe);

  // What generated cases are to share. Only the first call asks `probe`.
  device::Sharing sharing(const std::function<device::Sharing()>& probe);

  // Most drivers give the same limits for all plain kernels, so a plan can be sought before its kernel is
  // built.
  void notePlainLimits(const KernelLimits& limits);
  // Nothing unless the last two agreed.
  std::optional<KernelLimits> likelyPlainLimits();

 private:
  Device device_;
  size_t index_;
  std::mutex mutex_, sharingMutex_;
  std::map<Words, frontend::MacroValues> macrosByOptions_;
  std::optional<device::Sharing> sharing_;
  std::optional<KernelLimits> lastLimits_;
  bool limitsRepeat_ = false;
};

}  // namespace clv::session
