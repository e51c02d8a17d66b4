#include "runner/device/probes.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <numeric>
#include <span>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "runner/base/text.h"
#include "runner/model/wording.h"

namespace clv::device {
namespace {

constexpr const char* kProbe = "clverdict_probe";

// Runs the built probe on one buffer, as a single work-group.
std::optional<Bytes> runProbe(Driver& driver, const Bytes& contents, uint64_t workItems, double seconds) {
  const NDRange range{.global = {workItems, 1, 1}, .local = {workItems, 1, 1}};
  Answer answer = driver.run(
      {.memory = {{contents}}, .launches = {{kProbe, range, {{.kind = Argument::Kind::Memory}}}}}, seconds);
  if (answer.done()) return std::move(answer.reply.memory.at(0));
  driver.replaceWorker();
  return std::nullopt;
}

template <class Word>
Word wordAt(const Bytes& bytes, size_t index) {
  Word word = 0;
  std::memcpy(&word, bytes.data() + index * sizeof word, sizeof word);
  return word;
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
  const Answer built = driver.build(kAsTypeSource, {}, seconds);
  if (built.reply.refusal && built.reply.refusal->beforeAnyProgram)
    throw std::runtime_error("the device cannot be opened: " + reasonOf({.why = built.trouble}));
  if (!built.done()) return false;
  constexpr size_t kSlotBytes = 16, kSlots = 12;
  Bytes bytes((kSlots + 1) * kSlotBytes);
  std::iota(bytes.begin(), bytes.end(), 1);
  const std::optional<Bytes> after = runProbe(driver, bytes, 1, seconds);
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
  if (!profile.has("cl_khr_subgroups") && !profile.has("__opencl_c_subgroups")) return false;
  const char* standard = profile.languageVersions.contains(300) ? "-cl-std=CL3.0" : "-cl-std=CL2.0";
  if (!driver.build(kSubGroupSource, {standard}, seconds).done()) return false;
  const Answer limits = driver.limits({kProbe}, seconds);
  if (!limits.done()) return false;
  // Several sub-groups of any likely size, and a short one at the end.
  const uint64_t size =
      std::min({uint64_t{148}, limits.reply.limits.maxGroupSize, profile.maxWorkItemSizes[0]});
  const std::optional<Bytes> linear = runProbe(driver, Bytes(size * sizeof(uint32_t)), size, seconds);
  for (uint64_t item = 0; linear && item < size; ++item) {
    if (wordAt<uint32_t>(*linear, item) != 1) return false;
  }
  return linear.has_value();
}

// Each macro gets a slot: a mark if it is defined, then as much of its expansion as fits.
constexpr size_t kExpansionBytes = 128;

constexpr const char* kExpansionMacros = R"(
#define CLVERDICT_QUOTE(x) #x
#define CLVERDICT_TEXT(x) "=" CLVERDICT_QUOTE(x)
#define CLVERDICT_COPY(text) for (uint i = 0; i < sizeof text && i < CLVERDICT_SLOT - 1; ++i) out[i] = text[i]
)";

std::string expansionSource(const std::set<std::string>& names) {
  std::ostringstream texts, body;
  for (const std::string& name : names) {
    texts << "#ifdef " << name << "\nconstant char clverdict_" << name << "[] = CLVERDICT_TEXT(" << name
          << ");\n#endif\n";
    body << "#ifdef " << name << "\n  CLVERDICT_COPY(clverdict_" << name
         << ");\n#endif\n  out += CLVERDICT_SLOT;\n";
  }
  return "#define CLVERDICT_SLOT " + std::to_string(kExpansionBytes) + kExpansionMacros + texts.str() +
         "kernel void clverdict_probe(global char *out) {\n" + body.str() + "  *out = 1;\n}\n";
}

// Integer literals and operators only.
bool isIntegerExpression(const std::string& expansion) {
  const std::vector<std::string> operands = text::split(expansion, " ()+-*/<>|&~^");
  return !operands.empty() && expansion.size() < kExpansionBytes - 2 &&
         std::all_of(operands.begin(), operands.end(), [](const std::string& operand) {
           char* suffix = nullptr;
           std::strtoull(operand.c_str(), &suffix, 0);
           return suffix != operand.c_str() && std::strspn(suffix, "uUlL") == std::strlen(suffix);
         });
}

bool isPlainDecimal(const std::string& expansion) {
  return expansion.find_first_not_of("0123456789") == std::string::npos &&
         (expansion == "0" || expansion[0] != '0');
}

bool isExpression(const std::string& name) { return name.starts_with('('); }

// Has the device work out the value of each of these expressions. One that it refuses gets none.
bool evaluate(Driver& driver, std::span<const std::string> names, const std::vector<std::string>& options,
              double seconds, MacroValues& values) {
  std::string source = "kernel void clverdict_probe(global long *out) {\n";
  for (const std::string& name : names) source += "  *out++ = " + name + ";\n";
  const Answer built = driver.build(source + "}\n", options, seconds);
  if (!built.done()) {
    if (built.workerLost() || built.reply.refusal->lacksResources) return false;
    if (names.size() == 1) {
      values[names.front()] = std::nullopt;
      return isExpression(names.front());  // a macro comes here only if it is defined
    }
    const size_t half = names.size() / 2;
    return evaluate(driver, names.first(half), options, seconds, values) &&
           evaluate(driver, names.subspan(half), options, seconds, values);
  }
  const std::optional<Bytes> numbers = runProbe(driver, Bytes(names.size() * sizeof(int64_t)), 1, seconds);
  for (size_t i = 0; numbers && i < names.size(); ++i)
    values[names[i]] = std::to_string(wordAt<int64_t>(*numbers, i));
  return numbers.has_value();
}

// Finds out which macros are defined. Those whose expansions need working out go to `toEvaluate`.
bool expand(Driver& driver, const std::set<std::string>& names, const std::vector<std::string>& options,
            double seconds, MacroValues& values, std::vector<std::string>& toEvaluate) {
  if (!driver.build(expansionSource(names), options, seconds).done()) return false;
  const std::optional<Bytes> slots = runProbe(driver, Bytes(names.size() * kExpansionBytes + 1), 1, seconds);
  if (!slots || slots->back() != 1) return false;

  const char* slot = reinterpret_cast<const char*>(slots->data());
  for (const std::string& name : names) {
    std::optional<std::string>& value = values[name];
    if (slot[0] == '=') {
      const std::string expansion(slot + 1, strnlen(slot + 1, kExpansionBytes - 1));
      value = isPlainDecimal(expansion) ? expansion : "";
      if (value->empty() && isIntegerExpression(expansion)) toEvaluate.push_back(name);
    }
    slot += kExpansionBytes;
  }
  return true;
}

bool buildSmallKernels(Driver& driver, unsigned count, double seconds) {
  std::string source;
  for (unsigned i = 0; i < count; ++i) {
    source += "kernel void " + (kProbe + std::string(i, '_')) +
              "(global int *p) { p[get_global_id(0)] = max(p[get_global_id(0)], " + std::to_string(i + 1) +
              "); }\n";
  }
  return driver.build(source, {}, seconds).done();
}

// The share of the CPU time for some kernels that one program for them all saves. Drivers put off much of
// their compiling until a kernel's first launch, which no sharing makes cheaper.
std::optional<double> savingFromSharing(Driver& driver, double seconds) {
  constexpr unsigned kKernels = 8, kWorkItems = 1;
  double reading = driver.cpuSeconds();
  const auto lap = [&] { return driver.cpuSeconds() - std::exchange(reading, driver.cpuSeconds()); };
  if (!buildSmallKernels(driver, kKernels, seconds)) return std::nullopt;
  const double together = lap();
  if (!buildSmallKernels(driver, 1, seconds)) return std::nullopt;
  const double alone = lap();
  if (!runProbe(driver, Bytes(kWorkItems * sizeof(int32_t)), kWorkItems, seconds)) return std::nullopt;
  return (alone - together / kKernels) / (alone + lap());
}

}  // namespace

bool probeSharing(Driver& driver, double seconds) {
  constexpr double kLeastSaving = 0.25;
  // A worker's first build and launch are slow, so a second round decides against it.
  for (int round = 0; round < 2; ++round) {
    if (savingFromSharing(driver, seconds).value_or(1) >= kLeastSaving) return true;
  }
  return false;
}

void probeBehaviour(Driver& driver, Profile& profile, double seconds) {
  profile.asTypeKeepsBytes = probeAsType(driver, seconds);
  profile.linearSubGroups = probeSubGroups(driver, profile, seconds);
}

std::optional<MacroValues> probeMacros(Driver& driver, const std::set<std::string>& names,
                                       const std::vector<std::string>& options, double seconds) {
  std::set<std::string> macros = names;
  std::erase_if(macros, isExpression);
  std::vector<std::string> toEvaluate;
  std::copy_if(names.begin(), names.end(), std::back_inserter(toEvaluate), isExpression);

  MacroValues values;
  if (!macros.empty() && !expand(driver, macros, options, seconds, values, toEvaluate)) return std::nullopt;
  if (!toEvaluate.empty() && !evaluate(driver, toEvaluate, options, seconds, values)) return std::nullopt;
  return values;
}

}  // namespace clv::device
