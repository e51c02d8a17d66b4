#include "runner/session/selected_cases.h"

#include <algorithm>

#include "runner/session/blame.h"

namespace clv::session {

std::vector<Case> selectedCases(std::vector<Case> cases, const Selection& selection,
                                const frontend::CompileRequest* source, planner::Planner& planner) {
  const auto isSelected = [&](const Case& each) { return each.isSelectedBy(selection); };
  if (std::ranges::none_of(cases, isSelected)) return {};
  std::vector<Case> taken;
  for (Case& each : cases) {
    if (isSelected(each)) {
      taken.push_back(std::move(each));
    } else if (source != nullptr && !each.settled && !each.launches.empty() &&
               !each.launches.front().isRecorded) {
      try {
        planner.check(*source, {.kernel = each.kernel, .specs = each.launches});
      } catch (const planner::Failure& failure) {
        each.settled = outcomeOf(failure);
        taken.push_back(std::move(each));
      }
    }
  }
  return taken;
}

}  // namespace clv::session
