// The worst error that a device showed in a generated case of a float builtin.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "reference/builtins/error_gauge.h"
#include "reference/plan/launch_spec.h"
#include "reference/plan/plan.h"
#include "runner/model/outcome.h"

namespace clv::judge {

class AccuracyMeter {
 public:
  // Nothing unless the kernel stores a float builtin of its test inputs, as those of builtins.cltmpl do.
  static std::optional<AccuracyMeter> forKernel(std::string_view source, const std::vector<LaunchSpec>& specs,
                                                const FloatMode& mode);
  // For a trial whose buffers are the results and then the arguments. Nothing if the exact value is not
  // known.
  static std::optional<AccuracyMeter> forBuiltin(const builtins::Builtin& builtin,
                                                 const builtins::Signature& signature, const FloatMode& mode);

  // `memory` is what findWrongValues() has accepted for this trial.
  void add(const PlannedTrial& planned, const std::vector<Bytes>& memory);
  // Nothing until a value has been compared.
  std::optional<Accuracy> result() const;

 private:
  struct Observation {
    const builtins::ArgumentValues& arguments;
    size_t output;
    unsigned lane;
    double seen;
    bool allowed;
  };

  void addOutput(const PlannedTrial& planned, size_t output, const Bytes& seen);
  void add(const Observation& sighting);
  std::string describe(const Observation& sighting, double exact) const;

  builtins::Signature signature_;
  std::vector<builtins::ErrorGauge> gauges_;  // one for each of the kernel's first buffers
  Accuracy accuracy_;
};

}  // namespace clv::judge
