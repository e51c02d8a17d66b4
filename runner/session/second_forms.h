// Some cases are judged twice, in two forms of their program, and one record stands for both:
// - If a driver refuses a source under a -cl-std that we chose, the kernel is judged with none, as
// applications
//   build it. One refusal would otherwise hide every fault behind it. The corpus has cases that name the
//   version, and so report the refusal.
// - A SPIR-V module that the driver gets right is followed by its optimised form.
// A record has the program of the form that it tells of, so a replay and a reproducer take that form.
#pragma once

#include <functional>
#include <vector>

#include "runner/model/record.h"

namespace clv::session {

// Whether most of its cases will have a second form with the same plans.
bool expectsSecondForms(const Batch& batch);

// Amends the records of a batch. `judge` gives those of another batch.
void judgeSecondForms(const Batch& batch, std::vector<Record>& records,
                      const std::function<std::vector<Record>(const Batch&)>& judge);

}  // namespace clv::session
