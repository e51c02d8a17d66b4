#include "runner/launch/directives.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <utility>

#include "reference/builtins/printf.h"
#include "runner/launch/repeats.h"

namespace clv::launch {
namespace {

using builtins::quoteText;
using Words = std::vector<std::string>;
using Mode = Content::Mode;

constexpr std::string_view kMarker = "clverdict:";
constexpr std::string_view kBlank = " \t\r";

template <typename T>
using Names = std::vector<std::pair<std::string_view, T>>;

const Names<Mode> kModes{
    {"range", Mode::Range},   {"whole", Mode::Whole},           {"bits", Mode::Bits},
    {"sparse", Mode::Sparse}, {"increasing", Mode::Increasing}, {"permutation", Mode::Permutation},
    {"edges", Mode::Edges},   {"values", Mode::Values},         {"builtin", Mode::Builtin},
    {"bytes", Mode::Raw}};
const Names<ChannelOrder> kOrders{{"r", ChannelOrder::R},       {"a", ChannelOrder::A},
                                  {"rg", ChannelOrder::RG},     {"rgba", ChannelOrder::RGBA},
                                  {"bgra", ChannelOrder::BGRA}, {"depth", ChannelOrder::Depth}};
const Names<ChannelType> kChannelTypes{
    {"snorm_int8", ChannelType::SnormInt8},         {"snorm_int16", ChannelType::SnormInt16},
    {"unorm_int8", ChannelType::UnormInt8},         {"unorm_int16", ChannelType::UnormInt16},
    {"signed_int8", ChannelType::SignedInt8},       {"signed_int16", ChannelType::SignedInt16},
    {"signed_int32", ChannelType::SignedInt32},     {"unsigned_int8", ChannelType::UnsignedInt8},
    {"unsigned_int16", ChannelType::UnsignedInt16}, {"unsigned_int32", ChannelType::UnsignedInt32},
    {"half_float", ChannelType::HalfFloat},         {"float", ChannelType::Float}};
const Names<uint32_t> kFilters{{"nearest", sampler::kNearest}, {"linear", sampler::kLinear}};
const Names<uint32_t> kAddressing{{"none", sampler::kNone},
                                  {"clamp_to_edge", sampler::kClampToEdge},
                                  {"clamp", sampler::kClamp},
                                  {"repeat", sampler::kRepeat},
                                  {"mirrored_repeat", sampler::kMirroredRepeat}};
const Names<uint32_t> kCoordinates{{"unnormalised", 0}, {"normalised", sampler::kNormalised}};

// The parser adds the place.
[[noreturn]] void refuse(const std::string& message) { throw std::invalid_argument(message); }

template <typename T>
T valueNamed(const Names<T>& names, std::string_view name, std::string_view what) {
  std::vector<std::string_view> known;
  for (const auto& [candidate, value] : names) {
    if (candidate == name) return value;
    known.push_back(candidate);
  }
  refuse(fmt::format("{} is not {}; use one of {}", quoteText(name), what, fmt::join(known, ", ")));
}

template <typename T>
std::string_view nameIn(const Names<T>& names, T value) {
  const auto found =
      std::find_if(names.begin(), names.end(), [&](const auto& entry) { return entry.second == value; });
  return found == names.end() ? "?" : found->first;
}

// `key` or `key=item,item`.
struct Setting {
  std::string key;
  Words items;

  explicit Setting(const std::string& word) : key(word.substr(0, word.find('='))) {
    for (size_t start = key.size() + 1; start <= word.size();) {
      items.push_back(word.substr(start, word.find(',', start) - start));
      start += items.back().size() + 1;
    }
  }

  void expect(size_t fewest, size_t most, std::string_view form) const {
    if (items.size() < fewest || items.size() > most) refuse(fmt::format("write {}={}", key, form));
  }

  template <typename T>
  T number(size_t index, T least) const {
    const std::string& text = items[index];
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc{} && end == text.data() + text.size() && value >= least && std::isfinite(value))
      return value;
    refuse(fmt::format("{} is not a number that `{}` can take", quoteText(text), key));
  }

  std::vector<uint64_t> sizes(uint64_t least) const {
    expect(1, 3, "X[,Y[,Z]]");
    std::vector<uint64_t> all(items.size());
    for (size_t i = 0; i < items.size(); ++i) all[i] = number<uint32_t>(i, least);
    return all;
  }
};

ValueType parseType(const std::string& name) {
  if (const auto type = valueTypeNamed(name)) return *type;
  refuse(quoteText(name) + " is not a scalar or vector type");
}

Content parseContent(const Setting& setting) {
  Content content{.mode =
                      valueNamed(kModes, setting.key, "count, format, size, sampler, buffer or a content")};
  if (content.mode == Mode::Values) {
    setting.expect(1, SIZE_MAX, "A[,B...]");
    if (std::count(setting.items.begin(), setting.items.end(), "") > 0) refuse("a value is empty");
    content.values = setting.items;
  } else if (content.mode == Mode::Raw) {
    setting.expect(1, 1, "HEX");
    parseBytes(setting.items[0]);
    content.values = setting.items;
  } else if (content.mode == Mode::Builtin) {
    setting.expect(2, SIZE_MAX, "NAME,PARAMETER[,TYPE...]");
    content.builtin = setting.items[0];
    content.parameter = setting.number<unsigned>(1, 0);
    for (size_t i = 2; i < setting.items.size(); ++i)
      content.parameterTypes.push_back(parseType(setting.items[i]));
  } else if (!setting.items.empty() || (content.mode != Mode::Permutation && content.mode != Mode::Edges)) {
    setting.expect(2, 2, content.mode == Mode::Increasing ? "FIRST,STEP" : "LOW,HIGH");
    content.lo = setting.number(0, -HUGE_VAL);
    content.hi = setting.number(1, content.mode == Mode::Increasing ? 0 : content.lo);
  }
  return content;
}

void applyToArgument(const Setting& setting, ArgumentPin& pin) {
  if (setting.key == "count") {
    setting.expect(1, 1, "ELEMENTS");
    pin.count = setting.number<uint64_t>(0, 0);
  } else if (setting.key == "buffer") {
    setting.expect(1, 1, "NAME");
    if (setting.items[0].empty()) refuse("write buffer=NAME");
    pin.buffer = setting.items[0];
  } else if (setting.key == "format") {
    setting.expect(2, 2, "ORDER,TYPE");
    pin.imageFormat = ImageFormat{valueNamed(kOrders, setting.items[0], "a channel order"),
                                  valueNamed(kChannelTypes, setting.items[1], "a channel type")};
  } else if (setting.key == "size") {
    const auto sizes = setting.sizes(1);
    pin.imageSize = {1, 1, 1};
    std::copy(sizes.begin(), sizes.end(), pin.imageSize->begin());
  } else if (setting.key == "sampler") {
    setting.expect(2, 3, "FILTER,ADDRESSING[,normalised]");
    pin.sampler =
        valueNamed(kFilters, setting.items[0], "a filter") |
        valueNamed(kAddressing, setting.items[1], "an addressing mode") |
        (setting.items.size() > 2 ? valueNamed(kCoordinates, setting.items[2], "a kind of coordinate") : 0);
  } else {
    Content content = parseContent(setting);
    if (pin.content) refuse("the argument already has contents in this launch");
    pin.content = std::move(content);
  }
}

LaunchPin parseLaunch(const Words& words) {
  LaunchPin pin;
  const Names<std::vector<uint64_t>*> ranges{
      {"global", &pin.global}, {"local", &pin.local}, {"offset", &pin.offset}};
  size_t dimensions = 0;
  for (const std::string& word : words) {
    const Setting setting(word);
    std::vector<uint64_t>& range = *valueNamed(ranges, setting.key, "a range");
    range = setting.sizes(&range == &pin.offset ? 0 : 1);
    if (dimensions != 0 && dimensions != range.size())
      refuse("the ranges differ in their number of dimensions");
    dimensions = range.size();
  }
  return pin;
}

bool isName(const std::string& word, std::string_view punctuation) {
  return !word.empty() && std::all_of(word.begin(), word.end(), [&](unsigned char c) {
    return std::isalnum(c) != 0 || punctuation.find(static_cast<char>(c)) != std::string_view::npos;
  });
}

class Parser {
 public:
  void apply(Words words) {
    if (words.empty()) refuse("the directive is empty");
    const Names<void (Parser::*)(const Words&)> verbs{
        {"options", &Parser::options},   {"variant", &Parser::variant}, {"requires", &Parser::require},
        {"kernel", &Parser::kernel},     {"launch", &Parser::launch},   {"arg", &Parser::argument},
        {"sequence", &Parser::sequence}, {"buffer", &Parser::buffer},   {"step", &Parser::step}};
    const auto verb = valueNamed(verbs, words[0], "a directive");
    words.erase(words.begin());
    (this->*verb)(words);
  }

  Directives take() {
    endSequence();
    return std::exchange(*this, {}).result_;
  }

 private:
  void options(const Words& words) {
    result_.options.insert(result_.options.end(), words.begin(), words.end());
  }
  void require(const Words& words) {
    result_.features.insert(result_.features.end(), words.begin(), words.end());
  }
  void launch(const Words& words) {
    if (sequence_) refuse("a sequence has steps; write kernel NAME before a launch");
    launchesOfKernel().push_back(parseLaunch(words));
  }

  std::vector<LaunchPin>& launchesOfKernel() {
    std::vector<LaunchPin>& pins = result_.launches[kernel_];
    if (!pins.empty() && pins.front().isSequence()) refuse(kernel_ + " already names a sequence");
    return pins;
  }

  void sequence(const Words& words) {
    endSequence();
    if (words.size() != 1 || !isName(words[0], "_$")) refuse("write sequence NAME");
    const auto known = result_.launches.find(words[0]);
    if (known != result_.launches.end() && !known->second.front().isSequence())
      refuse(words[0] + " already has launches of its own; give the sequence another name");
    sequence_ = LaunchPin{.name = words[0]};
  }

  void endSequence() {
    if (!sequence_) return;
    if (sequence_->steps.empty()) refuse("the sequence " + sequence_->name + " has no step");
    result_.launches[sequence_->name].push_back(*sequence_);
    sequence_.reset();
  }

  void buffer(const Words& words) {
    if (!sequence_) refuse("a buffer belongs to a sequence; write sequence NAME first");
    if (words.empty() || !isName(words[0], "_$")) refuse("write buffer NAME SETTING...");
    const auto [entry, isNew] = sequence_->buffers.try_emplace(words[0]);
    if (!isNew) refuse("there already is a buffer " + words[0]);
    ArgumentPin& pin = entry->second;
    for (size_t i = 1; i < words.size(); ++i) applyToArgument(Setting(words[i]), pin);
    const bool isBuffer = pin.count.value_or(0) > 0 && !pin.imageFormat && !pin.imageSize;
    const bool isImage = !pin.count && pin.imageFormat && pin.imageSize;
    if (!(isBuffer || isImage) || pin.sampler || !pin.buffer.empty())
      refuse("a buffer takes a count above 0, or format and size for an image, and may take contents");
  }

  void step(const Words& words) {
    if (!sequence_) refuse("a step belongs to a sequence; write sequence NAME first");
    if (words.empty() || !isName(words[0], "_$")) refuse("write step KERNEL global=... local=...");
    LaunchPin pin = parseLaunch(Words(words.begin() + 1, words.end()));
    if (pin.global.empty() || pin.local.empty()) refuse("a step needs both global and local");
    if (sequence_->steps.size() == kMostSteps)
      refuse(fmt::format("a sequence may have {} steps", kMostSteps));
    pin.name = words[0];
    sequence_->steps.push_back(std::move(pin));
  }

  void variant(const Words& words) {
    if (words.empty() || !isName(words[0], "_-+.=") || words[0][0] == '-') {
      refuse("write variant NAME OPTION..., with a name of letters, digits and _-+.=");
    }
    for (const Variant& other : result_.variants) {
      if (other.name == words[0]) refuse("there already is a variant " + words[0]);
    }
    result_.variants.push_back({words[0], Words(words.begin() + 1, words.end())});
  }

  void kernel(const Words& words) {
    if (words.size() != 1 || (words[0] != "*" && !isName(words[0], "_$")))
      refuse("write kernel NAME, or kernel *");
    endSequence();
    kernel_ = words[0] == "*" ? "" : words[0];
  }

  void argument(const Words& words) {
    if (words.empty() || !isName(words[0], "_$")) refuse("write arg NAME SETTING..., or a position for NAME");
    ArgumentPin& pin = currentLaunch().arguments[words[0]];
    for (size_t i = 1; i < words.size(); ++i) applyToArgument(Setting(words[i]), pin);
    if (!sequence_ && !pin.buffer.empty()) refuse("only the steps of a sequence share buffers");
  }

  LaunchPin& currentLaunch() {
    if (sequence_) return sequence_->steps.empty() ? *sequence_ : sequence_->steps.back();
    std::vector<LaunchPin>& pins = launchesOfKernel();
    return pins.empty() ? pins.emplace_back() : pins.back();
  }

  static constexpr size_t kMostSteps = 4096;

  Directives result_;
  std::string kernel_;
  std::optional<LaunchPin> sequence_;  // that is being written
};

std::string_view withoutLeadingBlanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(kBlank), text.size()));
}

// What follows the marker, if the line is a directive comment.
std::optional<std::string_view> directiveOf(std::string_view line) {
  if (!line.starts_with("//")) return std::nullopt;
  line = withoutLeadingBlanks(line.substr(2));
  if (!line.starts_with(kMarker)) return std::nullopt;
  return line.substr(kMarker.size());
}

// Calls `visit` with the words of each line that `select` takes, repeats written out, and then `finish`.
template <typename Select, typename Visit, typename Finish>
void forEachDirective(std::string_view text, std::string_view path, const Select& select, const Visit& visit,
                      const Finish& finish) {
  size_t number = 0;
  try {
    std::vector<DirectiveLine> lines;
    for (size_t next = 1; !text.empty(); ++next) {
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      if (const std::optional<std::string_view> directive = select(withoutLeadingBlanks(line))) {
        number = next;
        lines.push_back({number, splitWords(*directive)});
      }
    }
    expandRepeats(lines, number, visit);
    finish();
  } catch (const std::invalid_argument& error) {
    throw DirectiveError(fmt::format("{}:{}: {}", path, number, error.what()));
  }
}

std::string formatContent(const Content& content) {
  const std::string_view name = nameIn(kModes, content.mode);
  if (content.mode == Mode::Values || content.mode == Mode::Raw)
    return fmt::format("{}={}", name, fmt::join(content.values, ","));
  if (content.mode == Mode::Builtin) {
    std::string text = fmt::format("{}={},{}", name, content.builtin, content.parameter);
    for (const ValueType type : content.parameterTypes) text += "," + nameOf(type);
    return text;
  }
  const bool needsNoBounds = content.mode == Mode::Permutation || content.mode == Mode::Edges;
  if (needsNoBounds && content.lo == 0 && content.hi == 0) return std::string(name);
  return fmt::format("{}={},{}", name, content.lo, content.hi);
}

std::string formatArgument(const ArgumentPin& pin) {
  std::string text;
  if (!pin.buffer.empty()) text += " buffer=" + pin.buffer;
  if (pin.count) text += fmt::format(" count={}", *pin.count);
  if (pin.imageFormat) text += " format=" + formatImageFormat(*pin.imageFormat);
  if (pin.imageSize) text += fmt::format(" size={}", fmt::join(*pin.imageSize, ","));
  if (pin.sampler) {
    text += fmt::format(" sampler={},{}{}", nameIn(kFilters, *pin.sampler & sampler::kFilterMask),
                        nameIn(kAddressing, *pin.sampler & sampler::kAddressMask),
                        (*pin.sampler & sampler::kNormalised) != 0 ? ",normalised" : "");
  }
  if (pin.content) text += " " + formatContent(*pin.content);
  return text;
}

}  // namespace

std::vector<LaunchPin> Directives::pinsFor(const std::string& kernel) const {
  auto found = launches.find(kernel);
  if (found == launches.end()) found = launches.find("");
  return found == launches.end() ? std::vector<LaunchPin>{} : found->second;
}

void Directives::merge(const Directives& later) {
  options.insert(options.end(), later.options.begin(), later.options.end());
  features.insert(features.end(), later.features.begin(), later.features.end());
  for (const Variant& variant : later.variants) {
    std::erase_if(variants, [&](const Variant& earlier) { return earlier.name == variant.name; });
    variants.push_back(variant);
  }
  for (const auto& [kernel, pins] : later.launches) launches[kernel] = pins;
}

Directives parseDirectives(std::string_view source, std::string_view path) {
  Parser parser;
  if (source.find(kMarker) == std::string_view::npos) return {};
  Directives directives;
  forEachDirective(
      source, path, directiveOf, [&](const Words& words) { parser.apply(words); },
      [&] { directives = parser.take(); });
  return directives;
}

SideFile::SideFile(std::string_view text, std::string_view path) {
  Parser parser;
  const auto endSection = [&] {
    if (!sections_.empty()) sections_.back().directives = parser.take();
  };
  const auto select = [](std::string_view line) -> std::optional<std::string_view> {
    if (line.empty() || line.starts_with('#')) return std::nullopt;
    return directiveOf(line).value_or(line);
  };
  const auto visit = [&](const Words& words) {
    if (words.size() > 1 && words[0] == "files") {
      endSection();
      sections_.push_back({.globs = Words(words.begin() + 1, words.end())});
    } else if (sections_.empty() || words == Words{"files"}) {
      refuse("a section starts with files GLOB...");
    } else {
      parser.apply(words);
    }
  };
  forEachDirective(text, path, select, visit, endSection);
}

Directives SideFile::directivesFor(const std::string& relativePath) const {
  Directives all;
  const auto matches = [&](const std::string& glob) {
    return fnmatch(glob.c_str(), relativePath.c_str(), 0) == 0;
  };
  for (const Section& section : sections_) {
    if (std::any_of(section.globs.begin(), section.globs.end(), matches)) all.merge(section.directives);
  }
  return all;
}

Words splitWords(std::string_view line) {
  Words words;
  bool quoted = false, inWord = false;
  for (const char c : line) {
    if (!quoted && kBlank.find(c) != std::string_view::npos) {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true)) words.emplace_back();
    if (c == '"') {
      quoted = !quoted;
    } else {
      words.back() += c;
    }
  }
  if (quoted) refuse("a quotation mark is not closed");
  return words;
}

std::optional<std::string> firstMissingFeature(const std::vector<std::string>& features,
                                               const Profile& profile) {
  for (const std::string& feature : features) {
    if (feature == "CL2.0") {
      if (profile.languageVersions.lower_bound(200) == profile.languageVersions.end())
        return "OpenCL C 2.0 or later";
    } else if (feature == "non_uniform_groups") {
      if (!profile.nonUniformGroups) return "non-uniform work-groups";
    } else if (feature == "__opencl_c_images") {
      if (profile.imageFormats.empty()) return "images";
    } else if (!profile.has(feature) &&
               !(feature == "cl_khr_subgroups" && profile.has("__opencl_c_subgroups"))) {
      return feature;
    }
  }
  return std::nullopt;
}

std::string formatImageFormat(ImageFormat format) {
  return fmt::format("{},{}", nameIn(kOrders, format.order), nameIn(kChannelTypes, format.type));
}

std::optional<ValueType> valueTypeNamed(std::string_view name) {
  for (auto index = static_cast<uint8_t>(Scalar::I8); index <= static_cast<uint8_t>(Scalar::F64); ++index) {
    const auto scalar = static_cast<Scalar>(index);
    if (name.empty() || name.front() != nameOf(scalar).front() || !name.starts_with(nameOf(scalar))) continue;
    for (const uint8_t lanes : {1, 2, 3, 4, 8, 16}) {
      if (const ValueType type{scalar, lanes}; name == nameOf(type)) return type;
    }
  }
  return std::nullopt;
}

std::string formatPin(const LaunchPin& pin) {
  const std::string verb =
      pin.name.empty() ? "launch" : (pin.isSequence() ? "sequence " : "step ") + pin.name;
  std::string text = fmt::format("// {} {}", kMarker, verb);
  const Names<const std::vector<uint64_t>*> ranges{
      {"global", &pin.global}, {"local", &pin.local}, {"offset", &pin.offset}};
  for (const auto& [name, range] : ranges) {
    if (!range->empty()) text += fmt::format(" {}={}", name, fmt::join(*range, ","));
  }
  text += '\n';
  for (const auto& [name, buffer] : pin.buffers)
    text += fmt::format("// {} buffer {}{}\n", kMarker, name, formatArgument(buffer));
  for (const auto& [name, argument] : pin.arguments)
    text += fmt::format("// {} arg {}{}\n", kMarker, name, formatArgument(argument));
  for (const LaunchPin& step : pin.steps) text += formatPin(step);
  return text;
}

}  // namespace clv::launch
