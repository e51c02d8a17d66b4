// Finds a function that does what its attribute `pure` or `const` rules out. A compiler may drop, merge or
// move its calls.
#pragma once

#include <span>
#include <string_view>

#include "reference/machine/observer.h"
#include "reference/machine/work_item.h"

namespace clv::machine {

// For an effect other than an access, such as "prints".
void requireNoPromise(std::span<const Frame> frames, std::string_view effect);

class PromiseChecker : public Observer {
 public:
  void watch(const Workspace* workspace) { workspace_ = workspace; }
  void onAccess(const Access& access) override;

 private:
  const Workspace* workspace_ = nullptr;
};

}  // namespace clv::machine
