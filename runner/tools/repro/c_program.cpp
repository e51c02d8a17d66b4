// Writes repro.c. It has only the helpers that its case needs.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>
#include <utility>

#include "reference/builtins/printf_conversion.h"
#include "reference/numeric/lane_ops.h"
#include "reference/program/sources.h"
#include "runner/base/text.h"
#include "runner/device/definitions.h"
#include "runner/judge/places.h"
#include "runner/tools/repro/allowed_bits.h"
#include "runner/tools/repro/c_helpers.h"
#include "runner/tools/repro/files.h"

namespace clv::repro {
namespace {

using Kind = Argument::Kind;

// Of an object's values, those beyond this many are checked only if the driver got them wrong.
constexpr size_t kMostChecks = 1024;
// repro.c counts wall-clock time, so a driver that is only slow needs a wide margin.
constexpr double kMarginSeconds = 5, kPatienceWithOtherFaults = 8;

std::string stringLiteral(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char c : text) {
    if (c == '\n') {
      literal += "\\n";
    } else if (c < ' ' || c > '~') {
      literal += fmt::format("\\{:03o}", c);
    } else {
      if (c == '"' || c == '\\' || (c == '?' && literal.back() == '?')) literal += '\\';
      literal += static_cast<char>(c);
    }
  }
  return literal + '"';
}

std::string quotedLines(std::string_view text) {
  std::string lines;
  do {
    const size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    lines += "\n    " + stringLiteral(text.substr(0, length));
    text.remove_prefix(std::min(length, text.size()));
  } while (!text.empty());
  return lines;
}

std::string cLiteral(std::string literal, Scalar type) {
  if (literal.ends_with("nan")) return literal.replace(literal.size() - 3, 3, "NAN");
  if (literal.ends_with("inf")) return literal.replace(literal.size() - 3, 3, "INFINITY");
  if (literal == "-9223372036854775808") return "CL_LONG_MIN";
  if (!isFloat(type)) return literal;
  if (literal.find_first_of(".e") == std::string::npos) literal += ".0";
  return type == Scalar::F32 ? literal + "f" : literal;
}

// `count` scalars, or only the pattern that is repeated.
std::string arrayOf(const std::string& name, const Scalars& scalars, size_t count, const ir::Layout& layout) {
  std::vector<std::string> items(count);
  for (size_t i = 0; i < count; ++i) items[i] = cLiteral(scalars.literalAt(i), scalars.type);
  const std::string remark = scalars.standsForOthers ? " /* as bits */" : "";
  return fmt::format("  static const cl_{} {}[] = {{{}}};{}\n", nameOf(scalars.type), name,
                     wrapped(items, ", ", ",\n      "), layout.fields.empty() ? "" : remark);
}

std::string conditionFor(const std::vector<BitRange>& ranges, Scalar type) {
  std::vector<std::string> terms;
  for (const auto& [lo, hi] : ranges) {
    if (lo == hi) {
      terms.push_back(fmt::format("x == {:#x}", lo));
    } else if (lo == 0) {
      terms.push_back(fmt::format("x <= {:#x}", hi));
    } else if (hi == maskOf(bitsOf(type))) {
      terms.push_back(fmt::format("x >= {:#x}", lo));
    } else {
      terms.push_back(fmt::format(ranges.size() > 1 ? fmt::runtime("(x >= {:#x} && x <= {:#x})")
                                                    : fmt::runtime("x >= {:#x} && x <= {:#x}"),
                                  lo, hi));
    }
  }
  return text::join(terms, " || ");
}

bool knowsSubGroups(const KernelLimits& limits) {
  return !limits.subGroupSizes.empty() ||
         std::any_of(limits.ofSteps.begin(), limits.ofSteps.end(),
                     [](const auto& step) { return knowsSubGroups(step.second); });
}

// Empty unless the fault is that an API call returned an error.
std::string refusedCallOf(const Outcome& outcome) {
  const Refusal* refusal = outcome.because<Refusal>();
  return refusal != nullptr && refusal->call.starts_with("cl") ? refusal->call : "";
}

class CWriter {
 public:
  explicit CWriter(const Reproducer& reproducer)
      : reproducer_(reproducer), evidence_(reproducer.evidence), planned_(evidence_.planned()) {}

  std::string run() {
    requireFeatures();
    build();
    if (planned_ != nullptr) {
      for (size_t i = 0; i < planned_->trial.memory.size(); ++i) createObject(i);
      if (evidence_.prepared.reading.facts.usesPrintf)
        use(c::kCapture, "  FILE *output = capture_output();\n");
      for (const Launch& launch : planned_->trial.launches) enqueue(launch);
      if (evidence_.prepared.reading.facts.usesPrintf) checkPrinted();
      for (size_t i = 0; i < planned_->trial.memory.size(); ++i) checkObject(i);
    } else if (evidence_.isValid()) {
      body_ += fmt::format("  clCreateKernel(program, {}, &status);\n  check(status, \"clCreateKernel\");\n",
                           stringLiteral(evidence_.tested.kernel));
    }
    std::string text = heading() + c::kBasics;
    for (const char* helper : helpers_) text += helper;
    return text + saveBinary_ + "\nstatic void test(void) {\n" + body_ + "}\n" + c::kMain +
           (saveBinary_.empty() ? "" : c::kRunSaveBinary) + c::kRunTest;
  }

 private:
  std::string heading() const {
    const bool hangs = evidence_.outcome.verdict == Verdict::Timeout;
    const double seconds =
        reproducer_.timeoutSeconds * (hangs ? 1 : kPatienceWithOtherFaults) + kMarginSeconds;
    return fmt::format(
        c::kHeading, fmt::arg("heading", headingOf(reproducer_, " * ")),
        fmt::arg("api", knowsSubGroups(evidence_.limits) || route_ == Route::Spirv ? 210 : 120),
        fmt::arg("source", quotedLines(sources_.front())),
        fmt::arg("options", stringLiteral(optionsForApi(evidence_))),
        fmt::arg("platform", stringLiteral(reproducer_.platform)),
        fmt::arg("device", stringLiteral(reproducer_.deviceName)),
        fmt::arg("call", stringLiteral(refusedCallOf(evidence_.outcome))),
        fmt::arg("seconds", static_cast<uint64_t>(std::ceil(seconds))));
  }

  void use(const char* helper, const std::string& code) {
    if (std::find(helpers_.begin(), helpers_.end(), helper) == helpers_.end()) helpers_.push_back(helper);
    body_ += code;
  }

  void requireFeatures() {
    std::vector<std::string> macros;
    for (const std::string& feature : reproducer_.needs.features) {
      if (feature.starts_with("cl")) {
        use(c::kExtensions, fmt::format("  require_extension({});\n", stringLiteral(feature)));
      } else {
        macros.push_back(feature);
      }
    }
    if (!macros.empty() ||
        !evidence_.prepared.reading.facts.driverOptions.back().starts_with("-cl-std=CL1.")) {
      std::string probe;
      for (const std::string& macro : macros) probe += "#ifndef " + macro + "\n#error\n#endif\n";
      use(c::kLanguage, fmt::format("  require_language({});\n",
                                    stringLiteral(probe + "kernel void clverdict_probe(void) {}")));
    }
    if (reproducer_.needs.subnormals) body_ += c::kRequireSubnormals;
    const auto isImage = [](const ir::Parameter& each) { return each.kind == ir::ParameterKind::Image; };
    const auto holdsImage = [](const MemoryObject& each) { return each.image.has_value(); };
    if (std::any_of(evidence_.parameters.begin(), evidence_.parameters.end(), isImage) ||
        (planned_ != nullptr &&
         std::any_of(planned_->trial.memory.begin(), planned_->trial.memory.end(), holdsImage)))
      body_ += c::kRequireImages;
  }

  void build() {
    const bool links = route_ == Route::Link || sources_.size() > 1;
    if (!evidence_.isValid() && !links && route_ == Route::Source) {
      body_ += c::kBuildInvalid;
      return;
    }
    const std::string withOptions = fmt::format(c::kBuild, "options");
    use(c::kCheckBuild, route_ == Route::Spirv ? buildOfModule()
                        : links                ? linking()
                                               : c::kFromSource + withOptions);
    if (route_ == Route::Binary)
      saveBinary_ = fmt::format(c::kSaveBinary, std::exchange(body_, c::kFromBinary + withOptions));
  }

  std::string linking() const {
    std::string others;
    for (const std::string& source : std::span(sources_).subspan(1))
      others += "," + quotedLines(source.substr(std::min(source.find_first_not_of('\n'), source.size())));
    return fmt::format(c::kLink, fmt::arg("others", others), fmt::arg("count", sources_.size()),
                       fmt::arg("options", stringLiteral(device::linkerOptionsAmong(optionsForApi(evidence_),
                                                                                    sources_.size()))));
  }

  std::string buildOfModule() const {
    const std::string& bytes = reproducer_.module.inputs.at(0);
    std::vector<std::string> words;
    for (size_t at = 0; at < bytes.size(); at += sizeof(uint32_t)) {
      uint32_t word = 0;
      std::memcpy(&word, &bytes[at], sizeof word);
      words.push_back(fmt::format("{:#x}", word));
    }
    return fmt::format(c::kFromModule, wrapped(words, ", ", ",\n      ")) +
           fmt::format(c::kBuild, stringLiteral(text::join(reproducer_.module.options, " ")));
  }

  // By position, since a parameter's name may be one that C cannot take.
  static std::string nameOfObject(size_t index) { return "memory" + std::to_string(index); }

  void createObject(size_t index) {
    const MemoryObject& object = planned_->trial.memory[index];
    const AllowedMemory& allowed = planned_->allowed[index];
    const std::string name = nameOfObject(index), data = "data" + std::to_string(index);
    const Scalars scalars(object.contents, allowed.element);
    body_ += "\n" + arrayOf(data, scalars, scalars.pattern.size(), allowed.element);
    use(c::kMemory, fmt::format("  struct memory {0} = filled({1}, {2}, {3}, sizeof {3});\n", name,
                                stringLiteral(allowed.name), object.contents.size(), data));
    if (!object.image || object.image->kind == ImageKind::Image1DBuffer)
      use(c::kBuffers, fmt::format("  create_buffer(&{});\n", name));
    if (!object.image) return;
    constexpr std::array kKinds{"1D", "1D_BUFFER", "1D_ARRAY", "2D", "2D_ARRAY", "3D"};
    constexpr std::array kAccess{"READ_ONLY", "WRITE_ONLY", "READ_WRITE"};
    const ImageFormat format = object.image->format;
    const std::vector<std::string> names = namesOf(format);
    // The headers of OpenCL 1.2 lack the later constants.
    const auto constant = [](auto value, auto firstLater, const std::string& word) {
      return value < firstLater ? "CL_" + word
                                : fmt::format("0x{:X} /* CL_{} */", static_cast<unsigned>(value), word);
    };
    const std::string order = constant(format.order, ChannelOrder::Depth, names[0]);
    const std::string type = constant(format.type, ChannelType::UnormInt1010102, names[1]);
    use(c::kImages, fmt::format("  create_image(&{}, CL_MEM_{}, CL_MEM_OBJECT_IMAGE{}, {}, {}, {});\n", name,
                                kAccess.at(static_cast<size_t>(object.imageAccess)),
                                kKinds.at(static_cast<size_t>(object.image->kind)), order, type,
                                fmt::join(object.image->size, ", ")));
  }

  // Arguments with equal views get the same handle.
  std::string addressOfHandle(const Launch& launch, size_t index) {
    const View& view = launch.arguments[index].view;
    if (view.isNull()) return "NULL";
    if (view.isWhole()) return "&" + nameOfObject(view.object) + ".handle";
    size_t first = 0;
    while (launch.arguments[first].view != view) ++first;
    const std::string name = "argument" + std::to_string(first);
    if (first == index)
      use(c::kSubBuffers, fmt::format("  cl_mem {} = sub_buffer(&{}, {}, {});\n", name,
                                      nameOfObject(view.object), view.offset, view.size));
    return "&" + name;
  }

  void setArgument(const Launch& launch, size_t index) {
    const Argument& argument = launch.arguments[index];
    const std::string name = "argument" + std::to_string(index);
    std::string value = fmt::format("sizeof {0}, &{0}", name);
    if (argument.kind == Kind::Value) {
      const ir::Layout layout =
          index < evidence_.parameters.size() ? evidence_.parameters[index].layout : ir::Layout{};
      const Scalars scalars(argument.value, layout);
      body_ += arrayOf(name, scalars, scalars.count, layout);
    } else if (argument.kind == Kind::Sampler) {
      body_ += fmt::format(
          "  cl_sampler {} = clCreateSampler(context, {}, CL_ADDRESS_{}, CL_FILTER_{}, &status);\n"
          "  check(status, \"clCreateSampler\");\n",
          name, (argument.number & sampler::kNormalised) != 0 ? "CL_TRUE" : "CL_FALSE",
          addressingOf(argument.number), filterOf(argument.number));
    } else if (argument.kind == Kind::Local) {
      value = fmt::format("{}, NULL", argument.number);
    } else {
      value = "sizeof(cl_mem), " + addressOfHandle(launch, index);
    }
    body_ += fmt::format("  CALL(clSetKernelArg, kernel, {}, {});\n", index, value);
  }

  void enqueue(const Launch& launch) {
    const std::string earlier = std::exchange(body_, "");
    body_ += fmt::format(
        "  cl_kernel kernel = clCreateKernel(program, {}, &status);\n  check(status, \"clCreateKernel\");\n",
        stringLiteral(launch.kernel));
    for (size_t i = 0; i < launch.arguments.size(); ++i) setArgument(launch, i);
    const NDRange& range = launch.range;
    const auto list = [&](const std::array<uint64_t, 3>& sizes) {
      return fmt::format("{{{}}}", fmt::join(sizes.begin(), sizes.begin() + range.dimensions, ", "));
    };
    const bool hasOffset = range.offset != std::array<uint64_t, 3>{};
    body_ += fmt::format("  const size_t global[] = {}{}{};\n", list(range.global),
                         launch.localIsNull ? "" : ", local[] = " + list(range.local),
                         hasOffset ? ", offset[] = " + list(range.offset) : "");
    const std::map<uint64_t, uint32_t>& subGroupSizes = evidence_.limits.ofStep(launch.kernel).subGroupSizes;
    if (const auto size = subGroupSizes.find(range.local[0]); size != subGroupSizes.end())
      use(c::kSubGroups, fmt::format("  require_sub_groups(kernel, {}, {});\n", size->first, size->second));
    body_ += fmt::format(c::kEnqueue, range.dimensions, hasOffset ? "offset" : "NULL",
                         launch.localIsNull ? "NULL" : "local");
    if (planned_->trial.launches.size() > 1) {
      std::string block = "  {\n";
      for (const std::string& line : text::split(body_, "\n")) block += "  " + line + "\n";
      body_ = block + "  }\n";
    }
    body_.insert(0, earlier + "\n");
  }

  void checkPrinted() {
    std::string pattern, certain;
    size_t shortest = 0, longest = 0;
    bool oneWorkItem = true, exact = true;
    for (const builtins::Printed& call : planned_->printed) {
      oneWorkItem &= call.workItem == planned_->printed.front().workItem;
      for (const builtins::PrintedPiece& piece : call.pieces) {
        std::string_view specification = piece.text;
        const builtins::Spellings spellings =
            piece.literal
                ? builtins::Spellings{piece.text, piece.text.size(), piece.text.size()}
                : spellingsOf(builtins::PrintfConversion::take(specification), piece.type, piece.value);
        for (const char c : spellings.prefix)
          (pattern += std::string_view("\\*?[").find(c) != std::string_view::npos ? "\\" : "") += c;
        if (!piece.literal) pattern += '*';
        exact &= piece.literal;
        certain += spellings.prefix;
        shortest += spellings.shortest;
        longest += spellings.longest;
      }
    }
    std::string condition = fmt::format("size <= {} && ", longest);
    if (shortest > 0) condition += fmt::format("size >= {} && ", shortest);
    if (oneWorkItem) {
      condition += "fnmatch(allowed, text, 0) == 0";
    } else {
      condition += "has_each_character(text, size, allowed)";
      use(c::kInterleaving, "");
    }
    // The tests above take a little more than the reference does.
    if ((!exact || !oneWorkItem) && evidence_.outcome.has(Symptom::PrintedText))
      condition += " &&\n      strcmp(text, " + stringLiteral(evidence_.printed) + ") != 0";
    body_ += fmt::format(c::kCheckPrinted, quotedLines(oneWorkItem ? pattern : certain), condition,
                         oneWorkItem ? "as a pattern of fnmatch" : "in any interleaving");
  }

  void checkObject(size_t index) {
    const MemoryObject& object = planned_->trial.memory[index];
    const AllowedMemory& allowed = planned_->allowed[index];
    const std::string name = nameOfObject(index);
    body_ += fmt::format("\n  read_{}(&{});\n", object.image ? "image" : "buffer", name);
    size_t checks = 0;
    ByteRange unchecked;
    const auto endUnchecked = [&] {
      if (unchecked.end > unchecked.begin)
        use(c::kIgnore,
            fmt::format("  ignore(&{}, {}, {});\n", name, unchecked.begin, unchecked.end - unchecked.begin));
      unchecked = {};
    };
    for (const WrittenValue& value : writtenValues(object, allowed)) {
      const std::vector<BitRange> ranges = allowedBits(value.allowed, value.type);
      const bool wasWrong = index < evidence_.memory.size() &&
                            !allows(value.allowed, value.type,
                                    judge::bitsAt(evidence_.memory[index], value.offset, value.type));
      const bool takesAnything = ranges == std::vector<BitRange>{{0, maskOf(bitsOf(value.type))}};
      if (takesAnything ||
          (checks >= kMostChecks && !evidence_.memory.empty() && (!wasWrong || checks >= 2 * kMostChecks))) {
        if (unchecked.end != value.offset) endUnchecked();
        unchecked = {unchecked.end == value.offset ? unchecked.begin : value.offset,
                     value.offset + bytesOf(value.type)};
        continue;
      }
      ++checks;
      const judge::Place place = judge::placeAt(object, allowed, value.offset);
      const bool whole = place.offset == value.offset && bytesOf(place.type) == bytesOf(value.type);
      const std::string label = whole ? place.name : fmt::format("byte {} of {}", value.offset, allowed.name);
      const char letter = isFloat(value.type) ? 'f' : isSignedInt(value.type) ? 'd' : 'u';
      use(c::kExpect,
          fmt::format("  EXPECT({}, {}, {}, '{}', {}, {},\n         {});\n", name, value.offset,
                      bytesOf(value.type), letter, stringLiteral(label),
                      stringLiteral(describe(value.allowed, value.type)), conditionFor(ranges, value.type)));
    }
    endUnchecked();
    body_ += fmt::format("  expect_rest_unchanged(&{});\n", name);
  }

  const Reproducer& reproducer_;
  const Evidence& evidence_;
  const PlannedTrial* planned_;
  const Route route_ = evidence_.prepared.route();
  const std::vector<std::string> sources_ = sourcesIn(evidence_.source());
  std::string saveBinary_;            // the function that a first process runs, on that route
  std::vector<const char*> helpers_;  // in the order of their first use
  std::string body_;
};

}  // namespace

std::string cProgram(const Reproducer& reproducer) { return CWriter(reproducer).run(); }

}  // namespace clv::repro
