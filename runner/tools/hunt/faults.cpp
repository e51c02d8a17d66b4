#include "runner/tools/hunt/faults.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "runner/base/text.h"
#include "runner/judge/causes.h"

namespace clv::hunt {
namespace {

using State = Fault::State;

size_t linesOf(const std::string& source) { return std::count(source.begin(), source.end(), '\n'); }

// A driver that says what stopped it has named the cause.
bool namesCause(const std::string& symptom) { return symptom.find(": ") != std::string::npos; }

std::string symptomIn(const Record& record) {
  if (record.result.outcome.because<WrongValues>() != nullptr) return "Wrong values";
  const std::string cause = judge::CauseFinder().causeOf(record);
  // The name of an intrinsic ends with its type, which is beside the point.
  const size_t lastWord = cause.rfind(' ') + 1;
  if (cause.compare(lastWord, 5, "llvm.") == 0) return cause.substr(0, cause.rfind('.'));
  return namesCause(cause) ? cause : cause.substr(0, cause.find(", with "));
}

std::string descriptionOf(const Fault& shrunk) {
  if (shrunk.traits.empty()) return shrunk.symptom;
  return shrunk.symptom + ", with " + text::join({shrunk.traits.begin(), shrunk.traits.end()}, " + ");
}

}  // namespace

Fault& Faults::add(Record record, std::string folder) {
  const std::string source = record.program ? record.program->source : "";
  Fault fault{.folder = std::move(folder),
              .symptom = symptomIn(record),
              .traits = traitsIn(source, record.result.kernel),
              .lines = linesOf(source)};
  fault.record = std::move(record);
  return faults_.emplace_back(std::move(fault));
}

void Faults::addShrunk(Fault& fault, const repro::Reproducer& reproducer) {
  const std::string &source = reproducer.evidence.specimen.source, &kernel = reproducer.evidence.kernel;
  fault.lines = linesOf(source);
  if (reproducer.end != repro::Reproducer::End::Smallest) {
    fault.state = State::PartlyShrunk;
    fault.traits = traitsIn(source, kernel);
    return;
  }
  fault.state = State::Shrunk;
  fault.traits = namesCause(fault.symptom) ? Traits{} : tellingTraitsIn(source, kernel);
  const Fault* known = explanationOf(fault);
  if (known == nullptr || known->traits != fault.traits) shrunk_.push_back(&fault);
}

const Fault* Faults::explanationOf(const Fault& fault) const {
  const Fault* best = nullptr;
  for (const Fault* other : shrunk_) {
    if (other->record.result.device == fault.record.result.device && other->symptom == fault.symptom &&
        std::includes(fault.traits.begin(), fault.traits.end(), other->traits.begin(), other->traits.end()) &&
        (best == nullptr || other->traits.size() > best->traits.size()))
      best = other;
  }
  return best;
}

Fault* Faults::nextToShrink(bool onlyNew) {
  std::map<std::pair<size_t, std::string>, size_t> tries;
  const auto kindOf = [](const Fault& fault) { return std::pair(fault.record.result.device, fault.symptom); };
  for (const Fault& fault : faults_) tries[kindOf(fault)] += fault.state == State::Whole ? 0 : 1;
  Fault* best = nullptr;
  std::tuple<bool, bool, size_t, size_t> bestRank;
  for (Fault& fault : faults_) {
    if (fault.state != State::Whole) continue;
    const bool explained = explanationOf(fault) != nullptr;
    // Each step with a hang is a wait.
    const bool hangs = fault.record.result.outcome.verdict == Verdict::Timeout;
    const bool named = namesCause(fault.symptom) && tries[kindOf(fault)] > 0;
    if ((onlyNew && (explained || named)) || (explained && named)) continue;
    const std::tuple rank(explained, hangs, tries[kindOf(fault)], fault.lines);
    if (best != nullptr && rank >= bestRank) continue;
    best = &fault;
    bestRank = rank;
  }
  return best;
}

std::vector<Cause> Faults::causes() const {
  std::map<std::pair<size_t, std::string>, std::vector<const Fault*>> groups;
  for (const Fault& fault : faults_) {
    const Fault* model = explanationOf(fault);
    const std::string description = model != nullptr            ? descriptionOf(*model)
                                    : namesCause(fault.symptom) ? fault.symptom
                                                                : judge::CauseFinder().causeOf(fault.record);
    groups[{fault.record.result.device, description}].push_back(&fault);
  }
  std::vector<Cause> causes;
  for (auto& [key, faults] : groups) {
    std::stable_sort(faults.begin(), faults.end(), [](const Fault* a, const Fault* b) {
      const auto rank = [](const Fault* fault) {
        return std::tuple(fault->state != State::Shrunk, fault->state != State::PartlyShrunk, fault->lines);
      };
      return rank(a) < rank(b);
    });
    causes.push_back({key.first, key.second, std::move(faults)});
  }
  std::stable_sort(causes.begin(), causes.end(), [](const Cause& a, const Cause& b) {
    return a.device != b.device ? a.device < b.device : a.faults.size() > b.faults.size();
  });
  return causes;
}

}  // namespace clv::hunt
