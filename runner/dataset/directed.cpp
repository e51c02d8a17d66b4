#include "runner/dataset/directed.h"

#include <fstream>

#include "runner/dataset/piglit.h"

namespace clv::dataset {
namespace {

launch::Directives takeOwnDirectives(WorkUnit& unit) {
  if (!isPiglitFile(unit.source, unit.path)) return launch::parseDirectives(unit.source, unit.file);
  PiglitFile file = parsePiglit(unit.source, unit.path);
  unit.source = std::move(file.source);
  return std::move(file.directives);
}

}  // namespace

std::vector<WorkUnit> applyDirectives(WorkUnit unit, const launch::Directives& outside) {
  if (unit.problem || !unit.members.empty()) return {std::move(unit)};
  launch::Directives directives;
  try {
    directives = takeOwnDirectives(unit);
  } catch (const launch::DirectiveError& error) {
    unit.problem = {InputProblem::Kind::Unreadable, error.what()};
    return {std::move(unit)};
  }
  directives.merge(outside);
  unit.options = std::move(directives.options);
  unit.features = std::move(directives.features);
  unit.pins = std::move(directives.launches);
  if (directives.variants.empty()) return {std::move(unit)};

  std::vector<WorkUnit> units;
  for (const launch::Variant& variant : directives.variants) {
    WorkUnit& one = units.emplace_back(unit);
    one.variant = variant.name;
    one.options.insert(one.options.end(), variant.options.begin(), variant.options.end());
  }
  return units;
}

launch::SideFile readSideFile(const std::string& path) {
  std::ifstream stream(path);
  std::string text;
  if (!std::getline(stream, text, '\0')) throw std::invalid_argument(path + " is empty, or cannot be read");
  return {text, path};
}

}  // namespace clv::dataset
