// The plans of one batch that will be wanted again: for a retry, or for a like device.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "reference/frontend/compile.h"
#include "reference/plan/kernel_limits.h"
#include "reference/plan/plan.h"

namespace clv::session {

// Within a batch, all that a plan depends on. A generated case has the same plan alone and in a shared
// program.
struct PlanKey {
  std::string kernel;
  KernelLimits limits;
  std::vector<std::string> options;
  frontend::MacroValues macros;
  Profile profile;

  friend bool operator==(const PlanKey&, const PlanKey&) = default;
};

class PlanStore {
 public:
  using PlanPointer = std::shared_ptr<const Plan>;

  PlanPointer find(const PlanKey& key) const {
    for (const auto& [known, plan] : plans_) {
      if (known == key) return plan;
    }
    return nullptr;
  }

  void keep(const PlanKey& key, const PlanPointer& plan) {
    if (!find(key)) plans_.emplace_back(key, plan);
  }

  // In the order in which they were kept.
  const std::vector<std::pair<PlanKey, PlanPointer>>& all() const { return plans_; }

 private:
  std::vector<std::pair<PlanKey, PlanPointer>> plans_;
};

}  // namespace clv::session
