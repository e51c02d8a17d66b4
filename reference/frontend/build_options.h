// The options of clBuildProgram, sorted by who must know them.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reference/numeric/format.h"
#include "reference/program/profile.h"

namespace clv::frontend {

struct BuildOptions {
  std::optional<int> languageVersion;
  bool leavesVersionToDriver = false;
  std::string cxxOption;  // a -cl-std that asks for C++ for OpenCL
  std::vector<std::string> forClang;
  std::vector<std::string> forDriver;  // all but -cl-std
  std::set<std::string> definedMacros;

  bool denormsAreZero = false;
  bool madEnable = false;
  bool noSignedZeros = false;
  bool finiteOnly = false;
  bool unsafeMath = false;
  bool correctlyRoundedDivideSqrt = false;
  bool uniformGroups = false;

  std::string error;        // why no driver takes these options
  std::string notPortable;  // why a driver may refuse them, or a valid source built with them
  std::string unmodelled;   // why they may make it another program than ours
};

BuildOptions parseBuildOptions(const std::vector<std::string>& words);

FloatMode floatMode(const Profile& profile, const BuildOptions& options, int languageVersion);

// "1.2" for 120.
std::string versionText(int languageVersion);

}  // namespace clv::frontend
