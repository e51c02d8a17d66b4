#include "runner/source/distinct_ids.h"

#include <algorithm>

namespace clv::source {

void DistinctIds::apply(Variants& variants) {
  Case& common = variants.common();
  const std::string plain = common.id;
  if (!common.open) {
    for (int copy = 2; !claim({common.id}); ++copy) common.id = copyId(plain, copy);
    return;
  }
  if (!mayClash(variants[0])) return;

  std::vector<std::vector<std::string>> names(variants.size());
  for (size_t i = 0; i < variants.size(); ++i) names[i] = kernelsOf(variants[i]);
  for (int copy = 1;; ++copy) {
    common.id = copyId(plain, copy);
    std::vector<std::string> ids;
    for (size_t i = 0; i < variants.size(); ++i) {
      for (const Case& each : casesOf(variants[i], names[i])) ids.push_back(each.id);
    }
    if ((copy == 1 || !sources_.hasFile(common.id)) && claim(ids)) return;
  }
}

bool DistinctIds::mayClash(const Case& input) const {
  // A generated case is SECTION/NAME.TYPE.
  const bool mayLookGenerated = input.id.find('/') == std::string::npos
                                    ? !input.open->variant.empty()
                                    : input.id.find('.') != std::string::npos;
  return sources_.hasKin(input.id) || (mayLookGenerated && sources_.hasTemplates());
}

// On no device in particular, as an id is the same for all.
std::vector<std::string> DistinctIds::kernelsOf(const Case& input) {
  if (input.settled) return {};
  const Program& program = *input.program;
  try {
    return planner_
        .read({program.path, program.source, program.options, everyFeatureProfile(), {}, program.includeRule})
        .facts.kernelNames;
  } catch (const planner::Failure&) {
    return {};  // the session meets it again, and records it
  }
}

bool DistinctIds::claim(const std::vector<std::string>& ids) {
  if (std::any_of(ids.begin(), ids.end(), [&](const std::string& id) { return taken_.contains(id); }))
    return false;
  taken_.insert(ids.begin(), ids.end());
  return true;
}

}  // namespace clv::source
