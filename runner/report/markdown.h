// report.md: a page or so for each device.
#pragma once

#include <string>
#include <vector>

#include "runner/report/page/speed_table.h"
#include "runner/report/summary.h"

namespace clv::report {

// `summaries` has one for each of the run's devices.
std::string markdownOf(const store::Run& run, const std::vector<Summary>& summaries,
                       const SpeedTable& speeds);

}  // namespace clv::report
