#include "runner/report/claims.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>

#include "reference/plan/language_version.h"
#include "runner/base/text.h"
#include "runner/store/benchmark_file.h"

namespace clv::report {
namespace {

constexpr int kUsualVersion = 120;

std::string claimOfVersion(int version) {
  return fmt::format("OpenCL C {}.{}", version / 100, version / 10 % 10);
}

// "CL2.0", with or without the option before it.
std::optional<int> versionIn(std::string_view word) {
  if (word.starts_with("-cl-std=")) word.remove_prefix(word.find('=') + 1);
  return languageVersionNamed(word);
}

// Where the record does not say, as in a folder of the first release, the least that it can have been built
// as.
std::optional<int> versionOf(const Record& record, const Profile& profile) {
  const Outcome& outcome = record.result.outcome;
  std::vector<std::string> words = text::splitOptions(outcome.details.options);
  words.insert(words.end(), outcome.trace.uses.begin(), outcome.trace.uses.end());
  if (record.program)
    words.insert(words.end(), record.program->options.rbegin(), record.program->options.rend());
  for (const std::string& word : words) {
    if (const std::optional<int> version = versionIn(word)) return version;
  }
  int least = kUsualVersion;
  for (const std::string& feature : record.program ? record.program->features : std::vector<std::string>{})
    least = std::max(least, versionIn(feature).value_or(0));
  const auto found = profile.languageVersions.lower_bound(least);
  return found == profile.languageVersions.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

bool comesBefore(const std::string& claim, const std::string& other) {
  const auto placeOf = [](const std::string& name) {
    const int kind = name.starts_with("OpenCL C ") ? 0
                     : name.starts_with("__")      ? 1
                     : name.starts_with("cl_khr_") ? 2
                                                   : 3;
    return std::pair<int, std::string_view>(kind, name);
  };
  return placeOf(claim) < placeOf(other);
}

std::vector<std::string> claimsOf(const Device& device) {
  if (store::isSketch(device.description)) return {};
  const Profile& profile = device.description.profile;
  std::vector<std::string> claims(profile.features.begin(), profile.features.end());
  for (const int version : profile.languageVersions) claims.push_back(claimOfVersion(version));
  std::sort(claims.begin(), claims.end(), comesBefore);
  return claims;
}

std::vector<size_t> claimsTestedBy(const Record& record, const Device& device,
                                   const std::vector<std::string>& claims) {
  // OpenCL C 3.0 gave these extensions a second name.
  constexpr auto kSynonyms = std::to_array<std::pair<const char*, const char*>>(
      {{"cl_khr_fp64", "__opencl_c_fp64"},
       {"cl_khr_subgroups", "__opencl_c_subgroups"},
       {"cl_khr_3d_image_writes", "__opencl_c_3d_image_writes"},
       {"cles_khr_int64", "__opencl_c_int64"}});
  const Outcome& outcome = record.result.outcome;
  if (outcome.verdict != Verdict::Pass && !outcome.isFaultOrWarning()) return {};
  std::set<std::string> tested = outcome.trace.uses;
  if (record.program) tested.insert(record.program->features.begin(), record.program->features.end());
  if (const std::optional<int> version = versionOf(record, device.description.profile))
    tested.insert(claimOfVersion(*version));
  for (const auto& [extension, feature] : kSynonyms) {
    if (tested.contains(extension) || tested.contains(feature)) tested.insert({extension, feature});
  }
  std::vector<size_t> places;
  for (size_t place = 0; place < claims.size(); ++place) {
    if (tested.contains(claims[place])) places.push_back(place);
  }
  return places;
}

}  // namespace clv::report
