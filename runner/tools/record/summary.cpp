#include "runner/tools/record/summary.h"

#include <fmt/core.h>

#include <csignal>
#include <map>
#include <set>

#include "runner/base/text.h"
#include "runner/store/recording/reader.h"

namespace clv::record {
namespace {

using Lines = std::vector<std::string>;

struct Contents {
  uint64_t programs = 0, kernels = 0, launches = 0;
  std::map<std::string, std::set<std::string>> kernelsByOmission;
  std::set<std::string> kernelsWithRequestedLaunch;
  Lines unbuilt;
};

Contents contentsOf(const std::string& folder) {
  const store::recording::Reader reader(folder);
  Contents contents;
  for (const std::string& id : reader.programIds()) {
    ++contents.programs;
    if (!reader.program(id).wasBuilt) contents.unbuilt.push_back(id);
    for (const std::string& kernel : reader.kernelNames(id)) {
      ++contents.kernels;
      for (const store::recording::StoredLaunch& launch : reader.launches(id, kernel)) {
        ++contents.launches;
        if (launch.isRequested) contents.kernelsWithRequestedLaunch.insert(kernel);
      }
      for (const std::string& reason : reader.omissions(id, kernel))
        contents.kernelsByOmission[reason].insert(kernel);
    }
  }
  return contents;
}

std::string counted(uint64_t count, const char* one, const char* many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string sizeText(uint64_t bytes) {
  if (bytes < 1 << 20) return fmt::format("{} KiB", (bytes + 1023) >> 10);
  return fmt::format("{:.1f} MiB", static_cast<double>(bytes) / (1 << 20));
}

std::string someOf(std::vector<std::string> names) {
  constexpr size_t kMostNamed = 12;
  if (names.size() <= kMostNamed) return text::join(names, ", ");
  const size_t more = names.size() - kMostNamed;
  names.resize(kMostNamed);
  return fmt::format("{} and {} more", text::join(names, ", "), more);
}

void addTotals(Lines& lines, const std::string& folder, const RunState& state, const Contents& contents,
               uint64_t dataBytes) {
  if (!state.wasLayerLoaded)
    lines.emplace_back(
        "nothing was recorded: the application did not use OpenCL, or not through a loader that saw our "
        "environment variables");
  else if (state.launches() == 0)
    lines.emplace_back("no launch was recorded: the application launched no kernel");
  else if (contents.launches == 0)
    lines.push_back(fmt::format("{}: none of the application's launches could be kept",
                                contents.programs == 0 ? "nothing was recorded" : "no launch was recorded"));
  if (contents.programs == 0) return;
  lines.push_back(fmt::format("{} holds {}, {} and {}, in {}; this run made {}", folder,
                              counted(contents.programs, "program", "programs"),
                              counted(contents.kernels, "kernel", "kernels"),
                              counted(contents.launches, "launch", "launches"), sizeText(dataBytes),
                              counted(state.launches(), "launch", "launches")));
}

void addGaps(Lines& lines, const Request& request, const RunState& state, const Contents& contents) {
  const auto addKernels = [&](NoteKind kind, std::string_view cause) {
    if (const Lines kernels = state.subjectsOf(kind); !kernels.empty())
      lines.push_back(fmt::format("not recorded: {}: {}", someOf(kernels), cause));
  };
  addKernels(NoteKind::UnknownBinary,
             "loaded from a binary whose source is unknown. Turn the application's cache off, or add "
             "--refuse-binaries if it can build from source");
  addKernels(NoteKind::IntermediateLanguage, "loaded from SPIR-V or another intermediate language");
  addKernels(NoteKind::UnknownProgram, "built into the driver, or made by an extension");
  addKernels(NoteKind::UnusableName, "the name cannot be a file's");
  if (!contents.unbuilt.empty())
    lines.push_back("the driver refused these programs, or was still building them at the end: " +
                    someOf(contents.unbuilt));
  for (const auto& [reason, kernels] : contents.kernelsByOmission)
    lines.push_back(
        fmt::format("launches left out of {}: {}", someOf({kernels.begin(), kernels.end()}), reason));
  if (const size_t refused = state.subjectsOf(NoteKind::RefusedBinary).size(); refused > 0)
    lines.push_back("refused " + counted(refused, "binary", "binaries") + " of unknown source");
  if (const Lines troubles = state.subjectsOf(NoteKind::Trouble); !troubles.empty())
    lines.push_back("the recording is incomplete: " + troubles.front());
  for (const LaunchName& name : request.keep)
    if (!contents.kernelsWithRequestedLaunch.contains(name.kernel))
      lines.push_back(fmt::format("launch {} of {} was asked for, but not kept", name.number, name.kernel));
}

// Drivers tell of a launch's end a little late, and may run several at once, so the oldest is not surely it.
void addOpenLaunches(Lines& lines, const RunState& state) {
  constexpr size_t kMostNamed = 3;
  size_t named = 0;
  std::string options;
  for (const RunState::OpenLaunch* launch : state.openLaunches()) {
    if (launch->error == 0 && kill(launch->process, 0) == 0)
      continue;  // it was left to run in the background
    const std::string kernel = state.textAt(launch->kernel);
    const std::string fate = launch->error != 0 ? fmt::format("ended with error {}", launch->error)
                             : named == 0       ? "was under way when its process ended"
                                                : "had not ended either";
    lines.push_back(fmt::format("launch {} of {} {}; it is {}", launch->number, kernel, fate,
                                launch->isKept ? "in the recording" : "not in the recording"));
    if (!launch->isKept) options += fmt::format(" --keep {}:{}", kernel, launch->number);
    if (++named == kMostNamed) break;
  }
  if (!options.empty()) lines.push_back("to keep what is missing, record again with" + options);
}

}  // namespace

void writeSummary(const Request& request, const RunState& state, uint64_t dataBytes,
                  const process::Death& death, std::ostream& out) {
  const Contents contents = contentsOf(request.folder);
  Lines lines;
  addTotals(lines, request.folder, state, contents, dataBytes);
  addGaps(lines, request, state, contents);
  if (death.signal != 0) lines.push_back("the application was ended by " + process::describe(death));
  addOpenLaunches(lines, state);
  for (const std::string& line : lines) out << "clverdict: " << text::printableLine(line) << '\n';
}

}  // namespace clv::record
