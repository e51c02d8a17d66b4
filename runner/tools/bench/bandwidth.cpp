// bandwidth/
#include <fmt/core.h>

#include <algorithm>

#include "runner/base/text.h"
#include "runner/tools/bench/catalog.h"
#include "runner/tools/bench/operations.h"

namespace clv::bench {
namespace {

constexpr const char* kMoveKernel = "move";
constexpr uint64_t kReads = 16, kWrites = 4;  // by one work-item, or in one of its rounds
// From global memory, by one work-item.
constexpr uint64_t kMostBytesRead = 256;
// Half of the local memory that every full-profile device has.
constexpr uint64_t kTileBytes = 16 << 10;

struct Access {
  ValueType type;
  uint64_t stride = 1;  // in elements, between neighbouring work-items
  uint64_t group = 1;

  uint64_t bytes() const { return uint64_t{4} * type.lanes; }
};

struct Kernel {
  std::string source;
  Repeated method;
  uint64_t accesses = 0;  // by one work-item, or in one of its rounds
};

// `pattern` for each of `count` places, `step` apart.
std::string atEach(uint64_t count, uint64_t step, const std::string& pattern, const char* separator) {
  std::vector<std::string> pieces;
  for (uint64_t i = 0; i < count; ++i) pieces.push_back(fmt::format(fmt::runtime(pattern), i * step));
  return text::join(pieces, separator);
}

std::string sumOfLanes(const std::string& value, ValueType type) {
  return type.lanes == 1 ? value : atEach(type.lanes, 1, value + ".s{:x}", " + ");
}

std::string launchOf(const Access& access) {
  return fmt::format("// clverdict: launch global={0} local={0}\n", access.group);
}

std::string buffer(const char* name, uint64_t count) {
  return fmt::format("// clverdict: arg {} count={} bits=0,1\n", name, count);
}

// Each work-group has a stretch of its own, which its work-items go through side by side.
Kernel overGlobalMemory(const Access& access, uint64_t count, const std::string& buffers,
                        const std::string& outType, const std::string& body) {
  return {fmt::format("{}{}kernel void {}(global {}* out, global const {}* in) {{\n"
                      "  size_t at = get_group_id(0) * {} + get_local_id(0) * {};\n  {}\n}}\n",
                      launchOf(access), buffers, kMoveKernel, outType, nameOf(access.type),
                      access.group * access.stride * count, access.stride, body),
          {.until = Repeated::Until::CachesOverflow, .copiedBuffers = {"in", "out"}},
          count};
}

Kernel globalRead(const Access& access) {
  const uint64_t reads = std::min(kReads, kMostBytesRead / access.bytes());
  const uint64_t step = access.group * access.stride;
  return overGlobalMemory(
      access, reads, buffer("out", access.group) + buffer("in", reads * step), "uint",
      fmt::format("{} sum = {};\n  out[get_global_id(0)] = {};", nameOf(access.type),
                  atEach(reads, step, "in[at + {}]", " + "), sumOfLanes("sum", access.type)));
}

Kernel globalWrite(const Access& access) {
  const uint64_t step = access.group * access.stride;
  Kernel kernel =
      overGlobalMemory(access, kWrites, buffer("out", kWrites * step) + buffer("in", 1), nameOf(access.type),
                       fmt::format("{} value = *in + (uint)get_local_id(0);\n  {}", nameOf(access.type),
                                   atEach(kWrites, step, "out[at + {0}] = value + {0}u;", "\n  ")));
  kernel.method.copiedBuffers = {"out"};
  return kernel;
}

Kernel globalCopy(const Access& access) {
  const uint64_t step = access.group * access.stride;
  Kernel kernel = overGlobalMemory(
      access, kWrites, buffer("out", kWrites * step) + buffer("in", kWrites * step), nameOf(access.type),
      atEach(kWrites, step, nameOf(access.type) + " v{0} = in[at + {0}];", "\n  ") + "\n  " +
          atEach(kWrites, step, "out[at + {0}] = v{0};", "\n  "));
  kernel.accesses *= 2;
  return kernel;
}

// Rounds over a tile. The place moves by `zero`, so that no access can leave the loop.
Kernel overTile(const Access& access, const char* space, const std::string& before, const std::string& round,
                const std::string& after, uint64_t accesses) {
  return {fmt::format("{0}{1}// clverdict: arg zero values=0\n// clverdict: arg rounds values=2\n"
                      "kernel void {2}(global {3}* out, {4} {3}* in, uint zero, uint rounds) {{\n"
                      "  {5}\n  do {{\n    {6}\n    at += zero;\n  }} while (--rounds != 0);\n"
                      "  {7}\n}}\n",
                      launchOf(access), buffer("in", kTileBytes / access.bytes()), kMoveKernel,
                      nameOf(access.type), space, before, round, after),
          {.until = Repeated::Until::DeviceIsBusy, .copiedBuffers = {"out"}, .stepsPerRound = accesses},
          accesses};
}

Kernel tileRead(const Access& access, const char* space, const std::string& tile) {
  const uint64_t half = kTileBytes / access.bytes() / 2;
  return overTile(
      access, space,
      fmt::format("{}\n  uint at = get_local_id(0) * {} % {};\n  {} sum = 0;", tile, access.stride, half,
                  nameOf(access.type)),
      fmt::format("sum = (sum & zero) + {};", atEach(kReads, half / kReads, "(tile + at)[{}]", " + ")),
      "out[get_global_id(0)] = sum;", kReads);
}

Kernel localRead(const Access& access) {
  return tileRead(
      access, "global const",
      fmt::format(
          "local {0} tile[{1}];\n  for (uint i = get_local_id(0); i < {1}; i += {2}) tile[i] = in[i];\n"
          "  barrier(CLK_LOCAL_MEM_FENCE);",
          nameOf(access.type), kTileBytes / access.bytes(), access.group));
}

Kernel constantRead(const Access& access) {
  return tileRead(access, "constant", fmt::format("constant {}* tile = in;", nameOf(access.type)));
}

Kernel localWrite(const Access& wanted) {
  // No two work-items may share a cell, so a wide stride leaves room for fewer.
  Access access = wanted;
  const uint64_t cells = kTileBytes / access.bytes();
  access.group = std::min(access.group, cells / access.stride);
  const uint64_t step = access.group * access.stride, writes = std::min(kReads, cells / step);
  return overTile(
      access, "global const",
      fmt::format("local {0} tile[{1}];\n  const uint own = get_local_id(0) * {2};\n  uint at = own;\n"
                  "  const {0} value = in[own];",
                  nameOf(access.type), cells, access.stride),
      atEach(writes, step, "(tile + at)[{}] = value;", "\n    "),
      fmt::format("barrier(CLK_LOCAL_MEM_FENCE);\n  at = (own + {}) % {};\n  out[get_global_id(0)] = {};",
                  access.stride, step, atEach(writes, step, "tile[at + {}]", " + ")),
      writes);
}

void addKernels(std::vector<Benchmark>& all, const std::string& subject, Kernel (*kernelFor)(const Access&),
                std::initializer_list<uint64_t> strides) {
  constexpr const char* kFeatured =
      "global_read.*_stride1 global_read.uint_stride[28] global_read.uint_stride32 "
      "global_write.uint4_stride1 "
      "global_copy.uint4_stride1 local_read.uint_stride1 local_read.uint_stride32 local_read.uint4_stride1 "
      "local_write.uint4_stride1 constant_read.uint_stride[01]";
  for (const uint8_t lanes : {1, 2, 4, 8, 16}) {
    for (const uint64_t stride : strides) {
      const ValueType type{Scalar::U32, lanes};
      const std::string id = fmt::format("{}.{}_stride{}", subject, nameOf(type), stride),
                        name = "bandwidth/" + id;
      all.push_back(
          {name, isOneOf(id, kFeatured), [=](uint64_t group) {
             const Access access{type, stride, group};
             const Kernel kernel = kernelFor(access);
             Recipe recipe{.timed = generatedCase(name, kMoveKernel, kernel.source), .method = kernel.method};
             const uint64_t workItems = recipe.timed.launches.front().global.front();
             recipe.work = {"bytes", static_cast<double>(workItems * kernel.accesses * access.bytes()),
                            kMillion};
             return recipe;
           }});
    }
  }
}

void addTransfers(std::vector<Benchmark>& all) {
  using enum device::TransferRequest::Way;
  const auto add = [&](const char* subject, device::TransferRequest request) {
    for (const auto& [size, bytes] :
         {std::pair{"64KiB", 64 << 10}, {"4MiB", 4 << 20}, {"128MiB", 128 << 20}}) {
      request.bytes = bytes;
      const Recipe recipe{.method = request, .work = {"bytes", static_cast<double>(bytes), kMillion}};
      all.push_back({fmt::format("bandwidth/{}{}", subject, size), bytes > 4 << 20,
                     [=](uint64_t /*group*/) { return Recipe(recipe); }});
    }
  };
  add("host_to_device.pageable_", {.way = ToDevice});
  add("host_to_device.pinned_", {.way = ToDevice, .pageLocked = true});
  add("device_to_host.pageable_", {.way = ToHost});
  add("device_to_host.pinned_", {.way = ToHost, .pageLocked = true});
  add("device_to_device.", {.way = WithinDevice});
}

}  // namespace

std::vector<Benchmark> bandwidthBenchmarks() {
  std::vector<Benchmark> all;
  addKernels(all, "global_read", globalRead, {1, 2, 4, 8, 16, 32});
  addKernels(all, "global_write", globalWrite, {1, 2, 4, 8, 16, 32});
  addKernels(all, "global_copy", globalCopy, {1, 2, 4, 8, 16, 32});
  addKernels(all, "local_read", localRead, {0, 1, 2, 4, 8, 16, 32});
  addKernels(all, "local_write", localWrite, {1, 2, 4, 8, 16, 32});
  addKernels(all, "constant_read", constantRead, {0, 1, 2, 4, 8, 16, 32});
  addTransfers(all);
  return all;
}

}  // namespace clv::bench
