#include "runner/report/reports.h"

#include "runner/base/process/interrupt.h"
#include "runner/judge/causes.h"
#include "runner/judge/headings.h"
#include "runner/report/claims.h"
#include "runner/report/diagnoser.h"
#include "runner/report/junit.h"
#include "runner/report/markdown.h"
#include "runner/report/page/html.h"
#include "runner/store/figures.h"
#include "runner/store/reader.h"

namespace clv::report {
namespace {

// The run's other faults may point at a builtin where the kernel alone does not.
void addBuiltinsOfCause(Record& record, const judge::LikelyCause& cause) {
  const std::optional<frontend::Traits>& traits = record.result.outcome.details.traits;
  if (!cause.subject || !traits) return;
  for (const std::string& builtin : traits->builtins) {
    if (judge::familyOf(builtin) == cause.subject->name) record.diagnosis->builtins.insert(builtin);
  }
}

}  // namespace

Overview writeReports(const store::Folder& folder) {
  store::Reader reader(folder.path());
  const store::Run& run = reader.run();
  Diagnoser diagnoser(run);
  judge::CauseFinder causes([&](const Record& record) { return diagnoser.surveyor().traitsOf(record); });
  for (store::Reader first(folder.path()); const std::optional<Record> record = first.next();) {
    process::throwIfInterrupted();
    causes.learn(*record);
  }

  HtmlWriter html(run, folder.path());
  JunitWriter junit(run, folder.path());
  std::vector<Summary> summaries(run.devices.begin(), run.devices.end());
  SpeedTable speeds(run);
  while (std::optional<Record> record = reader.next()) {
    process::throwIfInterrupted();
    diagnoser.diagnose(*record);
    const Outcome& outcome = record->result.outcome;
    Summary& summary = summaries[record->result.device];
    Entry entry{.record = *record,
                .isBenchmark = store::isBenchmark(run, record->result),
                .failsTheJob = failsTheJob(record->status, run.options.strict),
                .isNewFault = isNewFault(*record, !run.options.baseline.empty()),
                .claims = claimsTestedBy(*record, run.devices[record->result.device], summary.claims),
                .commands = nextCommandsFor(run, *record)};
    if (outcome.isFault()) {
      const judge::LikelyCause cause = causes.causeOf(*record);
      entry.cause = judge::headingOf(cause);
      addBuiltinsOfCause(*record, cause);
    } else if (outcome.verdict != Verdict::Pass) {
      entry.cause = judge::whyUnchecked(outcome);
    }
    html.add(entry);
    junit.add(entry);
    summary.add(entry);
    if (folder.getsMarkdown()) speeds.add(record->result);
  }
  html.finish();
  junit.finish();
  if (folder.getsMarkdown()) {
    WholeFile file(folder.path() + "/report.md");
    file.add(markdownOf(run, summaries, speeds));
    file.commit();
  }
  return {run, std::move(summaries)};
}

}  // namespace clv::report
