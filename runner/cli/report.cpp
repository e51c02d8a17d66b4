// `report`: merges runs into one, and writes its page, JUnit and Markdown.
#include <algorithm>
#include <iostream>

#include "runner/base/text.h"
#include "runner/cli/commands.h"
#include "runner/cli/options.h"
#include "runner/cli/out_folder.h"
#include "runner/cli/run_setup.h"
#include "runner/report/entry.h"
#include "runner/report/merge.h"
#include "runner/store/benchmark_file.h"
#include "runner/store/reader.h"
#include "runner/store/writer.h"

namespace clv::cli {
namespace {

int finishReport(const OutFolder& place, const store::Folder& folder, const store::Run& run,
                 const report::Tally& tally, int exitCode) {
  if (!tally.empty()) std::cout << tally.table() << '\n';
  place.conclude(folder, std::cout);
  conclude(tally);
  for (const std::string& note : report::notesOf(run))
    std::cerr << "clverdict: " << text::printableLine(note) << '\n';
  return exitCode;
}

int reportInPlace(const std::string& path) {
  store::readRun(path);  // so that no lock file is left in a folder that is no run
  const store::Folder folder(path, store::Markdown::Write);
  store::Reader reader(path);
  const store::Run& run = reader.run();
  folder.requireRoomFor(run);
  report::Tally tally(run);
  uint64_t results = 0;
  for (report::Diagnoser diagnoser(run); std::optional<Record> record = reader.next(); ++results) {
    diagnoser.diagnose(*record);
    tally.add(*record);
  }
  if (run.finished && results < store::resultsWrittenTo(path, run))
    throw std::runtime_error("the results.jsonl of " + path + " was cut short");
  return finishReport(OutFolder(path), folder, run, tally,
                      run.finished ? run.exitCode.value_or(tally.exitCode()) : report::kExitTrouble);
}

int reportMerged(const std::vector<std::string>& folders, const std::string& out, bool overwrite) {
  const report::Merge merge(folders);
  const OutFolder place(out);
  const store::Folder folder(place.path(), store::Markdown::Write);
  if (!overwrite) folder.requireNoResults();
  store::Writer writer(folder, merge.run());
  report::Tally tally(merge.run());
  report::Diagnoser diagnoser(merge.run());
  merge.forEachRecord([&](Record& record) {
    diagnoser.diagnose(record);
    writer.add(record);
    tally.add(record);
  });
  const int exitCode = merge.isComplete() ? tally.exitCode() : report::kExitTrouble;
  writer.finish(exitCode);
  return finishReport(place, folder, merge.run(), tally, exitCode);
}

class ReportCommand final : public Command {
 public:
  Help help() const override {
    return {"report",
            "Merge runs, and write an HTML page, JUnit XML and Markdown.",
            {{"clverdict report shard-* --out all", "Merge the shards of one run."},
             {"clverdict report pocl-out gpu-out --out both", "Set two devices side by side."},
             {"clverdict report bench.json swept --out speed", "Chart speed against error."},
             {"clverdict report out --out out", "Write the reports of one run into its own folder."}}};
  }

  void declare(Parser& parser) override {
    parser.add({"DIR", "", "The folders of the runs, or JSON files from `bench`.", true}, folders_);
    addOutOption(parser, out_);
    parser.add({"--overwrite", "", "Replace the results in the output folder. Other files there stay."},
               overwrite_);
  }

  int execute(const Parser& parser) override {
    checkOutOption(parser, out_);
    for (const std::string& folder : folders_) keepNewFilesAsPrivateAs(folder);
    const auto isOut = [&](const std::string& folder) { return store::isSameFolder(folder, out_); };
    if (std::none_of(folders_.begin(), folders_.end(), isOut))
      return reportMerged(folders_, out_, overwrite_);
    if (store::isBenchmarkFile(out_)) throwUsageError("--out must be a folder");
    if (folders_.size() > 1) throwUsageError("--out must not be one of the folders that are merged");
    return reportInPlace(out_);
  }

 private:
  std::vector<std::string> folders_;
  std::string out_;
  bool overwrite_ = false;
};

}  // namespace

std::unique_ptr<Command> reportCommand() { return std::make_unique<ReportCommand>(); }

}  // namespace clv::cli
