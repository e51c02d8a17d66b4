#include "runner/session/target.h"

namespace clv::session {

frontend::MacroValues Target::macros(const std::set<std::string>& names, const Words& options,
                                     const MacroProbe& probe) {
  std::vector<std::string> compilerOptions = options;
  std::erase_if(compilerOptions, [](const std::string& option) { return !option.starts_with("-cl-"); });

  std::unique_lock lock(mutex_);
  frontend::MacroValues& known = macrosByOptions_[compilerOptions];
  std::set<std::string> missing = names;
  std::erase_if(missing, [&](const std::string& name) { return known.contains(name); });
  if (!missing.empty()) {
    lock.unlock();
    frontend::MacroValues probed = probe(missing, compilerOptions);
    lock.lock();
    known.merge(probed);
  }
  frontend::MacroValues values;
  for (const std::string& name : names) values[name] = known.at(name);
  return values;
}

device::Sharing Target::sharing(const std::function<device::Sharing()>& probe) {
  const std::lock_guard lock(sharingMutex_);
  if (!sharing_) sharing_ = probe();
  return *sharing_;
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
