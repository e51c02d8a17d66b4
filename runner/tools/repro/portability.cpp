#include "runner/tools/repro/portability.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "runner/base/text.h"
#include "runner/judge/causes.h"
#include "runner/judge/judge.h"
#include "runner/session/blame.h"
#include "runner/tools/repro/passes.h"

namespace clv::repro {
namespace {

std::vector<std::string> neededFeatures(planner::Planner& planner, const Evidence& evidence) {
  frontend::CompileRequest request = evidence.prepared.request;
  request.options = evidence.prepared.reading.facts.driverOptions;
  std::vector<std::string> needed(request.profile.features.begin(), request.profile.features.end());
  for (size_t run = needed.size(); run > 0; run /= 2) {
    for (size_t first = 0; first < needed.size();) {
      std::vector<std::string> fewer = needed;
      fewer.erase(fewer.begin() + first, fewer.begin() + std::min(first + run, fewer.size()));
      request.profile.features = {fewer.begin(), fewer.end()};
      const frontend::SourceFacts facts = planner.read(request).facts;
      if (facts.status == evidence.prepared.reading.facts.status &&
          facts.notPortable == evidence.prepared.reading.facts.notPortable) {
        needed = std::move(fewer);
      } else {
        first += run;
      }
    }
  }
  return needed;
}

// False if that would hide the fault.
bool allowFlushing(Tester& tester, Evidence& evidence) {
  Evidence wider = evidence;
  wider.prepared.request.profile.floats.f32.mayFlush = true;
  tester.plan(wider, 4 * evidence.planned()->steps + 100'000);
  const PlannedTrial* planned = wider.planned();
  if (planned == nullptr) return false;
  const std::vector<MemoryObject>&before = evidence.planned()->trial.memory, &after = planned->trial.memory;
  if (!std::equal(before.begin(), before.end(), after.begin(), after.end(),
                  [](const auto& a, const auto& b) { return a.contents == b.contents; }))
    return false;
  if (evidence.outcome.because<WrongValues>() != nullptr) {
    if (evidence.memory.empty() && evidence.printed.empty())
      return false;  // the wrong values were never seen
    std::optional<std::string_view> printed;
    if (evidence.prepared.reading.facts.usesPrintf) printed = evidence.printed;
    const Outcome there = session::outcomeOf(judge::findWrongValues(*planned, evidence.memory, printed));
    if (!judge::isSameFault(evidence.outcome, there)) return false;
  }
  evidence.plan = std::move(wider.plan);
  return true;
}

}  // namespace

Needs findNeeds(Tester& tester, Evidence& evidence) {
  Needs needs;
  if (!evidence.isValid()) return needs;
  needs.features = neededFeatures(tester.planner(), evidence);
  needs.subnormals = evidence.planned() && !evidence.prepared.request.profile.floats.f32.mayFlush &&
                     !allowFlushing(tester, evidence);
  return needs;
}

bool piglitCanPass(const Argument& argument) {
  if (argument.kind == Argument::Kind::Local) return argument.number <= kLargestVectorBytes;
  return argument.kind != Argument::Kind::Value ||
         (std::has_single_bit(argument.value.size()) && argument.value.size() <= kLargestVectorBytes);
}

std::optional<Evidence> withPlainArguments(Reducer& reducer) {
  const Evidence& best = reducer.best();
  if (!best.planned() || best.isSequence()) return std::nullopt;
  const std::vector<Argument>& arguments = best.planned()->trial.launches.front().arguments;
  if (std::all_of(arguments.begin(), arguments.end(), piglitCanPass)) return std::nullopt;
  const frontend::Outline outline = reducer.tester().outline(best, frontend::CutKind::None);
  if (outline.parameters.size() != arguments.size() || outline.body.empty()) return std::nullopt;

  Case candidate = best.tested;
  std::vector<std::string> parameters;
  std::string declarations;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const frontend::Span span = outline.parameters[i];
    if (span.empty()) return std::nullopt;
    const std::string written = best.source().substr(span.begin, span.end - span.begin);
    const ir::Layout& layout = best.parameters[i].layout;
    const std::string &name = best.parameters[i].name, storage = name + "_storage";
    if (piglitCanPass(arguments[i])) {
      parameters.push_back(written);
    } else if (arguments[i].kind == Argument::Kind::Local) {
      declarations += fmt::format("\n  local {} {}[{}];\n  {} = {};", layout.typeName, storage,
                                  (arguments[i].number + layout.size - 1) / layout.size, written, storage);
    } else {
      parameters.push_back(fmt::format("global const {} *{}", layout.typeName, storage));
      declarations += fmt::format("\n  {} = *{};", written, storage);
      candidate.launches.front().arguments[storage] = candidate.launches.front().arguments[name];
    }
  }
  const frontend::Span list{outline.parameters.front().begin, outline.parameters.back().end};
  const frontend::Span brace{outline.body.begin, outline.body.begin + 1};
  candidate.editProgram().source =
      withCuts(best.source(), {{{{list, text::join(parameters, ", ")}, {brace, "{" + declarations}}}});
  return reducer.weigh(std::move(candidate), Thoroughness::Full);
}

}  // namespace clv::repro
