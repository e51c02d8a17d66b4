#include "runner/judge/severity.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "reference/builtins/builtin.h"
#include "runner/judge/causes.h"

namespace clv::judge {
namespace {

using builtins::Section;
using frontend::Construct;
using frontend::Traits;

constexpr const char* kUlpRule = "Relative Error as ULPs";
constexpr const char* kEdgeCaseRule = "Edge Case Behavior";
constexpr const char* kAtomicRule = "Atomic Functions";
constexpr const char* kImageRule = "Image Read and Write Functions";
constexpr const char* kBarrierRule = "Synchronization Functions";
constexpr const char* kTransferRule = "API, Reading, Writing and Copying Buffer Objects";

// Beyond it, a measured error may as well be a wrong operation, so the symptoms decide.
constexpr double kGrossError = 1000;

Diagnosis ofBreakdown(const Outcome& outcome) {
  const Refusal* refusal = outcome.because<Refusal>();
  const std::string call = refusal != nullptr ? refusal->call : "";
  const Severity beforeLaunch =
      outcome.verdict == Verdict::BuildError || refusal != nullptr ? Severity::Build : Severity::Crash;
  if (outcome.arisesInBuild() || outcome.verdict == Verdict::BuildError)
    return {beforeLaunch, "API, Building Program Executables"};
  if (outcome.phase == Phase::CreateKernel) return {beforeLaunch, "API, Creating Kernel Objects"};
  if (outcome.phase == Phase::Transfer) return {Severity::Crash, kTransferRule};
  if (call == "clSetKernelArg") return {Severity::Build, "API, Setting Kernel Arguments"};
  // An error that comes once the launch is queued is how a GPU crashes.
  return {call == "clEnqueueNDRangeKernel" ? Severity::Build : Severity::Crash, "API, Executing Kernels"};
}

std::set<std::string> builtinsAloneIn(const std::optional<Subject>& generated, const Traits& traits) {
  if (generated && generated->kind == Subject::Kind::Builtins) return {generated->name};
  if (generated || !isSmall(traits) || suspectsIn(traits).families.size() != 1) return {};
  return suspectBuiltinsIn(traits);
}

Severity severityOfSymptoms(const WrongValues& wrong, bool callsBuiltins) {
  size_t near = 0, far = 0;
  for (const WrongValue& each : wrong.first) {
    switch (each.symptom) {
      case Symptom::StrayWrite:
      case Symptom::PrintedText:
      case Symptom::LostInTransfer: return Severity::Miscompile;
      case Symptom::Unwritten:
      case Symptom::OtherValue: ++far; break;
      case Symptom::NearMiss: ++near; break;
      // Plain arithmetic has no edge at which a number turns into a NaN.
      case Symptom::UnexpectedNan: far += callsBuiltins ? 0 : 1; break;
      case Symptom::MissingNan:
      case Symptom::Infinity:
      case Symptom::SignOfZero: break;
    }
  }
  if (far > near && 2 * far >= wrong.first.size()) return Severity::Miscompile;
  return near > 0 ? Severity::Accuracy : Severity::EdgeCase;
}

Severity severityOfValues(const Outcome& outcome, const Traits& traits, bool callsBuiltins,
                          bool testsBuiltin) {
  if (outcome.has(Excuse::Kind::PracticalBound)) return Severity::Accuracy;
  // The contested rules are on the edge cases of builtins, or else on what work-items share.
  if (outcome.has(Excuse::Kind::ContestedRule) &&
      (testsBuiltin || (callsBuiltins && !traits.hasBarriers() && !traits.has(Construct::Atomic))))
    return Severity::EdgeCase;
  const std::optional<Accuracy>& measured = outcome.accuracy;
  if (measured && measured->allowed && !outcome.has(Symptom::StrayWrite)) {
    const bool isBeyond = measured->worst > *measured->allowed;
    if (isBeyond && measured->worst < kGrossError) return Severity::Accuracy;
    if (!isBeyond && measured->wrongNonFinite + measured->wrongEdgeCases > 0) return Severity::EdgeCase;
  }
  return severityOfSymptoms(*outcome.because<WrongValues>(), callsBuiltins);
}

// `min`, `max` and `clamp` are in two sections.
Section sectionOf(const builtins::Builtin& builtin, bool ofFloats) {
  for (const builtins::Signature& signature : builtin.signatures()) {
    if (isFloat(signature.result.scalar) == ofFloats) return declarationOf(builtin, signature).section;
  }
  return builtin.section;
}

const char* ruleOfSection(Section section, Severity severity) {
  switch (section) {
    case Section::Integer: return "Integer Functions";
    case Section::Common: return "Common Functions";
    case Section::Geometric: return "Geometric Functions";
    case Section::Relational: return "Relational Functions";
    case Section::Conversion: return "Explicit Conversions";
    case Section::Vector: return "Miscellaneous Vector Functions";
    case Section::Math: break;
  }
  if (severity == Severity::Accuracy) return kUlpRule;
  return severity == Severity::EdgeCase ? kEdgeCaseRule : "Math Functions";
}

// Null for a name that is no builtin's, such as a pattern's.
const char* ruleOfBuiltin(const std::string& name, Severity severity, bool ofFloats) {
  // The first that fits counts.
  constexpr auto kByPrefix = std::to_array<std::pair<std::string_view, const char*>>({
      {"as_", "Reinterpreting Data as Another Type"},
      {"atom", kAtomicRule},
      {"read_image", kImageRule},
      {"write_image", kImageRule},
      {"get_image_", "Built-in Image Query Functions"},
      {"get_", "Work-Item Functions"},
      {"vload", "Vector Data Load and Store Functions"},
      {"vstore", "Vector Data Load and Store Functions"},
      {"sub_group_", "Sub-Group Functions"},
      {"work_group_barrier", kBarrierRule},
      {"work_group_", "Work-group Collective Functions"},
  });
  for (const auto& [prefix, rule] : kByPrefix) {
    if (name.starts_with(prefix)) return rule;
  }
  const builtins::Builtin* builtin = builtins::findBuiltin(name);
  return builtin != nullptr ? ruleOfSection(sectionOf(*builtin, ofFloats), severity) : nullptr;
}

const char* ruleOfKernel(const Traits& traits, Severity severity, bool callsBuiltins) {
  if (severity == Severity::Accuracy) return kUlpRule;
  if (traits.has(Construct::ImageWrite)) return kImageRule;
  if (severity == Severity::EdgeCase)
    return callsBuiltins ? kEdgeCaseRule : "INF, NaN and Denormalized Numbers";
  if (traits.hasBarriers()) return kBarrierRule;
  return traits.has(Construct::Atomic) ? kAtomicRule : "The OpenCL C Programming Language (C99)";
}

}  // namespace

Diagnosis diagnosisOf(const Record& record, const Traits& traits) {
  const Outcome& outcome = record.result.outcome;
  const std::optional<Subject> generated = subjectOfGenerated(record);
  std::set<std::string> builtins = builtinsAloneIn(generated, traits);
  if (outcome.because<WrongValues>() == nullptr) {
    Diagnosis diagnosis = ofBreakdown(outcome);
    diagnosis.builtins = std::move(builtins);
    return diagnosis;
  }
  if (outcome.has(Symptom::PrintedText)) return {Severity::Miscompile, "printf Format String"};
  if (outcome.has(Symptom::LostInTransfer)) return {Severity::Miscompile, kTransferRule};

  const bool ofFloats = traits.has(Construct::Floats) || outcome.accuracy;
  const auto ruleFor = [&](Severity severity) {
    return builtins.empty() ? nullptr : ruleOfBuiltin(*builtins.begin(), severity, ofFloats);
  };
  const bool testsBuiltin = ruleFor(Severity::Miscompile) != nullptr;
  const bool callsBuiltins =
      testsBuiltin || !suspectBuiltinsIn(traits).empty() || traits.has(Construct::ImageWrite);
  const Severity severity = severityOfValues(outcome, traits, callsBuiltins, testsBuiltin);
  if (testsBuiltin) return {severity, ruleFor(severity), builtins};
  const bool testsOperator = generated && generated->kind == Subject::Kind::Operator;
  return {severity, testsOperator && severity == Severity::Miscompile
                        ? "Operators"
                        : ruleOfKernel(traits, severity, callsBuiltins)};
}

}  // namespace clv::judge
