#include "runner/model/outcome.h"

#include <algorithm>

namespace clv {

bool Outcome::has(Symptom symptom) const {
  const WrongValues* wrong = because<WrongValues>();
  return wrong != nullptr && std::any_of(wrong->first.begin(), wrong->first.end(),
                                         [&](const WrongValue& each) { return each.symptom == symptom; });
}

bool Outcome::has(Excuse::Kind kind) const {
  return std::any_of(excuses.begin(), excuses.end(), [&](const Excuse& each) { return each.kind == kind; });
}

void Outcome::excuse(Excuse::Kind kind, Verdict instead, std::string detail) {
  verdict = instead;
  excuses.push_back({kind, std::move(detail)});
}

}  // namespace clv
