// What is measured beside a verdict: errors, the counts of a sweep, and times.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clv {

// How near a case that tests one builtin came to the exact results.
struct Accuracy {
  std::string builtin, type;      // "hypot", "float4"
  std::string unit;               // "ulp", "absolute" or "scaled"
  double worst = 0;               // over the values that are finite, and should be
  std::optional<double> allowed;  // nothing where the specification sets no single bound
  std::string worstCall;
  uint64_t values = 0;
  uint64_t excused = 0;         // allowed by another rule than the bound, and so not in `worst`
  uint64_t wrongNonFinite = 0;  // with a NaN or an infinity on either side
  uint64_t wrongEdgeCases = 0;  // within the bound, but not the prescribed result
};

// What `clverdict sweep` counted, beyond the Accuracy.
struct SweepSummary {
  struct Bin {
    std::optional<double> upTo;  // in ulps; nothing for all that is greater
    uint64_t count = 0;
  };
  std::string builtin, type;
  bool exhaustive = false;
  uint64_t inputs = 0;
  uint64_t violations = 0, undefined = 0;  // values, of which an input may give two
  std::vector<std::string> worstInput;     // the bits of each argument: "0x3f800000"
  std::vector<Bin> histogram;
};

// What `clverdict bench` measured.
struct Timing {
  double seconds = 0;  // that `amount` takes: the median of the samples
  double amount = 1;
  std::string unit;  // in the plural: "bytes", "results", "calls", "work-items"
  double spread =
      0;  // half the way from the samples' 10th to their 90th percentile, as a share of the median
  uint64_t samples = 0;
  uint64_t chain = 0;      // for a kernel that repeats a step: how often, in one work-item
  double growth = 0;       // for the same: the time of that chain, over the time of one half as long
  bool hostClock = false;  // in place of the device's events
  // For a launch that was found or enlarged: its sizes and integer arguments, as "global=4096 n=4095".
  std::string launch;
  double sampled = 0;            // the share of the timed launch's groups that was checked, if not all
  bool launchUnchecked = false;  // only a smaller launch of the same program was judged

  double rate() const { return amount / seconds; }
};

}  // namespace clv
