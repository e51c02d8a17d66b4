// Drivers have code of their own for each float type, for vectors, and for the narrowest and the widest
// integers. So a builtin gets the fewest cases that have each of those *aspects*, and each other word of its
// variants. Ties go by a hash, which spreads the subset over the remaining types and widths.
#include "runner/source/templates/quick.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <optional>

#include "runner/base/digest.h"
#include "runner/base/text.h"

namespace clv::source {
namespace {

constexpr size_t kMostCasesOfBuiltin = 12;

const RE2& typePattern() {
  static const RE2 kType("(u?(?:char|short|int|long)|half|float|double)(\\d*)");
  return kType;
}

// Sections that are slow to compile, or that repeat others, get one case for every so many subjects.
std::optional<size_t> subjectsForOneCase(const std::string& section) {
  static const std::map<std::string, size_t> kSampled{
      {"workgroup", 4}, {"primitives", 4}, {"skeletons", 4}, {"polybench", 4}, {"relaxed", 1},
      {"control", 3},   {"constant", 32},  {"narrow", 32},   {"version", 1},   {"image_format", 1}};
  const auto found = kSampled.find(section);
  return found == kSampled.end() ? std::nullopt : std::optional(found->second);
}

// Those that differ only in a type or a width in their name are one: `convert_T_sat`, `vloadN`. So are all of
// an extension that few devices have.
std::string familyOf(const templates::Instance& one) {
  static const RE2 kTypeInName("^(convert|as)_[a-z]+\\d*"),
      kWidthInName("^(v(?:load|store)a?(?:_half)?)\\d+");
  std::string subject = one.subject();
  if (subject.find("intel_sub") != std::string::npos) return "cl_intel_subgroups";
  if (one.section() == "float_atomic") return "cl_ext_float_atomics";
  RE2::Replace(&subject, kTypeInName, "\\1") || RE2::Replace(&subject, kWidthInName, "\\1");
  return one.section() + "/" + subject;
}

std::string aspectOfType(const std::string& scalar, bool isVector) {
  if (scalar == "float" || scalar == "char") return scalar + (isVector ? " vector" : "");
  return scalar == "half" || scalar == "double" || scalar == "long" ? scalar : "integer";
}

std::set<std::string> aspectsOf(const templates::Instance& one) {
  std::set<std::string> aspects;
  std::string scalar, width, types;
  if (RE2::PartialMatch(one.subject(), typePattern(), &scalar) && one.section() == "conversion")
    types = aspectOfType(scalar, false) + " from ";
  const size_t dot = one.id.find('.');
  std::optional<bool> firstIsVector;
  for (const std::string& word : text::split(dot == std::string::npos ? "" : one.id.substr(dot + 1), "_")) {
    if (!RE2::FullMatch(word, typePattern(), &scalar, &width)) {
      aspects.insert(word);
    } else if (!firstIsVector) {
      firstIsVector = !width.empty();
      aspects.insert(types + aspectOfType(scalar, types.empty() && *firstIsVector));
    } else if (*firstIsVector && width.empty()) {
      aspects.insert("vector with scalar");
    }
  }
  aspects.erase("char vector");
  return aspects;
}

struct Candidate {
  std::string hash;
  const templates::Instance* instance;
  std::set<std::string> aspects;
};

void takeCovering(std::vector<Candidate> candidates, size_t most, std::set<std::string>& ids) {
  // Most devices can run a case that needs few features.
  std::ranges::sort(candidates, {}, [](const Candidate& each) {
    return std::pair(each.instance->features.size(), each.hash);
  });
  for (size_t taken = 0; taken < most; ++taken) {
    const auto best =
        most == 1 ? candidates.begin() : std::ranges::max_element(candidates, {}, [](const Candidate& each) {
          return each.aspects.size();
        });
    if (taken > 0 && best->aspects.empty()) return;
    ids.insert(best->instance->id);
    for (const std::string& aspect : std::set(best->aspects)) {
      for (Candidate& each : candidates) each.aspects.erase(aspect);
    }
  }
}

void addMissingSubjects(const std::vector<templates::Instance>& cases, std::set<std::string>& ids) {
  std::map<std::string, std::vector<Candidate>> missing;
  const auto subjectOf = [](const std::string& id) { return id.substr(0, id.find('.')); };
  for (const templates::Instance& one : cases) missing[subjectOf(one.id)].push_back({hashOf(one.id), &one});
  for (const std::string& id : ids) missing.erase(subjectOf(id));
  for (const auto& [subject, candidates] : missing) takeCovering(candidates, 1, ids);
}

}  // namespace

std::set<std::string> quickIdsOf(const std::vector<templates::Instance>& cases, bool isFiltered) {
  std::map<std::string, std::vector<Candidate>> families;
  for (const templates::Instance& one : cases)
    families[familyOf(one)].push_back({hashOf(one.id), &one, aspectsOf(one)});
  std::set<std::string> ids;
  std::map<size_t, size_t> subjectsSeen;  // sections of one rate take turns
  for (const auto& [name, candidates] : families) {
    const std::optional<size_t> rate = subjectsForOneCase(candidates.front().instance->section());
    if (rate && subjectsSeen[*rate]++ % *rate != 0) continue;
    takeCovering(candidates, rate ? 1 : kMostCasesOfBuiltin, ids);
  }
  if (isFiltered) addMissingSubjects(cases, ids);
  return ids;
}

}  // namespace clv::source
