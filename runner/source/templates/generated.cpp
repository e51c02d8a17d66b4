#include "runner/source/templates/generated.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "reference/plan/directives.h"
#include "runner/source/templates/template.h"

namespace clv::source {
namespace {

using templates::Instance;

// Among the cases that most devices can run: scalar float, which has every input, or else one that the
// subject's name picks, so that the subset has all types and widths.
const Instance& representativeOf(std::vector<const Instance*> cases) {
  const auto fewerFeatures = [](const Instance* a, const Instance* b) {
    return a->features.size() < b->features.size();
  };
  const Instance* plainest = *std::min_element(cases.begin(), cases.end(), fewerFeatures);
  std::erase_if(cases, [&](const Instance* other) { return fewerFeatures(plainest, other); });
  for (const Instance* candidate : cases) {
    if (candidate->id.starts_with("math/") && candidate->id.find(".float") != std::string::npos)
      return *candidate;
  }
  const std::string subject = plainest->subject();
  return *cases[std::accumulate(subject.begin(), subject.end(), size_t{0}) % cases.size()];
}

bool isPattern(const Instance& one) {
  static const std::set<std::string> kSections{"workgroup", "primitives", "skeletons", "polybench"};
  return kSections.contains(one.section());
}

// The patterns test no builtin and are slow to compile, so they come only when a filter asks.
std::set<std::string> quickIds(std::vector<Instance> cases, const Selection& selection) {
  if (selection.filters.empty()) std::erase_if(cases, isPattern);
  std::map<std::string, std::vector<const Instance*>> bySubject;
  for (const Instance& one : cases) bySubject[one.id.substr(0, one.id.find('.'))].push_back(&one);
  std::set<std::string> ids;
  for (const auto& [subject, ofSubject] : bySubject) ids.insert(representativeOf(ofSubject).id);
  return ids;
}

std::vector<Instance> selectCases(const std::string& path, const Selection& selection) {
  std::set<std::string> quick;
  if (selection.quick)
    quick = quickIds(templates::expand(path, [](const std::string&) { return false; }), selection);
  std::vector<Instance> cases = templates::expand(path, [&](const std::string& id) {
    return selection.matches(id) && (!selection.quick || quick.contains(id));
  });
  std::erase_if(cases, [](const Instance& one) { return one.source.empty(); });
  return cases;
}

std::vector<WorkUnit> shareProgramsAmong(const std::vector<Instance>& cases, const InputFile& file) {
  using Kind = std::tuple<std::string, std::vector<std::string>, std::vector<std::string>>;
  std::map<Kind, size_t> filling;
  std::vector<WorkUnit> units;
  for (const Instance& one : cases) {
    const Directives directives = parseDirectives(one.source, one.id);
    const auto [entry, isNew] = filling.try_emplace({one.section(), directives.features, directives.options});
    if (isNew || units[entry->second].members.size() == kCasesPerProgram) {
      entry->second = units.size();
      units.push_back(
          {.id = one.id, .file = file.name, .path = "generated.cl", .options = directives.options});
      units.back().features = directives.features;
    }
    WorkUnit& unit = units[entry->second];
    unit.source += one.source;
    unit.specs[one.kernel()] = directives.specsFor(one.kernel());
    unit.members.push_back({.id = escapeId(one.id), .kernel = one.kernel(), .source = one.source});
  }
  return units;
}

}  // namespace

WorkUnit unitOf(const Instance& one, const InputFile& file) {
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

}  // namespace clv::source
