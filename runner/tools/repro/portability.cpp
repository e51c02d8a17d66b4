#include "runner/tools/repro/portability.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "runner/base/text.h"
#include "runner/judge/causes.h"
#include "runner/judge/judge.h"
#include "runner/session/outcomes.h"
#include "runner/tools/repro/passes.h"

namespace clv::repro {
namespace {

std::vector<std::string> neededFeatures(planner::Planner& planner, const Evidence& evidence) {
  frontend::CompileRequest request = evidence.request;
  request.options = evidence.reading.facts.driverOptions;
  std::vector<std::string> needed(request.profile.features.begin(), request.profile.features.end());
  for (size_t run = needed.size(); run > 0; run /= 2) {
    for (size_t first = 0; first < needed.size();) {
      std::vector<std::string> fewer = needed;
      fewer.erase(fewer.begin() + first, fewer.begin() + std::min(first + run, fewer.size()));
      request.profile.features = {fewer.begin(), fewer.end()};
      const frontend::SourceFacts facts = planner.read(request).facts;
      if (facts.status == evidence.reading.facts.status &&
          facts.notPortable == evidence.reading.facts.notPortable) {
        needed = std::move(fewer);
      } else {
        first += run;
      }
    }
  }
  return needed;
}

// False if that would hide the fault.
bool allowFlushing(Examiner& examiner, Evidence& evidence) {
  Evidence wider = evidence;
  wider.request.profile.floats.f32.mayFlush = true;
  examiner.plan(wider, 4 * evidence.planned()->steps + 100'000);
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
    if (evidence.reading.facts.usesPrintf) printed = evidence.printed;
    const Outcome there = session::outcomeOf(judge::findWrongValues(*planned, evidence.memory, printed));
    if (!judge::isSameFault(evidence.outcome, there)) return false;
  }
  evidence.plan = std::move(wider.plan);
  return true;
}

}  // namespace

Needs findNeeds(Examiner& examiner, Evidence& evidence) {
  Needs needs;
  if (!evidence.isValid()) return needs;
  needs.features = neededFeatures(examiner.planner(), evidence);
  needs.subnormals = evidence.planned() && !evidence.request.profile.floats.f32.mayFlush &&
                     !allowFlushing(examiner, evidence);
  return needs;
}

bool piglitCanPass(const Argument& argument) {
  if (argument.kind == Argument::Kind::Local) return argument.number <= kLargestVectorBytes;
  return argument.kind != Argument::Kind::Value ||
         (std::has_single_bit(argument.value.size()) && argument.value.size() <= kLargestVectorBytes);
}

std::optional<Evidence> withPlainArguments(Descent& descent) {
  const Evidence& best = descent.best();
  if (!best.planned() || best.specimen.isSequence()) return std::nullopt;
  const std::vector<Argument>& arguments = best.planned()->trial.launches.front().arguments;
  if (std::all_of(arguments.begin(), arguments.end(), piglitCanPass)) return std::nullopt;
  const frontend::Outline outline = descent.examiner().outline(best, frontend::CutKind::None);
  if (outline.parameters.size() != arguments.size() || outline.body.empty()) return std::nullopt;

  Specimen candidate = best.specimen;
  std::vector<std::string> parameters;
  std::string declarations;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const frontend::Span span = outline.parameters[i];
    if (span.empty()) return std::nullopt;
    const std::string written = candidate.source.substr(span.begin, span.end - span.begin);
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
      candidate.launch->arguments[storage] = candidate.launch->arguments[name];
    }
  }
  const frontend::Span list{outline.parameters.front().begin, outline.parameters.back().end};
  const frontend::Span brace{outline.body.begin, outline.body.begin + 1};
  candidate.source =
      withCuts(candidate.source, {{{{list, text::join(parameters, ", ")}, {brace, "{" + declarations}}}});
  return descent.weigh(std::move(candidate), Rigour::Full);
}

}  // namespace clv::repro
