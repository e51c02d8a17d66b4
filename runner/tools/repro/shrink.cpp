#include "runner/tools/repro/shrink.h"

#include <algorithm>
#include <utility>

#include "reference/plan/directives.h"
#include "runner/base/clock.h"
#include "runner/base/process/interrupt.h"
#include "runner/device/definitions.h"
#include "runner/model/wording.h"
#include "runner/session/time_limits.h"
#include "runner/tools/repro/contents.h"
#include "runner/tools/repro/files.h"
#include "runner/tools/repro/passes.h"
#include "runner/tools/repro/portability.h"
#include "runner/tools/repro/recorded_data.h"

namespace clv::repro {
namespace {

using process::Deadline;

constexpr size_t kLongList = 8192;

// Such lists slow every candidate down. Shorter ones can wait until fewer arguments are left.
bool hasLongLists(const LaunchSpec* launch) {
  return launch != nullptr &&
         std::any_of(launch->arguments.begin(), launch->arguments.end(), [](const auto& argument) {
           return argument.second.content && argument.second.content->values.size() > kLongList;
         });
}

class Shrinker {
 public:
  explicit Shrinker(const Request& request) : request_(request), tester_(request.conditions) {}

  Reproducer run() {
    if (std::optional<Evidence> original = reproduce()) {
      if (request_.onProgress) request_.onProgress(*original);
      recorded_ = RecordedData(*original);
      Reducer reducer(tester_, std::move(*original), request_.onProgress);
      try {
        descend(reducer);
      } catch (const process::Interrupted&) {
        result_.end = Reproducer::End::Interrupted;
      }
      result_.evidence = reducer.best();
      result_.effort = reducer.effort();
    }
    // However it ended, the files must stand without a recording.
    if (request_.faulty.program->recorded) settleLaunch(result_.evidence, Data::Spell);
    result_.recordedArguments = recorded_.leftIn(result_.evidence);
    // Unless settleNeeds() shows otherwise, a device that flushes may rightly give other values.
    result_.needs.subnormals =
        result_.evidence.planned() && !result_.evidence.prepared.request.profile.floats.f32.mayFlush;
    if (result_.end != Reproducer::End::Interrupted) settleNeeds();
    if (result_.evidence.prepared.route() == Route::Spirv) keepModule();
    const Device& device = request_.conditions.device;
    result_.driver = device.driver;
    result_.deviceName = device.description.name;
    result_.platform = device.description.platform;
    result_.variables = describeVariables(device);
    const Evidence& evidence = result_.evidence;
    result_.timeoutSeconds =
        request_.conditions.timeoutSeconds *
        session::timeoutsFor(evidence.prepared, evidence.planned() ? evidence.planned()->steps : 0);
    return std::move(result_);
  }

 private:
  // False if the time was up first.
  template <class Work>
  bool before(double seconds, Work work) {
    try {
      const Deadline deadline(after(start_, seconds));
      work();
      return true;
    } catch (const Deadline::Passed&) {
      tester_.session().dismissWorkers();
      return false;
    }
  }

  Evidence readOriginal() {
    Case original = withDefinitionsInSource(request_.faulty, device::needsQuotes);
    std::string& source = original.editProgram().source;
    source = withoutDirectives(std::move(source));
    Evidence evidence = tester_.read(std::move(original));
    if (!evidence.isValid()) return evidence;
    tester_.plan(evidence);
    evidence.blemishes = tester_.outline(evidence, frontend::CutKind::None).blemishes;
    return evidence;
  }

  static void settleLaunch(Evidence& evidence, Data data = Data::LeaveInFiles) {
    if (evidence.isSequence() && !evidence.planned()) {
      // With nothing to launch, only its kernels are left to show the fault.
      evidence.tested.kernel = evidence.launch()->steps.front().name;
    }
    evidence.plan.trials.resize(std::min<size_t>(evidence.plan.trials.size(), 1));
    std::vector<LaunchSpec> launches;
    launches.reserve(evidence.plan.trials.size());
    for (PlannedTrial& planned : evidence.plan.trials)
      launches.push_back(planned.spec = spelledOut(evidence, data));
    evidence.tested.launches = std::move(launches);
  }

  // Nothing if the time was up; the result is then the original, as it was known to fail.
  std::optional<Evidence> reproduce() {
    Evidence evidence;
    // Outside the deadline, or a slow and broken host would be shown with the run's fault.
    tester_.probeDevice();
    const bool inTime = before(request_.seconds, [&] {
      evidence = readOriginal();
      const Clock::time_point start = Clock::now();
      tester_.observe(evidence, Thoroughness::Full);
      secondsToObserve_ = secondsSince(start);
    });
    if (!inTime) {
      if (!request_.known) throw NotReproduced("the time was up before the fault showed");
      result_.end = Reproducer::End::TimeIsUp;
      result_.evidence = readOriginal();
      result_.evidence.outcome = {*request_.known};
      settleLaunch(result_.evidence);
      recorded_ = RecordedData(result_.evidence);
      return std::nullopt;
    }
    const Outcome& outcome = evidence.outcome;
    if (session::wasDisturbed(outcome)) throw std::runtime_error(reasonOf(outcome));
    if (outcome.flaky) throw NotReproduced("the fault is flaky: the same launch did not show it twice");
    const bool wentWell = outcome.phase == Phase::None && outcome.verdict != Verdict::Error;
    if (wentWell && !evidence.planned() && evidence.isValid())
      throw NotReproduced("the kernel now builds, and has no launch to check: " + evidence.plan.reason);
    if (wentWell && evidence.isValid()) throw NotReproduced("the driver now gets it right");
    if (!evidence.outcome.isFault())
      throw NotReproduced("its verdict is now " + std::string(nameOf(outcome.verdict)) + ": " +
                          reasonOf(outcome));
    settleLaunch(evidence);
    return evidence;
  }

  void shrinkFully(Reducer& reducer) {
    recorded_.replace(reducer);
    for (uint64_t kept = UINT64_MAX; std::exchange(kept, reducer.effort().kept) != reducer.effort().kept;) {
      flattenSource(reducer);
      shrinkRanges(reducer);
      if (hasLongLists(reducer.best().launch())) shrinkContents(reducer, false);
      if (!reducer.best().isValid()) {
        shrinkLines(reducer);
        continue;
      }
      shrinkStructure(reducer);
      shrinkExpressions(reducer);
      // Plain data hides what a cut would keep, so it waits until no cut is left.
      if (kept != reducer.effort().kept) continue;
      shrinkContents(reducer, true);
      recorded_.erase(reducer);
    }
  }

  void descend(Reducer& reducer) {
    // Confirming takes a few fresh workers, or one whole wait for a hang.
    const bool hangs = reducer.best().outcome.verdict == Verdict::Timeout;
    const double left = request_.seconds - secondsSince(start_);
    const double reserve = std::min(1 + (hangs ? 2.3 : 6) * secondsToObserve_, (hangs ? 0.5 : 0.3) * left);
    before(request_.seconds - reserve, [&] { reducer.learnSymptoms(); });
    for (bool again = true; again;) {
      // The source has most of the time; the launch is left some, so that the files are short in any case.
      const double until = request_.seconds - reserve;
      bool finished = before(until - kShareForLaunch * left, [&] { shrinkFully(reducer); });
      if (!finished)
        before(until, [&] {
          shrinkContents(reducer, false);
          recorded_.erase(reducer);
        });
      again = false;
      finished &= before(request_.seconds, [&] {
        while (!reducer.confirm()) {
          if (!reducer.retreat())
            throw NotReproduced("the fault is flaky: it does not show in every fresh worker");
          again = true;
          recorded_.forgetReplacements();
        }
        result_.confirmed = true;
      });
      result_.end = finished ? Reproducer::End::Smallest : Reproducer::End::TimeIsUp;
      again &= finished && secondsSince(start_) < until - kShareForLaunch * left;
      if (again) result_.confirmed = false;
    }
    before(request_.seconds, [&] { result_.forPiglit = withPlainArguments(reducer); });
  }

  // It asks only the reference, which is quick unless the source is still large.
  void settleNeeds() {
    try {
      before(std::max(request_.seconds, secondsSince(start_)) + kGraceSeconds, [&] {
        result_.needs = findNeeds(tester_, result_.evidence);
        if (result_.forPiglit) findNeeds(tester_, *result_.forPiglit);
      });
    } catch (const process::Interrupted&) {
      result_.end = Reproducer::End::Interrupted;
    } catch (const planner::Failure&) {
      // The files still hold for the faulty device.
    }
  }

  void keepModule() {
    if (result_.end == Reproducer::End::Interrupted) process::forgetInterrupt();
    // The last candidate's files have taken the place of those that it includes.
    tester_.session().requestFor(*result_.evidence.prepared.program);
    auto delivery = tester_.session().deliveryOf(result_.evidence.prepared);
    if (const auto* problem = std::get_if<Outcome>(&delivery)) throw NotReproduced(reasonOf(*problem));
    result_.module = std::get<device::Delivery>(std::move(delivery));
  }

  static constexpr double kShareForLaunch = 0.15, kGraceSeconds = 1;

  const Request& request_;
  const Clock::time_point start_ = Clock::now();
  Tester tester_;
  double secondsToObserve_ = 0;
  RecordedData recorded_;
  Reproducer result_;
};

}  // namespace

Reproducer shrink(const Request& request) { return Shrinker(request).run(); }

}  // namespace clv::repro
