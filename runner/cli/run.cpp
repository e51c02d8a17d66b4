// `run`: judges kernels, and keeps the results in a folder.
#include <unistd.h>

#include <charconv>
#include <iostream>

#include "runner/base/files.h"
#include "runner/base/text.h"
#include "runner/cli/commands.h"
#include "runner/cli/out_folder.h"
#include "runner/cli/run_setup.h"
#include "runner/cli/run_writer.h"
#include "runner/model/wording.h"
#include "runner/report/terminal.h"
#include "runner/store/file_names.h"
#include "runner/store/reader.h"
#include "runner/store/resumable.h"

namespace clv::cli {
namespace {

constexpr uint64_t kLinesShown = 50;

struct Destination {
  std::string folder;
  bool resume = false, overwrite = false;
};

Shard parseShard(const std::string& text) {
  Shard shard{0, 0};
  const char* end = text.data() + text.size();
  const char* slash = std::from_chars(text.data(), end, shard.index).ptr;
  const bool read = slash != end && *slash == '/' && std::from_chars(slash + 1, end, shard.count).ptr == end;
  if (!read || shard.index < 1 || shard.index > shard.count)
    throwUsageError("--shard: " + text::printableLine(text) + " is not K/N with K from 1 to N, such as 1/4");
  return shard;
}

// The totals, and a line for each of the first cases that fail the run.
class Summary {
 public:
  explicit Summary(const store::Run& run) : tally(run), run_(run) {}

  void add(const Record& record, report::ProgressBar* bar) {
    tally.add(record);
    if (!failsTheJob(record.status, run_.options.strict) || ++notable_ > kLinesShown) return;
    if (bar != nullptr) bar->erase();
    const Result& result = record.result;
    const std::string where = run_.devices.size() > 1 ? " on " + run_.devices[result.device].name : "";
    const bool improved = record.status == Status::UnexpectedImprovement;
    std::cout << report::lineOf(result.outcome, result.id + where)
              << (improved ? ", but the baseline lists it" : "") << '\n'
              << report::linesOf(originFactsOf(result.outcome)) << report::hazardLinesOf(result.outcome)
              << std::flush;
  }

  void print() const {
    if (notable_ > kLinesShown) std::cout << "... and " << notable_ - kLinesShown << " more\n";
    if (notable_ > 0) std::cout << '\n';
    if (!tally.empty()) {
      std::cout << tally.table() << '\n';
    } else if (tally.mayBeEmpty()) {
      std::cout << (run_.shard.count > 1 ? "This shard has no case.\n" : "There is no fault to replay.\n");
    }
  }

  report::Tally tally;

 private:
  const store::Run& run_;
  uint64_t notable_ = 0;
};

void addEarlierRecords(const std::string& folder, Summary& summary) {
  store::Reader reader(folder, store::Reader::Programs::Leave);
  report::Diagnoser diagnoser(reader.run());
  uint64_t count = 0;
  for (; std::optional<Record> record = reader.next(); ++count) {
    diagnoser.diagnose(*record);
    summary.add(*record, nullptr);
  }
  std::cout << (reader.run().finished ? "The run had finished." : "Resuming.") << " Results kept: " << count
            << std::endl;
}

int run(const Options& options, Destination out) {
  RunSetup setup(options);
  const OutFolder place(out.folder, out.resume);
  out.folder = place.path();
  const store::Folder folder(out.folder);
  if (!options.replay.empty() && store::isSameFolder(options.replay, out.folder))
    throwUsageError("--out must be another folder than that of --replay");
  const bool resumes = out.resume && access((out.folder + store::kRunFile).c_str(), F_OK) == 0;
  if (!resumes && !out.overwrite) {
    store::requireNothingToResume(out.folder);
    folder.requireNoResults();
  }

  store::Run run = setup.start();
  folder.requireRoomFor(run);
  run.clangVersion = setup.clangVersion();
  const uint64_t size = report::ProgressBar::isVisible() ? setup.estimateSize() : 0;
  RunWriter writer(folder, run);
  Summary summary(run);
  uint64_t done = 0;
  if (resumes) {
    done = writer.resume(setup);
    addEarlierRecords(out.folder, summary);
  } else if (run.options.filters.empty()) {
    writer.open();  // a filter may select nothing, which is to leave earlier results alone
  }

  bool reachedEnd = true;
  if (!writer.wasFinished()) {
    report::ProgressBar bar(size - std::min(size, done));
    const auto keep = [&](const std::vector<Record>& records, const std::string& fingerprint) {
      writer.add(records, fingerprint);
      for (const Record& record : records) summary.add(record, &bar);
    };
    reachedEnd =
        setup.judge(keep, [&](size_t programs) { bar.advance(programs, summary.tally.newFaults()); });
  }

  summary.print();
  std::cout << setup.remarks();
  if (!summary.tally.empty() || summary.tally.mayBeEmpty()) {
    writer.finish(reachedEnd ? std::optional(summary.tally.exitCode()) : std::nullopt);
    place.conclude(folder, std::cout);
  }
  if (!reachedEnd) std::cout << "Stopped at --max-failures. Add --resume to go on.\n";
  return conclude(summary.tally);
}

class RunCommand final : public Command {
 public:
  Help help() const override {
    return {
        "run",
        "Judge kernels on devices, and write the results to a folder.",
        {{"clverdict run --quick", "Judge a small part of the corpus on every device."},
         {"clverdict run kernels/ --device pocl --out out", "Judge your own files on one driver."},
         {"clverdict run rows.jsonl --out out", "Judge a dataset that has a kernel_code column."},
         {"clverdict run --quick --via spirv", "Hand the kernels to the drivers as SPIR-V."},
         {"clverdict run --baseline fails.csv --flakes flakes.txt --out out", "Fail only for new faults."},
         {"clverdict run --shard 2/8 --resume --out out2",
          "Judge an eighth of the corpus, from where it stopped."},
         {"clverdict run --replay out --failed --out again", "Repeat the launches that showed a fault."}}};
  }

  void declare(Parser& parser) override {
    parser.add(
        {"PATH", "", "Kernel files, folders, archives or datasets. Give none to judge the built-in corpus."},
        options_.paths);
    addOutOption(parser, out_.folder);
    parser.add({"--overwrite", "", "Replace the results in the output folder. Other files there stay."},
               out_.overwrite);
    parser.add({"--resume", "", "Finish the run in the output folder, or start it if there is none."},
               out_.resume);
    parser.add({"--shard", "K/N", "Judge only the Kth of N parts, counting from 1."}, shard_);
    parser.add({"--list", "", "Print the ids of the selected cases, and run nothing."}, list_);
    addJudgingOptions(parser, options_);
  }

  int execute(const Parser& parser) override {
    options_.shard = parseShard(shard_);
    completeRouteOption(options_);
    completeReplayOptions(parser, options_);
    if (list_) return options_.replay.empty() ? listCases(options_) : listRecordedCases(options_);
    checkOutOption(parser, out_.folder);
    return run(options_, out_);
  }

 private:
  Options options_;
  Destination out_;
  std::string shard_ = "1/1";
  bool list_ = false;
};

}  // namespace

std::unique_ptr<Command> runCommand() { return std::make_unique<RunCommand>(); }

}  // namespace clv::cli
