// A trial for each kind of buffer argument, and one with a null local size, for the driver's worker and the
// reproducers to run.
#pragma once

#include <cstring>
#include <numeric>
#include <ostream>
#include <string>
#include <vector>

#include "reference/plan/plan.h"

namespace clv::view_cases {

inline const std::string kOclgrind = "/usr/lib/oclgrind/liboclgrind-rt-icd.so", kPocl = "libpocl.so.2";

inline const std::string kSource = R"(#define X get_global_id(0)
kernel void add(global int* out, global const int* a, global const int* b) { out[X] = a[X] + (b ? b[X] : 1000); }
kernel void halves(global const int* restrict x, global int* y) { y[4 + X] = x[X]; }
kernel void twice(global int* a, global int* b) { a[X] += 100; b[X] += a == b ? 100 : 0; }
)";

// Each object starts as the ints from 0 to 127.
struct Case {
  std::string name;
  Launch launch;
  uint32_t written = 0;  // the index in the first object of the four ints that change
  std::vector<int32_t> results;

  PlannedTrial planned() const {
    std::vector<int32_t> ints(128);
    std::iota(ints.begin(), ints.end(), 0);
    Bytes initial(ints.size() * 4);
    std::memcpy(initial.data(), ints.data(), initial.size());
    Bytes after = initial;
    std::memcpy(&after[written * 4], results.data(), 16);
    const ir::Layout element{
        .typeName = "int", .size = 4, .alignment = 4, .fields = {{.scalar = Scalar::I32}}};
    return {.trial = {.memory = {{initial}, {initial}}, .launches = {launch}},
            .allowed = {{.name = "first",
                         .element = element,
                         .exact = after,
                         .written = {{written * 4, written * 4 + 16}}},
                        {.name = "second", .element = element}}};
  }

  friend std::ostream& operator<<(std::ostream& stream, const Case& each) { return stream << each.name; }
};

inline Launch launchOf(const std::string& kernel, const std::vector<View>& views) {
  Launch launch{.kernel = kernel, .range = {.global = {4, 1, 1}, .local = {2, 1, 1}}};
  for (const View& view : views) launch.arguments.push_back({.kind = Argument::Kind::Memory, .view = view});
  return launch;
}

inline std::vector<Case> all() {
  const View first = View::whole(0), second = View::whole(1);
  Launch nullLocal = launchOf("add", {first, second, View::null()});
  nullLocal.localIsNull = true;
  nullLocal.range.local[0] = 3;  // which a driver would refuse
  return {
      {"SubBuffers", launchOf("add", {{0, 128, 16}, {0, 256, 16}, {1, 384, 16}}), 32, {160, 162, 164, 166}},
      {"OverlappingViews", launchOf("add", {first, second, {1, 128, 256}}), 0, {32, 34, 36, 38}},
      {"EqualViews", launchOf("twice", {{0, 128, 16}, {0, 128, 16}}), 32, {232, 233, 234, 235}},
      {"SharedRestrict", launchOf("halves", {first, first}), 4, {0, 1, 2, 3}},
      {"NullBuffer", launchOf("add", {first, second, View::null()}), 0, {1000, 1001, 1002, 1003}},
      {"NullLocalSize", nullLocal, 0, {1000, 1001, 1002, 1003}}};
}

}  // namespace clv::view_cases
