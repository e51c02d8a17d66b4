#include "runner/tools/record/record.h"

#include <charconv>
#include <iostream>

#include "runner/cli/commands.h"

namespace clv::cli {
namespace {

record::LaunchName launchNamed(const std::string& word) {
  const size_t colon = word.find(':');
  record::LaunchName name{word.substr(0, colon)};
  const char* end = word.data() + word.size();
  if (colon == 0 || colon == std::string::npos ||
      std::from_chars(word.data() + colon + 1, end, name.number).ptr != end || name.number == 0)
    throwUsageError("--keep: " + word +
                    " is not a kernel's name, a colon and a number from 1, as in blur:12");
  return name;
}

class RecordCommand final : public Command {
 public:
  Help help() const override {
    return {"record",
            "Run an application, and keep its programs and some launches for `run`.",
            {{"clverdict record --out rec -- ./app input.png", "Record an application, which runs as usual."},
             {"clverdict record --out rec --keep blur:120 -- ./app", "Also keep the launch that crashed."}}};
  }

  void declare(Parser& parser) override {
    parser.add({"COMMAND", "", "The application and its arguments, after `--`."}, wordsAmongOptions_);
    parser.add(
        {"-o,--out", "DIR", "Record into this new or empty folder, or add to the recording there.", true},
        request_.folder);
    parser.add({"--launches", "N", "Keep N launches of each kernel."}, request_.launchesPerKernel, {1, 100});
    parser.add({"--max-size", "MIB", "Keep no launch that would take the recording past this size."},
               request_.mostMebibytes, {1, 1 << 30});
    parser.add({"--keep", "KERNEL:N", "Also keep the Nth launch of this kernel."}, keep_);
    parser.add({"--refuse-binaries", "",
                "Refuse a binary whose source is unknown, so that the application builds from source."},
               request_.refusesBinaries);
  }

  std::vector<std::string>* wordsAfterOptions() override { return &request_.command; }

  int execute(const Parser& /*parser*/) override {
    if (request_.command.empty() || !wordsAmongOptions_.empty())
      throwUsageError("Give the application after `--`, as in: clverdict record --out rec -- ./app");
    if (request_.folder.empty()) throwUsageError("--out: an empty value is not a folder");
    for (const std::string& word : keep_) request_.keep.push_back(launchNamed(word));
    return record::endLike(record::recordApplication(request_, std::cerr));
  }

 private:
  record::Request request_;
  std::vector<std::string> keep_, wordsAmongOptions_;
};

}  // namespace

std::unique_ptr<Command> recordCommand() { return std::make_unique<RecordCommand>(); }

}  // namespace clv::cli
