#include "reference/search/explanation.h"

#include <algorithm>

#include "reference/plan/directives.h"

namespace clv::search {
namespace {

constexpr size_t kMaxQuotedLine = 400;

std::string_view lineOf(std::string_view text, uint32_t line) {
  for (; line > 1; --line) {
    const size_t end = text.find('\n');
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find_first_of("\r\n"));
}

// "file:line:column: severity: message", then the source line with a caret under the column.
std::string diagnose(const SearchRequest& request, LocationId id, const std::string& severity,
                     const std::string& message) {
  const std::vector<ir::Location>& locations = request.program.locations;
  if (id >= locations.size() || locations[id].line == 0) return severity + ": " + message + "\n";
  const ir::Location& location = locations[id];
  std::string text = location.file + ":" + std::to_string(location.line) + ":" +
                     std::to_string(location.column) + ": " + severity + ": " + message + "\n";
  const std::string_view line = location.file == request.path ? lineOf(request.source, location.line) : "";
  if (line.empty() || line.size() > kMaxQuotedLine || location.column == 0) return text;
  std::string indent(line.substr(0, location.column - 1));
  std::replace_if(
      indent.begin(), indent.end(), [](char c) { return c != '\t'; }, ' ');
  return text + std::string(line) + "\n" + indent + "^\n";
}

std::string atLine(const SearchRequest& request, LocationId id) {
  const std::vector<ir::Location>& locations = request.program.locations;
  return id < locations.size() && locations[id].line != 0 ? " at line " + std::to_string(locations[id].line)
                                                          : "";
}

std::string inWorkItem(const std::optional<machine::GlobalId>& id, const NDRange& range) {
  if (!id) return "";
  std::string text = " [work-item ";
  for (unsigned d = 0; d < range.dimensions; ++d) text += (d == 0 ? "" : ",") + std::to_string((*id)[d]);
  return text + "]";
}

// For a limit of ours.
std::string cureFor(machine::Problem problem) {
  using enum machine::Problem;
  if (problem == OutOfRoom) return "; give it more with count= or size= in a directive";
  return problem == OutOfSteps || problem == OutOfMemory ? "; fix a smaller launch with directives" : "";
}

Explanation withLaunch(Explanation explanation, const SearchSpace& space, const Attempt& attempt) {
  explanation.diagnostic += "note: under this launch\n" + formatSpec(space.specOf(attempt.setup));
  return explanation;
}

}  // namespace

Explanation explainFinding(const SearchSpace& space, const Attempt& attempt) {
  return withLaunch(explainFinding(space.request, *attempt.execution.finding, attempt.setup.range), space,
                    attempt);
}

Explanation explainNothingPinned(const SearchSpace& space, const Attempt& attempt) {
  return withLaunch(explainNothingPinned(space.request, attempt), space, attempt);
}

Explanation explainFinding(const SearchRequest& request, const machine::Finding& finding,
                           const NDRange& range) {
  const std::string kind(nameOf(finding.problem));
  std::string diagnostic = diagnose(request, finding.location, finding.isUndefined() ? "error" : "warning",
                                    kind + ": " + finding.message + inWorkItem(finding.workItem, range));
  if (finding.note) {
    diagnostic += diagnose(request, finding.note->location, "note",
                           finding.note->message + inWorkItem(finding.note->workItem, range));
  }
  return {kind + atLine(request, finding.location) + ": " + finding.message + cureFor(finding.problem),
          diagnostic,
          isUndefined(finding.problem) || finding.problem == machine::Problem::OutOfRoom ? kind : ""};
}

Explanation explainNothingPinned(const SearchRequest& request, const Attempt& attempt) {
  std::string kind = "no output", detail = "the kernel writes nothing";
  LocationId location = 0;
  if (attempt.changed > 0 && attempt.unchecked != nullptr) {
    kind = "nothing computed is pinned";
    detail = "only constants and copies are checked, and not this result";
    location = attempt.unchecked->instruction->location;
  } else if (attempt.firstLoose) {
    const Lane& lane = *attempt.firstLoose;
    kind = "nothing pinned";
    detail = lane.kind == Kind::Unknown || lane.isVoid() ? describe(lane.cause) : "the bounds grew too wide";
    location = lane.origin;
  } else if (attempt.written > 0) {
    detail = "the kernel writes only what is there already";
  }
  return {kind + atLine(request, location) + ": " + detail,
          diagnose(request, location, "warning", kind + ": " + detail), kind + ": " + detail};
}

}  // namespace clv::search
