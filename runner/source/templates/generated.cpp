#include "runner/source/templates/generated.h"

#include "reference/plan/directives.h"
#include "runner/source/templates/quick.h"
#include "runner/source/templates/template.h"

namespace clv::source {
namespace {

using templates::Instance;

std::vector<Instance> selectCases(const std::string& path, const Selection& selection) {
  std::set<std::string> quick;
  if (selection.quick)
    quick = quickIdsOf(templates::expand(path, [](const std::string&) { return false; }),
                       !selection.filters.empty());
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
