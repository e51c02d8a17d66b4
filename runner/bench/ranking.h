// `bench --tune`: the variants of each kernel, from the fastest down, and those that were dropped.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/bench/station.h"

namespace clv::bench {

class Ranking {
 public:
  void add(const store::Record& record, const Judged& judged);
  // Safe to print.
  std::string table(const std::vector<device::Device>& devices) const;

 private:
  struct Variant {
    std::string name;
    judge::Outcome outcome;
    std::string inputsHash;  // of its buffers before the launch; empty if it cannot be compared
    std::vector<launch::Bytes> outputs;
    std::vector<Scalar> types;  // of each
  };
  using Variants = std::vector<Variant>;

  static bool agree(const Variant& a, const Variant& b);
  static bool isOutvoted(const Variant& variant, const Variants& all);
  static std::string linesOf(Variants variants);

  std::map<std::pair<size_t, std::string>, Variants> bySubject_;  // with the device first
};

}  // namespace clv::bench
