// `bench --tune`: the variants of each kernel, from the fastest down, and those that were dropped.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runner/model/device.h"
#include "runner/model/record.h"
#include "runner/tools/bench/footprint.h"

namespace clv::bench {

class Ranking {
 public:
  void add(const Record& record, std::optional<Footprint> footprint);
  // Safe to print.
  std::string table(const std::vector<Device>& devices) const;

 private:
  // Variants that leave the same results from the same inputs.
  struct Cluster {
    Footprint footprint;
    size_t members = 0;
  };
  struct Variant {
    std::string name;
    Outcome outcome;
    std::optional<size_t> cluster;
  };
  struct Comparison {
    std::vector<Variant> variants;
    std::vector<Cluster> clusters;

    size_t join(Footprint footprint);
    // Those with its inputs that agree with it, itself included; and those that do not.
    std::pair<size_t, size_t> votesOn(const Variant& variant) const;
    // Empty if it is ranked.
    std::string whyDropped(const Variant& variant) const;
    std::string remarksOn(const Variant& variant, const Variant& fastest) const;
    std::string lines() const;
  };

  std::map<std::pair<size_t, std::string>, Comparison> subjects_;  // by device and name
};

}  // namespace clv::bench
