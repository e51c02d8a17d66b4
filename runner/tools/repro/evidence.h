// A case, and what the reference and a driver made of it.
#pragma once

#include <string>
#include <vector>

#include "reference/plan/plan.h"
#include "runner/session/prepared_program.h"

namespace clv::repro {

struct Evidence {
  // With one launch, whose arguments go by name, or with none if none is defined, as for an invalid source.
  Case tested;

  session::PreparedProgram prepared;
  std::vector<ir::Parameter> parameters;  // none for a sequence
  unsigned blemishes = 0;                 // as frontend::Outline counts them
  KernelLimits limits;
  Plan plan;  // once the driver has shown a fault, with no more than the trial in question

  Outcome outcome{.verdict = Verdict::Pass};
  std::vector<Bytes> memory;  // what the trial left, if it ended
  std::string printed;

  const std::string& source() const { return tested.program->source; }
  const LaunchSpec* launch() const { return tested.launches.empty() ? nullptr : &tested.launches.front(); }
  bool isSequence() const { return launch() != nullptr && launch()->isSequence(); }
  bool isValid() const { return !prepared.settled; }
  bool isPortable() const { return isValid() && prepared.reading.facts.notPortable.empty(); }
  const PlannedTrial* planned() const { return plan.trials.empty() ? nullptr : &plan.trials.front(); }
};

}  // namespace clv::repro
