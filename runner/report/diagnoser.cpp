#include "runner/report/diagnoser.h"

#include "runner/judge/causes.h"
#include "runner/report/findings/recognition.h"

namespace clv::report {

void Diagnoser::diagnose(Record& record) {
  const Outcome& outcome = record.result.outcome;
  if (!outcome.isFaultOrWarning()) return;
  std::optional<frontend::Traits> traits = outcome.details.traits;
  // The id of a generated case says what it tests.
  if (!traits && !judge::subjectOfGenerated(record)) traits = surveyor_.traitsOf(record);
  record.diagnosis =
      diagnosisOf(record, traits.value_or(frontend::Traits{}), run_.devices.at(record.result.device));
}

bool isNewFault(const Record& record, bool runHasBaseline) {
  const bool isRecognised = record.diagnosis && record.diagnosis->recognition;
  return record.result.outcome.isFault() && failsTheJob(record.status, /*isStrict=*/false) &&
         (runHasBaseline || !isRecognised);
}

}  // namespace clv::report
