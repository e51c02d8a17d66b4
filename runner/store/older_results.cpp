// The phrases here are those of release c3fd258. They stay as they are when model/wording.cpp changes.
#include "runner/store/older_results.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <string_view>

#include "runner/base/text.h"
#include "runner/store/typed_fields.h"

namespace clv::store {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool dropPrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view before(std::string_view text, std::string_view mark) {
  return text.substr(0, text.find(mark));
}

uint64_t numberAt(std::string_view text) { return std::strtoull(std::string(text).c_str(), nullptr, 10); }

// The number in the first `0x3f800000 (1)` from there on.
std::optional<double> valueIn(const std::string& line, size_t from) {
  const size_t open = line.find(" (", line.find("0x", from));
  if (open == kNone) return std::nullopt;
  return std::strtod(line.c_str() + open + 2, nullptr);
}

Symptom symptomIn(const std::string& line) {
  if (line.starts_with("printf: ")) return Symptom::PrintedText;
  if (line.ends_with("did not arrive as it was sent")) return Symptom::LostInTransfer;
  if (line.find("a write where the kernel makes none") != kNone) return Symptom::StrayWrite;
  const std::optional<double> seen = valueIn(line, line.find(" is 0x")),
                              due = valueIn(line, line.find(", allowed "));
  if (seen && std::isnan(*seen)) return Symptom::UnexpectedNan;
  if (line.find(", allowed NaN") != kNone) return Symptom::MissingNan;
  if (!seen || !due) return Symptom::OtherValue;
  if (*seen == 0 && *due == 0) return Symptom::SignOfZero;
  if (line.find("it still has its initial value") != kNone) return Symptom::Unwritten;
  return symptomOfMiss(*seen, *due);
}

WrongValues wrongValuesIn(const Outcome::Words& words) {
  WrongValues wrong{.count = 1, .hasBits = false};
  for (const std::string& line : words.mismatches) wrong.first.push_back({symptomIn(line)});
  if (wrong.first.empty()) wrong.first.push_back({symptomIn(words.reason)});
  const std::string_view counted =
      std::string_view(words.reason).substr(0, words.reason.rfind(" more wrong"));
  if (counted.size() < words.reason.size()) wrong.count += numberAt(counted.substr(counted.rfind(' ') + 1));
  return wrong;
}

// Leaves in `reason` what the driver did.
std::vector<Excuse> takeExcuses(std::string_view& reason) {
  using enum Excuse::Kind;
  struct Phrase {
    Excuse::Kind kind;
    std::string_view start, afterDetail;
  };
  // The outermost first.
  constexpr std::array<Phrase, 10> kPhrases{{
      {NoTimeToRetry, "the hunt had no time for a second attempt; the first was a ", ": "},
      {NoTimeToWait, "the hunt could not wait for the whole --timeout; "},
      {OtherLaunches, "the recorded launches cannot be repeated on this device"},
      {DeviceUnavailable, "the device cannot be opened again (try --jobs 1): "},
      {LargeProgram, "so large a program may need a larger --timeout; "},
      {LargeLaunch, "so large a launch may need a larger --timeout; "},
      {LongChain, "so long a --chain may need a larger --timeout; "},
      {LacksResources, "the device lacks resources: "},
      {NotPortable, "not standard OpenCL C (", "); "},
      {NeedsMemory, "the program needs ", "; "},
  }};
  std::vector<Excuse> excuses;
  for (const auto& [kind, start, afterDetail] : kPhrases) {
    if (reason.find(afterDetail) == kNone || !dropPrefix(reason, start)) continue;
    const std::string_view detail = before(reason, afterDetail);
    excuses.insert(excuses.begin(), {kind, std::string(detail)});
    reason.remove_prefix(detail.size());
    dropPrefix(reason, afterDetail.empty() ? ": " : afterDetail);
  }
  if (reason.ends_with(", which is too large for the reference")) excuses.push_back({UnjudgedLaunch});
  return excuses;
}

Phase phaseIn(std::string_view reason) {
  constexpr std::array<std::pair<std::string_view, Phase>, 5> kActivities{{
      {" while building", Phase::Build},
      {" while creating the kernel", Phase::CreateKernel},
      {" while running the timed launch", Phase::TimedLaunch},
      {" while running", Phase::Launch},
      {" while moving a buffer", Phase::Transfer},
  }};
  for (const auto& [activity, phase] : kActivities) {
    if (reason.find(activity) != kNone) return phase;
  }
  return Phase::None;
}

std::optional<Death> deathIn(std::string_view reason) {
  if (dropPrefix(reason, "exit status ")) return Death{.exitStatus = static_cast<int>(numberAt(reason))};
  for (int signal = 1; signal < NSIG; ++signal) {
    if (process::describe(Death{signal}) == before(reason, " while ")) return Death{signal};
  }
  return std::nullopt;
}

std::optional<Overrun> overrunIn(std::string_view reason) {
  using enum Overrun::Limit;
  if (dropPrefix(reason, "the driver took more than ")) return Overrun{Memory, numberAt(reason)};
  if (!dropPrefix(reason, "no end after ")) return std::nullopt;
  return Overrun{reason.find(" of waiting") != kNone ? Waiting : CpuTime, numberAt(reason)};
}

std::optional<Refusal> refusalIn(std::string_view reason) {
  const std::string_view call = before(reason, " returned ");
  const bool isCall = (call.starts_with("cl") && call.find(' ') == kNone) || call == "the launch's event";
  reason.remove_prefix(call.size());
  if (!isCall || !dropPrefix(reason, " returned ")) return std::nullopt;
  const std::string_view error = before(before(reason, ": "), ", ");
  reason.remove_prefix(error.size());
  return Refusal{.call = std::string(call),
                 .error = std::string(error),
                 .message = dropPrefix(reason, ": ") ? std::string(reason) : ""};
}

// Empty where the front end and the plan give none.
std::string_view headingIn(std::string_view reason, Verdict verdict) {
  if (reason.starts_with("the function ") && reason.ends_with(" has no definition"))
    return "a function has no definition";
  // After the kind come its particulars.
  const bool namesKindFirst = verdict == Verdict::Undefined || reason.find("; otherwise ") != kNone ||
                              reason.starts_with("the device lacks ");
  return namesKindFirst ? before(before(reason, ":"), " at line ") : "";
}

Phase phaseOf(const Refusal& refusal, Verdict verdict) {
  if (verdict == Verdict::BuildError || refusal.call == "clBuildProgram") return Phase::Build;
  return refusal.call == "clCreateKernel" ? Phase::CreateKernel : Phase::Launch;
}

}  // namespace

void interpretWords(Outcome& outcome) {
  const Outcome::Words& words = outcome.stored.value();
  std::string_view reason = before(words.reason, "; the first attempt was a ");
  if (reason.empty() || reason.starts_with("the first attempt was a ")) return;
  outcome.excuses = takeExcuses(reason);
  const bool isDriversDoing =
      outcome.isFault() || outcome.verdict == Verdict::Skip || !outcome.excuses.empty();
  outcome.why = Finding{std::string(before(reason, "; ")), std::string(headingIn(reason, outcome.verdict))};
  if (!isDriversDoing) return;

  outcome.phase = phaseIn(reason);
  if (const std::optional<Refusal> refusal = refusalIn(reason)) {
    outcome.why = *refusal;
    outcome.phase = phaseOf(*refusal, outcome.verdict);
  } else if (const std::optional<Death> death = deathIn(reason)) {
    outcome.why = *death;
  } else if (const std::optional<Overrun> overrun = overrunIn(reason)) {
    outcome.why = *overrun;
  } else if (outcome.verdict == Verdict::Fail || (!outcome.excuses.empty() && !words.mismatches.empty())) {
    outcome.why = wrongValuesIn(words);
    outcome.phase = Phase::Launch;
  } else if (reason == "it matches --skips") {
    outcome.why = LeftOut{};
  } else if (reason.find(':') == kNone && dropPrefix(reason, "the device lacks ")) {
    outcome.why = Lack{std::string(reason)};
  }
}

void interpretHash(Trace& trace) {
  if (trace.inputsHash != "timed") return;
  trace.inputsHash.clear();
  trace.onlyWhenTimed = true;
}

Outcome interpretBenchmarkError(const std::string& message) {
  const std::string_view name = before(message, ":");
  const std::optional<Verdict> verdict = verdictNamed(name);
  if (!verdict) return {Verdict::Error, Finding{message}};  // Google Benchmark's own
  const std::string reason(text::trimmed(message.substr(std::min(name.size() + 1, message.size()))));
  Outcome outcome{.verdict = *verdict, .stored = Outcome::Words{reason}};
  interpretWords(outcome);
  return outcome;
}

std::optional<Outcome> interpretBenchmarkLabel(const std::string& label) {
  std::vector<std::string> parts = text::split(label, ";");
  for (std::string& part : parts) part = std::string(text::trimmed(part));
  const std::optional<Verdict> verdict = parts.size() < 2 ? std::nullopt : verdictNamed(parts[0]);
  if (!verdict) return std::nullopt;
  Timing timing;
  const char* end = parts[1].data() + parts[1].size();
  const auto [rest, error] = std::from_chars(parts[1].data(), end, timing.amount);
  if (error != std::errc() || *rest != ' ') return std::nullopt;
  timing.unit.assign(rest + 1, end);
  for (const std::string& part : parts) {
    if (part.starts_with("global=")) timing.launch = part;
    timing.hostClock |= part == "host clock";
    timing.launchUnchecked |= part == "unchecked at this size";
  }
  Outcome outcome{.verdict = *verdict, .timing = timing};
  if (*verdict == Verdict::Undetermined) outcome.why = Finding{"its results could not be pinned"};
  return outcome;
}

}  // namespace clv::store
