#include "runner/model/selection.h"

#include <fnmatch.h>

#include <algorithm>

#include "runner/base/digest.h"

namespace clv {
namespace {

// From 0. Ids that differ only in their last number are dealt out in turn, `count` at a time. Each such round
// starts at a shard of its own, so that numbers with a common factor spread out too.
uint64_t shardOf(std::string id, uint64_t count) {
  constexpr size_t kMostDigits = 9;
  constexpr const char* kDigits = "0123456789";
  uint64_t number = 0;
  if (const size_t end = id.find_last_of(kDigits) + 1; end > 0) {
    const size_t size = std::min(end - (id.find_last_not_of(kDigits, end - 1) + 1), kMostDigits);
    number = std::stoull(id.substr(end - size, size));
    id.replace(end - size, size, std::to_string(number / count));
  }
  return (std::stoull(hashOf(id), nullptr, 16) % count + number) % count;
}

}  // namespace

bool Selection::matches(const std::string& id) const {
  if (filters.empty()) return true;
  const std::string plain = withoutRoute(id), whole = plain == id ? idOnRoute(id, route) : id;
  return std::any_of(filters.begin(), filters.end(), [&](const std::string& glob) {
    return fnmatch(glob.c_str(), plain.c_str(), 0) == 0 || fnmatch(glob.c_str(), whole.c_str(), 0) == 0;
  });
}

bool Selection::mayMatchUnder(const std::string& prefix) const {
  return filters.empty() || std::any_of(filters.begin(), filters.end(), [&](const std::string& glob) {
           const std::string literal = glob.substr(0, glob.find_first_of("*?[\\"));
           return literal.starts_with(prefix) || prefix.starts_with(literal);
         });
}

bool Shard::has(const std::string& id) const {
  return count == 1 || shardOf(withoutRoute(id), count) == index - 1;
}

}  // namespace clv
