#include "runner/judge/causes.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <set>

#include "runner/judge/messages.h"
#include "runner/judge/suspects.h"
#include "runner/model/wording.h"

namespace clv::judge {
namespace {

constexpr size_t kNone = std::string_view::npos;

Symptom firstSymptomOf(const Outcome& outcome) { return outcome.because<WrongValues>()->first.at(0).symptom; }

bool hasWrongValues(const Outcome& outcome) {
  return outcome.verdict == Verdict::Fail && outcome.because<WrongValues>() != nullptr;
}

Suspects suspectsOf(const Record& record) {
  return record.program ? suspectsIn(record.program->source, record.result.kernel) : Suspects{};
}

// What a generated case tests, from its id: `section/subject.variant`. Empty for any other case.
std::string subjectOf(const Record& record) {
  const bool generated = record.program ? record.program->generated : record.result.file.ends_with(".cltmpl");
  if (!generated) return "";
  const std::string& id = record.result.id;
  const std::string stem = id.substr(0, id.find('.'));
  const std::string name = stem.substr(stem.rfind('/') + 1);
  return id.starts_with("operator/") ? "the " + name + " operator" : familyOf(name);
}

// The family that alone can be at fault, or nothing.
std::string soleSuspectOf(const Record& record, const Suspects& suspects) {
  if (std::string subject = subjectOf(record); !subject.empty()) return subject;
  return suspects.small && suspects.families.size() == 1 ? *suspects.families.begin() : "";
}

std::string describe(Symptom symptom, const Suspects& suspects) {
  if (symptom == Symptom::StrayWrite)
    return std::string("A write where the kernel makes none") +
           (suspects.barriers ? ", in a kernel with barriers" : "");
  if (symptom == Symptom::UnexpectedNan) return "NaN in place of a number";
  if (symptom == Symptom::MissingNan) return "A number in place of NaN";
  if (symptom == Symptom::Infinity) return "An infinity too many or too few";
  if (symptom == Symptom::SignOfZero) return "A zero of the wrong sign";
  if (symptom == Symptom::NearMiss) return "Floats slightly off";
  if (suspects.writesImages) return "Wrong values from write_image*, or before it";
  if (suspects.barriers) return "Wrong values in a kernel with barriers";
  if (suspects.atomics) return "Wrong values in a kernel with atomics";
  if (symptom == Symptom::Unwritten) return "Values left unwritten";
  return suspects.loops ? "Wrong values in a kernel with loops" : "Wrong values in a kernel without loops";
}

// For a crash, a timeout, a failed build or a refused call.
std::string causeOfBreakdown(const Record& record) {
  const Outcome& outcome = record.result.outcome;
  const std::string whole = reasonOf(outcome);
  const std::string_view reason = whole;
  std::string head = patternOf(reason.substr(0, reason.find(": ")));
  std::string complaint = outcome.verdict == Verdict::BuildError ? complaintIn(outcome.details.buildLog) : "";
  if (complaint.empty()) complaint = complaintIn(outcome.details.standardError);
  if (complaint.empty() && reason.find(": ") != kNone)
    complaint = patternOf(reason.substr(reason.find(": ") + 2));
  if (outcome.verdict == Verdict::BuildError) head = "The build fails";
  if (outcome.verdict == Verdict::Timeout) {
    head = "No end" + std::string(reason.substr(std::min(reason.rfind(" while "), reason.size())));
    complaint.clear();
  }
  if (!complaint.empty()) return head + ": " + complaint;
  // With no word from the driver, only the kernel can tell two causes apart.
  const Suspects suspects = suspectsOf(record);
  const std::string suspect = soleSuspectOf(record, suspects);
  if (!suspect.empty()) return head + ", with " + (suspect.ends_with(" operator") ? "an operator" : suspect);
  return head + (suspects.barriers ? ", with barriers" : "");
}

}  // namespace

void CauseFinder::learn(const Record& record) {
  constexpr size_t kMostEvidence = 20000;  // a template of one's own may name any number of subjects
  const Outcome& outcome = record.result.outcome;
  if (!hasWrongValues(outcome) || evidence_.size() >= kMostEvidence) return;
  const std::string suspect = soleSuspectOf(record, suspectsOf(record));
  if (suspect.empty()) return;
  std::set<Symptom> symptoms;
  for (const WrongValue& wrong : outcome.because<WrongValues>()->first) symptoms.insert(wrong.symptom);
  for (const Symptom symptom : symptoms) ++evidence_[{record.result.device, suspect, symptom}];
}

std::string CauseFinder::causeOf(const Record& record) const {
  return hasWrongValues(record.result.outcome) ? causeOfWrongValues(record) : causeOfBreakdown(record);
}

std::string CauseFinder::causeOfWrongValues(const Record& record) const {
  const Outcome& outcome = record.result.outcome;
  const Suspects suspects = suspectsOf(record);
  if (firstSymptomOf(outcome) == Symptom::PrintedText)
    return suspects.printsVectors ? "Wrong text from printf of vectors" : "Wrong text from printf";
  const Symptom symptom = firstSymptomOf(outcome);
  if (symptom == Symptom::StrayWrite) return describe(symptom, suspects);
  std::string suspect = soleSuspectOf(record, suspects);
  if (suspect.empty() && symptom == Symptom::NearMiss && suspects.loops && suspects.sums)
    return "Floats slightly off after a loop, as if a sum was regrouped";
  // Any fault can give a plain wrong value, so in a large kernel that symptom points at no builtin.
  if (suspect.empty() &&
      (suspects.small || (symptom != Symptom::OtherValue && symptom != Symptom::Unwritten))) {
    uint64_t most = 0;
    for (const std::string& family : suspects.families) {
      const auto found = evidence_.find({record.result.device, family, symptom});
      if (found == evidence_.end() || found->second <= most) continue;
      most = found->second;
      suspect = family;
    }
  }
  // With no source, nothing can be said of its loops.
  if (suspect.empty() && !record.program && symptom == Symptom::OtherValue) return "Wrong values";
  return suspect.empty() ? describe(symptom, suspects) : "Wrong values from " + suspect;
}

}  // namespace clv::judge
