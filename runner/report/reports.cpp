#include "runner/report/reports.h"

#include "runner/base/process/interrupt.h"
#include "runner/judge/causes.h"
#include "runner/judge/headings.h"
#include "runner/report/junit.h"
#include "runner/report/markdown.h"
#include "runner/report/page/html.h"
#include "runner/report/surveyor.h"
#include "runner/store/figures.h"
#include "runner/store/reader.h"

namespace clv::report {

void writeReports(const store::Folder& folder) {
  store::Reader reader(folder.path());
  const store::Run& run = reader.run();
  Surveyor surveyor(run);
  judge::CauseFinder causes([&](const Record& record) { return surveyor.traitsOf(record); });
  for (store::Reader first(folder.path()); const std::optional<Record> record = first.next();) {
    process::throwIfInterrupted();
    causes.learn(*record);
  }

  HtmlWriter html(run, folder.path());
  JunitWriter junit(run, folder.path());
  std::vector<Summary> summaries(run.devices.size());
  SpeedTable speeds(run);
  while (const std::optional<Record> record = reader.next()) {
    process::throwIfInterrupted();
    const Outcome& outcome = record->result.outcome;
    Entry entry{.record = *record,
                .isBenchmark = store::isBenchmark(run, record->result),
                .failsTheJob = failsTheJob(record->status, run.options.strict)};
    if (isDriverFault(outcome.verdict)) {
      entry.cause = judge::headingOf(causes.causeOf(*record));
    } else if (outcome.verdict != Verdict::Pass) {
      entry.cause = judge::whyUnchecked(outcome);
    }
    html.add(entry);
    junit.add(entry);
    summaries[record->result.device].add(entry);
    if (folder.getsMarkdown()) speeds.add(record->result);
  }
  html.finish();
  junit.finish();
  if (!folder.getsMarkdown()) return;
  WholeFile file(folder.path() + "/report.md");
  file.add(markdownOf(run, summaries, speeds));
  file.commit();
}

}  // namespace clv::report
