#include "runner/source/distinct_ids.h"

#include <algorithm>

#include "runner/source/case_names.h"

namespace clv::source {

void DistinctIds::apply(std::vector<WorkUnit>& variants) {
  for (Member& member : variants.front().members) {
    const std::string plain = member.id;
    for (int copy = 2; !claim({member.id}); ++copy) member.id = copyId(plain, copy);
  }
  if (!variants.front().members.empty() || !mayClash(variants.front())) return;

  std::vector<std::vector<std::string>> names;
  names.reserve(variants.size());
  for (const WorkUnit& unit : variants) names.push_back(caseNamesOf(unit, kernelsOf(unit)));
  const std::string plain = variants.front().id;
  for (int copy = 1;; ++copy) {
    const std::string id = copyId(plain, copy);
    std::vector<std::string> ids;
    for (size_t i = 0; i < variants.size(); ++i) {
      variants[i].id = id;
      for (const std::string& name : names[i]) ids.push_back(caseId(variants[i], name));
    }
    if ((copy == 1 || !sources_.hasFile(id)) && claim(ids)) return;
  }
}

bool DistinctIds::mayClash(const WorkUnit& unit) const {
  // A generated case is SECTION/NAME.TYPE.
  const bool mayLookGenerated =
      unit.id.find('/') == std::string::npos ? !unit.variant.empty() : unit.id.find('.') != std::string::npos;
  return sources_.hasKin(unit.id) || (mayLookGenerated && sources_.hasTemplates());
}

// On no device in particular, as an id is the same for all.
std::vector<std::string> DistinctIds::kernelsOf(const WorkUnit& unit) {
  if (unit.problem) return {};
  try {
    return planner_.read({unit.path, unit.source, unit.options, everyFeatureProfile()}).facts.kernelNames;
  } catch (const planner::Failure&) {
    return {};  // the run of the unit meets it again, and records it
  }
}

bool DistinctIds::claim(const std::vector<std::string>& ids) {
  if (std::any_of(ids.begin(), ids.end(), [&](const std::string& id) { return taken_.contains(id); }))
    return false;
  taken_.insert(ids.begin(), ids.end());
  return true;
}

}  // namespace clv::source
