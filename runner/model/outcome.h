// What became of one case on one device. Decisions are made on these types; wording.h puts them into words.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reference/frontend/traits.h"
#include "reference/plan/hazard.h"
#include "reference/plan/launch_spec.h"
#include "reference/plan/origin.h"
#include "runner/model/figures.h"
#include "runner/model/verdict.h"
#include "runner/model/why.h"

namespace clv {

// What the driver was doing. None if the outcome is not of its making.
enum class Phase : uint8_t { None, Build, CreateKernel, Launch, TimedLaunch, Transfer, Reload };

struct Measures {
  uint64_t workItems = 0;
  double coverage = 0;
  double checked = 0;
  std::optional<double> observed;  // the first release did not measure it
  bool practical = false;          // the verdict rests on a practical bound
  std::optional<double> sampled;   // the least share of a launch's groups that was checked, if not all
  uint32_t recordedLaunches = 0, judgedRecordedLaunches = 0;
  bool wentWrongInAddedLaunch = false;  // and so in none that the application made
};

// What does not fit in one line.
struct Details {
  std::string options;               // those that the driver got
  std::optional<LaunchSpec> launch;  // fixes the trial in question
  std::string diagnostic;            // the reference's
  std::string buildLog;
  std::string standardError;
  std::optional<frontend::Traits> traits;  // of the kernel of a fault or a `warn`
  std::optional<Origin> origin;            // of the first wrong value
};

// What the device was given and gave back, for `run --replay` and `diff`.
struct Trace {
  std::optional<bool> built;       // nothing if the driver was not asked
  std::vector<LaunchSpec> trials;  // each fixes one trial of the plan
  std::string inputsHash;          // of their ranges, arguments and buffers
  std::string outputsHash;         // of the defined bytes that came back, if every trial was right
  bool onlyWhenTimed = false;      // only `bench` makes these inputs, so no replay has them
  // The version that it was built as, such as "CL1.2", and the features that its calls and buffers need.
  std::set<std::string> uses;
};

struct Outcome {
  // As a folder has them.
  struct Words {
    std::string reason;
    std::vector<std::string> mismatches;
  };

  Verdict verdict = Verdict::Error;
  Why why;
  Phase phase = Phase::None;
  std::vector<Excuse> excuses;  // in the order in which they were made
  bool flaky = false;           // a fault did not come back
  // The fault that did not, and one that our own failure stands before. A folder has only their words.
  std::shared_ptr<const Outcome> firstAttempt, driverFailure;
  std::optional<Words> stored;  // of one that was read from a folder, which keeps them

  std::optional<Measures> measures;  // if it was launched
  std::vector<Hazard> hazards;
  Details details;
  Trace trace;
  std::optional<Accuracy> accuracy;
  std::optional<SweepSummary> sweep;
  std::optional<Timing> timing;

  // Null unless `why` is of this kind.
  template <class Kind>
  const Kind* because() const {
    return std::get_if<Kind>(&why);
  }

  bool arisesInBuild() const { return phase == Phase::Build || phase == Phase::Reload; }
  bool isFault() const { return isDriverFault(verdict); }
  // Whether the driver got it wrong, or may have.
  bool isFaultOrWarning() const { return isFault() || verdict == Verdict::Warn; }
  bool has(Symptom symptom) const;
  bool has(Excuse::Kind kind) const;
  void excuse(Excuse::Kind kind, Verdict instead = Verdict::Skip, std::string detail = "");
};

struct Result {
  std::string id, file, kernel;
  size_t device = 0;  // among those of the run
  Outcome outcome;
};

}  // namespace clv
