#include "runner/device/probes.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

#include "runner/device/probe_kernel.h"

namespace clv::device {
namespace {

constexpr const char* kHealthSource = R"(
kernel void clverdict_probe(global uint *words) { words[1] = words[0] * 3 + 1; }
)";

// A kill from outside says nothing about the device.
bool succeeded(const Answer& answer, Phase phase) {
  const Death* death = std::get_if<Death>(&answer.trouble);
  if (death != nullptr && death->isFromOutside()) throw ProbeFailure{phase, answer};
  return answer.done();
}

// Nothing if the launch fails.
std::optional<Bytes> tryProbe(Driver& driver, const Bytes& contents, uint64_t workItems, double seconds) {
  try {
    return runProbe(driver, contents, workItems, seconds);
  } catch (const ProbeFailure& failure) {
    succeeded(failure.answer, failure.phase);
    return std::nullopt;
  }
}

// Each line reinterprets one 16-byte slot in place, after an addition that keeps it from being a mere copy.
constexpr const char* kAsTypeSource = R"(
#define AS(slot, From, To) *(global To *)(p + slot) = as_##To(*(global From *)(p + slot) + (From)(zero))
kernel void clverdict_probe(global uint4 *p) {
  uchar zero = get_global_id(0);
  AS(0, uint, uchar4);    AS(1, uchar4, uint);   AS(2, uint, ushort2);    AS(3, ushort2, uint);
  AS(4, uint4, uchar16);  AS(5, uchar16, uint4); AS(6, ushort8, float4);  AS(7, uint2, ushort4);
#if !defined(__EMBEDDED_PROFILE__) || defined(cles_khr_int64)
  AS(8, ulong, uint2);    AS(9, uint2, ulong);   AS(10, uchar8, ulong);   AS(11, ulong2, uint4);
#endif
  p[12].x = 0;
})";

bool probeAsType(Driver& driver, double seconds) {
  if (!succeeded(driver.build(kAsTypeSource, {}, seconds), Phase::Build)) return false;
  constexpr size_t kSlotBytes = 16, kSlots = 12;
  Bytes bytes((kSlots + 1) * kSlotBytes);
  std::iota(bytes.begin(), bytes.end(), 1);
  const std::optional<Bytes> after = tryProbe(driver, bytes, 1, seconds);
  std::fill_n(bytes.begin() + kSlots * kSlotBytes, sizeof(uint32_t), 0);  // the sign that the kernel ran
  return after == bytes;
}

constexpr const char* kSubGroupSource = R"(
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
kernel void clverdict_probe(global uint *linear) {
  uint me = get_local_id(0), size = get_max_sub_group_size();
  linear[me] = get_sub_group_id() == me / size && get_sub_group_local_id() == me % size;
})";

bool probeSubGroups(Driver& driver, const Profile& profile, double seconds) {
  const bool hasKhronos = profile.has("cl_khr_subgroups") || profile.has("__opencl_c_subgroups");
  if (!hasKhronos && !profile.has("cl_intel_subgroups")) return false;
  const char* standard = !hasKhronos                              ? "-cl-std=CL1.2"
                         : profile.languageVersions.contains(300) ? "-cl-std=CL3.0"
                                                                  : "-cl-std=CL2.0";
  if (!succeeded(driver.build(kSubGroupSource, {standard}, seconds), Phase::Build)) return false;
  const Answer limits = driver.ask(LimitsRequest{kProbe}, seconds);
  if (!succeeded(limits, Phase::CreateKernel)) return false;
  // Several sub-groups of any likely size, and a short one at the end.
  const uint64_t size =
      std::min({uint64_t{148}, limits.reply.limits.maxGroupSize, profile.maxWorkItemSizes[0]});
  const std::optional<Bytes> linear = tryProbe(driver, Bytes(size * sizeof(uint32_t)), size, seconds);
  for (uint64_t item = 0; linear && item < size; ++item) {
    if (wordAt<uint32_t>(*linear, item) != 1) return false;
  }
  return linear.has_value();
}

std::string smallWork(unsigned number) {
  return "p[get_global_id(0)] = max(p[get_global_id(0)] * " + std::to_string(number + 2) + ", " +
         std::to_string(number) + ");";
}

std::string smallKernels(unsigned count) {
  std::string source;
  for (unsigned i = 0; i < count; ++i)
    source += "kernel void " + (kProbe + std::string(i, '_')) + "(global int *p) { " + smallWork(i) + " }\n";
  return source;
}

std::string fusedKernel(unsigned count) {
  std::string source =
      "kernel void " + std::string(kProbe) + "(global int *p) { switch (get_work_dim() + p[1]) {\n";
  for (unsigned i = 0; i < count; ++i)
    source += "case " + std::to_string(i) + ": " + smallWork(i) + " break;\n";
  return source + "} }\n";
}

// By the CPU time that some small kernels take in each way. Drivers put off much of their compiling until a
// kernel's first launch, which only fusing makes cheaper.
std::optional<Sharing> cheapestSharing(Driver& driver, double seconds) {
  constexpr unsigned kKernels = 16;
  constexpr double kWorthwhile = 0.75;
  double reading = driver.cpuSeconds();
  const auto lap = [&] { return driver.cpuSeconds() - std::exchange(reading, driver.cpuSeconds()); };
  const auto launches = [&] { return tryProbe(driver, Bytes(2 * sizeof(int32_t)), 1, seconds).has_value(); };
  if (!driver.build(smallKernels(kKernels), {}, seconds).done()) return std::nullopt;
  const double buildTogether = lap();
  if (!driver.build(smallKernels(1), {}, seconds).done()) return std::nullopt;
  const double buildAlone = lap();
  if (!launches()) return std::nullopt;
  const double launch = lap(), together = buildTogether + kKernels * launch;
  if (together > kWorthwhile * kKernels * (buildAlone + launch)) return Sharing::None;
  if (!driver.build(fusedKernel(kKernels), {}, seconds).done() || !launches()) return Sharing::Program;
  return lap() <= kWorthwhile * together ? Sharing::Kernel : Sharing::Program;
}

}  // namespace

Sharing probeSharing(Driver& driver, double seconds) {
  // A busy machine can make one round slow, so only two decide against it.
  const Sharing first = cheapestSharing(driver, seconds).value_or(Sharing::Program);
  return first == Sharing::Kernel
             ? first
             : std::max(first, cheapestSharing(driver, seconds).value_or(Sharing::Program));
}

void probeBehaviour(Driver& driver, Profile& profile, double seconds) {
  profile.asTypeKeepsBytes = probeAsType(driver, seconds);
  profile.linearSubGroups = probeSubGroups(driver, profile, seconds);
}

void probeHealth(Driver& driver, double seconds) {
  buildProbe(driver, kHealthSource, {}, seconds);
  const Bytes after = runProbe(driver, {5, 0, 0, 0, 9, 9, 9, 9}, 1, seconds);
  requireSound(after == Bytes{5, 0, 0, 0, 16, 0, 0, 0});
}

std::optional<uint64_t> probeGroupSize(Driver& driver, double seconds) {
  if (!succeeded(driver.build(kHealthSource, {}, seconds), Phase::Build)) return std::nullopt;
  const Answer answer = driver.ask(LimitsRequest{kProbe}, seconds);
  return succeeded(answer, Phase::CreateKernel) ? std::optional(answer.reply.limits.maxGroupSize)
                                                : std::nullopt;
}

}  // namespace clv::device
