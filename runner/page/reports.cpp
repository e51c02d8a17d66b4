#include "runner/page/reports.h"

#include "runner/page/causes.h"
#include "runner/page/html.h"
#include "runner/page/junit.h"
#include "runner/page/markdown.h"
#include "runner/page/messages.h"
#include "runner/process/interrupt.h"
#include "runner/store/figures.h"
#include "runner/store/reader.h"

namespace clv::page {

void writeReports(const store::Folder& folder, Markdown markdown) {
  CauseFinder causes;
  for (store::Reader reader(folder.path()); const std::optional<store::Record> record = reader.next();) {
    process::throwIfInterrupted();
    causes.learn(*record);
  }

  store::Reader reader(folder.path());
  const store::Run& run = reader.run();
  HtmlWriter html(run, folder.path());
  JunitWriter junit(run, folder.path());
  std::vector<Summary> summaries(run.devices.size());
  SpeedTable speeds(run);
  while (const std::optional<store::Record> record = reader.next()) {
    process::throwIfInterrupted();
    const judge::Outcome& outcome = record->result.outcome;
    Entry entry{.record = *record, .isBenchmark = store::isBenchmark(run, record->result)};
    if (judge::isDriverFault(outcome.verdict)) {
      entry.cause = causes.causeOf(*record);
    } else if (outcome.verdict != judge::Verdict::Pass) {
      entry.cause = whyUnchecked(outcome);
    }
    html.add(entry);
    junit.add(entry);
    summaries[record->result.device].add(entry);
    if (markdown == Markdown::Write) speeds.add(record->result);
  }
  html.finish();
  junit.finish();
  if (markdown == Markdown::Leave) return;
  store::WholeFile file(folder.path() + "/report.md");
  file.add(markdownOf(run, summaries, speeds));
  file.commit();
}

}  // namespace clv::page
