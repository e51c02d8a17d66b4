#include "runner/tools/repro/symptom.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "reference/numeric/float_set.h"
#include "runner/base/text.h"
#include "runner/judge/places.h"
#include "runner/model/wording.h"

namespace clv::repro {
namespace {

// A cut can turn one plain wrong value into another. Where a stray write lands is chance.
std::pair<Symptom, std::string> likenessOf(const WrongValue& wrong) {
  using enum Symptom;
  if (wrong.symptom == StrayWrite) return {StrayWrite, ""};
  const bool isPlain = wrong.symptom == Unwritten || wrong.symptom == Infinity || wrong.symptom == NearMiss;
  return {isPlain ? OtherValue : wrong.symptom, wrong.argument};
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

}  // namespace

bool isSameFault(const Outcome& original, const Outcome& later) {
  const Outcome &before = original, &after = later;
  if (before.verdict != after.verdict || before.why.index() != after.why.index() ||
      before.phase != after.phase)
    return false;
  if (const WrongValues* wrong = after.because<WrongValues>()) {
    const auto first = likenessOf(before.because<WrongValues>()->first.front());
    return std::any_of(wrong->first.begin(), wrong->first.end(),
                       [&](const WrongValue& each) { return likenessOf(each) == first; });
  }
  if (before.verdict == Verdict::Timeout) return true;
  const std::string complaints = complaintsOf(before.details), fewer = complaintsOf(after.details);
  return saysNothingNew(reasonOf(before), reasonOf(after)) && complaints.empty() == fewer.empty() &&
         saysNothingNew(complaints, fewer);
}

}  // namespace clv::repro
