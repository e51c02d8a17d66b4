// Whether a fault is one of our findings. A false match would hide a new fault, so doubt means none.
//
// Only the findings of the same driver count, in any of its versions. A case of the corpus matches by its id,
// if it went wrong there too. Any other kernel must show the finding's signs, and show nothing else that
// could be the cause. So each wrong value must be a wrong NaN or sign of zero, or a near miss for which the
// finding's builtin is likeliest at fault, unless the kernel is small and has no other builtin.
#pragma once

#include "runner/model/record.h"
#include "runner/report/findings/findings.h"

namespace clv::report {

// For a fault or a `warn`. A finding that matches gives its rule, and for wrong values its severity.
Diagnosis diagnosisOf(const Record& record, const frontend::Traits& traits, const Device& device,
                      const Findings& known = Findings::shipped());

}  // namespace clv::report
