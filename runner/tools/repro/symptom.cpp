#include "runner/tools/repro/symptom.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "reference/numeric/float_set.h"
#include "runner/base/text.h"
#include "runner/judge/places.h"

namespace clv::repro {
namespace {

Flaw flawOf(const judge::WrongValue& wrong, uint64_t bits) {
  if (wrong.stray) return Flaw::StrayWrite;
  if (!isFloat(wrong.type)) return Flaw::Value;
  const double seen = decode(formatOf(wrong.type), bits);
  const FloatSet allowed = floatsOf(formatOf(wrong.type), wrong.allowed);
  const bool zeroAllowed = allowed.positiveZero || allowed.negativeZero;
  if (std::isnan(seen)) return Flaw::NanSeen;
  if (seen == 0 && zeroAllowed) return Flaw::SignOfZero;
  return allowed.nan && !allowed.hasInterval() && !zeroAllowed ? Flaw::NanMissed : Flaw::Value;
}

// Numbers are left out: they are lines, columns and addresses.
std::set<std::string> wordsOf(std::string text) {
  for (char& c : text) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '_') c = ' ';
  }
  std::set<std::string> words;
  for (std::string& word : text::split(text, " ")) {
    if (word[0] < '0' || word[0] > '9') words.insert(std::move(word));
  }
  return words;
}

bool saysNothingNew(const std::string& original, const std::string& later) {
  const std::set<std::string> known = wordsOf(original), words = wordsOf(later);
  return std::includes(known.begin(), known.end(), words.begin(), words.end());
}

// The lines in which the driver says what stopped it.
std::string complaintsOf(const Details& details) {
  std::string complaints;
  for (const std::string& line : text::split(details.buildLog + "\n" + details.standardError, "\r\n")) {
    const std::string lower = text::lowerCase(line);
    if (lower.find("warning") != std::string::npos) continue;
    for (const char* word :
         {"assert", "error:", "fatal", "undefined", "unsupported", "not found", "cannot"}) {
      if (lower.find(word) != std::string::npos) complaints += line + "\n";
    }
  }
  return complaints;
}

std::string activityOf(const Outcome& timeout) {
  return timeout.reason.substr(std::min(timeout.reason.rfind(" while "), timeout.reason.size()));
}

}  // namespace

bool Symptom::has(Flaw flaw) const {
  return std::any_of(flaws.begin(), flaws.end(), [&](const auto& each) { return each.first == flaw; });
}

std::string Symptom::refusedCall() const {
  const std::string call = outcome.reason.substr(0, outcome.reason.find(" returned "));
  return call.starts_with("cl") && wordsOf(call) == std::set{call} ? call : "";
}

Symptom symptomOf(const judge::Mismatches& wrong, const PlannedTrial& planned,
                  const std::vector<Bytes>& memory) {
  Symptom symptom;
  if (wrong.count == 0) return symptom;
  symptom.outcome = {
      .verdict = Verdict::Fail, .reason = wrong.summary(), .details = {.mismatches = wrong.first}};
  for (const judge::WrongValue& value : wrong.values) {
    const Flaw flaw = flawOf(value, judge::bitsAt(memory[value.object], value.offset, value.type));
    // Where a stray write lands is chance.
    symptom.flaws.emplace_back(flaw, flaw == Flaw::StrayWrite ? "" : planned.allowed[value.object].name);
  }
  if (wrong.first.size() > wrong.values.size()) symptom.flaws.emplace_back(Flaw::PrintedText, "");
  return symptom;
}

bool isSameFault(const Symptom& original, const Symptom& later) {
  const Outcome &before = original.outcome, &after = later.outcome;
  if (before.verdict != after.verdict || original.flaws.empty() != later.flaws.empty()) return false;
  if (!original.flaws.empty())
    return std::find(later.flaws.begin(), later.flaws.end(), original.flaws.front()) != later.flaws.end();
  if (before.verdict == Verdict::Timeout) return activityOf(before) == activityOf(after);
  const std::string complaints = complaintsOf(before.details), fewer = complaintsOf(after.details);
  return saysNothingNew(before.reason, after.reason) && complaints.empty() == fewer.empty() &&
         saysNothingNew(complaints, fewer);
}

}  // namespace clv::repro
