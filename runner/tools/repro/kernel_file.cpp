#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <iterator>

#include "reference/plan/directives.h"
#include "reference/program/default_version.h"
#include "runner/base/text.h"
#include "runner/device/definitions.h"
#include "runner/model/wording.h"
#include "runner/tools/repro/files.h"

namespace clv::repro {
namespace {

std::string absolute(const std::string& path) {
  char folder[PATH_MAX];
  return path.starts_with('/') || getcwd(folder, sizeof folder) == nullptr ? path : folder + ("/" + path);
}

}  // namespace

std::string optionsDirective(const std::vector<std::string>& options) {
  std::string words;
  for (const std::string& option : options)
    words += option.find_first_of(" \t") == std::string::npos ? " " + option : " \"" + option + "\"";
  return "// clverdict: options" + words + "\n";
}

std::string safeInComment(const std::string& line) {
  std::string safe;
  for (const char c : line) {
    const char last = safe.empty() ? ' ' : safe.back();
    // These pairs would start a trigraph, or start or end a comment.
    if ((last == '?' && c == '?') || (last == '*' && c == '/') || (last == '/' && c == '*')) safe += ' ';
    safe += c < ' ' || c > '~' ? ' ' : c;
  }
  return safe.ends_with('\\') ? safe + "." : safe;
}

std::string routeHintOf(const Program& program) {
  return fmt::format("{}; clverdict takes it with --via {}", describeRoute(program), nameOf(program.route));
}

std::string headingOf(const Reproducer& reproducer, const std::string& prefix) {
  const Outcome& outcome = reproducer.evidence.outcome;
  Facts facts = reproducer.diagnosis ? factsOf(*reproducer.diagnosis) : Facts{};
  facts.insert(facts.begin(),
               {fmt::format("{} ({}): {}", reproducer.driver, reproducer.deviceName, nameOf(outcome.verdict)),
                reasonOf(outcome).substr(0, 300)});
  std::ranges::copy(originFactsOf(outcome, Lines::Leave), std::back_inserter(facts));
  if (const session::PreparedProgram& prepared = reproducer.evidence.prepared;
      prepared.route() != Route::Source)
    facts.emplace_back("route", routeHintOf(*prepared.program));
  if (!reproducer.otherSymptom.empty()) facts.emplace_back("beware", reproducer.otherSymptom);
  if (!reproducer.variables.empty()) facts.emplace_back("environment", reproducer.variables);
  std::string lines;
  for (const auto& [name, value] : facts)
    lines += prefix + safeInComment(fmt::format("{}: {}", name, value)) + "\n";
  return lines;
}

std::vector<std::string> portableOptions(const Evidence& evidence) {
  const std::vector<std::string>& options = evidence.prepared.reading.facts.driverOptions;
  const bool mayInclude = !evidence.isPortable() && evidence.source().find("include") != std::string::npos;
  std::vector<std::string> words;
  for (const auto& [flag, value] : device::buildOptionsIn(options)) {
    if (flag == "-I" && !mayInclude) continue;
    words.push_back(flag);
    if (value) words.push_back(flag == "-I" ? absolute(*value) : *value);
  }
  return words;
}

std::string optionsForApi(const Evidence& evidence) {
  std::vector<std::string> words = portableOptions(evidence);
  std::erase(words, kDefaultVersionOption);
  return text::join(words, " ");
}

std::string kernelFile(const Reproducer& reproducer) {
  const Evidence& evidence = reproducer.evidence;
  std::string text = headingOf(reproducer, "// ") + optionsDirective(portableOptions(evidence));
  if (evidence.planned()) {
    if (evidence.prepared.reading.facts.kernelNames.size() > 1 && !evidence.isSequence())
      text += "// clverdict: kernel " + evidence.tested.kernel + "\n";
    text += formatSpec(evidence.planned()->spec);
  }
  return text + evidence.source();
}

}  // namespace clv::repro
