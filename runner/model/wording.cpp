#include "runner/model/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "reference/numeric/contested.h"
#include "reference/numeric/lane_ops.h"
#include "runner/base/text.h"

namespace clv {
namespace {

std::string lineOf(const WrongValue& wrong) {
  if (wrong.symptom == Symptom::PrintedText) return "printf: " + wrong.place;
  if (wrong.symptom == Symptom::LostInTransfer)
    return "byte " + std::to_string(wrong.offset) + " did not arrive as it was sent";
  const std::string seen =
      wrong.place + (wrong.isSecondResult ? " stores " : " is ") + describeBits(wrong.type, wrong.seen);
  const std::string allowed = describe(wrong.allowed, wrong.type);
  if (wrong.symptom == Symptom::StrayWrite)
    return seen + ", a write where the kernel makes none: it held " + allowed;
  return seen + ", allowed " + allowed + (wrong.isInitialValue ? "; it still has its initial value" : "");
}

struct Grounds {
  Phase phase;

  std::string operator()(std::monostate /*none*/) const { return ""; }

  std::string operator()(const WrongValues& wrong) const {
    std::string text = lineOf(wrong.first.at(0));
    if (wrong.count > 1) text += "; " + std::to_string(wrong.count - 1) + " more wrong";
    return wrong.occasion.empty() ? text : text + ", " + wrong.occasion;
  }

  std::string operator()(const Death& death) const { return process::describe(death) + when(); }

  std::string operator()(const Overrun& overrun) const {
    const bool ofMemory = overrun.limit == Overrun::Limit::Memory;
    return (ofMemory ? "the driver took more than " : "no end after ") + process::describe(overrun) + when();
  }

  std::string operator()(const Refusal& refusal) const {
    return refusal.call + " returned " + refusal.error + (phase == Phase::Reload ? when() : "") +
           (refusal.message.empty() ? "" : ": ") + refusal.message;
  }

  std::string operator()(const Lack& lack) const { return "the device lacks " + lack.feature; }
  std::string operator()(const Finding& finding) const { return finding.text; }
  std::string operator()(LeftOut /*onRequest*/) const { return "it matches --skips"; }

  std::string when() const { return phase == Phase::None ? "" : " while " + std::string(describe(phase)); }
};

std::string excused(const Excuse& excuse, const std::string& reason) {
  using enum Excuse::Kind;
  const std::string words = describe(excuse);
  switch (excuse.kind) {
    case LacksResources:
    case DeviceUnavailable:
    case Killed:
    case LostConnection:
    case OtherLaunches: return reason.empty() ? words : words + ": " + reason;
    case UnjudgedLaunch: return reason + ", which is too large for the reference";
    case NoTimeToRetry: return words + "; the first was a " + excuse.detail + ": " + reason;
    default: return words + "; " + reason;
  }
}

}  // namespace

std::string reasonOf(const Outcome& outcome) {
  if (outcome.stored) return outcome.stored->reason;
  std::string reason = std::visit(Grounds{outcome.phase}, outcome.why);
  for (const Excuse& excuse : outcome.excuses) reason = excused(excuse, reason);
  if (outcome.measures && outcome.measures->wentWrongInAddedLaunch)
    reason += "; not in a recorded launch, but in one that the search added";
  if (outcome.driverFailure) reason += "; the driver failed too: " + reasonOf(*outcome.driverFailure);
  if (const auto& first = outcome.firstAttempt) {
    reason += reason.empty() ? "" : "; ";
    reason += "the first attempt was a " + verdictAndReasonOf(*first);
  }
  return reason;
}

std::string verdictAndReasonOf(const Outcome& outcome) {
  return std::string(nameOf(outcome.verdict)) + ": " + reasonOf(outcome);
}

std::vector<std::string> mismatchesOf(const Outcome& outcome) {
  if (outcome.stored) return outcome.stored->mismatches;
  if (outcome.firstAttempt) return mismatchesOf(*outcome.firstAttempt);
  std::vector<std::string> lines;
  if (const WrongValues* wrong = outcome.because<WrongValues>()) {
    for (const WrongValue& each : wrong->first) lines.push_back(lineOf(each));
  }
  return lines;
}

std::string describe(const Hazard& hazard) {
  return fmt::format("{} at line {}: {}", hazard.kind, hazard.line, hazard.message);
}

std::string describe(const Excuse& excuse) {
  using enum Excuse::Kind;
  switch (excuse.kind) {
    case LacksResources: return "the device lacks resources";
    case NotPortable: return "not standard OpenCL C (" + excuse.detail + ")";
    case NeedsMemory: return "the program needs " + excuse.detail;
    case LargeProgram: return "so large a program may need a larger --timeout";
    case LargeLaunch: return "so large a launch may need a larger --timeout";
    case LongChain: return "so long a --chain may need a larger --timeout";
    case UnjudgedLaunch: return "trouble in a timed launch that is too large for the reference";
    case DeviceUnavailable: return "the device cannot be opened again (try --jobs 1)";
    case Killed: return "the worker was killed from outside, perhaps for lack of memory (try fewer --jobs)";
    case LostConnection: return "the connection to the worker was lost";
    case TightLimit: return excuse.detail + ", which may be too little for the driver";
    case OtherLaunches: return "the recorded launches cannot be repeated on this device";
    case NoTimeToWait: return "the hunt could not wait for the whole --timeout";
    case ContestedRule: return excuse.detail;
    case PracticalBound: return std::string(describe(Contested::PracticalBound));
    case Unmodelled: return "a driver may read this source otherwise (" + excuse.detail + ")";
    case Optimisable:
      return "LLVM's optimiser changes this kernel's result too, so it may be undefined, or LLVM has a bug";
    case SampledLaunch: return "the launch is too large to be shown defined, and no smaller one goes wrong";
    case BuiltEarlier: return "version " + excuse.detail + " of this driver built the program";
    case Mistranslated: return "our SPIR-V module may be at fault: " + excuse.detail;
    case NoTimeToRetry: break;
  }
  return "the hunt had no time for a second attempt";
}

std::string describeRoute(const Program& program) {
  const std::string name(nameOf(program.route));
  return program.optimisesModule ? name + ", optimised by LLVM" : name;
}

std::string describe(const Recognition& recognition) {
  if (recognition.finding.empty()) return "is in our baseline of " + recognition.driver;
  return fmt::format("{} a finding on {}: {}",
                     recognition.by == Recognition::By::Case ? "matches" : "looks like", recognition.driver,
                     recognition.finding);
}

Facts factsOf(const Diagnosis& diagnosis) {
  return {{"severity", std::string(nameOf(diagnosis.severity))},
          {"rule", diagnosis.rule},
          {"recognised", diagnosis.recognition ? "it " + describe(*diagnosis.recognition)
                                               : "no, it matches none of our findings"}};
}

Facts originFactsOf(const Outcome& outcome, Lines lines) {
  if (!outcome.details.origin) return {};
  const Origin& origin = *outcome.details.origin;
  const auto at = [&](uint32_t line) { return lines == Lines::Name ? fmt::format(" at line {}", line) : ""; };
  const std::string storer = origin.workItem.empty() ? "an async copy"
                             : origin.workItem.size() == 1
                                 ? fmt::format("work-item {}", origin.workItem[0])
                                 : fmt::format("work-item ({})", fmt::join(origin.workItem, ", "));
  Facts facts{
      {"stored by", storer + (origin.kernel.empty() ? "" : " of " + origin.kernel) + at(origin.line)}};
  std::vector<std::string> inputs;
  inputs.reserve(origin.inputs.size() + 1);
  for (const Origin::Input& input : origin.inputs) inputs.push_back(input.name + " = " + input.value);
  if (origin.inputCount > inputs.size())
    inputs.push_back(fmt::format("and {} more", origin.inputCount - inputs.size()));
  if (!inputs.empty()) facts.emplace_back("from", text::join(inputs, ", "));
  if (!origin.operation.empty())
    facts.emplace_back("likeliest at fault", origin.operation + at(origin.operationLine));
  if (origin.error)
    facts.emplace_back("error", fmt::format("{:.6g} ulp, where {:.6g} are allowed", origin.error->ulps,
                                            origin.error->allowedUlps));
  return facts;
}

std::string originOf(const Outcome& outcome) {
  std::string lines;
  for (const auto& [name, value] : originFactsOf(outcome)) lines += fmt::format("{}: {}\n", name, value);
  return lines;
}

std::string describeVariables(const Device& device) {
  std::vector<std::string> settings;
  for (const auto& [name, value] : device.variables.value_or(Variables{}))
    settings.push_back(fmt::format("{}={}", name, value));
  return text::join(settings, " ");
}

std::string changesOfVariables(const Device& before, const Device& after) {
  if (!before.variables || !after.variables) return "";
  const auto valueOn = [](const Device& device, const std::string& name) {
    const auto found = device.variables->find(name);
    return found == device.variables->end() ? "unset" : "`" + found->second + "`";
  };
  Variables all = *before.variables;
  all.insert(after.variables->begin(), after.variables->end());
  std::vector<std::string> changes;
  for (const auto& [name, value] : all) {
    const std::string was = valueOn(before, name), now = valueOn(after, name);
    if (was != now) changes.push_back(fmt::format("{} was {}, and is now {}", name, was, now));
  }
  return text::join(changes, "; ");
}

std::vector<UnmeasuredValues> valuesBesideHistogram(const Outcome& swept) {
  const SweepSummary& sweep = swept.sweep.value();
  const Accuracy accuracy = swept.accuracy.value_or(Accuracy{});
  // Without a figure, the builtin has one result, and any violation lies outside the histogram.
  uint64_t rest = swept.accuracy ? accuracy.values + sweep.undefined : sweep.inputs;
  std::vector<UnmeasuredValues> kinds{{"allowed by another rule", accuracy.excused},
                                      {"undefined", sweep.undefined},
                                      {"wrong NaN or infinity", accuracy.wrongNonFinite, true},
                                      {"wrong edge case", accuracy.wrongEdgeCases, true},
                                      {"wrong", swept.accuracy ? 0 : sweep.violations, true}};
  for (const SweepSummary::Bin& bin : sweep.histogram) rest -= std::min(rest, bin.count);
  for (const UnmeasuredValues& each : kinds) rest -= std::min(rest, each.count);
  kinds.insert(kinds.begin(), {"right NaN, infinity or integer", rest});
  std::erase_if(kinds, [](const UnmeasuredValues& each) { return each.count == 0; });
  return kinds;
}

std::string_view describe(Phase phase) {
  constexpr std::array<std::string_view, 7> kActivities{"",
                                                        "building",
                                                        "creating the kernel",
                                                        "running a launch",
                                                        "running the timed launch",
                                                        "moving a buffer",
                                                        "loading its own binary"};
  return kActivities[static_cast<size_t>(phase)];
}

}  // namespace clv
