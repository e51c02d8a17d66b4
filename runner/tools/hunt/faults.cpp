#include "runner/tools/hunt/faults.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "runner/judge/headings.h"

namespace clv::hunt {
namespace {

using State = Fault::State;

size_t linesOf(const std::string& source) { return std::count(source.begin(), source.end(), '\n'); }

frontend::Traits traitsIn(const Record& record) {
  return record.result.outcome.details.traits.value_or(frontend::Traits{});
}

bool explains(const Fault& shrunk, const Fault& fault) {
  if (shrunk.record.result.device != fault.record.result.device || shrunk.manner != fault.manner)
    return false;
  // Every kernel has plain arithmetic.
  const bool isPlain = shrunk.suspects.size() == 0 && !shrunk.manner.namesCause();
  return isPlain ? fault.suspects.size() == 0 : fault.suspects.includes(shrunk.suspects);
}

judge::LikelyCause causeOf(const Fault& fault, const Fault* explanation) {
  if (fault.manner.namesCause()) return {fault.manner};
  if (explanation != nullptr) return {.manner = fault.manner, .remains = explanation->suspects};
  return judge::CauseFinder().causeOf(fault.record);
}

}  // namespace

Fault& Faults::add(Record record, std::string folder) {
  Fault fault{.folder = std::move(folder),
              .manner = judge::mannerOf(record.result.outcome).forAnyType(),
              .suspects = judge::suspectsIn(traitsIn(record)),
              .lines = record.program ? linesOf(record.program->source) : 0};
  fault.record = std::move(record);
  return faults_.emplace_back(std::move(fault));
}

void Faults::addShrunk(Fault& fault, const repro::Reproducer& reproducer) {
  const repro::Evidence& evidence = reproducer.evidence;
  const frontend::Traits traits =
      frontend::traitsOf(evidence.prepared.reading.facts.traits, evidence.tested.kernel);
  fault.lines = linesOf(evidence.source());
  if (reproducer.end != repro::Reproducer::End::Smallest) {
    fault.state = State::PartlyShrunk;
    fault.suspects = judge::suspectsIn(traits);
    return;
  }
  fault.state = State::Shrunk;
  fault.suspects = fault.manner.namesCause() ? judge::Suspects{} : judge::chiefSuspectsIn(traits);
  const Fault* known = explanationOf(fault);
  if (known == nullptr || known->suspects != fault.suspects) shrunk_.push_back(&fault);
}

const Fault* Faults::explanationOf(const Fault& fault) const {
  const Fault* best = nullptr;
  for (const Fault* other : shrunk_) {
    if (explains(*other, fault) && (best == nullptr || other->suspects.size() > best->suspects.size()))
      best = other;
  }
  return best;
}

Fault* Faults::nextToShrink(bool onlyNew) {
  std::map<std::pair<size_t, judge::Manner>, size_t> tries;
  const auto kindOf = [](const Fault& fault) { return std::pair(fault.record.result.device, fault.manner); };
  for (const Fault& fault : faults_) tries[kindOf(fault)] += fault.state == State::Whole ? 0 : 1;
  Fault* best = nullptr;
  std::tuple<bool, bool, size_t, size_t> bestRank;
  for (Fault& fault : faults_) {
    if (fault.state != State::Whole) continue;
    const bool explained = explanationOf(fault) != nullptr;
    // Each step with a hang is a wait.
    const bool hangs = fault.record.result.outcome.verdict == Verdict::Timeout;
    const bool named = fault.manner.namesCause() && tries[kindOf(fault)] > 0;
    if ((onlyNew && (explained || named)) || (explained && named)) continue;
    const std::tuple rank(explained, hangs, tries[kindOf(fault)], fault.lines);
    if (best != nullptr && rank >= bestRank) continue;
    best = &fault;
    bestRank = rank;
  }
  return best;
}

std::vector<Cause> Faults::causes() const {
  std::map<std::pair<size_t, judge::LikelyCause>, std::vector<const Fault*>> groups;
  for (const Fault& fault : faults_)
    groups[{fault.record.result.device, causeOf(fault, explanationOf(fault))}].push_back(&fault);
  std::vector<Cause> causes;
  for (auto& [key, faults] : groups) {
    std::stable_sort(faults.begin(), faults.end(), [](const Fault* a, const Fault* b) {
      const auto rank = [](const Fault* fault) {
        return std::tuple(fault->state != State::Shrunk, fault->state != State::PartlyShrunk, fault->lines);
      };
      return rank(a) < rank(b);
    });
    causes.push_back({key.first, judge::headingOf(key.second), std::move(faults)});
  }
  std::stable_sort(causes.begin(), causes.end(), [](const Cause& a, const Cause& b) {
    if (a.device != b.device) return a.device < b.device;
    return a.faults.size() != b.faults.size() ? a.faults.size() > b.faults.size()
                                              : a.description < b.description;
  });
  return causes;
}

}  // namespace clv::hunt
