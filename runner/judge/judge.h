// Compares what a device left behind with what its plan allows. Pure functions.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/plan/plan.h"
#include "runner/model/why.h"

namespace clv::judge {

// `memory` has the objects of the trial after its last launch. `printed` is the device's standard output,
// for a source that uses printf. Throws std::invalid_argument if the sizes are not the trial's.
WrongValues findWrongValues(const PlannedTrial& planned, const std::vector<Bytes>& memory,
                            std::optional<std::string_view> printed);

// For a value that lacks only its symptom, and is no stray write.
Symptom symptomOf(const WrongValue& wrong);

}  // namespace clv::judge
