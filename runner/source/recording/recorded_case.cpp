#include "runner/source/recording/recorded_case.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <stdexcept>

#include "reference/plan/directives.h"
#include "reference/program/default_version.h"
#include "reference/program/sources.h"
#include "runner/base/text.h"
#include "runner/device/definitions.h"
#include "runner/source/files/source_text.h"
#include "runner/source/input_problem.h"

namespace clv::source {
namespace {

namespace fs = std::filesystem;

ArgumentSpec specOf(const RecordedMemory& memory) {
  ArgumentSpec spec{.content = Content{.mode = Content::Mode::Data, .values = {memory.file}}};
  if (!memory.image) spec.count = memory.size;
  if (memory.image)
    std::tie(spec.imageFormat, spec.imageSize) = std::pair(memory.image->format, memory.image->size);
  return spec;
}

ArgumentSpec specOf(const RecordedLaunch& recorded, size_t index) {
  const std::vector<Argument>& arguments = recorded.launch.arguments;
  const Argument& argument = arguments[index];
  switch (argument.kind) {
    case Argument::Kind::Value:
      return {Content{.mode = Content::Mode::Raw,
                      .values = {fmt::format("{:02x}", fmt::join(argument.value, ""))}}};
    case Argument::Kind::Local: return {.count = argument.number};
    case Argument::Kind::Sampler: return {.sampler = argument.number};
    case Argument::Kind::Memory: break;
  }
  const View& view = argument.view;
  if (view.isNull()) return {.isNull = true};
  const auto first = std::ranges::find_if(arguments, [&](const Argument& each) {
    return each.kind == Argument::Kind::Memory && each.view.object == view.object;
  });
  const RecordedMemory& memory = recorded.memory.at(view.object);
  ArgumentSpec spec = &*first == &argument
                          ? specOf(memory)
                          : ArgumentSpec{.buffer = std::to_string(first - arguments.begin())};
  if (view.isSubBuffer()) spec.part = {view.offset, std::min(view.size, memory.size - view.offset)};
  return spec;
}

LaunchSpec specOf(const RecordedLaunch& recorded) {
  const NDRange& range = recorded.launch.range;
  const auto sizes = [&](const std::array<uint64_t, 3>& all) {
    return std::vector(all.begin(), all.begin() + range.dimensions);
  };
  LaunchSpec spec{.global = sizes(range.global),
                  .local = sizes(range.local),
                  .localIsNull = recorded.launch.localIsNull,
                  .isRecorded = true};
  if (range.offset != decltype(range.offset){}) spec.offset = sizes(range.offset);
  for (size_t i = 0; i < recorded.launch.arguments.size(); ++i)
    spec.arguments[std::to_string(i)] = specOf(recorded, i);
  return spec;
}

// Results keep a launch as directives, which cannot spell every size.
bool canBeSpelt(const LaunchSpec& spec) {
  try {
    return parseDirectives(formatSpec(spec), "").specsFor("") == std::vector{spec};
  } catch (const DirectiveError&) {
    return false;
  }
}

void addFiles(Program& program, const store::RecordedUnit& unit) {
  program.includes.insert(unit.includes.begin(), unit.includes.end());
  for (const auto& [name, bytes] : unit.headers)
    program.includes[(fs::path(unit.directory) / name).lexically_normal()] = bytes;
  if (!unit.headers.empty()) program.options.push_back("-I" + unit.directory);
  if (!program.includes.empty() && program.directory.empty()) program.directory = unit.directory;
}

// One of several that were linked. Its -D options hold for it alone, and its other options for them all.
void addLinkedSource(Program& program, const store::RecordedUnit& unit) {
  if (!program.source.empty()) (program.source += kNextSourceDirective) += '\n';
  for (const auto& [flag, value] : device::buildOptionsIn(splitWords(unit.options))) {
    if (flag == "-D") {
      program.source += device::asDefineLine(*value);
    } else {
      program.options.push_back(flag == "-I" ? flag + (fs::path(unit.directory) / *value).string() : flag);
    }
  }
  program.source += unit.source + "\n";
}

// Included files are put back under another root, where no absolute name finds them. So those in `#include`,
// and those in a macro from which a name is computed, start at `-I/` instead.
void makeIncludesRelative(Program& program) {
  bool hasChanged = false;
  const auto relate = [&](std::string& text, const RE2& pattern) {
    re2::StringPiece rest = text, path;
    std::vector<size_t> slashes;
    while (RE2::FindAndConsume(&rest, pattern, &path)) {
      const std::string name = fs::path(std::string(path)).lexically_normal();
      const auto next = program.includes.lower_bound(name);
      if (next != program.includes.end() && next->first.starts_with(name))
        slashes.push_back(path.data() - text.data());
    }
    for (const size_t at : slashes | std::views::reverse) text.erase(at, 1);
    hasChanged |= !slashes.empty();
  };
  static const RE2 kInDirective(R"(#\s*(?:include\s*["<]|define\s+\w+\s+["<]?)(/[^/*"> \r\n][^">\r\n]*))",
                                RE2::Latin1);
  static const RE2 kInOption(R"(^(?:-D)?\w+=\\?["<]?(/[^">\\]+))", RE2::Latin1);
  relate(program.source, kInDirective);
  for (auto& [path, text] : program.includes) relate(text, kInDirective);
  for (std::string& option : program.options) relate(option, kInOption);
  if (hasChanged) program.options.emplace_back("-I/");
}

Program programOf(const store::RecordedProgram& recorded) {
  Program program{.options = {std::string(kDefaultVersionOption)},
                  .recorded = Provenance{recorded.platform, recorded.driverVersion}};
  for (const store::RecordedUnit& unit : recorded.units) {
    addFiles(program, unit);
    if (recorded.units.size() > 1) {
      addLinkedSource(program, unit);
    } else {
      program.source = unit.source;
      std::ranges::move(splitWords(unit.options), std::back_inserter(program.options));
    }
  }
  // The others say how to link, which a build does not ask.
  std::ranges::copy_if(splitWords(recorded.linkOptions), std::back_inserter(program.options),
                       [](const std::string& word) { return word.starts_with("-cl-"); });
  // The linker alone spells it so.
  std::ranges::replace(program.options, "-cl-no-signed-zeroes", "-cl-no-signed-zeros");
  if (!recorded.wasBuilt) program.recorded->driverVersion.clear();
  makeIncludesRelative(program);
  return program;
}

}  // namespace

void setRecordedProgram(Case& input, const store::RecordedProgram& recorded,
                        const std::function<void(const std::string&)>& tell) {
  Program program;
  try {
    program = programOf(recorded);
  } catch (const std::invalid_argument& error) {
    return settle(input, {InputProblem::kOverLimit, std::string("in its build options, ") + error.what()});
  }
  setSource(input, program.path = recorded.id + ".cl", program.source);
  if (!input.program) return;
  input.editProgram() = std::move(program);

  for (const auto& [name, kernel] : recorded.kernels) {
    input.open->launchedKernels.push_back(name);
    std::vector<LaunchSpec> specs;
    for (const RecordedLaunch& launch : kernel.launches) {
      if (LaunchSpec spec = specOf(launch); canBeSpelt(spec)) {
        specs.push_back(std::move(spec));
      } else {
        tell(fmt::format("a launch of {}/{} is left out: its sizes are beyond 32 bits", input.id, name));
      }
    }
    if (!specs.empty()) {
      input.open->launches[name] = std::move(specs);
    } else {
      const std::string why = kernel.omissions.empty() ? "" : " (" + text::join(kernel.omissions, "; ") + ")";
      tell(
          fmt::format("{}/{} has no recorded launch{}, so the search chooses them all", input.id, name, why));
    }
  }
}

}  // namespace clv::source
