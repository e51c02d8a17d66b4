// overhead/
#include <fmt/core.h>

#include <algorithm>

#include "runner/tools/bench/catalog.h"

namespace clv::bench {
namespace {

constexpr const char* kWorkKernel = "work";
constexpr uint64_t kBatch = 64, kAtomicsPerRound = 2, kBarriersPerRound = 2;

constexpr const char* kSmallKernel = R"(kernel void work(global uint* out) { out[get_global_id(0)] = 7; }
)";

constexpr const char* kMathKernel = R"(// clverdict: arg in range=1.125,1.875
kernel void work(global float4* out, global const float4* in) {
  size_t i = get_global_id(0);
  float4 x = in[i];
  out[i] = pow(x, x.yzwx) + exp(x) * sin(x) + log(x + 1) / sqrt(x) + atan2(x, x.wzyx) + cbrt(x);
}
)";

constexpr const char* kBarrierKernel = R"(kernel void work(global uint* out, global const uint* in) {
  local uint cells[16];
  uint me = get_local_id(0), sum = in[get_global_id(0)];
  for (uint gap = 1; gap < get_local_size(0); gap *= 2) {
    cells[me] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me >= gap) sum += cells[me - gap];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = sum;
}
)";

// Each value goes to the neighbour and comes back, so neither barrier can be left out. The second launch
// changes it on the way, which shows every round.
constexpr const char* kBarrierChain = R"(// clverdict: launch global={group} local={group}
// clverdict: arg step values=0
// clverdict: arg rounds values=2
// clverdict: launch global={group} local={group}
// clverdict: arg step values=3
// clverdict: arg rounds values=5
kernel void work(global uint* out, global uint* board, global const uint* in, uint step, uint rounds) {{
  {cells};
  uint me = get_local_id(0), value = in[me];
  do {{
    cells[me] = value;
    barrier({fence});
    value = cells[me ^ 1] + step;
    barrier({fence});
  }} while (--rounds != 0);
  out[me] = value;
}}
)";

// What is added is taken away again, but not in the second launch, which shows that no update is lost.
// A compiler that knew the work-items to share an address would merge their updates.
constexpr const char* kAtomicChain = R"(// clverdict: launch global={group} local={group}
// clverdict: arg apart values={apart}
// clverdict: arg undo values=-1
// clverdict: arg rounds values=2
// clverdict: launch global={two_groups} local={group}
// clverdict: arg apart values={apart}
// clverdict: arg undo values=5
// clverdict: arg rounds values=3
kernel void work(global uint* out, global uint* counters, global const uint* in, uint apart, int undo,
                 uint rounds) {{
  local uint cells[{group}];
  uint me = get_local_id(0), amount = in[me];
  cells[me] = amount;
  barrier(CLK_LOCAL_MEM_FENCE);
  do {{
    atomic_add({place}, amount);
    atomic_add({place}, amount * undo);
  }} while (--rounds != 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = cells[me];
}}
)";

Benchmark launches(const std::string& name, uint64_t count) {
  const std::string source = fmt::format(
      "// clverdict: sequence {0}\n// clverdict: buffer out count=1\n// clverdict: repeat launch=1,{1}\n"
      "// clverdict: step {0} global=1 local=1\n// clverdict: end\n{2}",
      kWorkKernel, count, kSmallKernel);
  return {name, true, [=](uint64_t /*group*/) {
            return Recipe{.timed = generatedCase(name, kWorkKernel, source),
                          .method = Repeated{.countsQueueing = true},
                          .work = {"launches", static_cast<double>(count), 1}};
          }};
}

Benchmark barriers(const std::string& space, uint64_t group, bool featured) {
  const std::string name = fmt::format("overhead/barrier.{}_{}", space, group);
  const bool isLocal = space == "local";
  const std::string source = fmt::format(
      fmt::runtime(kBarrierChain), fmt::arg("group", group),
      fmt::arg("cells", isLocal ? fmt::format("local uint cells[{}]", group) : "global uint* cells = board"),
      fmt::arg("fence", isLocal ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE"));
  return {name, featured, [=](uint64_t /*group*/) {
            return Recipe{.timed = generatedCase(name, kWorkKernel, source),
                          .method = Repeated{.stepsPerRound = kBarriersPerRound},
                          .work = {"barriers", kBarriersPerRound, 1}};
          }};
}

Benchmark atomics(const std::string& space, const std::string& contention) {
  const std::string name = fmt::format("overhead/atomic.{}_{}", space, contention);
  const char* place = space == "local" ? "cells + me * apart" : "counters + get_global_id(0) * apart";
  const int apart = contention == "uncontended" ? 1 : 0;
  Repeated method{Repeated::Until::DeviceIsBusy, {"out"}, kAtomicsPerRound};
  if (space == "global" && apart == 1) method.copiedBuffers.insert("counters");
  return {name, true, [=](uint64_t group) {
            const std::string source = fmt::format(fmt::runtime(kAtomicChain), fmt::arg("group", group),
                                                   fmt::arg("two_groups", 2 * group),
                                                   fmt::arg("place", place), fmt::arg("apart", apart));
            return Recipe{.timed = generatedCase(name, kWorkKernel, source),
                          .method = method,
                          .work = {"atomics", static_cast<double>(group * kAtomicsPerRound), kMillion}};
          }};
}

Benchmark builds(const std::string& variant, const char* kernel, bool featured) {
  const std::string name = "overhead/build." + variant;
  const std::string source = std::string("// clverdict: launch global=64 local=16\n") + kernel;
  return {name, featured, [=](uint64_t /*group*/) {
            return Recipe{
                .timed = generatedCase(name, kWorkKernel, source), .method = Rebuilt{}, .work = {"builds"}};
          }};
}

}  // namespace

std::vector<Benchmark> overheadBenchmarks() {
  return {launches("overhead/launch.single", 1),
          launches("overhead/launch.batch", kBatch),
          barriers("local", 32, true),
          barriers("local", 64, false),
          barriers("local", 256, true),
          barriers("global", 32, false),
          barriers("global", 64, false),
          barriers("global", 256, true),
          atomics("global", "contended"),
          atomics("global", "uncontended"),
          atomics("local", "contended"),
          atomics("local", "uncontended"),
          builds("small", kSmallKernel, true),
          builds("math", kMathKernel, true),
          builds("barriers", kBarrierKernel, false)};
}

}  // namespace clv::bench
