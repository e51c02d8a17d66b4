#include "runner/judge/causes.h"

#include <algorithm>
#include <set>

#include "runner/judge/messages.h"

namespace clv::judge {
namespace {

using frontend::Construct;
using frontend::Traits;
using Hint = LikelyCause::Hint;

constexpr size_t kMostEvidence = 20000;  // a template of one's own may name any number of subjects

// Any fault can give these, so they say nothing of the cause.
bool isPlain(Symptom symptom) { return symptom == Symptom::OtherValue || symptom == Symptom::Unwritten; }

Hint hintForPlainValues(const Traits& traits, Symptom symptom) {
  if (traits.has(Construct::ImageWrite)) return Hint::ImageWrites;
  if (traits.hasBarriers()) return Hint::Barriers;
  if (traits.has(Construct::Atomic)) return Hint::Atomics;
  if (symptom == Symptom::Unwritten) return Hint::None;
  return traits.has(Construct::Loop) ? Hint::Loops : Hint::NoLoops;
}

std::string complaintOf(const Outcome& fault) {
  std::string complaint = fault.verdict == Verdict::BuildError ? complaintIn(fault.details.buildLog) : "";
  if (complaint.empty()) complaint = complaintIn(fault.details.standardError);
  const Refusal* refusal = fault.because<Refusal>();
  return complaint.empty() && refusal != nullptr ? patternOf(refusal->message) : complaint;
}

// A cut can turn one wrong number into another. Where a stray write lands is chance.
std::pair<Symptom, std::string> likenessOf(const WrongValue& wrong) {
  using enum Symptom;
  if (wrong.symptom == StrayWrite) return {StrayWrite, ""};
  const bool isNumber = wrong.symptom == Unwritten || wrong.symptom == Infinity || wrong.symptom == NearMiss;
  return {isNumber ? OtherValue : wrong.symptom, wrong.argument};
}

// Both are of one kind.
bool endsAlike(const Outcome& original, const Outcome& later) {
  if (const Death* death = original.because<Death>()) return death->signal == later.because<Death>()->signal;
  const Refusal *before = original.because<Refusal>(), *after = later.because<Refusal>();
  return before == nullptr || (before->call == after->call && before->error == after->error &&
                               saysNothingNew(before->message, after->message));
}

}  // namespace

Manner Manner::forAnyType() const {
  Manner general = *this;
  if (complaint.compare(complaint.rfind(' ') + 1, 5, "llvm.") == 0)
    general.complaint.resize(complaint.rfind('.'));
  return general;
}

Manner mannerOf(const Outcome& fault) {
  using Kind = Manner::Kind;
  if (fault.verdict == Verdict::Timeout) return {Kind::Hang, fault.phase};
  if (fault.verdict == Verdict::Fail && fault.because<WrongValues>() != nullptr) return {Kind::WrongValues};
  Manner manner;
  if (fault.verdict == Verdict::BuildError) {
    manner = {Kind::FailedBuild};
  } else if (const Death* death = fault.because<Death>()) {
    manner = {Kind::Death, fault.phase, death->signal};
  } else if (const Refusal* refusal = fault.because<Refusal>()) {
    manner = {.kind = Kind::Refusal, .call = refusal->call, .error = refusal->error};
  }
  manner.complaint = complaintOf(fault);
  return manner;
}

// From its id: `section/subject.variant`.
std::optional<Subject> subjectOfGenerated(const Record& record) {
  const bool generated = record.program ? record.program->generated : record.result.file.ends_with(".cltmpl");
  if (!generated) return std::nullopt;
  const std::string id = withoutRoute(record.result.id);
  const std::string stem = id.substr(0, id.find('.'));
  return Subject{id.starts_with("operator/") ? Subject::Kind::Operator : Subject::Kind::Builtins,
                 stem.substr(stem.rfind('/') + 1)};
}

std::optional<Traits> CauseFinder::traitsOf(const Record& record) const {
  const std::optional<Traits>& stored = record.result.outcome.details.traits;
  return stored || !survey_ ? stored : survey_(record);
}

// What alone can be at fault.
std::optional<Subject> CauseFinder::subjectOf(const Record& record) const {
  if (std::optional<Subject> subject = subjectOfGenerated(record)) {
    if (subject->kind == Subject::Kind::Builtins) subject->name = familyOf(subject->name);
    return subject;
  }
  const std::optional<Traits> traits = traitsOf(record);
  if (!traits || !isSmall(*traits)) return std::nullopt;
  const std::set<std::string> families = suspectsIn(*traits).families;
  if (families.size() != 1) return std::nullopt;
  return Subject{Subject::Kind::Builtins, *families.begin()};
}

void CauseFinder::learn(const Record& record) {
  const Outcome& outcome = record.result.outcome;
  const WrongValues* wrong = outcome.because<WrongValues>();
  if (outcome.verdict != Verdict::Fail || wrong == nullptr || evidence_.size() >= kMostEvidence) return;
  const std::optional<Subject> subject = subjectOf(record);
  if (!subject) return;
  std::set<Symptom> symptoms;
  for (const WrongValue& value : wrong->first) symptoms.insert(value.symptom);
  for (const Symptom symptom : symptoms) ++evidence_[{record.result.device, *subject, symptom}];
}

LikelyCause CauseFinder::causeOf(const Record& record) const {
  LikelyCause cause{mannerOf(record.result.outcome)};
  if (cause.manner.kind == Manner::Kind::WrongValues) return causeOfWrongValues(record);
  if (cause.manner.namesCause()) return cause;
  // With no word from the driver, only the kernel can tell two causes apart.
  cause.subject = subjectOf(record);
  if (cause.subject) {
    if (cause.subject->kind == Subject::Kind::Operator) cause.subject->name.clear();
  } else if (traitsOf(record).value_or(Traits{}).hasBarriers()) {
    cause.hint = Hint::Barriers;
  }
  return cause;
}

LikelyCause CauseFinder::causeOfWrongValues(const Record& record) const {
  const Symptom symptom = record.result.outcome.because<WrongValues>()->first.at(0).symptom;
  const Manner manner{Manner::Kind::WrongValues};
  const auto bySymptom = [&](Hint hint = Hint::None) {
    return LikelyCause{manner, symptom, std::nullopt, hint};
  };
  const auto bySubject = [&](const Subject& subject) {
    return LikelyCause{.manner = manner, .subject = subject};
  };
  if (symptom == Symptom::LostInTransfer) return bySymptom();
  if (symptom == Symptom::PrintedText || symptom == Symptom::StrayWrite) {
    const Traits traits = traitsOf(record).value_or(Traits{});
    if (symptom == Symptom::StrayWrite) return bySymptom(traits.hasBarriers() ? Hint::Barriers : Hint::None);
    return bySymptom(traits.has(Construct::PrintedVector) ? Hint::PrintedVectors : Hint::None);
  }
  if (const std::optional<Subject> subject = subjectOf(record)) return bySubject(*subject);
  const std::optional<Traits> traits = traitsOf(record);
  if (!traits) return bySymptom();
  if (symptom == Symptom::NearMiss && traits->has(Construct::Loop) && traits->has(Construct::FloatSum))
    return bySymptom(Hint::SumInLoop);
  if (const std::optional<Subject> subject = likeliestIn(*traits, record.result.device, symptom))
    return bySubject(*subject);
  const Hint hint = isPlain(symptom) ? hintForPlainValues(*traits, symptom) : Hint::None;
  return hint == Hint::None ? bySymptom() : LikelyCause{.manner = manner, .hint = hint};
}

// Of the kernel's builtins, the family that has most often shown this symptom alone.
std::optional<Subject> CauseFinder::likeliestIn(const Traits& traits, size_t device, Symptom symptom) const {
  if (isPlain(symptom) && !isSmall(traits)) return std::nullopt;
  std::optional<Subject> likeliest;
  uint64_t most = 0;
  for (const std::string& family : suspectsIn(traits).families) {
    const Subject subject{Subject::Kind::Builtins, family};
    const auto found = evidence_.find({device, subject, symptom});
    if (found == evidence_.end() || found->second <= most) continue;
    most = found->second;
    likeliest = subject;
  }
  return likeliest;
}

bool showsAlike(const Outcome& recorded, const Outcome& now) {
  if (recorded.verdict != now.verdict || mannerOf(recorded) != mannerOf(now)) return false;
  const WrongValues *before = recorded.because<WrongValues>(), *after = now.because<WrongValues>();
  if (before == nullptr || after == nullptr) return true;
  return std::ranges::any_of(after->first, [&](const WrongValue& each) {
    return likenessOf(each).first == likenessOf(before->first.at(0)).first;
  });
}

bool isSameFault(const Outcome& original, const Outcome& later) {
  if (original.verdict != later.verdict || original.why.index() != later.why.index() ||
      original.phase != later.phase)
    return false;
  if (const WrongValues* wrong = later.because<WrongValues>()) {
    const auto first = likenessOf(original.because<WrongValues>()->first.at(0));
    return std::any_of(wrong->first.begin(), wrong->first.end(),
                       [&](const WrongValue& each) { return likenessOf(each) == first; });
  }
  if (original.verdict == Verdict::Timeout) return true;
  const auto complaintsOf = [](const Details& details) {
    return allComplaintsIn(details.buildLog + "\n" + details.standardError);
  };
  const std::string before = complaintsOf(original.details), after = complaintsOf(later.details);
  return endsAlike(original, later) && before.empty() == after.empty() && saysNothingNew(before, after);
}

}  // namespace clv::judge
