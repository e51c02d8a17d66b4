// `explain` and `run --list`: the commands that need no device.
#include <iostream>
#include <utility>

#include "runner/cli/commands.h"
#include "runner/cli/options.h"
#include "runner/judge/places.h"
#include "runner/oracle/oracle.h"
#include "runner/pipeline/cases.h"
#include "runner/pipeline/outcomes.h"
#include "runner/process/interrupt.h"
#include "runner/report/tally.h"
#include "runner/report/terminal.h"
#include "runner/text/text.h"

namespace clv::cli {
namespace {

using judge::Outcome;

frontend::CompileRequest requestFor(const dataset::WorkUnit& unit, const std::string& source) {
  static const Profile kProfile = everyFeatureProfile();
  return {unit.path, source, unit.options, kProfile};
}

struct Survey {
  std::vector<pipeline::Case> cases;
  std::optional<Outcome> settled;  // of them all, if the source cannot be launched
};

Survey survey(const dataset::WorkUnit& unit, const dataset::Selection& selection, oracle::Oracle& oracle) {
  frontend::SourceFacts facts;
  std::optional<Outcome> settled;
  if (unit.problem) {
    settled = pipeline::outcomeOf(*unit.problem);
  } else if (unit.members.empty()) {
    try {
      facts = oracle.read(requestFor(unit, unit.source)).facts;
      settled = pipeline::outcomeOf(facts);
    } catch (const oracle::Failure& failure) {
      settled = pipeline::outcomeOf(failure);
    }
  }
  return {pipeline::casesOf(unit, facts.kernelNames, selection), settled};
}

// Calls `visit` with each unit and its survey. Throws if no case is selected.
template <class Visit>
void forEachUnit(const Options& options, oracle::Oracle& oracle, Visit visit) {
  dataset::Inputs inputs(inputRequestOf(options));
  const std::unique_ptr<pipeline::TaskSource> tasks = pipeline::tasksOf(inputs, options.shard);
  bool any = options.shard.count > 1;  // a shard may be empty
  while (const std::optional<pipeline::Task> task = tasks->next()) {
    process::throwIfInterrupted();
    const Survey found = survey(task->unit, options.settings.selection, oracle);
    any = any || !found.cases.empty();
    visit(task->unit, found);
  }
  if (!any) throw std::runtime_error("no case was selected; check PATH and --filter");
}

// What a device like the largest that we model would say of a kernel.
launch::KernelLimits typicalLimits() {
  constexpr uint64_t kGroupSize = 1024, kSubGroupSize = 16;
  launch::KernelLimits limits{.maxGroupSize = kGroupSize};
  for (uint64_t size = 1; size <= kGroupSize; ++size)
    limits.subGroupSizes[size] = std::min(size, kSubGroupSize);
  return limits;
}

void printBlock(const std::string& lines) {
  if (!lines.empty()) std::cout << text::printableLines(lines) << (lines.ends_with('\n') ? "" : "\n");
}

void printOutcome(const Outcome& outcome, const std::string& id) {
  // Only a device can pass.
  const bool checkable = outcome.verdict == judge::Verdict::Pass;
  std::cout << (checkable ? id + ": checkable" : report::lineOf(outcome, id)) << '\n';
  if (outcome.measures) std::cout << "  " << report::lineOf(*outcome.measures) << '\n';
  printBlock(outcome.details.diagnostic);
}

void printTrials(const launch::Plan& plan, size_t valuesShown) {
  for (size_t i = 0; i < plan.trials.size(); ++i) {
    std::cout << "\ntrial " << i + 1 << " of " << plan.trials.size() << ":\n";
    printBlock(plan.trials[i].description);
    for (const std::string& line : judge::describeAllowed(plan.trials[i], valuesShown))
      std::cout << "  " << text::printableLine(line) << '\n';
  }
}

// The outcome, and the plan if it came to one.
std::pair<Outcome, launch::Plan> planCase(const dataset::WorkUnit& unit, const pipeline::Case& each,
                                          const Options& options, oracle::Oracle& oracle) {
  const frontend::CompileRequest source =
      requestFor(unit, each.ownSource != nullptr ? *each.ownSource : unit.source);
  try {
    if (each.ownSource != nullptr) {
      if (std::optional<Outcome> settled = pipeline::outcomeOf(oracle.read(source).facts))
        return {*settled, {}};
    }
    launch::Plan plan = oracle.plan(
        source, {each.kernel, typicalLimits(), options.settings.seed, pipeline::pinsFor(unit, each.kernel)});
    Outcome outcome = pipeline::outcomeOf(plan);
    return {std::move(outcome), std::move(plan)};
  } catch (const oracle::Failure& failure) {
    return {pipeline::outcomeOf(failure), {}};
  }
}

int explain(const Options& options, size_t valuesShown) {
  oracle::Oracle oracle;
  int exitCode = report::kExitClean;
  const char* separator = "";
  forEachUnit(options, oracle, [&](const dataset::WorkUnit& unit, const Survey& found) {
    for (const pipeline::Case& each : found.cases) {
      const auto [outcome, plan] =
          found.settled ? std::pair(*found.settled, launch::Plan()) : planCase(unit, each, options, oracle);
      std::cout << std::exchange(separator, "\n");
      printOutcome(outcome, each.id);
      printTrials(plan, valuesShown);
      std::cout.flush();
      if (outcome.verdict == judge::Verdict::Error) exitCode = report::kExitTrouble;
    }
  });
  return exitCode;
}

class ExplainCommand final : public Command {
 public:
  Help help() const override {
    return {"explain",
            "With no device: show the launches and the allowed outputs",
            {{"clverdict explain kernel.cl", "How a kernel is launched, or why it cannot be"},
             {"clverdict explain kernel.cl -D TILE=8 --values 16", "With a macro, and more of the outputs"}}};
  }

  void declare(Parser& parser) override {
    addFileArgument(parser, options_);
    parser.add({"--values", "N", "How many allowed values to show for each buffer"}, valuesShown_);
    addSourceOptions(parser, options_);
  }

  int execute(const Parser& /*parser*/) override {
    requireFileOrFilter(options_);
    return explain(options_, valuesShown_);
  }

 private:
  Options options_;
  uint64_t valuesShown_ = 4;
};

}  // namespace

int listCases(const Options& options) {
  oracle::Oracle oracle;
  forEachUnit(options, oracle, [](const dataset::WorkUnit& /*unit*/, const Survey& found) {
    for (const pipeline::Case& each : found.cases) std::cout << each.id << '\n';
  });
  return report::kExitClean;
}

std::unique_ptr<Command> explainCommand() { return std::make_unique<ExplainCommand>(); }

}  // namespace clv::cli
