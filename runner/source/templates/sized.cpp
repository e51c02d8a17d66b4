#include "runner/source/templates/sized.h"

#include <algorithm>
#include <stdexcept>

#include "runner/source/templates/generated.h"
#include "runner/source/templates/template.h"

namespace clv::source {
namespace {

// Directives are among the lines that this drops.
std::string withoutCommentLines(std::string_view source) {
  std::string code;
  while (!source.empty()) {
    const std::string_view line = source.substr(0, source.find('\n'));
    source.remove_prefix(std::min(line.size() + 1, source.size()));
    if (!line.substr(std::min(line.find_first_not_of(" \t"), line.size())).starts_with("//"))
      code.append(line) += '\n';
  }
  return code;
}

SizedCase sizedCaseOf(const templates::Instance& small, const templates::Instance& large,
                      const InputFile& file) {
  SizedCase sized{.small = caseOf(small, file),
                  .amount = small.work.amount,
                  .unitOfWork = small.work.unit,
                  .featured = small.featured};
  if (large.source == small.source) return sized;
  Case enlarged = caseOf(large, file);
  if (withoutCommentLines(large.source) != withoutCommentLines(small.source) ||
      enlarged.program->options != sized.small.program->options ||
      enlarged.program->features != sized.small.program->features) {
    throw std::invalid_argument(file.path + ": %large changes the program of " + small.id +
                                ", but may change only its launch; make the size an argument");
  }
  sized.large = std::move(enlarged.launches);
  sized.amount = large.work.amount;
  sized.unitOfWork = large.work.unit;
  return sized;
}

}  // namespace

std::vector<SizedCase> sizedCasesOf(const InputFile& templateFile) {
  const templates::Wanted all = [](const std::string&) { return true; };
  const std::vector<templates::Instance> small = templates::expand(templateFile.path, all);
  const std::vector<templates::Instance> large = templates::expandLarge(templateFile.path, all);
  if (!std::equal(small.begin(), small.end(), large.begin(), large.end(),
                  [](const auto& a, const auto& b) { return a.id == b.id; }))
    throw std::invalid_argument(templateFile.path + ": %large changes which cases there are, or their ids");
  std::vector<SizedCase> cases;
  cases.reserve(small.size());
  for (size_t i = 0; i < small.size(); ++i) cases.push_back(sizedCaseOf(small[i], large[i], templateFile));
  return cases;
}

}  // namespace clv::source
