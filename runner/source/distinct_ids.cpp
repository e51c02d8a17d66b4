#include "runner/source/distinct_ids.h"

#include <algorithm>

namespace clv::source {

void DistinctIds::apply(std::vector<Case>& variants) {
  if (Case& only = variants.front(); !only.open) {
    const std::string plain = only.id;
    for (int copy = 2; !claim({only.id}); ++copy) only.id = copyId(plain, copy);
    return;
  }
  if (!mayClash(variants.front())) return;

  std::vector<std::vector<std::string>> names;
  names.reserve(variants.size());
  for (const Case& input : variants) names.push_back(kernelsOf(input));
  const std::string plain = variants.front().id;
  for (int copy = 1;; ++copy) {
    const std::string id = copyId(plain, copy);
    std::vector<std::string> ids;
    for (size_t i = 0; i < variants.size(); ++i) {
      variants[i].id = id;
      for (const Case& each : casesOf(variants[i], names[i])) ids.push_back(each.id);
    }
    if ((copy == 1 || !sources_.hasFile(id)) && claim(ids)) return;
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
    return planner_.read({program.path, program.source, program.options, everyFeatureProfile()})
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
