// Finds memory that a call changes, and reaches both through a `restrict` parameter and in another way.
// A kernel's own parameters need no check, since those that are `restrict` never share a buffer.
#pragma once

#include <unordered_map>
#include <vector>

#include "reference/machine/observer.h"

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
  void watch(RestrictScopes* scopes) { scopes_ = scopes; }
  void onAccess(const Access& access) override;

 private:
  RestrictScopes* scopes_ = nullptr;  // the running work-item's
};

}  // namespace clv::machine
