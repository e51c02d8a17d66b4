#include "runner/tools/repro/repro.h"

#include <filesystem>

#include "reference/plan/directives.h"
#include "runner/base/files.h"
#include "runner/base/text.h"
#include "runner/device/definitions.h"
#include "runner/judge/causes.h"
#include "runner/model/wording.h"
#include "runner/report/findings/recognition.h"
#include "runner/source/replay/replay.h"
#include "runner/tools/repro/passes.h"

namespace clv::repro {
namespace {

namespace fs = std::filesystem;

std::vector<LaunchSpec> launchesOf(const Record& record) {
  const std::optional<LaunchSpec>& faulty = record.result.outcome.details.launch;
  return faulty ? std::vector{*faulty} : record.specs;
}

// For a kernel that still includes files: the run's copies of them are about to go.
void pointToOriginalFolders(session::PreparedProgram& prepared) {
  const std::string& copies = prepared.restoredRoot;
  for (std::string& option : prepared.reading.facts.driverOptions) {
    if (const size_t at = option.find(copies); at != std::string::npos) option.erase(at, copies.size());
  }
}

// The run knows more of the fault, such as its measured error. But a finding may show only in the small
// kernel.
Diagnosis diagnosisOfShrunk(const Reproducer& reproducer, const Record& record, const Device& device) {
  const Evidence& evidence = reproducer.evidence;
  const Record shrunk{.result = {.outcome = evidence.outcome}};
  Diagnosis own = report::diagnosisOf(
      shrunk, frontend::traitsOf(evidence.prepared.reading.facts.traits, evidence.tested.kernel), device);
  const std::optional<frontend::Traits>& traits = record.result.outcome.details.traits;
  if (!judge::showsAlike(record.result.outcome, evidence.outcome) || !(record.diagnosis || traits))
    return own;
  Diagnosis original = record.diagnosis ? *record.diagnosis : report::diagnosisOf(record, *traits, device);
  return own.recognition && !original.recognition ? own : original;
}

}  // namespace

std::string otherSymptomIn(const Outcome& now, const Record& record) {
  const Outcome& recorded = record.result.outcome;
  if (judge::showsAlike(recorded, now)) return "";
  return "this is another symptom than the run's, which was " + std::string(nameOf(recorded.verdict)) + ": " +
         reasonOf(recorded).substr(0, 300);
}

Reproducer shrinkRecord(const Record& record, const Device& device, double timeoutSeconds, double seconds,
                        std::function<void(const Evidence&)> onProgress) {
  Case faulty = source::caseOf(record);
  if (faulty.settled) throw std::runtime_error(reasonOf(*faulty.settled));
  faulty.earlier.reset();
  faulty.launches = launchesOf(record);
  faulty.launches.resize(std::min<size_t>(faulty.launches.size(), 1));
  Reproducer reproducer = shrink({.conditions = {device, record.seed, timeoutSeconds},
                                  .faulty = std::move(faulty),
                                  .known = record.result.outcome,
                                  .seconds = seconds,
                                  .onProgress = std::move(onProgress)});
  pointToOriginalFolders(reproducer.evidence.prepared);
  reproducer.diagnosis = diagnosisOfShrunk(reproducer, record, device);
  reproducer.otherSymptom = otherSymptomIn(reproducer.evidence.outcome, record);
  return reproducer;
}

std::string wholeKernelFile(const Record& record) {
  const Outcome& outcome = record.result.outcome;
  Program program = *withDefinitionsInSource({.program = record.program}, device::needsQuotes).program;
  if (!program.includes.empty())
    program.options.push_back("-I" + (fs::path(program.directory) / program.path).parent_path().string());
  std::string text =
      "// " + safeInComment(record.result.id + ": " + verdictAndReasonOf(outcome).substr(0, 300));
  text += "\n// Its inputs are those of --seed " + std::to_string(record.seed) + ".\n";
  if (program.route != Route::Source) text += "// Its route is " + routeHintOf(program) + ".\n";
  if (!program.options.empty()) text += optionsDirective(program.options);
  if (!program.features.empty()) text += "// clverdict: requires " + text::join(program.features, " ") + "\n";
  const std::vector<LaunchSpec> launches = launchesOf(record);
  if (!launches.empty() && !launches.front().isSequence())
    text += "// clverdict: kernel " + record.result.kernel + "\n";
  for (const LaunchSpec& launch : launches) text += formatSpec(launch);
  return text + withoutDirectives(std::move(program.source));
}

void writeFiles(const std::string& folder, const Reproducer& reproducer, const PiglitTest& piglit) {
  fs::create_directories(folder);
  for (const auto& [name, text] :
       {std::pair{kKernelFile, kernelFile(reproducer)}, std::pair{kProgramFile, cProgram(reproducer)},
        std::pair{kPiglitFile, piglit.text}}) {
    const std::string path = fs::path(folder) / name;
    if (text.empty()) {
      fs::remove(path);  // an earlier fault's
      continue;
    }
    WholeFile file(path);
    file.add(text);
    file.commit();
  }
}

}  // namespace clv::repro
