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
            "Show what changed between two runs. Exit 1 if a pass is lost or a benchmark is slower.",
            {{"clverdict diff yesterday today", "See what broke, and what was mended."},
             {"clverdict diff old.json new.json", "Find the benchmarks that slowed down."}}};
  }

  void declare(Parser& parser) override {
    parser.add({"OLD", "", "The folder of the earlier run, or its JSON file from `bench`.", true}, old_);
    parser.add({"NEW", "", "The folder or JSON file of the later run.", true}, new_);
    parser.add(
        {"--all", "", "List every change. By default you see all regressions, and 50 of each other kind."},
        all_);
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
