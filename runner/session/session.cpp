// Probing, preparing, and the attempts. steps.cpp has what an attempt does with the driver.
#include "runner/session/session.h"

#include <algorithm>
#include <array>

#include "reference/plan/directives.h"
#include "runner/base/process/interrupt.h"
#include "runner/base/text.h"
#include "runner/device/probes.h"
#include "runner/session/batch_run.h"
#include "runner/session/second_forms.h"
#include "runner/session/selected_cases.h"

namespace clv::session {
namespace {

// Each round can uncover macros that the last one's conditions hid.
constexpr int kMacroRounds = 16;

std::string listOf(const std::set<std::string>& names) {
  return text::join({names.begin(), names.end()}, " ");
}

// An application passes these only to a driver that knows them.
bool tunesOneVendor(const std::string& option) {
  constexpr std::array kStarts{"-cl-nv-", "-cl-intel-", "-O", "-f", "-m", "-save-temps"};
  return std::ranges::any_of(kStarts, [&](const char* start) { return option.starts_with(start); });
}

Outcome outcomeOfLoss(const device::LostConnection& loss) {
  Outcome outcome{.why = Finding{loss.what(), "the connection to the worker was lost"}};
  outcome.excuse(Excuse::Kind::LostConnection, Verdict::Error);
  return outcome;
}

}  // namespace

Session::Session(Target& target, planner::Planner& planner, std::shared_ptr<device::Driver> driver,
                 double timeoutSeconds)
    : target_(target),
      planner_(planner),
      driver_(std::move(driver)),
      probeSeconds_(std::max(timeoutSeconds, Policy().timeoutSeconds)) {}

std::optional<Outcome> Session::checkHealth() {
  loaded_.reset();
  try {
    device::probeHealth(*driver_, probeSeconds_);
    return std::nullopt;
  } catch (const device::ProbeFailure& failure) {
    dismissDriver();
    if (failure.answer.done()) return Outcome{Verdict::Error, Finding{"its result is wrong"}};
    return outcomeOf(failure.answer, failure.phase, {});
  } catch (const device::LostConnection& loss) {
    dismissDriver();
    return outcomeOfLoss(loss);
  }
}

void Session::requireHealth() {
  requireSupported(target_.device());
  std::optional<Outcome> trouble = checkHealth();
  if (trouble && wasDisturbed(*trouble)) trouble = checkHealth();
  if (!trouble) return;
  // That says nothing of the device.
  if (trouble->has(Excuse::Kind::LostConnection))
    throw device::LostConnection(trouble->because<Finding>()->text);
  ruleOutHost(*trouble);
  rejectDevice(target_.device().name, *trouble);
}

void Session::probeUndisturbed(const std::function<void()>& probe) {
  for (bool isRetry = false;; isRetry = true) {
    loaded_.reset();
    try {
      return probe();
    } catch (const device::ProbeFailure& failure) {
      dismissDriver();
      Outcome trouble = outcomeOf(failure.answer, failure.phase, {});
      ruleOutHost(trouble);
      if (isRetry) rejectDevice(target_.device().name, trouble);
    } catch (const device::LostConnection&) {
      dismissDriver();
      if (isRetry) throw;
    }
  }
}

void Session::probeDevice() {
  requireHealth();
  probeUndisturbed([&] { device::probeBehaviour(*driver_, target_.editProfile(), probeSeconds_); });
}

std::optional<uint64_t> Session::probeGroupSize() {
  std::optional<uint64_t> size;
  probeUndisturbed([&] { size = device::probeGroupSize(*driver_, probeSeconds_); });
  return size;
}

device::Sharing Session::sharing() {
  device::Sharing found = device::Sharing::Program;
  guarded([&] {
    found = target_.sharing([&] {
      probeUndisturbed([&] { found = device::probeSharing(*driver_, probeSeconds_); });
      return found;
    });
    return Outcome{Verdict::Pass};
  });
  return found;
}

void Session::judgeInto(std::vector<Record>& records, const Batch& batch, Policy policy, PlanStore& plans,
                        bool retriesAtOnce) {
  const BatchRun::Retries retries = retriesAtOnce ? BatchRun::Retries::AtOnce : BatchRun::Retries::Last;
  policy.keepsEveryPlan |= expectsSecondForms(batch);
  BatchRun run(*this, policy, plans, retries);
  try {
    run.judge(batch);
  } catch (const process::Interrupted&) {
    records = run.takeRecords();
    throw;
  }
  records = run.takeRecords();

  policy.handOff = nullptr;  // each of these has its record here
  judgeSecondForms(batch, records, [&](const Batch& again) {
    BatchRun second(*this, policy, plans, retries);
    second.judge(again);
    return second.takeRecords();
  });
}

std::vector<Record> Session::judge(const Batch& batch, const Policy& policy, PlanStore& plans) {
  std::vector<Record> records;
  judgeInto(records, batch, policy, plans, false);
  return records;
}

Judgement Session::judgeUntilInterrupted(const Batch& batch, const Policy& policy, PlanStore& plans) {
  Judgement judgement;
  try {
    judgeInto(judgement.records, batch, policy, plans, true);
  } catch (const process::Interrupted&) {
    dismissWorkers();
    judgement.wasInterrupted = true;
  }
  return judgement;
}

Session::Opened Session::open(const Batch& batch, const Selection& selection) {
  Opened opened;
  if (const Case& first = batch.front(); first.program && !first.isGenerated())
    opened.prepared = prepare(first.program);
  const std::vector<std::string> kernels =
      opened.prepared ? opened.prepared->reading.facts.kernelNames : std::vector<std::string>{};
  for (const Case& given : batch) {
    const std::optional<Outcome> mistake =
        opened.prepared ? mistakeInDirectives(given, opened.prepared->reading.facts) : std::nullopt;
    for (Case& each : casesOf(given, kernels)) {
      if (opened.prepared) each.program = opened.prepared->isForbidden() ? nullptr : opened.prepared->program;
      if (mistake) each.settled = mistake;
      opened.cases.push_back(std::move(each));
    }
  }
  // A replay's launches are ours, and no directives.
  const bool hasDirectives = batch.front().open && opened.prepared && !opened.prepared->settled;
  opened.cases = selectedCases(std::move(opened.cases), selection,
                               hasDirectives ? &opened.prepared->request : nullptr, planner_);
  return opened;
}

frontend::CompileRequest Session::requestFor(const Program& program) {
  frontend::CompileRequest request{program.path, program.source,     program.options, target_.profile(),
                                   {},           program.includeRule};
  if (program.recorded && program.recorded->platform != target_.device().description.platform)
    std::erase_if(request.options, tunesOneVendor);
  if (!program.directory.empty()) restored_.restore(program, request);
  return request;
}

PreparedProgram Session::prepare(std::shared_ptr<const Program> program) {
  PreparedProgram prepared{.program = std::move(program)};
  prepared.request = requestFor(*prepared.program);
  if (!prepared.program->directory.empty()) prepared.restoredRoot = restored_.root();
  prepared.reading.facts.driverOptions = prepared.request.options;
  Outcome outcome = guarded([&] { return readWithDeviceMacros(prepared); });
  hideRestoredRoot(prepared.restoredRoot, outcome);
  if (outcome.verdict != Verdict::Pass) prepared.settled = std::move(outcome);
  prepared.program = withIncludes(prepared.program, prepared.reading.lookups);
  return prepared;
}

// Reads until the request has every macro that the source asks of the device. A pass if it can be launched.
Outcome Session::readWithDeviceMacros(PreparedProgram& prepared) {
  const frontend::SourceFacts& facts = prepared.reading.facts;
  frontend::MacroValues& macros = prepared.request.deviceMacros;
  for (int round = 0; round < kMacroRounds; ++round) {
    prepared.reading = planner_.read(prepared.request);
    if (prepared.isForbidden()) return *outcomeOf(facts);
    if (const auto missing = firstMissingFeature(prepared.program->features, target_.profile()))
      return {Verdict::Skip, Lack{*missing}};
    std::set<std::string> names = facts.macrosToProbe;
    for (const auto& [name, value] : macros) names.insert(name);
    try {
      frontend::MacroValues probed = target_.macros(
          names, facts.driverOptions,
          [&](const auto& missing, const auto& options) { return probeMacros(missing, options); });
      if (probed == macros) return outcomeOf(facts).value_or(Outcome{Verdict::Pass});
      macros = std::move(probed);
    } catch (const device::ProbeFailure& failure) {
      if (failure.answer.done())
        return {Verdict::Error,
                Finding{"the driver's answer about these macros failed its check: " + listOf(names),
                        "a probe of the driver's macros failed its check"}};
      Outcome trouble = outcomeOf(failure.answer, failure.phase, {});
      ruleOutHost(trouble);
      if (wasDisturbed(trouble)) return trouble;
      requireHealth();
      const Verdict verdict = failure.answer.workerLost() ? Verdict::Error : Verdict::Skip;
      return outcomeOf(facts).value_or(
          Outcome{verdict, Finding{"the driver could not be asked for its macros: " + listOf(names),
                                   "the driver could not be asked for its macros"}});
    }
  }
  return {Verdict::Unsupported, Finding{"the source keeps asking for further macros of the device"}};
}

frontend::MacroValues Session::probeMacros(const std::set<std::string>& names, const Target::Words& options) {
  loaded_.reset();
  try {
    return device::probeMacros(*driver_, names, options, probeSeconds_);
  } catch (const device::ProbeFailure&) {
    dismissDriver();
  } catch (const device::LostConnection&) {
    dismissDriver();
  }
  return device::probeMacros(*driver_, names, options, probeSeconds_);
}

Outcome Session::guarded(const std::function<Outcome()>& act) {
  try {
    return act();
  } catch (EarlyOutcome& early) {
    return std::move(early.outcome);
  } catch (const process::Interrupted&) {
    throw;
  } catch (const HostFault&) {
    throw;
  } catch (const planner::Failure& failure) {
    return outcomeOf(failure);
  } catch (const device::LostConnection& loss) {
    dismissDriver();
    return outcomeOfLoss(loss);
  } catch (const std::exception& error) {
    dismissDriver();
    return {Verdict::Error, Finding{error.what()}};
  }
}

Outcome Session::attempt(const Steps& steps, double patience) {
  const auto once = [&] {
    Outcome outcome = guarded([&] { return steps(patience); });
    ruleOutHost(outcome);
    return outcome;
  };
  Outcome outcome = once();
  if (wasDisturbed(outcome)) outcome = once();
  return outcome;
}

Outcome Session::attemptAgain(const Outcome& fault, const Steps& steps) {
  dismissDriver();
  return attempt(
      [&](double patience) {
        if (fault.because<WrongValues>() != nullptr) return steps(patience);
        const std::optional<Outcome> trouble = checkHealth();
        if (trouble && wasDisturbed(*trouble)) return *trouble;
        if (trouble) requireHealth();
        return steps(patience);
      },
      kPatienceOnRetry);
}

Outcome Session::confirm(const Steps& steps) {
  Outcome first = attempt(steps);
  if (!first.isFault()) return first;
  Outcome second = attemptAgain(first, steps);
  if (second.isFault()) dismissDriver();
  return outcomeOfRetry(first, std::move(second));
}

void Session::dismissDriver() {
  driver_->replaceWorker();
  loaded_.reset();
}

void Session::dismissWorkers() {
  dismissDriver();
  planner_ = planner::Planner(planner_.cache());
  modules_.dismissWorker();
}

}  // namespace clv::session
