// An outcome's phase, grounds, excuses and traits as fields of details.jsonl, and back.
#pragma once

#include <optional>
#include <string_view>

#include "runner/model/outcome.h"
#include "runner/store/json_fields.h"

namespace clv::store {

std::optional<Verdict> verdictNamed(std::string_view name);

void putTypedFields(Json& line, const Outcome& outcome);

// False for a line that has none, or none that this version knows. Throws Json::exception.
bool takeTypedFields(const Json& line, Outcome& outcome);

}  // namespace clv::store
