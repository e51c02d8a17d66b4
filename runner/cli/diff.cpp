#include "runner/report/diff.h"

#include <iostream>

#include "runner/cli/commands.h"
#include "runner/report/tally.h"

namespace clv::cli {
namespace {

constexpr uint64_t kChangesShown = 50;

class DiffCommand final : public Command {
 public:
  Help help() const override {
    return {"diff",
            "Show what changed between two runs; exit 1 if a pass or speed is lost",
            {{"clverdict diff yesterday today", "What broke, and what was mended"},
             {"clverdict diff old.json new.json", "Benchmarks that slowed by more than the noise"}}};
  }

  void declare(Parser& parser) override {
    parser.add({"OLD", "", "The folder of the earlier run, or the JSON file of `bench`", true}, old_);
    parser.add({"NEW", "", "The same of the later run", true}, new_);
    parser.add({"--all", "", "List every case, and not only the first 50 under a heading"}, all_);
  }

  int execute(const Parser& /*parser*/) override {
    const uint64_t regressions =
        report::writeDiff(old_, new_, all_ ? Bounds().most : kChangesShown, std::cout);
    std::cout << "Regressions: " << regressions << '\n';
    return regressions > 0 ? report::kExitDriverFault : report::kExitClean;
  }

 private:
  std::string old_, new_;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> diffCommand() { return std::make_unique<DiffCommand>(); }

}  // namespace clv::cli
