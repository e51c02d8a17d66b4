// Gives the faults and warnings of a run their diagnoses.
#pragma once

#include "runner/report/surveyor.h"

namespace clv::report {

// The run must outlive it.
class Diagnoser {
 public:
  explicit Diagnoser(const store::Run& run) : run_(run), surveyor_(run) {}

  // Leaves any other record as it is.
  void diagnose(Record& record);

  Surveyor& surveyor() { return surveyor_; }

 private:
  const store::Run& run_;
  Surveyor surveyor_;
};

// Whether it is a fault that nobody expected. The run's baseline says so, or without one our findings do.
bool isNewFault(const Record& record, bool runHasBaseline);

}  // namespace clv::report
