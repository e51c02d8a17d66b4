// `check`: what `run` does, for a reader.
#include <iostream>

#include "runner/base/text.h"
#include "runner/cli/commands.h"
#include "runner/cli/run_setup.h"
#include "runner/report/terminal.h"

namespace clv::cli {
namespace {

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
      if (outcome.verdict != Verdict::Pass || outcome.flaky) std::cout << report::detailsOf(outcome);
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
            "Judge one file, and print each verdict with its details",
            {{"clverdict check kernel.cl", "One file, on every device"},
             {"clverdict check --filter 'math/exp.float*' --device pocl", "Some of the built-in corpus"},
             {"clverdict check --replay out --filter blur/k", "One case of an earlier run"}}};
  }

  void declare(Parser& parser) override {
    addFileArgument(parser, options_);
    parser.add({"--root", "DIR", "Name the cases as `run DIR` would"}, options_.idFolder);
    addJudgingOptions(parser, options_);
  }

  int execute(const Parser& parser) override {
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
