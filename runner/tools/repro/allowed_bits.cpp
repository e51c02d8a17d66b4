#include "runner/tools/repro/allowed_bits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "reference/numeric/float_operand.h"
#include "reference/numeric/float_set.h"
#include "reference/plan/directives.h"
#include "reference/search/contents.h"
#include "runner/base/text.h"
#include "runner/judge/places.h"
#include "runner/tools/repro/contents.h"

namespace clv::repro {
namespace {

std::vector<BitRange> bitsOfFloats(Format format, const FloatSet& set) {
  const uint64_t sign = signBitOf(format.bits), infinity = encode(format, HUGE_VAL);
  std::vector<BitRange> ranges;
  for (const Piece piece : piecesOf(format, set)) {
    const uint64_t first = encode(format, piece.lo), last = encode(format, piece.hi);
    ranges.push_back({std::min(first, last), std::max(first, last)});
  }
  if (set.nan)
    ranges.insert(ranges.end(), {{infinity + 1, sign - 1}, {sign + infinity + 1, maskOf(format.bits)}});
  std::ranges::sort(ranges, {}, &BitRange::lo);
  std::vector<BitRange> merged;
  for (const BitRange& range : ranges) {
    if (merged.empty() || merged.back().hi + 1 < range.lo) merged.push_back(range);
    merged.back().hi = range.hi;
  }
  return merged;
}

std::string floatLiteral(uint64_t bits, Scalar type) {
  const double value = decode(formatOf(type), bits);
  const std::string sign = (bits & signBitOf(bitsOf(type))) != 0 ? "-" : "";
  if (std::isnan(value)) return sign + "nan";
  return value == 0 ? sign + "0.0" : search::literalOf(bits, type);
}

// Also for a reader that takes a float through a double, as piglit does.
bool hasLiteral(uint64_t bits, Scalar type) {
  const Format format = formatOf(type);
  const uint64_t quietNan = encode(format, HUGE_VAL) | uint64_t{1} << (format.precision - 2);
  if (std::isnan(decode(format, bits))) return (bits & ~signBitOf(format.bits)) == quietNan;
  return encode(format, std::strtod(floatLiteral(bits, type).c_str(), nullptr)) == bits;
}

}  // namespace

std::vector<BitRange> allowedBits(const Lane& lane, Scalar type) {
  const uint64_t mask = maskOf(bitsOf(type));
  if (lane.isExact()) return {{lane.bits & mask, lane.bits & mask}};
  if (lane.kind == Kind::Floats) return bitsOfFloats(formatOf(type), floatsOf(formatOf(type), lane));
  if (lane.kind != Kind::Ints) return {{0, mask}};
  const uint64_t first = lane.patterns().first & mask, last = lane.patterns().last & mask;
  return first <= last ? std::vector<BitRange>{{first, last}}
                       : std::vector<BitRange>{{0, last}, {first, mask}};
}

std::vector<WrittenValue> writtenValues(const MemoryObject& object, const AllowedMemory& allowed) {
  std::vector<WrittenValue> values;
  auto loose = allowed.loose.begin();
  for (const ByteRange& range : allowed.written) {
    for (uint64_t offset = range.begin; offset < range.end; offset += bytesOf(values.back().type)) {
      if (loose != allowed.loose.end() && loose->offset <= offset) {
        values.push_back({offset, loose->type, loose->allowed});
        ++loose;
        continue;
      }
      const judge::Place place = judge::placeAt(object, allowed, offset);
      const uint64_t end = loose == allowed.loose.end() ? range.end : std::min(range.end, loose->offset);
      const Scalar type =
          place.offset == offset && offset + bytesOf(place.type) <= end ? place.type : Scalar::U8;
      values.push_back({offset, type, Lane::exact(judge::bitsAt(allowed.exact, offset, type))});
    }
  }
  return values;
}

Scalars::Scalars(const Bytes& bytes, const ir::Layout& layout) {
  type = layout.fields.empty() ? Scalar::Bool : layout.fields.front().scalar;
  const bool uniform = std::all_of(layout.fields.begin(), layout.fields.end(), [&](const ir::Field& field) {
    return field.scalar == type && field.offset % bytesOf(type) == 0;
  });
  standsForOthers = !uniform || type == Scalar::Bool || bytes.size() % bytesOf(type) != 0;
  if (standsForOthers) type = bytes.size() % 4 == 0 ? Scalar::U32 : Scalar::U8;
  count = bytes.size() / bytesOf(type);
  for (uint64_t i = 0; i < count; ++i) pattern.push_back(judge::bitsAt(bytes, i * bytesOf(type), type));
  pattern.resize(periodOf(pattern));
  if (isFloat(type) &&
      (type == Scalar::F16 ||
       !std::all_of(pattern.begin(), pattern.end(), [&](uint64_t bits) { return hasLiteral(bits, type); }))) {
    type = unsignedOfBits(bitsOf(type));
    standsForOthers = true;
  }
}

std::string Scalars::literalAt(size_t index) const {
  const uint64_t bits = pattern[index % pattern.size()];
  if (isFloat(type)) return floatLiteral(bits, type);
  const bool readsAsBits = standsForOthers || (!isSignedInt(type) && bits > 0xFFFFFF);
  return readsAsBits && bits != 0 ? fmt::format("{:#x}", bits) : search::literalOf(bits, type);
}

std::vector<std::string> namesOf(ImageFormat format) {
  std::string names = formatImageFormat(format);
  for (char& c : names) c = static_cast<char>(std::toupper(c));
  if (format.isSrgb()) names.front() = 's';
  if (format.order == ChannelOrder::RGBx) names[names.find('X')] = 'x';
  return text::split(names, ",");
}

std::string addressingOf(uint64_t samplerBits) {
  constexpr std::array kNames{"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
  return kNames.at((samplerBits & sampler::kAddressMask) / 2);
}

std::string filterOf(uint64_t samplerBits) {
  return (samplerBits & sampler::kFilterMask) == sampler::kLinear ? "LINEAR" : "NEAREST";
}

std::string wrapped(const std::vector<std::string>& items, const std::string& separator,
                    const std::string& lineBreak) {
  std::string text;
  size_t lineStart = 0;
  for (const std::string& item : items) {
    if (text.size() - lineStart + item.size() > 80 && !text.empty()) {
      text += lineBreak;
      lineStart = text.size();
    } else if (!text.empty()) {
      text += separator;
    }
    text += item;
  }
  return text;
}

}  // namespace clv::repro
