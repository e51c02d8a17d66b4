#include "runner/tools/repro/shrink.h"

#include <algorithm>
#include <utility>

#include "reference/plan/directives.h"
#include "runner/base/process/interrupt.h"
#include "runner/device/definitions.h"
#include "runner/model/wording.h"
#include "runner/session/preparation.h"
#include "runner/tools/repro/contents.h"
#include "runner/tools/repro/files.h"
#include "runner/tools/repro/passes.h"
#include "runner/tools/repro/portability.h"

namespace clv::repro {
namespace {

using process::Deadline;

constexpr size_t kLongList = 8192;

// Such lists slow every candidate down. Shorter ones can wait until fewer arguments are left.
bool hasLongLists(const Specimen& specimen) {
  return specimen.launch && std::any_of(specimen.launch->arguments.begin(), specimen.launch->arguments.end(),
                                        [](const auto& argument) {
                                          return argument.second.content &&
                                                 argument.second.content->values.size() > kLongList;
                                        });
}

class Shrinker {
 public:
  explicit Shrinker(const Request& request) : request_(request), examiner_(request.setting) {}

  Reproducer run() {
    if (std::optional<Evidence> original = reproduce()) {
      if (request_.onProgress) request_.onProgress(*original);
      Descent descent(examiner_, std::move(*original), request_.onProgress);
      try {
        descend(descent);
      } catch (const process::Interrupted&) {
        result_.end = Reproducer::End::Interrupted;
      }
      result_.evidence = descent.best();
      result_.effort = descent.effort();
    }
    // Unless settleNeeds() shows otherwise, a device that flushes may rightly give other values.
    result_.needs.subnormals =
        result_.evidence.planned() && !result_.evidence.request.profile.floats.f32.mayFlush;
    if (result_.end != Reproducer::End::Interrupted) settleNeeds();
    const Device& device = request_.setting.device;
    result_.driver = device.driver;
    result_.deviceName = device.description.name;
    result_.platform = device.description.platform;
    const Evidence& evidence = result_.evidence;
    result_.timeoutSeconds = request_.setting.timeoutSeconds *
                             session::timeoutsFor(evidence.request, evidence.reading,
                                                  evidence.planned() ? evidence.planned()->steps : 0);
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
      examiner_.dismissWorkers();
      return false;
    }
  }

  Evidence readOriginal() {
    Specimen specimen = withDefinitionsInSource(request_.specimen, device::needsQuotes);
    specimen.source = withoutDirectives(std::move(specimen.source));
    Evidence evidence = examiner_.read(std::move(specimen));
    if (!evidence.isValid()) return evidence;
    examiner_.plan(evidence);
    evidence.blemishes = examiner_.outline(evidence, frontend::CutKind::None).blemishes;
    return evidence;
  }

  void settleLaunch(Evidence& evidence) {
    if (evidence.specimen.isSequence() && !evidence.planned()) {
      // With nothing to launch, only its kernels are left to show the fault.
      evidence.kernel = evidence.specimen.launch->steps.front().name;
      examiner_.turnTo(evidence.kernel);
    }
    evidence.plan.trials.resize(std::min<size_t>(evidence.plan.trials.size(), 1));
    evidence.specimen.launch = evidence.planned() ? std::optional(spelledOut(evidence)) : std::nullopt;
    if (evidence.planned()) evidence.plan.trials[0].spec = *evidence.specimen.launch;
  }

  // Nothing if the time was up; the result is then the original, as it was known to fail.
  std::optional<Evidence> reproduce() {
    Evidence evidence;
    const bool inTime = before(request_.seconds, [&] {
      examiner_.probeDevice();
      evidence = readOriginal();
      const Clock::time_point start = Clock::now();
      examiner_.observe(evidence, Rigour::Full);
      secondsToObserve_ = secondsSince(start);
    });
    if (!inTime) {
      if (!request_.known) throw NotReproduced("the time was up before the fault showed");
      result_.end = Reproducer::End::TimeIsUp;
      result_.evidence = readOriginal();
      result_.evidence.outcome = {*request_.known};
      settleLaunch(result_.evidence);
      return std::nullopt;
    }
    const Outcome& outcome = evidence.outcome;
    if (outcome.flaky) throw NotReproduced("the fault is flaky: the same launch did not show it twice");
    if (outcome.verdict == Verdict::Pass && !evidence.planned() && evidence.isValid())
      throw NotReproduced("the kernel now builds, and has no launch to check: " + evidence.plan.reason);
    if (outcome.verdict == Verdict::Pass) throw NotReproduced("the driver now gets it right");
    if (!evidence.outcome.isFault())
      throw NotReproduced("its verdict is now " + std::string(nameOf(outcome.verdict)) + ": " +
                          reasonOf(outcome));
    settleLaunch(evidence);
    return evidence;
  }

  static void shrinkFully(Descent& descent) {
    for (uint64_t kept = UINT64_MAX; std::exchange(kept, descent.effort().kept) != descent.effort().kept;) {
      flattenSource(descent);
      shrinkRanges(descent);
      if (hasLongLists(descent.best().specimen)) shrinkContents(descent, false);
      if (!descent.best().isValid()) {
        shrinkLines(descent);
        continue;
      }
      shrinkStructure(descent);
      shrinkExpressions(descent);
      // Plain data hides what a cut would keep, so it waits until no cut is left.
      if (kept != descent.effort().kept) continue;
      shrinkContents(descent, true);
    }
  }

  void descend(Descent& descent) {
    // Confirming takes a few fresh workers, or one whole wait for a hang.
    const bool hangs = descent.best().outcome.verdict == Verdict::Timeout;
    const double left = request_.seconds - secondsSince(start_);
    const double reserve = std::min(1 + (hangs ? 2.3 : 6) * secondsToObserve_, (hangs ? 0.5 : 0.3) * left);
    before(request_.seconds - reserve, [&] { descent.learnSymptoms(); });
    for (bool again = true; again;) {
      // The source has most of the time; the launch is left some, so that the files are short in any case.
      const double until = request_.seconds - reserve;
      bool finished = before(until - kShareForLaunch * left, [&] { shrinkFully(descent); });
      if (!finished) before(until, [&] { shrinkContents(descent, false); });
      again = false;
      finished &= before(request_.seconds, [&] {
        while (!descent.confirm()) {
          if (!descent.retreat())
            throw NotReproduced("the fault is flaky: it does not show in every fresh worker");
          again = true;
        }
        result_.confirmed = true;
      });
      result_.end = finished ? Reproducer::End::Smallest : Reproducer::End::TimeIsUp;
      again &= finished && secondsSince(start_) < until - kShareForLaunch * left;
      if (again) result_.confirmed = false;
    }
    before(request_.seconds, [&] { result_.forPiglit = withPlainArguments(descent); });
  }

  // It asks only the reference, which is quick unless the source is still large.
  void settleNeeds() {
    try {
      before(std::max(request_.seconds, secondsSince(start_)) + kGraceSeconds, [&] {
        result_.needs = findNeeds(examiner_, result_.evidence);
        if (result_.forPiglit) findNeeds(examiner_, *result_.forPiglit);
      });
    } catch (const process::Interrupted&) {
      result_.end = Reproducer::End::Interrupted;
    } catch (const planner::Failure&) {
      // The files still hold for the faulty device.
    }
  }

  static constexpr double kShareForLaunch = 0.15, kGraceSeconds = 1;

  const Request& request_;
  const Clock::time_point start_ = Clock::now();
  Examiner examiner_;
  double secondsToObserve_ = 0;
  Reproducer result_;
};

}  // namespace

Reproducer shrink(const Request& request) { return Shrinker(request).run(); }

}  // namespace clv::repro
