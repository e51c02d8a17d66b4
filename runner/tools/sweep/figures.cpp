#include "runner/tools/sweep/figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "reference/numeric/lane_ops.h"
#include "runner/base/text.h"
#include "runner/judge/error_text.h"
#include "runner/judge/judge.h"
#include "runner/model/wording.h"

namespace clv::sweep {
namespace {

constexpr double kBarWidth = 30;

// `exp(0x3f800000 (1))`
std::string describeCall(const Subject& subject, const Arguments& arguments) {
  std::vector<std::string> texts;
  for (const ValueType& parameter : subject.signature().parameters)
    texts.push_back(describeBits(parameter.scalar, arguments[texts.size()]));
  return fmt::format("{}({})", subject.builtin().name, text::join(texts, ", "));
}

WrongValues violationsOf(const Subject& subject, const Inputs& inputs, const Counts& counts) {
  if (counts.examples.size() != std::min<uint64_t>(counts.violations(), Counts::kExamples))
    throw std::logic_error("the screen counted violations that the reference does not find");
  WrongValues violations{.count = counts.violations()};
  for (const Observation& example : counts.examples) {
    const Arguments arguments = inputs.at(example.input);
    const Assessment assessment = subject.judge(example.output, arguments, example.seen);
    WrongValue wrong{.place = describeCall(subject, arguments),
                     .type = subject.outputs()[example.output].type,
                     .seen = example.seen,
                     .allowed = assessment.allowed,
                     .isSecondResult = example.output != 0};
    if (!assessment.isViolation())
      throw std::logic_error("the screen refused what the reference allows: " + wrong.place);
    wrong.symptom = judge::symptomOf(wrong);
    violations.first.push_back(std::move(wrong));
  }
  return violations;
}

Accuracy accuracyOf(const Subject& subject, const Inputs& inputs, const Counts& counts) {
  using enum Assessment::Kind;
  Accuracy accuracy{.builtin = subject.builtin().name,
                    .type = nameOf(subject.type()),
                    .unit = "ulp",
                    .worst = counts.worstError,
                    .allowed = subject.outputs()[0].gauge->bound,
                    .values = counts.values() - counts[Undefined],
                    .excused = counts[Excused],
                    .wrongNonFinite = counts[WrongNonFinite],
                    .wrongEdgeCases = counts[WrongEdgeCase]};
  if (counts.worstError == 0) return accuracy;
  const Arguments arguments = inputs.at(counts.worst.input);
  const double exact = subject.judge(counts.worst.output, arguments, counts.worst.seen).exact;
  accuracy.worstCall =
      fmt::format("{} {} {}; the exact value is about {:.{}g}", describeCall(subject, arguments),
                  counts.worst.output == 0 ? "is" : "stores",
                  describeBits(subject.outputs()[counts.worst.output].type, counts.worst.seen), exact,
                  subject.type().scalar == Scalar::F64 ? 17 : 12);
  return accuracy;
}

SweepSummary figuresOf(const Subject& subject, const Inputs& inputs, const Counts& counts) {
  SweepSummary figures{.builtin = subject.builtin().name,
                       .type = nameOf(subject.type()),
                       .exhaustive = inputs.areExhaustive(),
                       .inputs = inputs.count(),
                       .violations = counts.violations(),
                       .undefined = counts[Assessment::Kind::Undefined]};
  if (counts.worstError > 0) {
    const Arguments arguments = inputs.at(counts.worst.input);
    for (const ValueType& parameter : subject.signature().parameters) {
      figures.worstInput.push_back(
          fmt::format("0x{:0{}x}", arguments[figures.worstInput.size()], bitsOf(parameter.scalar) / 4));
    }
  }
  for (size_t bin = 0; bin < kBins; ++bin)
    figures.histogram.push_back(
        {bin + 1 < kBins ? std::optional(upperEdgeOf(bin)) : std::nullopt, counts.histogram[bin]});
  while (!figures.histogram.empty() && figures.histogram.back().count == 0) figures.histogram.pop_back();
  return figures;
}

std::string histogramLines(const Outcome& outcome) {
  const std::vector<SweepSummary::Bin>& histogram = outcome.sweep->histogram;
  uint64_t most = 1;
  for (const auto& [upTo, count] : histogram) most = std::max(most, count);
  std::string lines;
  for (const auto& [upTo, count] : histogram) {
    const auto length =
        static_cast<size_t>(std::ceil(kBarWidth * static_cast<double>(count) / static_cast<double>(most)));
    lines += fmt::format("  {:>15} {:>11}{}{}\n", upTo ? fmt::format("up to {:g} ulp", *upTo) : "more", count,
                         length > 0 ? "  " : "", std::string(length, '#'));
  }
  for (const auto& [kind, count, areWrong] : valuesBesideHistogram(outcome))
    lines += fmt::format("  {:>15} {:>11}  {}\n", "not in ulps", count, kind);
  return lines;
}

}  // namespace

Outcome outcomeOf(const Subject& subject, const Inputs& inputs, const Counts& counts) {
  if (counts.values() != inputs.count() * subject.outputs().size())
    throw std::logic_error("the sweep did not count each value once");
  const uint64_t judged = subject.hasBound() ? counts.values() - counts[Assessment::Kind::Undefined] : 0;
  Outcome outcome{
      .verdict = Verdict::Pass,
      .measures = Measures{.coverage = 1,
                           .checked = static_cast<double>(judged) / static_cast<double>(counts.values())},

      .sweep = figuresOf(subject, inputs, counts)};
  if (subject.outputs()[0].gauge) outcome.accuracy = accuracyOf(subject, inputs, counts);
  if (WrongValues violations = violationsOf(subject, inputs, counts); violations.count > 0) {
    outcome.verdict = Verdict::Fail;
    outcome.why = std::move(violations);
    outcome.phase = Phase::Launch;
  } else if (judged == 0) {
    outcome.verdict = Verdict::Undetermined;
    outcome.why = Finding{"the specification sets no bound"};
  }
  return outcome;
}

std::string linesOf(const Outcome& outcome, double seconds) {
  if (!outcome.sweep) return "";
  const SweepSummary& sweep = *outcome.sweep;
  std::string lines =
      fmt::format("  {}{} {} in {:.1f} s; violations: {}", sweep.exhaustive ? "all " : "", sweep.inputs,
                  sweep.exhaustive ? "inputs" : "samples", seconds, sweep.violations);
  if (sweep.undefined > 0) lines += fmt::format("; undefined: {}", sweep.undefined);
  if (!outcome.accuracy) return lines + "\n";
  const Accuracy& accuracy = *outcome.accuracy;
  lines += fmt::format("\n  worst error: {} ulp, {}\n", judge::worstErrorText(accuracy),
                       accuracy.allowed ? fmt::format("{:g} allowed", *accuracy.allowed) : "no bound");
  if (!accuracy.worstCall.empty()) lines += "  " + accuracy.worstCall + "\n";
  return lines + histogramLines(outcome);
}

}  // namespace clv::sweep
