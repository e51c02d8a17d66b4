#include "runner/session/second_forms.h"

#include <algorithm>

#include "reference/program/default_version.h"
#include "runner/model/wording.h"

namespace clv::session {
namespace {

bool awaitsOptimisedModule(const Program& program) {
  return program.route == Route::Spirv && !program.optimisesModule &&
         std::ranges::count(program.options, "-cl-opt-disable") == 0;
}

// Without -cl-std a driver compiles OpenCL C 1.x, so a source that needs more has no second form.
bool isRefusedUnderOurVersion(const Program& program, const Outcome& outcome) {
  const auto namesVersion = [](const std::string& option) { return option.starts_with("-cl-std="); };
  const auto isEarlyVersion = [](const std::string& use) { return use.starts_with("CL1."); };
  return program.route != Route::Spirv && outcome.verdict == Verdict::BuildError &&
         std::ranges::none_of(program.options, namesVersion) &&
         std::ranges::any_of(outcome.trace.uses, isEarlyVersion);
}

bool hasSecondForm(const Record& record) {
  const Outcome& outcome = record.result.outcome;
  if (!record.program) return false;
  if (!awaitsOptimisedModule(*record.program)) return isRefusedUnderOurVersion(*record.program, outcome);
  return outcome.measures && !outcome.isFault() && outcome.verdict != Verdict::Unsupported;
}

Case inSecondForm(const Batch& batch, const Record& record) {
  const Result& result = record.result;
  const auto given = std::ranges::find(batch, result.id, &Case::id);
  Case again = given != batch.end() && !given->open
                   ? *given
                   : Case{result.id, result.file, batch.front().program, result.kernel, record.specs};
  Program& program = again.editProgram();
  if (program.route == Route::Spirv) {
    program.optimisesModule = true;
  } else {
    program.options.emplace_back(kDefaultVersionOption);
  }
  return again;
}

bool isWorseOptimised(const Outcome& optimised) {
  // On this route that optimiser is ours.
  if (optimised.has(Excuse::Kind::Optimisable)) return false;
  return optimised.isFaultOrWarning() || optimised.flaky || optimised.verdict == Verdict::Error ||
         optimised.has(Excuse::Kind::NoTimeToWait) || optimised.has(Excuse::Kind::NoTimeToRetry);
}

void remarkOnPass(Outcome& outcome, const std::string& remark) {
  if (outcome.verdict == Verdict::Pass && outcome.because<std::monostate>() != nullptr)
    outcome.why = Finding{remark};
}

void amend(Record& first, Record second) {
  second.seconds = first.seconds += second.seconds;
  Outcome &before = first.result.outcome, &after = second.result.outcome;
  if (first.program->route != Route::Spirv) {
    if (!after.trace.built.value_or(false)) return;
    remarkOnPass(after, "only with no -cl-std: " + reasonOf(before));
    first = std::move(second);
  } else if (isWorseOptimised(after) && (after.isFault() || before.verdict != Verdict::Warn)) {
    first = std::move(second);
  } else if (after.verdict != Verdict::Pass) {
    remarkOnPass(before, "only without optimisation: " + reasonOf(after));
  }
}

}  // namespace

bool expectsSecondForms(const Batch& batch) {
  return batch.front().program && awaitsOptimisedModule(*batch.front().program);
}

void judgeSecondForms(const Batch& batch, std::vector<Record>& records,
                      const std::function<std::vector<Record>(const Batch&)>& judge) {
  Batch again;
  for (const Record& record : records) {
    if (hasSecondForm(record)) again.push_back(inSecondForm(batch, record));
  }
  if (again.empty()) return;
  for (Record& second : judge(again)) {
    const auto isSameCase = [&](const Record& first) { return first.result.id == second.result.id; };
    Record& first = *std::ranges::find_if(records, isSameCase);
    amend(first, std::move(second));
  }
}

}  // namespace clv::session
