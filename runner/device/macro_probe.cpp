// Asks a driver's compiler for its predefined macros. One kernel copies each macro's expansion as text, and a
// second works out those that are integer expressions. The reference compiles with the answers, so a wrong
// one would make sound kernels look undefined. Each answer therefore comes with a checksum that the kernel
// works out apart from it.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <span>
#include <sstream>

#include "runner/base/text.h"
#include "runner/device/probe_kernel.h"

namespace clv::device {
namespace {

// Each macro gets a slot: a mark if it is defined, as much of its expansion as fits, and their checksum.
constexpr size_t kTextBytes = 128, kMacroSlotBytes = kTextBytes + sizeof(uint32_t);
constexpr const char* kExpansionMacros = R"(
#define CLVERDICT_QUOTE(x) #x
#define CLVERDICT_TEXT(x) "=" CLVERDICT_QUOTE(x)
#define CLVERDICT_COPY(text) \
  for (uint i = 0; i < sizeof text - 1 && i < CLVERDICT_SLOT - 1; ++i) { \
    out[i] = text[i]; \
    sum = sum * 31 + (uchar)text[i]; \
  }
#define CLVERDICT_NEXT *(global uint *)(out + CLVERDICT_SLOT) = sum; out += CLVERDICT_SLOT + 4; sum = 1
)";

uint32_t checksumOf(const std::string& text) {
  uint32_t sum = 1;
  for (const unsigned char c : text) sum = sum * 31 + c;
  return sum;
}

constexpr uint64_t kCheckFactor = 0x9e3779b1;

uint64_t checksumOf(uint64_t value) { return value * kCheckFactor + 1; }

std::string expansionSource(const std::set<std::string>& names) {
  std::ostringstream texts, body;
  for (const std::string& name : names) {
    texts << "#ifdef " << name << "\nconstant char clverdict_" << name << "[] = CLVERDICT_TEXT(" << name
          << ");\n#endif\n";
    body << "#ifdef " << name << "\n  CLVERDICT_COPY(clverdict_" << name << ");\n#endif\n  CLVERDICT_NEXT;\n";
  }
  return "#define CLVERDICT_SLOT " + std::to_string(kTextBytes) + kExpansionMacros + texts.str() +
         "kernel void clverdict_probe(global char *out) {\n  uint sum = 1;\n" + body.str() + "}\n";
}

// Integer literals and operators only.
bool isIntegerExpression(const std::string& expansion) {
  const std::vector<std::string> operands = text::split(expansion, " ()+-*/<>|&~^");
  return !operands.empty() && expansion.size() < kTextBytes - 2 &&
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
void evaluate(Driver& driver, std::span<const std::string> names, const std::vector<std::string>& options,
              double seconds, MacroValues& values) {
  std::ostringstream source;
  source << "kernel void clverdict_probe(global ulong *out) {\n";
  for (const std::string& name : names)
    source << "  *out++ = (long)(" << name << ");\n  *out++ = (ulong)(long)(" << name << ") * "
           << kCheckFactor << "UL + 1;\n";
  source << "}\n";
  if (Answer built = driver.build(source.str(), options, seconds); !built.done()) {
    // A macro comes here only if it is defined.
    if (built.workerLost() || built.refusal()->lacksResources ||
        (names.size() == 1 && !isExpression(names.front())))
      throw ProbeFailure{Phase::Build, std::move(built)};
    if (names.size() == 1) {
      values[names.front()] = std::nullopt;
      return;
    }
    evaluate(driver, names.first(names.size() / 2), options, seconds, values);
    evaluate(driver, names.subspan(names.size() / 2), options, seconds, values);
    return;
  }
  const Bytes pairs = runProbe(driver, Bytes(names.size() * 2 * sizeof(uint64_t)), 1, seconds);
  for (size_t i = 0; i < names.size(); ++i) {
    requireSound(wordAt<uint64_t>(pairs, 2 * i + 1) == checksumOf(wordAt<uint64_t>(pairs, 2 * i)));
    values[names[i]] = std::to_string(wordAt<int64_t>(pairs, 2 * i));
  }
}

// Finds out which macros are defined. Those whose expansions need working out go to `toEvaluate`.
void expand(Driver& driver, const std::set<std::string>& names, const std::vector<std::string>& options,
            double seconds, MacroValues& values, std::vector<std::string>& toEvaluate) {
  buildProbe(driver, expansionSource(names), options, seconds);
  const Bytes slots = runProbe(driver, Bytes(names.size() * kMacroSlotBytes), 1, seconds);
  size_t offset = 0;
  for (const std::string& name : names) {
    const char* slot = reinterpret_cast<const char*>(slots.data() + offset);
    const std::string marked(slot, strnlen(slot, kTextBytes));
    requireSound(wordAt<uint32_t>(slots, (offset + kTextBytes) / sizeof(uint32_t)) == checksumOf(marked));
    offset += kMacroSlotBytes;
    std::optional<std::string>& value = values[name];
    if (marked.empty()) continue;
    const std::string expansion = marked.substr(1);
    value = isPlainDecimal(expansion) ? expansion : "";
    if (value->empty() && isIntegerExpression(expansion)) toEvaluate.push_back(name);
  }
}

}  // namespace

MacroValues probeMacros(Driver& driver, const std::set<std::string>& names,
                        const std::vector<std::string>& options, double seconds) {
  std::set<std::string> macros = names;
  std::erase_if(macros, isExpression);
  std::vector<std::string> toEvaluate;
  std::copy_if(names.begin(), names.end(), std::back_inserter(toEvaluate), isExpression);
  MacroValues values;
  if (!macros.empty()) expand(driver, macros, options, seconds, values, toEvaluate);
  if (!toEvaluate.empty()) evaluate(driver, toEvaluate, options, seconds, values);
  return values;
}

}  // namespace clv::device
