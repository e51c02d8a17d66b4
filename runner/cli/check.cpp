// `check`: what `run` does, for a reader.
#include <fmt/core.h>

#include <iostream>

#include "runner/base/text.h"
#include "runner/cli/commands.h"
#include "runner/cli/out_folder.h"
#include "runner/cli/run_setup.h"
#include "runner/report/escape.h"
#include "runner/report/next_commands.h"
#include "runner/report/terminal.h"

namespace clv::cli {
namespace {

// What makes `check` or `run` take this one case again, under the same id.
std::string wordsForCase(const Options& options, const store::Run& run, const Result& result) {
  std::string words;
  for (const std::string& path : options.idFolder.empty() ? options.paths : std::vector{options.idFolder})
    words += " " + report::shellWord(path);
  const auto add = [&](const char* name, const std::string& value, const std::string& usual = "") {
    if (value != usual) words += report::optionWords(name, value);
  };
  const Options usual;
  add("--replay", options.replay);
  add("--filter", result.id);
  add("--icd", options.choice.library);
  words += report::launcherWords(options.choice.launcher);
  add("--device", run.devices.size() > 1 ? run.devices[result.device].driver : options.choice.text);
  add("--timeout", fmt::format("{}", options.settings.timeoutSeconds),
      fmt::format("{}", usual.settings.timeoutSeconds));
  if (!options.replay.empty()) return words;
  add("--seed", std::to_string(options.settings.seed), std::to_string(usual.settings.seed));
  add("--via", options.via, usual.via);
  add("--column", options.column, usual.column);
  add("--directives", options.sideFile);
  for (const std::string& raw : options.rawBuildOptions) add("--build-options", raw);
  for (const std::string& macro : options.macros)
    words += macro.empty() ? "" : " " + report::shellWord("-D" + macro);
  for (const std::string& folder : options.includeFolders)
    words += folder.empty() ? "" : " " + report::shellWord("-I" + folder);
  return words;
}

// `repro` needs the folder of a run, which `check` does not write.
Facts commandsAfterCheck(const Options& options, const store::Run& run, const Result& result) {
  const std::string words = wordsForCase(options, run, result);
  const std::string shrink =
      fmt::format("clverdict run{}; clverdict repro {}{}", words, kLatestRun, report::shrinkWords(result.id));
  return {{"repeat it", "clverdict check" + words}, {"shrink it", result.outcome.isFault() ? shrink : ""}};
}

// lit reads this line, so that it need not read the lists.
Facts listingOf(const report::Expectations& known, const std::string& id) {
  if (known.flakes.matches(id)) return {{"listed in", "the flakes"}};
  return {{"listed in", known.baseline.lists(id) ? "the baseline" : ""}};
}

int check(const Options& options) {
  RunSetup setup(options);
  const store::Run run = setup.start();
  report::Tally tally(run);
  const auto show = [&](const std::vector<Record>& records, const std::string& /*fingerprint*/) {
    for (const Record& record : records) {
      const Outcome& outcome = record.result.outcome;
      tally.add(record);
      std::cout << report::lineOf(outcome, record.result.id) << '\n';
      std::cout << "  on " << text::printableLine(run.devices[record.result.device].name);
      std::cout << (outcome.measures ? ": " + report::lineOf(*outcome.measures) : "") << '\n'
                << report::hazardLinesOf(outcome);
      if (record.diagnosis) std::cout << report::linesOf(factsOf(*record.diagnosis));
      if (outcome.verdict != Verdict::Pass || outcome.flaky) std::cout << report::detailsOf(outcome);
      if (record.diagnosis) std::cout << report::linesOf(commandsAfterCheck(options, run, record.result));
      std::cout << report::linesOf(listingOf(setup.expectationsOf(record.result.device), record.result.id));
    }
    std::cout.flush();
  };
  if (!setup.judge(show)) std::cerr << "clverdict: stopped at --max-failures\n";
  return conclude(tally);
}

class CheckCommand final : public Command {
 public:
  Help help() const override {
    return {"check",
            "Judge one file, and print each verdict with its details.",
            {{"clverdict check kernel.cl", "Judge one file on every device."},
             {"clverdict check --filter 'math/exp.float*' --device pocl", "Judge some cases of the corpus."},
             {"clverdict check --replay out --filter blur/k", "Repeat one case of an earlier run."}}};
  }

  void declare(Parser& parser) override {
    addFileArgument(parser, options_);
    parser.add({"--root", "DIR", "Name the cases as `run DIR` would, so that its baseline applies."},
               options_.idFolder);
    addJudgingOptions(parser, options_);
  }

  int execute(const Parser& parser) override {
    completeRouteOption(options_);
    completeReplayOptions(parser, options_);
    requireFileOrFilter(options_);
    return check(options_);
  }

 private:
  Options options_;
};

}  // namespace

std::unique_ptr<Command> checkCommand() { return std::make_unique<CheckCommand>(); }

}  // namespace clv::cli
