// The settings of a launch and its arguments, from text to a spec and back.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "reference/plan/directive_syntax.h"
#include "reference/plan/directives.h"

namespace clv {
namespace {

using namespace syntax;
using builtins::quoteText;
using Mode = Content::Mode;

const Names<Mode> kModes{{"range", Mode::Range},
                         {"whole", Mode::Whole},
                         {"bits", Mode::Bits},
                         {"sparse", Mode::Sparse},
                         {"increasing", Mode::Increasing},
                         {"permutation", Mode::Permutation},
                         {"edges", Mode::Edges},
                         {"values", Mode::Values},
                         {"builtin", Mode::Builtin},
                         {"bytes", Mode::Raw},
                         {"data", Mode::Data}};
const Names<ChannelOrder> kOrders{{"r", ChannelOrder::R},
                                  {"a", ChannelOrder::A},
                                  {"rg", ChannelOrder::RG},
                                  {"ra", ChannelOrder::RA},
                                  {"rgb", ChannelOrder::RGB},
                                  {"rgbx", ChannelOrder::RGBx},
                                  {"rgba", ChannelOrder::RGBA},
                                  {"bgra", ChannelOrder::BGRA},
                                  {"argb", ChannelOrder::ARGB},
                                  {"abgr", ChannelOrder::ABGR},
                                  {"intensity", ChannelOrder::Intensity},
                                  {"luminance", ChannelOrder::Luminance},
                                  {"srgba", ChannelOrder::SRGBA},
                                  {"sbgra", ChannelOrder::SBGRA},
                                  {"depth", ChannelOrder::Depth}};
const Names<ChannelType> kChannelTypes{{"snorm_int8", ChannelType::SnormInt8},
                                       {"snorm_int16", ChannelType::SnormInt16},
                                       {"unorm_int8", ChannelType::UnormInt8},
                                       {"unorm_int16", ChannelType::UnormInt16},
                                       {"signed_int8", ChannelType::SignedInt8},
                                       {"signed_int16", ChannelType::SignedInt16},
                                       {"signed_int32", ChannelType::SignedInt32},
                                       {"unsigned_int8", ChannelType::UnsignedInt8},
                                       {"unsigned_int16", ChannelType::UnsignedInt16},
                                       {"unsigned_int32", ChannelType::UnsignedInt32},
                                       {"half_float", ChannelType::HalfFloat},
                                       {"float", ChannelType::Float},
                                       {"unorm_short_565", ChannelType::UnormShort565},
                                       {"unorm_short_555", ChannelType::UnormShort555},
                                       {"unorm_int_101010", ChannelType::UnormInt101010},
                                       {"unorm_int_101010_2", ChannelType::UnormInt1010102},
                                       {"unorm_int_2_101010", ChannelType::UnormInt2101010}};
const Names<uint32_t> kFilters{{"nearest", sampler::kNearest}, {"linear", sampler::kLinear}};
const Names<uint32_t> kAddressing{{"none", sampler::kNone},
                                  {"clamp_to_edge", sampler::kClampToEdge},
                                  {"clamp", sampler::kClamp},
                                  {"repeat", sampler::kRepeat},
                                  {"mirrored_repeat", sampler::kMirroredRepeat}};
const Names<uint32_t> kCoordinates{{"unnormalised", 0}, {"normalised", sampler::kNormalised}};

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

// As in a URL, so that no byte of a path means anything to a directive, a repeat or a comment.
std::string escapePath(const std::string& path) {
  std::string text;
  for (const unsigned char c : path) {
    const bool isPlain =
        (c < 0x80 && std::isalnum(c) != 0) || std::string_view("/._-").find(c) != std::string_view::npos;
    text += isPlain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return text;
}

std::string unescapePath(std::string text) {
  for (size_t at = text.find('%'); at != std::string::npos; at = text.find('%', at + 1))
    text.replace(at, 3, 1, static_cast<char>(parseBytes(text.substr(at + 1, 2)).at(0)));
  return text;
}

Content parseContent(const Setting& setting) {
  Content content{
      .mode = valueNamed(kModes, setting.key, "count, format, size, sampler, buffer, part or a content")};
  if (content.mode == Mode::Values) {
    setting.expect(1, SIZE_MAX, "A[,B...]");
    if (std::count(setting.items.begin(), setting.items.end(), "") > 0) refuse("a value is empty");
    content.values = setting.items;
  } else if (content.mode == Mode::Raw) {
    setting.expect(1, 1, "HEX");
    parseBytes(setting.items[0]);
    content.values = setting.items;
  } else if (content.mode == Mode::Data) {
    setting.expect(1, 2, "FILE[,FIRST_BYTE]");
    content.values = {unescapePath(setting.items[0])};
    if (setting.items.size() == 2) content.lo = setting.number<uint32_t>(1, 0);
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

std::string formatContent(const Content& content) {
  const std::string_view name = nameIn(kModes, content.mode);
  if (content.mode == Mode::Values || content.mode == Mode::Raw)
    return fmt::format("{}={}", name, fmt::join(content.values, ","));
  if (content.mode == Mode::Data) {
    const std::string first = content.lo > 0 ? fmt::format(",{:.0f}", content.lo) : "";
    return fmt::format("{}={}{}", name, escapePath(content.values.front()), first);
  }
  if (content.mode == Mode::Builtin) {
    std::string text = fmt::format("{}={},{}", name, content.builtin, content.parameter);
    for (const ValueType type : content.parameterTypes) text += "," + nameOf(type);
    return text;
  }
  const bool needsNoBounds = content.mode == Mode::Permutation || content.mode == Mode::Edges;
  if (needsNoBounds && content.lo == 0 && content.hi == 0) return std::string(name);
  return fmt::format("{}={},{}", name, content.lo, content.hi);
}

std::string formatArgument(const ArgumentSpec& spec) {
  if (spec.isNull) return " null";
  std::string text;
  if (!spec.buffer.empty()) text += " buffer=" + spec.buffer;
  if (spec.count) text += fmt::format(" count={}", *spec.count);
  if (spec.part) text += fmt::format(" part={},{}", spec.part->offset, spec.part->size);
  if (spec.imageFormat) text += " format=" + formatImageFormat(*spec.imageFormat);
  if (spec.imageSize) text += fmt::format(" size={}", fmt::join(*spec.imageSize, ","));
  if (spec.sampler) {
    text += fmt::format(" sampler={},{}{}", nameIn(kFilters, *spec.sampler & sampler::kFilterMask),
                        nameIn(kAddressing, *spec.sampler & sampler::kAddressMask),
                        (*spec.sampler & sampler::kNormalised) != 0 ? ",normalised" : "");
  }
  if (spec.content) text += " " + formatContent(*spec.content);
  return text;
}

}  // namespace

void syntax::applyToArgument(const std::string& word, ArgumentSpec& spec) {
  const Setting setting(word);
  if (spec.isNull || (word == "null" && spec != ArgumentSpec{}))
    refuse("a null argument takes no other setting");
  if (word == "null") {
    spec.isNull = true;
  } else if (setting.key == "count") {
    setting.expect(1, 1, "ELEMENTS");
    spec.count = setting.number<uint64_t>(0, 0);
  } else if (setting.key == "buffer") {
    setting.expect(1, 1, "NAME");
    if (setting.items[0].empty()) refuse("write buffer=NAME");
    spec.buffer = setting.items[0];
  } else if (setting.key == "part") {
    setting.expect(2, 2, "FIRST_BYTE,BYTES");
    spec.part = SubBuffer{setting.number<uint32_t>(0, 0), setting.number<uint32_t>(1, 1)};
  } else if (setting.key == "format") {
    setting.expect(2, 2, "ORDER,TYPE");
    spec.imageFormat = ImageFormat{valueNamed(kOrders, setting.items[0], "a channel order"),
                                   valueNamed(kChannelTypes, setting.items[1], "a channel type")};
    if (!spec.imageFormat->isKnown())
      refuse("the order " + setting.items[0] + " does not go with the type " + setting.items[1]);
  } else if (setting.key == "size") {
    const auto sizes = setting.sizes(1);
    spec.imageSize = {1, 1, 1};
    std::copy(sizes.begin(), sizes.end(), spec.imageSize->begin());
  } else if (setting.key == "sampler") {
    setting.expect(2, 3, "FILTER,ADDRESSING[,normalised]");
    spec.sampler =
        valueNamed(kFilters, setting.items[0], "a filter") |
        valueNamed(kAddressing, setting.items[1], "an addressing mode") |
        (setting.items.size() > 2 ? valueNamed(kCoordinates, setting.items[2], "a kind of coordinate") : 0);
  } else {
    Content content = parseContent(setting);
    if (spec.content) refuse("the argument already has contents in this launch");
    spec.content = std::move(content);
  }
}

LaunchSpec syntax::parseLaunch(const Words& words) {
  LaunchSpec spec;
  const Names<std::vector<uint64_t>*> ranges{
      {"global", &spec.global}, {"local", &spec.local}, {"offset", &spec.offset}};
  size_t dimensions = 0;
  for (const std::string& word : words) {
    if (word == "local=null" || word == "recorded") {
      (word == "recorded" ? spec.isRecorded : spec.localIsNull) = true;
      continue;
    }
    const Setting setting(word);
    std::vector<uint64_t>& range = *valueNamed(ranges, setting.key, "a range");
    range = setting.sizes(&range == &spec.offset ? 0 : 1);
    if (dimensions != 0 && dimensions != range.size())
      refuse("the ranges differ in their number of dimensions");
    dimensions = range.size();
  }
  if (spec.localIsNull && !spec.local.empty()) refuse("the local size is given twice");
  if (spec.localIsNull) spec.local.assign(spec.global.size(), 1);
  return spec;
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

std::string formatSpec(const LaunchSpec& spec) {
  const std::string verb =
      spec.name.empty() ? "launch" : (spec.isSequence() ? "sequence " : "step ") + spec.name;
  std::string text = fmt::format("// {} {}", kMarker, verb);
  const Names<const std::vector<uint64_t>*> ranges{
      {"global", &spec.global}, {"local", &spec.local}, {"offset", &spec.offset}};
  for (const auto& [name, range] : ranges) {
    if (range == &spec.local && spec.localIsNull) {
      text += " local=null";
    } else if (!range->empty()) {
      text += fmt::format(" {}={}", name, fmt::join(*range, ","));
    }
  }
  text += spec.isRecorded ? " recorded\n" : "\n";
  for (const auto& [name, buffer] : spec.buffers)
    text += fmt::format("// {} buffer {}{}\n", kMarker, name, formatArgument(buffer));
  for (const auto& [name, argument] : spec.arguments)
    text += fmt::format("// {} arg {}{}\n", kMarker, name, formatArgument(argument));
  for (const LaunchSpec& step : spec.steps) text += formatSpec(step);
  return text;
}

}  // namespace clv
