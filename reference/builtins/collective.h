// Work-group and sub-group functions whose result depends on the arguments of several work-items.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reference/builtins/builtin.h"

namespace clv::builtins {

enum class Scope : uint8_t { SubGroup, WorkGroup };

struct Member {
  std::vector<const Lane*> arguments;
  Lane* result = nullptr;  // null for a work-item that is not active
};

struct CollectiveCall {
  const Signature& signature;
  const FloatMode& mode;
  std::span<const Member> members;  // by linear local id, or by sub-group local id
  std::array<uint64_t, 3> localSize;
  unsigned maxSubGroupSize;
};

struct Collective {
  std::string name;
  Scope scope;
  bool needsEveryMember = true;
  std::function<std::vector<Signature>()> signatures;
  // Returns what is wrong when the call has undefined behaviour, such as an index that is not uniform.
  std::function<std::optional<std::string>(const CollectiveCall&)> evaluate;
  std::string extension;
};

std::span<const Collective> allCollectives();
const Collective* findCollective(std::string_view name);

constexpr const char* kIntelSubGroups = "cl_intel_subgroups";
// The extension that has this overload. Intel's has one each for `char` and `short`.
std::string extensionOf(const Collective& collective, const Signature& signature);

// What a block read or write of cl_intel_subgroups asks of the sub-group, before each member does its part.
// The arguments are a pointer, or an image and a coordinate. The result means nothing.
const Collective& blockAccess(bool writes);

}  // namespace clv::builtins
