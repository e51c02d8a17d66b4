// report.md: a page or so for each device.
#pragma once

#include <string>
#include <vector>

#include "runner/page/speed_table.h"
#include "runner/page/summary.h"

namespace clv::page {

// `summaries` has one for each of the run's devices.
std::string markdownOf(const store::Run& run, const std::vector<Summary>& summaries,
                       const SpeedTable& speeds);

}  // namespace clv::page
