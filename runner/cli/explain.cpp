// `explain` and `run --list`: the commands that need no device.
#include <iostream>
#include <utility>

#include "reference/plan/directives.h"
#include "runner/base/process/interrupt.h"
#include "runner/base/text.h"
#include "runner/cli/commands.h"
#include "runner/cli/options.h"
#include "runner/judge/places.h"
#include "runner/planner/planner.h"
#include "runner/report/tally.h"
#include "runner/report/terminal.h"
#include "runner/session/blame.h"
#include "runner/session/includes.h"
#include "runner/session/selected_cases.h"
#include "runner/source/batches.h"

namespace clv::cli {
namespace {

frontend::CompileRequest requestFor(const Program& program) {
  static const Profile kProfile = everyFeatureProfile();
  static session::RestoredIncludes restored;
  frontend::CompileRequest request{program.path, program.source,     program.options, kProfile,
                                   {},           program.includeRule};
  if (!program.directory.empty()) restored.restore(program, request);
  return request;
}

// The selected cases that `given` stands for, each settled if its source cannot be launched.
std::vector<Case> read(Case given, const Selection& selection, planner::Planner& planner) {
  frontend::SourceFacts facts;
  try {
    if (!given.settled) {
      facts = planner.read(requestFor(*given.program)).facts;
      given.settled = session::outcomeOf(facts);
      if (!given.settled) given.settled = session::mistakeInDirectives(given, facts);
    }
  } catch (const planner::Failure& failure) {
    given.settled = session::outcomeOf(failure);
  }
  const frontend::CompileRequest source =
      given.settled ? frontend::CompileRequest{} : requestFor(*given.program);
  return session::selectedCases(casesOf(given, facts.kernelNames), selection,
                                given.settled ? nullptr : &source, planner);
}

// Calls `visit` with each selected case; a generated one has not been read. Throws if there is none.
template <class Visit>
void forEachCase(const Options& options, planner::Planner& planner, Visit visit) {
  source::Inputs inputs(inputRequestOf(options));
  source::Batches batches(inputs, options.shard);
  bool any = options.shard.count > 1;  // a shard may be empty
  while (const std::optional<Batch> batch = batches.next()) {
    process::throwIfInterrupted();
    const Selection& selection = options.settings.selection;
    for (const Case& each : batch->front().open
                                ? read(batch->front(), selection, planner)
                                : session::selectedCases(*batch, selection, nullptr, planner)) {
      any = true;
      visit(each);
    }
    if (any && !std::cout) return;  // nobody reads on
  }
  if (!any) throw std::runtime_error("no case was selected; check PATH and --filter");
}

// What a device like the largest that we model would say of a kernel.
KernelLimits typicalLimits() {
  constexpr uint64_t kGroupSize = 1024, kSubGroupSize = 16;
  KernelLimits limits{.maxGroupSize = kGroupSize};
  for (uint64_t size = 1; size <= kGroupSize; ++size)
    limits.subGroupSizes[size] = std::min(size, kSubGroupSize);
  return limits;
}

void printBlock(const std::string& lines) {
  if (!lines.empty()) std::cout << text::printableLines(lines) << (lines.ends_with('\n') ? "" : "\n");
}

void printOutcome(const Outcome& outcome, const std::string& id) {
  // Only a device can pass.
  const bool checkable = outcome.verdict == Verdict::Pass;
  std::cout << (checkable ? id + ": checkable" : report::lineOf(outcome, id)) << '\n';
  if (outcome.measures) std::cout << "  " << report::lineOf(*outcome.measures) << '\n';
  std::cout << report::hazardLinesOf(outcome);
  printBlock(outcome.details.diagnostic);
}

void printTrial(const PlannedTrial& planned, size_t valuesShown) {
  printBlock(formatSpec(planned.spec));
  for (const std::string& line : judge::describeAllowed(planned, valuesShown))
    std::cout << "  " << text::printableLine(line) << '\n';
}

// Returns the verdict that the case would get from a driver that is right.
Verdict explainCase(const Case& given, uint64_t seed, size_t valuesShown, planner::Planner& planner) {
  const Case each = given.isGenerated() ? read(given, {}, planner).front() : given;
  const auto shown = [&](const Outcome& outcome) {
    printOutcome(outcome, each.id);
    return outcome.verdict;
  };
  if (each.settled) return shown(*each.settled);
  try {
    const frontend::CompileRequest source = requestFor(*each.program);
    const planner::PlanRequest request{.kernel = each.kernel,
                                       .limits = typicalLimits(),
                                       .seed = seed,
                                       .specs = each.launches,
                                       .mostBytes = planner::kBytesInHand,
                                       .variesSpecs = true,
                                       .maySample = true};
    const Plan plan = planner.plan(source, request);
    const Verdict verdict = shown(session::outcomeOf(plan));
    for (size_t i = 0; i < plan.trials.size(); ++i) {
      std::cout << "\ntrial " << i + 1 << " of " << plan.trials.size() << ":\n";
      const PlannedTrial& planned = plan.trials[i];
      printTrial(planned.isDeferred ? planner.complete(source, request, planned) : planned, valuesShown);
    }
    return verdict;
  } catch (const planner::Failure& failure) {
    return shown(session::outcomeOf(failure));
  }
}

int explain(const Options& options, size_t valuesShown) {
  planner::Planner planner;
  int exitCode = report::kExitClean;
  const char* separator = "";
  forEachCase(options, planner, [&](const Case& each) {
    std::cout << std::exchange(separator, "\n");
    if (explainCase(each, options.settings.seed, valuesShown, planner) == Verdict::Error)
      exitCode = report::kExitTrouble;
    std::cout.flush();
  });
  return exitCode;
}

class ExplainCommand final : public Command {
 public:
  Help help() const override {
    return {"explain",
            "Show a kernel's launches and its allowed outputs. This needs no device.",
            {{"clverdict explain kernel.cl", "See how a kernel is launched, or why it cannot be."},
             {"clverdict explain kernel.cl -D TILE=8 --values 16", "Define a macro, and see more outputs."}}};
  }

  void declare(Parser& parser) override {
    addFileArgument(parser, options_);
    parser.add({"--values", "N", "Show N allowed values for each buffer."}, valuesShown_);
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
  planner::Planner planner;
  forEachCase(options, planner, [](const Case& each) { std::cout << each.id << '\n'; });
  return report::kExitClean;
}

std::unique_ptr<Command> explainCommand() { return std::make_unique<ExplainCommand>(); }

}  // namespace clv::cli
