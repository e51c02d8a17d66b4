// Finds memory that is changed, and reached both through a `restrict` pointer and in another way, while that
// pointer is in scope. For a kernel's own parameter, the scope is the whole launch: no barrier stops a
// compiler from keeping a value that another work-item changes.
#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include <optional>
#include "reference/machine/observer.h"
#include "reference/machine/page_table.h"
#include "reference/machine/timeline.h"

namespace clv::machine {

struct RestrictVariable {
  uint32_t function = 0, number = 0;

  friend bool operator==(const RestrictVariable&, const RestrictVariable&) = default;
};

// One `restrict` parameter or variable of a call in progress. Scope n is at index n - 1 of its work-item's
// stack.
struct RestrictScope {
  std::optional<ir::ObjectId> object;  // nothing once a variable's block has ended
  uint8_t basedOn = 0;                 // the scope of the pointer that it was given
  bool spansBarriers = false;
  std::optional<RestrictVariable> variable;
  std::unordered_map<int64_t, uint8_t> usage;  // by byte
};
using RestrictScopes = std::vector<RestrictScope>;

// Opens a scope for `pointer`, and marks the pointer as based on it.
void enterRestrictScope(RestrictScopes& scopes, bool spansBarriers, Lane& pointer);
// The same for a variable, which keeps its place on the stack until its function returns.
void assignRestrictVariable(RestrictScopes& scopes, RestrictVariable variable, bool spansBarriers,
                            Lane& pointer);
void closeRestrictVariable(RestrictScopes& scopes, RestrictVariable variable);
// For a pointer that is returned, when only `remaining` scopes will stay open.
void leaveRestrictScopes(const RestrictScopes& scopes, size_t remaining, Lane& pointer);

class RestrictChecker : public Observer {
 public:
  // Before any work-item starts. Each one's stack begins with a copy of these scopes.
  void enterKernelScope(Lane& pointer);
  const RestrictScopes& kernelScopes() const { return kernelScopes_; }

  // For Contested::RestrictAcrossBarrier: another work-item counts as another way, even through the same
  // pointer.
  void excludeOtherWorkItems(const Timeline& timeline) { timeline_ = &timeline; }

  // The running work-item's scopes, or null between work-items.
  void watch(RestrictScopes* scopes) { scopes_ = scopes; }
  void onAccess(const Access& access) override;
  void onReset(ir::ObjectId id) override { sharing_.erase(id); }

 private:
  struct Sharing {
    std::optional<GlobalId> firstUser;
    uint8_t usage = 0;
  };

  void checkSharing(const RestrictScopes& scopes, const Access& access);

  const Timeline* timeline_ = nullptr;
  std::unordered_map<ir::ObjectId, std::unordered_map<int64_t, Sharing>> sharing_;  // by byte
  RestrictScopes kernelScopes_;
  std::vector<PageTable<std::array<uint8_t, kPageBytes>>> kernelUsage_;  // their usage, by all work-items
  RestrictScopes* scopes_ = nullptr;
};

}  // namespace clv::machine
