// Finds memory that a call changes, and reaches both through a `restrict` parameter and in another way.
// For a kernel's own parameter, the call is the whole launch: no barrier stops a compiler from keeping a
// value that another work-item changes.
#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "reference/machine/observer.h"
#include "reference/machine/page_table.h"

namespace clv::machine {

// One `restrict` parameter of a call in progress. Scope n is at index n - 1 of its work-item's stack.
struct RestrictScope {
  ir::ObjectId object = 0;
  uint8_t basedOn = 0;                         // the scope of the pointer that was passed
  std::unordered_map<int64_t, uint8_t> usage;  // by byte
};
using RestrictScopes = std::vector<RestrictScope>;

// Opens a scope for `pointer`, and marks the pointer as based on it.
void enterRestrictScope(RestrictScopes& scopes, Lane& pointer);
// For a pointer that is returned, when only `remaining` scopes will stay open.
void leaveRestrictScopes(const RestrictScopes& scopes, size_t remaining, Lane& pointer);

class RestrictChecker : public Observer {
 public:
  // Before any work-item starts. Each one's stack begins with a copy of these scopes.
  void enterKernelScope(Lane& pointer);
  const RestrictScopes& kernelScopes() const { return kernelScopes_; }

  // The running work-item's scopes, or null between work-items.
  void watch(RestrictScopes* scopes) { scopes_ = scopes; }
  void onAccess(const Access& access) override;

 private:
  RestrictScopes kernelScopes_;
  std::vector<PageTable<std::array<uint8_t, kPageBytes>>> kernelUsage_;  // their usage, by all work-items
  RestrictScopes* scopes_ = nullptr;
};

}  // namespace clv::machine
