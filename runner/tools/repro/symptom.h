// How a driver went wrong, in enough detail to tell one fault from another.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "runner/judge/judge.h"
#include "runner/model/outcome.h"

namespace clv::repro {

enum class Flaw : uint8_t { Value, NanSeen, NanMissed, SignOfZero, StrayWrite, PrintedText };

struct Symptom {
  Outcome outcome{.verdict = Verdict::Pass};
  // For a trial that ended: how its first few values are wrong, each with the name of its argument.
  std::vector<std::pair<Flaw, std::string>> flaws;

  bool isFault() const { return isDriverFault(outcome.verdict); }
  bool has(Flaw flaw) const;
  // Such as "clCreateKernel"; empty unless the fault is that a call returned an error.
  std::string refusedCall() const;
};

Symptom symptomOf(const judge::Mismatches& wrong, const PlannedTrial& planned,
                  const std::vector<Bytes>& memory);

// Whether `later`, which a smaller kernel shows, may well be the fault of `original`.
bool isSameFault(const Symptom& original, const Symptom& later);

}  // namespace clv::repro
