#include "runner/source/directed.h"

#include "runner/source/files/bytes.h"
#include "runner/source/files/source_text.h"
#include "runner/source/piglit/piglit.h"

namespace clv::source {
namespace {

Directives takeOwnDirectives(WorkUnit& unit) {
  if (!isPiglitFile(unit.source, unit.path)) return parseDirectives(withLineFeeds(unit.source), unit.file);
  PiglitFile file = parsePiglit(unit.source, unit.path);
  unit.source = std::move(file.source);
  return std::move(file.directives);
}

}  // namespace

std::vector<WorkUnit> applyDirectives(WorkUnit unit, const Directives& outside) {
  if (unit.problem || !unit.members.empty()) return {std::move(unit)};
  Directives directives;
  try {
    directives = takeOwnDirectives(unit);
  } catch (const DirectiveError& error) {
    unit.problem = {InputProblem::Kind::Unreadable, error.what()};
    return {std::move(unit)};
  }
  directives.merge(outside);
  unit.options = std::move(directives.options);
  unit.features = std::move(directives.features);
  unit.specs = std::move(directives.launches);
  if (directives.variants.empty()) return {std::move(unit)};

  std::vector<WorkUnit> units;
  for (const Variant& variant : directives.variants) {
    WorkUnit& one = units.emplace_back(unit);
    one.variant = variant.name;
    one.options.insert(one.options.end(), variant.options.begin(), variant.options.end());
  }
  return units;
}

SideFile readSideFile(const std::string& path) {
  std::string text;
  try {
    text = readUpTo(*decodeText(std::make_unique<Reader>(std::make_unique<FileSource>(path))), kSourceLimit);
  } catch (const ReadError& error) {
    throw std::invalid_argument(path + ": " + error.what());
  }
  if (text.empty() || text.size() > kSourceLimit || text.find('\0') != std::string::npos)
    throw std::invalid_argument(path + " is empty, binary or over " + mebibytes(kSourceLimit));
  return {withLineFeeds(text), path};
}

}  // namespace clv::source
