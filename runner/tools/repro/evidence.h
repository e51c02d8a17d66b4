// A kernel with its launch, and what the reference and a driver made of it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/model/outcome.h"
#include "runner/planner/protocol.h"

namespace clv::repro {

struct Specimen {
  std::string source;
  std::vector<std::string> options;  // as for clBuildProgram, a word each
  // With the arguments by name. There is none if no launch is defined, as for an invalid source.
  std::optional<LaunchSpec> launch;

  bool isSequence() const { return launch && launch->isSequence(); }
};

struct Evidence {
  std::string kernel;
  Specimen specimen;

  frontend::CompileRequest request;
  planner::Reading reading;
  std::vector<ir::Parameter> parameters;  // none for a sequence
  unsigned blemishes = 0;                 // as frontend::Outline counts them
  KernelLimits limits;
  Plan plan;  // once the driver has shown a fault, with no more than the trial in question

  Outcome outcome{.verdict = Verdict::Pass};
  std::vector<Bytes> memory;  // what the trial left, if it ended
  std::string printed;

  bool isValid() const { return reading.facts.status == frontend::SourceFacts::Status::Valid; }
  bool isPortable() const { return isValid() && reading.facts.notPortable.empty(); }
  const PlannedTrial* planned() const { return plan.trials.empty() ? nullptr : &plan.trials.front(); }
};

}  // namespace clv::repro
