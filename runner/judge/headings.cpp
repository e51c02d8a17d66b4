#include "runner/judge/headings.h"

#include "runner/base/text.h"
#include "runner/judge/messages.h"
#include "runner/model/wording.h"

namespace clv::judge {
namespace {

using Hint = LikelyCause::Hint;

constexpr size_t kHeadingLimit = 160;
constexpr const char* kNoReason = "no reason was recorded";

std::string during(Phase phase) {
  return phase == Phase::None ? "" : " while " + std::string(describe(phase));
}

std::string headingOf(const Manner& manner) {
  switch (manner.kind) {
    case Manner::Kind::WrongValues: return "Wrong values";
    case Manner::Kind::FailedBuild: return "The build fails";
    case Manner::Kind::Hang: return "No end" + during(manner.phase);
    case Manner::Kind::Death:
      return (manner.signal == 0 ? "exit status N" : process::describe(Death{manner.signal})) +
             during(manner.phase);
    case Manner::Kind::Refusal: return manner.call + " returned " + manner.error;
    case Manner::Kind::Other: break;
  }
  return "The driver breaks down";
}

std::string nameOf(const Subject& subject) {
  if (subject.kind == Subject::Kind::Builtins) return subject.name;
  return subject.name.empty() ? "an operator" : "the " + subject.name + " operator";
}

const char* headingOf(Symptom symptom) {
  switch (symptom) {
    case Symptom::StrayWrite: return "A write where the kernel makes none";
    case Symptom::Unwritten: return "Values left unwritten";
    case Symptom::UnexpectedNan: return "NaN in place of a number";
    case Symptom::MissingNan: return "A number in place of NaN";
    case Symptom::Infinity: return "An infinity too many or too few";
    case Symptom::SignOfZero: return "A zero of the wrong sign";
    case Symptom::NearMiss: return "Floats slightly off";
    case Symptom::PrintedText: return "Wrong text from printf";
    case Symptom::LostInTransfer: return "byte N did not arrive as it was sent";
    case Symptom::OtherValue: break;
  }
  return "Wrong values";
}

// What follows the symptom.
const char* endingOf(Hint hint, Symptom symptom) {
  switch (hint) {
    case Hint::PrintedVectors: return " of vectors";
    case Hint::SumInLoop: return " after a loop, as if a sum was regrouped";
    case Hint::ImageWrites: return " from write_image*, or before it";
    case Hint::Barriers:
      return symptom == Symptom::StrayWrite ? ", in a kernel with barriers" : " in a kernel with barriers";
    case Hint::Atomics: return " in a kernel with atomics";
    case Hint::Loops: return " in a kernel with loops";
    case Hint::NoLoops: return " in a kernel without loops";
    case Hint::None: break;
  }
  return "";
}

std::string headingOf(const Excuse& excuse) {
  return describe(excuse.kind == Excuse::Kind::ContestedRule ? excuse
                                                             : Excuse{excuse.kind, patternOf(excuse.detail)});
}

std::string headingOf(const Finding& finding) {
  if (!finding.heading.empty()) return finding.heading;
  return finding.text.empty() ? kNoReason : patternOf(finding.text);
}

std::string headingOfUnchecked(const Outcome& outcome) {
  if (!outcome.excuses.empty()) return headingOf(outcome.excuses.back());
  if (const Finding* finding = outcome.because<Finding>()) return headingOf(*finding);
  if (const Lack* lack = outcome.because<Lack>()) return "the device lacks " + lack->feature;
  if (outcome.because<LeftOut>() != nullptr) return "it matches --skips";
  if (const Overrun* overrun = outcome.because<Overrun>()) {
    const bool ofMemory = overrun->limit == Overrun::Limit::Memory;
    return (ofMemory ? "the driver took more than N MiB of memory" : "No end") + during(outcome.phase);
  }
  const Manner manner = mannerOf(outcome);
  return manner.kind == Manner::Kind::Other ? kNoReason : headingOf(manner);
}

}  // namespace

std::string headingOf(const LikelyCause& cause) {
  const std::string manner = headingOf(cause.manner);
  if (cause.manner.namesCause()) return manner + ": " + cause.manner.complaint;
  if (cause.remains) return manner + ", with " + describe(*cause.remains);
  const bool ofValues = cause.manner.kind == Manner::Kind::WrongValues;
  if (cause.subject) return manner + (ofValues ? " from " : ", with ") + nameOf(*cause.subject);
  if (ofValues) return std::string(headingOf(cause.symptom)) + endingOf(cause.hint, cause.symptom);
  return manner + (cause.hint == Hint::Barriers ? ", with barriers" : "");
}

std::string whyUnchecked(const Outcome& outcome) {
  return text::printableLine(text::abridged(headingOfUnchecked(outcome), kHeadingLimit));
}

}  // namespace clv::judge
