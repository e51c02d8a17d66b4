// piglit's expected values were written by others, and so check the reference from outside.
#include "runner/source/piglit/piglit.h"

#include <fmt/core.h>
#include <fnmatch.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "reference/frontend/compile.h"
#include "reference/numeric/float_set.h"
#include "reference/numeric/lane_ops.h"
#include "reference/search/search.h"

namespace clv::source {
namespace {

namespace fs = std::filesystem;

TEST(PiglitFormat, EachTestBecomesALaunch) {
  const std::string text = R"(/*!
[config]
build_options: -D N=2  # a comment
require_device_extensions: cl_khr_fp64
kernel_name: k
global_size: 4 0 0
[test]
arg_out: 0 buffer float[2] repeat 0.5 tolerance 3 ulp
arg_in: 1 buffer char3[2] 1 2 -1 \
                          4 5 0x10
[test]
kernel_name: other
dimensions: 2
global_size: 2 3 0
local_size: 1 3 0
!*/
kernel void k() {})";
  ASSERT_TRUE(isPiglitFile(text, "a.cl"));
  EXPECT_FALSE(isPiglitFile("/*! A documentation comment !*/", "a.cl"));
  const PiglitFile file = parsePiglit(text, "a.cl");
  EXPECT_EQ(file.directives.options, (std::vector<std::string>{"-D", "N=2"}));
  EXPECT_EQ(file.directives.features, std::vector<std::string>{"cl_khr_fp64"});
  EXPECT_EQ(formatSpec(file.directives.specsFor("k").at(0)),
            "// clverdict: launch global=4\n// clverdict: arg 0 bytes=a5\n// clverdict: arg 1 "
            "bytes=0102ff0004051000\n");
  EXPECT_EQ(formatSpec(file.directives.specsFor("other").at(0)),
            "// clverdict: launch global=2,3 local=1,3\n");
  const PiglitExpectation& expected = file.tests.at(0).expected.at(0);
  EXPECT_EQ(expected.values, (std::vector<uint64_t>{0x3f000000, 0x3f000000}));
  EXPECT_TRUE(expected.tolerance == 3 && expected.inUlps);
}

TEST(PiglitFormat, AnErrorNamesItsLine) {
  for (const std::string line : {"nonsense", "arg_in: 0", "arg_in: 0 buffer int 1", "arg_in: 0 int2 1",
                                 "arg_in: 0 int x", "arg_in: 0 buffer int[99999999999] repeat 1",
                                 "arg_in: 0 sampler filter_mode", "program_source_file: no-such-file"}) {
    try {
      parsePiglit("[config]\n[test]\n" + line + "\n", "a.program_test");
      ADD_FAILURE() << "accepted: " << line;
    } catch (const DirectiveError& error) {
      EXPECT_TRUE(std::string(error.what()).starts_with("a.program_test:3: ")) << error.what();
    }
  }
}

struct Counts {
  uint64_t launches = 0, inside = 0, tolerated = 0, unpinned = 0;
};

// piglit compares as numbers, so the sign of a zero never counts.
bool withinTolerance(const PiglitExpectation& expected, const Lane& allowed, uint64_t bits) {
  if (!isFloat(expected.type.scalar)) return false;
  const Format format = formatOf(expected.type.scalar);
  const double value = decode(format, bits);
  const double tolerance = expected.tolerance * (expected.inUlps ? ulpAt(format, value) : 1);
  const FloatSet set = floatsOf(format, allowed);
  if (set.hasInterval() && std::abs(std::clamp(value, set.lo, set.hi) - value) <= tolerance) return true;
  return (set.positiveZero || set.negativeZero) && std::abs(value) <= tolerance;
}

Lane allowedAt(const AllowedMemory& memory, const Bytes& initial, uint64_t offset, unsigned size) {
  std::vector<Lane> bytes(size);
  for (unsigned i = 0; i < size; ++i)
    bytes[i] = Lane::exact((memory.exact.empty() ? initial : memory.exact)[offset + i]);
  const auto first = std::partition_point(memory.loose.begin(), memory.loose.end(), [&](const auto& value) {
    return value.offset + bytesOf(value.type) <= offset;
  });
  for (const LooseValue& value : std::span(first, memory.loose.end())) {
    if (value.offset >= offset + size) break;
    const unsigned width = bytesOf(value.type);
    if (value.offset == offset && width == size) return value.allowed;
    for (uint64_t at = std::max(offset, value.offset); at < std::min(offset + size, value.offset + width);
         ++at) {
      bytes[at - offset] = byteOf(value.allowed, width, at - value.offset);
    }
  }
  return fromBytes(bytes);
}

// Each of these gives the first disagreement, or nothing.

std::string compare(const PlannedTrial& planned, const PiglitExpectation& expected, Counts& counts) {
  const uint64_t index = planned.trial.launches[0].arguments.at(expected.argument).view.object;
  const Bytes& initial = planned.trial.memory.at(index).contents;
  const Scalar type = expected.type.scalar;
  for (size_t i = 0; i < expected.values.size(); ++i) {
    const uint64_t offset = (expected.type.lanes == 3 ? i + i / 3 : i) * bytesOf(type);
    if (offset + bytesOf(type) > initial.size()) break;  // beyond all that the kernel touches
    const Lane allowed = allowedAt(planned.allowed[index], initial, offset, bytesOf(type));
    if (allows(allowed, type, expected.values[i])) {
      ++(isPinned(allowed, type) ? counts.inside : counts.unpinned);
    } else if (withinTolerance(expected, allowed, expected.values[i])) {
      ++counts.tolerated;
    } else {
      return fmt::format("value {} of argument {} is expected to be {}; allowed: {}", i, expected.argument,
                         describeBits(type, expected.values[i]), describe(allowed, type));
    }
  }
  return "";
}

std::string check(const ir::Program& program, const Profile& profile, const PiglitTest& test,
                  Counts& counts) {
  const auto kernel = std::find_if(program.kernels.begin(), program.kernels.end(),
                                   [&](const ir::Kernel& one) { return one.name == test.kernel; });
  if (kernel == program.kernels.end()) return "there is no kernel " + test.kernel;
  Plan plan;
  try {
    plan =
        search::findPlan({.program = program, .kernel = *kernel, .profile = profile, .specs = {test.spec}});
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  if (plan.trials.empty()) return plan.reason;
  ++counts.launches;
  for (const PiglitExpectation& expected : test.expected) {
    if (std::string problem = compare(plan.trials[0], expected, counts); !problem.empty()) return problem;
  }
  return "";
}

class Exceptions {
 public:
  Exceptions() {
    std::ifstream stream(EXCEPTIONS);
    for (std::string line; std::getline(stream, line);) {
      if (line.starts_with('?')) {
        uses_[line.substr(1)] = {.isOptional = true};
      } else if (!line.empty() && line[0] != '#') {
        uses_[line] = {};
      }
    }
  }

  void expectListed(const std::string& disagreement) {
    for (auto& [glob, uses] : uses_) {
      if (fnmatch(glob.c_str(), disagreement.c_str(), 0) != 0) continue;
      ++uses.count;
      return;
    }
    ADD_FAILURE() << disagreement;
  }

  unsigned expectEachUsed() const {
    unsigned total = 0;
    for (const auto& [glob, uses] : uses_) {
      EXPECT_TRUE(uses.count > 0 || uses.isOptional) << "no longer an exception: " << glob;
      total += uses.count;
    }
    return total;
  }

 private:
  struct Uses {
    unsigned count = 0;
    bool isOptional = false;
  };
  std::map<std::string, Uses> uses_;
};

void checkFile(const fs::path& path, Exceptions& exceptions, Counts& counts) {
  static const Profile kProfile = everyFeatureProfile();
  std::string text;
  std::getline(std::ifstream(path), text, '\0');
  const PiglitFile file = parsePiglit(text, path);
  if (file.tests.empty()) return;
  const frontend::Compilation compiled =
      frontend::compile({path, file.source, file.directives.options, kProfile});
  const std::string name = path.filename();
  if (compiled.facts.status != frontend::SourceFacts::Status::Valid) {
    exceptions.expectListed(name + ": " + compiled.facts.reason);
    return;
  }
  for (const PiglitTest& test : file.tests) {
    if (test.meantToFail) continue;
    const std::string problem = check(compiled.program, kProfile, test, counts);
    if (!problem.empty()) exceptions.expectListed(fmt::format("{}: {}: {}", name, test.name, problem));
  }
}

TEST(Piglit, ItsExpectedValuesLieInOurSets) {
  if (!fs::is_directory(PIGLIT)) GTEST_SKIP() << "piglit is not installed";
  Exceptions exceptions;
  Counts counts;
  for (const char* folder : {"tests/cl/program", "generated_tests/cl"}) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(fs::path(PIGLIT) / folder)) {
      const fs::path& path = entry.path();
      if (path.extension() == ".cl" || path.extension() == ".program_test")
        checkFile(path, exceptions, counts);
    }
  }
  fmt::print(
      "{} launches, {} exceptions; values: {} in a pinned set, {} within piglit's tolerance of one, {} not "
      "pinned\n",
      counts.launches, exceptions.expectEachUsed(), counts.inside, counts.tolerated, counts.unpinned);
  EXPECT_GT(counts.launches, 3000U);
  EXPECT_GT(counts.inside, counts.unpinned);
}

}  // namespace
}  // namespace clv::source
