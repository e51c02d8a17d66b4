// The only code that builds, launches, retries and blames. A session serves one job on one device.
//
// `run`, `check` and `hunt` hand it whole batches. `repro`, `sweep` and `bench` have launches of their own,
// so they write steps, which may use the driver only through build(), ask() and runCase(), and pass them to
// attempt() or confirm(). Either way an answer gets its verdict from blame.h, and the host is ruled out
// before it stands.
//
// Any method may throw HostFault or process::Interrupted. After the latter, call dismissWorkers() before
// another.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "runner/device/delivery.h"
#include "runner/model/record.h"
#include "runner/session/blame.h"
#include "runner/session/host.h"
#include "runner/session/includes.h"
#include "runner/session/plan_store.h"
#include "runner/session/policy.h"
#include "runner/session/review.h"
#include "runner/session/spirv_modules.h"
#include "runner/session/target.h"
#include "runner/session/time_limits.h"

namespace clv::device {
class Driver;
}

namespace clv::session {

// Thrown by a step, to end its attempt with this outcome.
struct EarlyOutcome {
  Outcome outcome;
};

// What a caller of runCase() decides.
struct Hooks {
  // The time limit of a request. `steps` are those of its trial, or 0.
  std::function<double(Phase phase, uint64_t steps)> seconds;
  // For the limits of the kernel as it was built. It must outlive the call.
  std::function<const Plan&(const KernelLimits& limits)> plan;
  // Sees each answer and how long it took. `planned` is null before the first trial.
  std::function<void(Phase phase, const PlannedTrial* planned, const device::Answer& answer, double seconds)>
      watch;
  bool isFinal = true;                        // false if a later attempt will decide about a timeout
  bool asksOptimiser = true;                  // false if a later attempt will decide about a fault
  uint64_t seed = 0;                          // of the plan
  uint64_t fixedSteps = search::kFixedSteps;  // likewise
};

struct Judgement {
  std::vector<Record> records;  // of the cases that were attempted, in their order
  bool wasInterrupted = false;
};

class Session {
 public:
  // `patience` multiplies each time limit.
  using Steps = std::function<Outcome(double patience)>;

  // The target and the planner must outlive it. A probe may take `timeoutSeconds`, and at least the default.
  Session(Target& target, planner::Planner& planner, std::shared_ptr<device::Driver> driver,
          double timeoutSeconds);

  Target& target() const { return target_; }
  planner::Planner& planner() const { return planner_; }

  // Throws HostFault unless the device builds and runs a trivial kernel.
  void requireHealth();
  // The same, and completes the target's profile.
  void probeDevice();
  std::optional<uint64_t> probeGroupSize();
  device::Sharing sharing();

  // A record for each selected case, with its status before any baseline. Each fault has been seen twice.
  std::vector<Record> judge(const Batch& batch, const Policy& policy, PlanStore& plans);
  // The same for a caller whose time may run out at any moment: an interrupt or a deadline ends it with what
  // it has.
  Judgement judgeUntilInterrupted(const Batch& batch, const Policy& policy, PlanStore& plans);

  // The selected cases of a batch on this device, and their program unless each has its own.
  struct Opened {
    std::vector<Case> cases;
    std::optional<PreparedProgram> prepared;
  };
  Opened open(const Batch& batch, const Selection& selection);
  // Has the reference read the program, with the macros of the driver's compiler.
  PreparedProgram prepare(std::shared_ptr<const Program> program);
  // What prepare() starts from.
  frontend::CompileRequest requestFor(const Program& program);

  // Whatever else the steps throw becomes an outcome. If the host got in their way, they are taken once more.
  Outcome attempt(const Steps& steps, double patience = 1);
  // After a fault: in a fresh worker, with more patience. Unless the fault was a wrong value, that worker
  // must first pass requireHealth().
  Outcome attemptAgain(const Outcome& fault, const Steps& steps);
  // One attempt, and after a fault another, whose outcome stands.
  Outcome confirm(const Steps& steps);

  // Builds the program, creates the kernel, and runs each trial of its plan until one shows a fault.
  Outcome runCase(const PreparedProgram& prepared, const Case& each, const Hooks& hooks);
  // These three throw EarlyOutcome. A program that the worker still holds is not built again.
  void build(const PreparedProgram& prepared, double seconds);
  device::Answer ask(const PreparedProgram& prepared, Phase phase, const device::Request& request,
                     double seconds, Assurance assurance = Assurance::Whole);
  // What build() hands to the driver, or why it hands over nothing.
  std::variant<device::Delivery, Outcome> deliveryOf(const PreparedProgram& prepared);
  // For a launch that is timed. `occasion` follows the reason.
  void requireAllowed(const PreparedProgram& prepared, const planner::PlanRequest& request,
                      const PlannedTrial& planned, const Evidence& evidence, const std::string& occasion);
  // It also dismisses the driver.
  Outcome faultOf(WrongValues wrong, Phase phase);

  // The next build is a new one, even of the same program.
  void forgetProgram() { loaded_.reset(); }
  // The next request goes to a fresh process.
  void dismissDriver();
  // The same for the reference too.
  void dismissWorkers();

 private:
  // If it is interrupted, `records` has what was finished.
  void judgeInto(std::vector<Record>& records, const Batch& batch, Policy policy, PlanStore& plans,
                 bool retriesAtOnce);
  Outcome guarded(const std::function<Outcome()>& act);
  // What went wrong, if anything did.
  std::optional<Outcome> checkHealth();
  void probeUndisturbed(const std::function<void()>& probe);
  Outcome readWithDeviceMacros(PreparedProgram& prepared);
  frontend::MacroValues probeMacros(const std::set<std::string>& names, const Target::Words& options);

  // With -I naming copies of the files that Clang opened, which are all that the driver may read.
  std::vector<std::string> optionsForDriver(const PreparedProgram& prepared);

  // These return what went wrong, if anything did.
  std::optional<Outcome> load(const PreparedProgram& prepared, const Hooks& hooks);
  std::optional<Outcome> troubleIn(const device::Answer& answer, Phase phase, const PreparedProgram& prepared,
                                   Assurance assurance = Assurance::Whole);
  std::optional<Outcome> runTrial(const PreparedProgram& prepared, const planner::PlanRequest& request,
                                  const PlannedTrial& planned, const Hooks& hooks);
  // For what went wrong in a launch of which the reference has run only a sample.
  Outcome outcomeOfSample(const Review& review, Outcome suspicion, const Hooks& hooks);
  Outcome runKernel(const PreparedProgram& prepared, const Case& each, const Hooks& hooks);

  struct Loaded {
    std::string source;
    std::vector<std::string> options;
    Route route = Route::Source;
    bool optimisesModule = false;

    friend bool operator==(const Loaded&, const Loaded&) = default;
  };

  Target& target_;
  planner::Planner& planner_;
  std::shared_ptr<device::Driver> driver_;
  double probeSeconds_;
  std::optional<Loaded> loaded_;  // the program that the driver was given last, unless that was a probe
  std::string buildLog_;          // of that program
  RestoredIncludes restored_;
  SpirvModules modules_;
};

}  // namespace clv::session
