#include "runner/dataset/generated.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "runner/generator/template.h"
#include "runner/launch/directives.h"

namespace clv::dataset {
namespace {

using generator::Case;

// Among the cases that most devices can run: scalar float, which has every input, or else one that the
// subject's name picks, so that the subset has all types and widths.
const Case& representativeOf(std::vector<const Case*> cases) {
  const auto fewerFeatures = [](const Case* a, const Case* b) {
    return a->features.size() < b->features.size();
  };
  const Case* plainest = *std::min_element(cases.begin(), cases.end(), fewerFeatures);
  std::erase_if(cases, [&](const Case* other) { return fewerFeatures(plainest, other); });
  for (const Case* candidate : cases) {
    if (candidate->id.starts_with("math/") && candidate->id.find(".float") != std::string::npos)
      return *candidate;
  }
  const std::string subject = plainest->subject();
  return *cases[std::accumulate(subject.begin(), subject.end(), size_t{0}) % cases.size()];
}

bool isPattern(const Case& one) {
  static const std::set<std::string> kSections{"workgroup", "primitives", "skeletons", "polybench"};
  return kSections.contains(one.section());
}

// The patterns test no builtin and are slow to compile, so they come only when a filter asks.
std::set<std::string> quickIds(std::vector<Case> cases, const Selection& selection) {
  if (selection.filters.empty()) std::erase_if(cases, isPattern);
  std::map<std::string, std::vector<const Case*>> bySubject;
  for (const Case& one : cases) bySubject[one.id.substr(0, one.id.find('.'))].push_back(&one);
  std::set<std::string> ids;
  for (const auto& [subject, ofSubject] : bySubject) ids.insert(representativeOf(ofSubject).id);
  return ids;
}

std::vector<Case> selectCases(const std::string& path, const Selection& selection) {
  std::set<std::string> quick;
  if (selection.quick)
    quick = quickIds(generator::expand(path, [](const std::string&) { return false; }), selection);
  std::vector<Case> cases = generator::expand(path, [&](const std::string& id) {
    return selection.matches(id) && (!selection.quick || quick.contains(id));
  });
  std::erase_if(cases, [](const Case& one) { return one.source.empty(); });
  return cases;
}

std::vector<WorkUnit> shareProgramsAmong(const std::vector<Case>& cases, const InputFile& file) {
  using Kind = std::tuple<std::string, std::vector<std::string>, std::vector<std::string>>;
  std::map<Kind, size_t> filling;
  std::vector<WorkUnit> units;
  for (const Case& one : cases) {
    const launch::Directives directives = launch::parseDirectives(one.source, one.id);
    const auto [entry, isNew] = filling.try_emplace({one.section(), directives.features, directives.options});
    if (isNew || units[entry->second].members.size() == kCasesPerProgram) {
      entry->second = units.size();
      units.push_back(
          {.id = one.id, .file = file.name, .path = "generated.cl", .options = directives.options});
      units.back().features = directives.features;
    }
    WorkUnit& unit = units[entry->second];
    unit.source += one.source;
    unit.pins[one.kernel()] = directives.pinsFor(one.kernel());
    unit.members.push_back({.id = escapeId(one.id), .kernel = one.kernel(), .source = one.source});
  }
  return units;
}

}  // namespace

WorkUnit unitOf(const Case& one, const InputFile& file) {
  return std::move(shareProgramsAmong({one}, file).front());
}

std::vector<WorkUnit> generateUnits(const InputFile& file, const Selection& selection) {
  try {
    return shareProgramsAmong(selectCases(file.path, selection), file);
  } catch (const std::invalid_argument& error) {
    return {{.id = file.id,
             .file = file.name,
             .problem = InputProblem{InputProblem::Kind::Unreadable, error.what()}}};
  }
}

}  // namespace clv::dataset
