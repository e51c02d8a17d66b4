// Which cases a run takes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runner/model/route.h"

namespace clv {

// A source of cases may use it to avoid making the others; the session drops any that remain.
struct Selection {
  std::vector<std::string> filters;  // globs over case ids, where `*` also matches `/`; none selects all
  bool quick = false;                // of the generated corpus, a subset that touches every builtin
  Route route = Route::Source;       // that the cases are to take

  // A filter may name a case with its route or without, and `id` need not have it yet.
  bool matches(const std::string& id) const;
  // False only if no id that starts with `prefix` can match.
  bool mayMatchUnder(const std::string& prefix) const;
};

struct Shard {
  uint32_t index = 1, count = 1;  // K of N, from 1

  // Depends on nothing but the id, less its route, and the number of shards.
  bool has(const std::string& id) const;

  friend bool operator==(const Shard&, const Shard&) = default;
};

}  // namespace clv
