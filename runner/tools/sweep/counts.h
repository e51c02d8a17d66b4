// What a sweep has found so far. It does not depend on the order in which values are added.
#pragma once

#include <array>
#include <cstdint>
#include <set>

#include "runner/tools/sweep/subject.h"

namespace clv::sweep {

// Bin b holds the errors that, rounded to three decimal places, are at most 2^(b - 1) ulp; the last holds the
// rest. The rounding keeps the edges away from whole and half ulps, on which a billion errors can lie.
constexpr size_t kBins = 17;
constexpr double kBinRounding = 0.0005;
constexpr double upperEdgeOf(size_t bin) { return powerOfTwo(static_cast<int>(bin) - 1); }
size_t binOf(double error);

// A value that the device gave.
struct Observation {
  uint64_t input = 0;  // its index
  size_t output = 0;
  uint64_t seen = 0;

  friend auto operator<=>(const Observation&, const Observation&) = default;
};

struct Counts {
  static constexpr size_t kExamples = 16;

  std::array<uint64_t, Assessment::kKinds> kinds{};
  std::array<uint64_t, kBins> histogram{};
  double worstError = 0;
  Observation worst;               // the first with that error, unless it is 0
  std::set<Observation> examples;  // the first violations

  uint64_t& operator[](Assessment::Kind kind) { return kinds[static_cast<size_t>(kind)]; }
  uint64_t operator[](Assessment::Kind kind) const { return kinds[static_cast<size_t>(kind)]; }
  uint64_t values() const;
  uint64_t violations() const;

  void add(const Assessment& finding, const Observation& sighting);
  // For values like one that add() has seen, and no worse.
  void addAlike(const Assessment& finding, uint64_t count);
  void add(const Counts& other);

  bool wantsExampleFrom(uint64_t input) const {
    return examples.size() < kExamples || input <= examples.rbegin()->input;
  }
  void addExample(const Observation& sighting);
  // The least error that could become the worst, at this input or a later one.
  double errorToBeatFrom(uint64_t input) const;

 private:
  void addError(double error, const Observation& sighting);
};

}  // namespace clv::sweep
