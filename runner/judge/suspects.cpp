#include "runner/judge/suspects.h"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "reference/builtins/builtin.h"
#include "runner/base/text.h"

namespace clv::judge {
namespace {

using frontend::Construct;

// From the most telling to the least. Builtins tell more than any.
enum class Rank : uint8_t { Barriers, Layouts, Constructs, Operators };

struct SuspectConstruct {
  Construct construct;
  Rank rank;
  const char* words;
};

constexpr auto kConstructs = std::to_array<SuspectConstruct>({
    {Construct::Barrier, Rank::Barriers, "a barrier"},
    {Construct::BarrierInLoop, Rank::Barriers, "a barrier in a loop"},
    {Construct::BarrierInBranch, Rank::Barriers, "a barrier in a branch"},
    {Construct::BarrierInLoopAndBranch, Rank::Barriers, "a barrier in a loop and a branch"},
    {Construct::ThreeVectors, Rank::Layouts, "3-vectors"},
    {Construct::Atomic, Rank::Constructs, "atomics"},
    {Construct::Loop, Rank::Constructs, "a loop"},
    {Construct::Switch, Rank::Constructs, "a switch"},
    {Construct::Goto, Rank::Constructs, "a goto"},
    {Construct::EarlyReturn, Rank::Constructs, "an early return"},
    {Construct::CallNotInlined, Rank::Constructs, "a call that is not inlined"},
    {Construct::Struct, Rank::Constructs, "a struct"},
    {Construct::Union, Rank::Constructs, "a union"},
    {Construct::Floats, Rank::Constructs, "floats"},
    {Construct::Vectors, Rank::Constructs, "vectors"},
    {Construct::Division, Rank::Operators, "a division"},
    {Construct::Shift, Rank::Operators, "a shift"},
    {Construct::Condition, Rank::Operators, "a condition"},
});

bool isSuspect(std::string_view name) {
  // Nearly every kernel has a plain conversion, so it points at nothing.
  if (name.starts_with("convert_"))
    return name.find("_sat") != std::string_view::npos || name.find("_rt") != std::string_view::npos;
  return name.starts_with("sub_group_") ||
         (name.starts_with("work_group_") && name != "work_group_barrier") ||
         builtins::findBuiltin(name) != nullptr;
}

bool listsWord(std::string_view list, std::string_view word) {
  return (", " + std::string(list) + ", ").find(", " + std::string(word) + ", ") != std::string_view::npos;
}

}  // namespace

std::string familyOf(std::string_view builtin) {
  constexpr std::array<std::string_view, 9> kKin{"sin, cos, tan, sincos",
                                                 "sinpi, cospi, tanpi",
                                                 "half_sin, half_cos, half_tan",
                                                 "sinh, cosh",
                                                 "min, max",
                                                 "add_sat, sub_sat",
                                                 "lgamma, lgamma_r",
                                                 "length, distance",
                                                 "shuffle, shuffle2"};
  for (const std::string_view kin : kKin) {
    if (listsWord(kin, builtin)) return std::string(kin);
  }
  const auto has = [&](std::string_view part) { return builtin.find(part) != std::string_view::npos; };
  if (builtin.starts_with("convert_")) {
    if (has("_sat")) return "convert_*_sat";
    return builtin.starts_with("convert_float") || has("_double") || has("_half")
               ? "convert_* to a float type"
               : "convert_* to an integer type";
  }
  for (const std::string_view stem :
       {"as_", "atomic_compare_exchange", "get_image_", "read_image", "write_image", "vload_half",
        "vloada_half", "vstore_half", "vstorea_half", "vload", "vstore", "sub_group_ballot",
        "sub_group_shuffle"}) {
    if (builtin.starts_with(stem)) return std::string(stem) + "*";
  }
  if (builtin.starts_with("get_") && !has("sub_group")) return "the work-item queries";
  // A collective's reduction and scans share their operation.
  for (const std::string_view form : {"_reduce_", "_inclusive_", "_exclusive_"}) {
    if (!has("_group_") || !has(form)) continue;
    return std::string(builtin.substr(0, builtin.find("_group_"))) + "_group_*_" +
           std::string(builtin.substr(builtin.find(form) + form.size()));
  }
  return std::string(builtin);
}

bool Suspects::includes(const Suspects& others) const {
  return std::includes(families.begin(), families.end(), others.families.begin(), others.families.end()) &&
         std::includes(constructs.begin(), constructs.end(), others.constructs.begin(),
                       others.constructs.end());
}

bool isSmall(const frontend::Traits& traits) {
  constexpr uint64_t kMostStatements = 8;
  return traits.statements <= kMostStatements && !traits.has(Construct::Loop) && !traits.hasBarriers();
}

std::set<std::string> suspectBuiltinsIn(const frontend::Traits& traits) {
  std::set<std::string> builtins = traits.builtins;
  std::erase_if(builtins, [](const std::string& name) { return !isSuspect(name); });
  return builtins;
}

Suspects suspectsIn(const frontend::Traits& traits) {
  Suspects suspects;
  for (const std::string& builtin : suspectBuiltinsIn(traits)) suspects.families.insert(familyOf(builtin));
  for (const SuspectConstruct& each : kConstructs) {
    if (traits.has(each.construct)) suspects.constructs.insert(each.construct);
  }
  return suspects;
}

Suspects chiefSuspectsIn(const frontend::Traits& traits) {
  Suspects chief{.families = suspectsIn(traits).families};
  if (chief.size() > 0) return chief;
  std::optional<Rank> best;
  for (const SuspectConstruct& each : kConstructs) {
    if (!traits.has(each.construct) || each.rank != best.value_or(each.rank)) continue;
    best = each.rank;
    chief.constructs.insert(each.construct);
  }
  if (best != Rank::Barriers) return chief;
  if (traits.has(Construct::EarlyReturn)) {
    chief.constructs.insert(Construct::EarlyReturn);
  } else if (chief.size() > 1) {
    chief.constructs.erase(Construct::Barrier);  // any barrier may have a plain one beside it
  }
  return chief;
}

std::string describe(const Suspects& suspects) {
  std::vector<std::string> names(suspects.families.begin(), suspects.families.end());
  for (const SuspectConstruct& each : kConstructs) {
    if (suspects.constructs.contains(each.construct)) names.emplace_back(each.words);
  }
  std::sort(names.begin(), names.end());
  return names.empty() ? "plain arithmetic" : text::join(names, " + ");
}

}  // namespace clv::judge
