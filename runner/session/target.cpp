#include "runner/session/target.h"

namespace clv::session {

std::optional<device::MacroValues> Target::macros(const std::set<std::string>& names,
                                                  const std::vector<std::string>& options,
                                                  device::Driver& driver, double seconds) {
  std::vector<std::string> compilerOptions = options;
  std::erase_if(compilerOptions, [](const std::string& option) { return !option.starts_with("-cl-"); });

  std::unique_lock lock(mutex_);
  device::MacroValues& known = macrosByOptions_[compilerOptions];
  std::set<std::string> missing = names;
  std::erase_if(missing, [&](const std::string& name) { return known.contains(name); });
  if (!missing.empty()) {
    lock.unlock();
    std::optional<device::MacroValues> probed =
        device::probeMacros(driver, missing, compilerOptions, seconds);
    if (!probed) {
      driver.replaceWorker();
      probed = device::probeMacros(driver, missing, compilerOptions, seconds);
    }
    if (!probed) return std::nullopt;
    lock.lock();
    known.merge(*probed);
  }
  device::MacroValues values;
  for (const std::string& name : names) values[name] = known.at(name);
  return values;
}

bool Target::gainsFromSharing(device::Driver& driver, double seconds) {
  const std::lock_guard lock(sharingMutex_);
  if (!gainsFromSharing_) gainsFromSharing_ = device::probeSharing(driver, seconds);
  return *gainsFromSharing_;
}

void Target::notePlainLimits(const KernelLimits& limits) {
  const std::lock_guard lock(mutex_);
  limitsRepeat_ = lastLimits_ == limits;
  lastLimits_ = limits;
}

std::optional<KernelLimits> Target::likelyPlainLimits() {
  const std::lock_guard lock(mutex_);
  return limitsRepeat_ ? lastLimits_ : std::nullopt;
}

}  // namespace clv::session
