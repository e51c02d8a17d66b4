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

}  // namespace

Case generatedCase(const std::string& id, const std::string& kernel, const std::string& source,
                   const std::string& file) {
  Directives directives = parseDirectives(source, id);
  std::vector<LaunchSpec> launches = directives.specsFor(kernel);
  return {.id = id,
          .file = file,
          .program = std::make_shared<Program>(Program{.path = "generated.cl",
                                                       .source = source,
                                                       .options = std::move(directives.options),
                                                       .features = std::move(directives.features),
                                                       .generated = true}),
          .kernel = kernel,
          .launches = std::move(launches)};
}

Case caseOf(const Instance& instance, const InputFile& file) {
  return generatedCase(escapeId(instance.id), instance.kernel(), instance.source, file.name);
}

std::vector<Case> generateCases(const InputFile& file, const Selection& selection) {
  try {
    std::vector<Case> cases;
    for (const Instance& instance : selectCases(file.path, selection))
      cases.push_back(caseOf(instance, file));
    return cases;
  } catch (const std::invalid_argument& error) {
    return {problemCase(file, {InputProblem::kUnreadable, error.what()})};
  }
}

}  // namespace clv::source
