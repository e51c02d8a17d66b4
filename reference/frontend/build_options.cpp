#include "reference/frontend/build_options.h"
#include "reference/program/default_version.h"

namespace clv::frontend {
namespace {

void setVersion(BuildOptions& options, const std::string& word) {
  options.leavesVersionToDriver = word == kDefaultVersionOption;
  if (options.leavesVersionToDriver) return options.languageVersion.reset();
  if (word.starts_with("-cl-std=CLC++")) {
    options.cxxOption = word;
    return;
  }
  for (int version : {100, 110, 120, 200, 300, 310}) {
    if (word != "-cl-std=CL" + versionText(version)) continue;
    options.languageVersion = version;
    return;
  }
  options.error = "'" + word + "' names no version of OpenCL C";
}

// Options that relax arithmetic stay away from Clang: the allowed sets account for them.
bool setFlag(BuildOptions& options, const std::string& word) {
  const bool fast = word == "-cl-fast-relaxed-math";
  if (fast || word == "-cl-unsafe-math-optimizations") {
    options.unsafeMath = options.noSignedZeros = options.madEnable = options.denormsAreZero = true;
    options.finiteOnly |= fast;
    if (fast) options.forClang.emplace_back("-D__FAST_RELAXED_MATH__=1");
  } else if (word == "-cl-finite-math-only") {
    options.finiteOnly = true;
  } else if (word == "-cl-no-signed-zeros") {
    options.noSignedZeros = true;
  } else if (word == "-cl-mad-enable") {
    options.madEnable = true;
  } else if (word == "-cl-denorms-are-zero") {
    options.denormsAreZero = true;
  } else if (word == "-cl-fp32-correctly-rounded-divide-sqrt") {
    options.correctlyRoundedDivideSqrt = true;
  } else if (word == "-cl-uniform-work-group-size") {
    options.uniformGroups = true;
  } else if (word == "-cl-single-precision-constant") {
    options.forClang.push_back(word);
  } else if (word == "-Werror") {
    options.notPortable = "-Werror lets any warning of the driver's fail the build";
  } else {
    return word == "-cl-opt-disable" || word == "-cl-kernel-arg-info" || word == "-w";
  }
  return true;
}

// Of the options that not every driver knows. -Wp, and its kin pass on others.
bool leavesMeaningAlone(const std::string& word) {
  static const std::set<std::string> kHarmless{
      "-O0", "-O1", "-O2", "-O3", "-g", "-cl-no-subgroup-ifp", "-cl-nv-verbose", "-cl-strict-aliasing"};
  return kHarmless.contains(word) || (word.starts_with("-W") && word.find(',') == std::string::npos);
}

void addPreprocessorOption(BuildOptions& options, const std::string& flag, const std::string& value) {
  options.forClang.push_back(flag);
  options.forClang.push_back(value);
  if (flag == "-D") options.definedMacros.insert(value.substr(0, value.find_first_of("=(")));
}

}  // namespace

BuildOptions parseBuildOptions(const std::vector<std::string>& words) {
  BuildOptions options;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word.empty()) continue;
    if (word.starts_with("-cl-std=")) {
      setVersion(options, word);
      continue;
    }
    options.forDriver.push_back(word);
    if (word == "-D" || word == "-I") {
      if (++i == words.size()) {
        options.error = "'" + word + "' lacks its value";
        break;
      }
      options.forDriver.push_back(words[i]);
      addPreprocessorOption(options, word, words[i]);
    } else if (word.starts_with("-D") || word.starts_with("-I")) {
      addPreprocessorOption(options, word.substr(0, 2), word.substr(2));
    } else if (!setFlag(options, word)) {
      options.notPortable = "not every driver knows the option '" + word + "'";
      if (!leavesMeaningAlone(word)) options.unmodelled = "the option '" + word + "' is not standard";
    }
  }
  return options;
}

FloatMode floatMode(const Profile& profile, const BuildOptions& options, int languageVersion) {
  FloatMode mode = profile.floats;
  for (FormatSupport* format : {&mode.f32, &mode.f64}) format->mayFlush |= options.denormsAreZero;
  mode.madEnable |= options.madEnable;
  mode.noSignedZeros |= options.noSignedZeros;
  mode.finiteOnly |= options.finiteOnly;
  mode.unsafeMath |= options.unsafeMath;
  mode.correctlyRoundedDivideSqrt = options.correctlyRoundedDivideSqrt && !options.unsafeMath;
  mode.languageVersion = languageVersion;
  return mode;
}

std::string versionText(int languageVersion) {
  return std::to_string(languageVersion / 100) + "." + std::to_string(languageVersion / 10 % 10);
}

}  // namespace clv::frontend
