// Runs a kernel on the machine. `in[i]` holds i, `fin[i]` holds i + 0.5, and the outputs start as zeros.
#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <memory>
#include <string>

#include "reference/frontend/compile.h"
#include "reference/numeric/lane_ops.h"
#include "tests/reference/machine/both_paths.h"

namespace clv::machine {

struct Shape {
  uint64_t global = 1, local = 1;
  uint32_t subGroup = 0;
};

class KernelRun {
 public:
  // The body is on line 2; `prelude`, on line 1, may define types and functions.
  explicit KernelRun(const std::string& body, Shape shape = {}, const std::string& prelude = "",
                     const std::vector<std::string>& options = {}, Waivers waivers = {}) {
    const std::string source =
        prelude +
        " kernel void k(global int* out, global float* fout, global const int* in, "
        "global const float* fin) { size_t g = get_global_id(0), l = get_local_id(0);\n" +
        body + "\n}\n";
    compilation_ = frontend::compile({"test.cl", source, options, everyFeatureProfile()});
    if (compilation_.facts.status != frontend::SourceFacts::Status::Valid)
      throw std::invalid_argument(compilation_.facts.diagnostics);
    compilation_.program.floats.waivers = waivers;
    const PreparedKernel kernel(compilation_.program, compilation_.program.kernels.front());
    BothPaths paths(
        kernel, {.range = {1, {shape.global, 1, 1}, {shape.local, 1, 1}},
                 .memory = {buffer(0, 0), buffer(0.0F, 0.0F), input(buffer(0, 1)), input(buffer(0.5F, 1.0F))},
                 .arguments = {{.view = {0}}, {.view = {1}}, {.view = {2}}, {.view = {3}}},
                 .subGroupSize = shape.subGroup,
                 .asTypeKeepsBytes = true,
                 .stepBudget = 200'000});
    EXPECT_EQ(paths.difference(), "") << body;
    execution = std::move(paths.alone);
    stepsInWarps = paths.inWarps.stepsInWarps;
  }

  // The name of the problem, or "defined".
  std::string outcome() const {
    if (execution.finding) return std::string(nameOf(execution.finding->problem));
    return execution.sameValueRace || execution.localFenceRace ? "data race" : "defined";
  }
  Lane out(uint64_t index) { return execution.memory[0].storage.load(index * 4, 4); }
  Lane fout(uint64_t index) { return execution.memory[1].storage.load(index * 4, 4); }
  bool allowsInt(uint64_t index, int value) {
    return allows(out(index), Scalar::I32, static_cast<uint32_t>(value));
  }
  bool allowsFloat(uint64_t index, float value) {
    return allows(fout(index), Scalar::F32, std::bit_cast<uint32_t>(value));
  }
  int64_t exactInt(uint64_t index) {
    EXPECT_EQ(outcome(), "defined") << execution.finding->message;
    EXPECT_TRUE(out(index).isExact()) << describe(out(index), Scalar::I32);
    return signExtend(out(index).bits, 32);
  }
  uint32_t lineOf(LocationId location) const { return compilation_.program.locations[location].line; }

  Execution execution;
  uint64_t stepsInWarps = 0;  // of a second run, which must agree with that one

 private:
  template <typename T>
  static MemoryObject buffer(T first, T step) {
    const auto contents = [=](uint64_t offset, std::span<uint8_t> bytes) {
      for (uint64_t at = 0; at < bytes.size(); at += sizeof(T)) {
        const uint64_t index = (offset + at) / sizeof(T);
        const T value = first + step * static_cast<T>(index);
        std::memcpy(&bytes[at], &value, sizeof value);
      }
    };
    return {.contents = contents, .size = 4096};
  }

  static MemoryObject input(MemoryObject object) {
    object.isOnlyRead = true;
    return object;
  }

  frontend::Compilation compilation_;
};

// 1 or 2, as a driver pleases: float division is not exact.
inline const std::string kUndecided = "int u = (int)(fin[1] * 4.0f / 3.0f);";

}  // namespace clv::machine
