#include "reference/search/contents.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "reference/numeric/format.h"
#include "reference/plan/directives.h"
#include "reference/program/layouts.h"
#include "reference/search/builtin_inputs.h"
#include "reference/search/random.h"

namespace clv::search {
namespace {

using Mode = Content::Mode;

constexpr uint8_t kPaddingByte = 0xA5;

uint64_t edgeValue(uint64_t random, Scalar type) {
  const unsigned bits = bitsOf(type);
  const uint64_t sign = uint64_t{1} << (bits - 1);
  if (!isFloat(type)) {
    const std::array<uint64_t, 8> edges{0, 1, 2, sign - 1, sign, sign + 1, maskOf(bits) - 1, maskOf(bits)};
    return edges[random % edges.size()] & maskOf(bits);
  }
  const Format format = formatOf(type);
  const uint64_t leastNormal = uint64_t{1} << (format.precision - 1), infinity = sign - leastNormal;
  const std::array<uint64_t, 8> edges{0,
                                      1,
                                      leastNormal - 1,
                                      leastNormal,
                                      encode(format, 1),
                                      infinity - 1,
                                      infinity,
                                      infinity | leastNormal >> 1};
  return edges[random % edges.size()] | ((random >> 8 & 1) != 0 ? sign : 0);
}

// A bijection of 0 to 63: each round's multiplier is odd.
uint64_t shuffled(uint64_t index, uint64_t key) {
  for (int round = 0; round < 3; ++round, key >>= 12) {
    index = (index * (key | 1) + (key >> 6)) & 63;
    index ^= index >> 3;
  }
  return index;
}

}  // namespace

uint64_t bitsNear(double value, Scalar type) {
  if (type == Scalar::F32) return std::bit_cast<uint32_t>(static_cast<float>(std::clamp(value, -3e38, 3e38)));
  if (type == Scalar::F16) return encode(kF16, std::clamp(value, -65504.0, 65504.0));
  if (isFloat(type)) return std::bit_cast<uint64_t>(value);
  const uint64_t mask = maskOf(bitsOf(type)), highest = isSignedInt(type) ? mask >> 1 : mask;
  if (value >= static_cast<double>(highest)) return highest;
  if (!isSignedInt(type)) return value > 0 ? static_cast<uint64_t>(value) : 0;
  if (!(value > -static_cast<double>(highest) - 1)) return highest + 1;
  return static_cast<uint64_t>(static_cast<int64_t>(value)) & mask;
}

double numberOf(uint64_t bits, Scalar type) {
  if (isFloat(type)) return decode(formatOf(type), bits);
  return isSignedInt(type) ? static_cast<double>(signExtend(bits, bitsOf(type))) : static_cast<double>(bits);
}

std::string literalOf(uint64_t bits, Scalar type) {
  if (!isFloat(type))
    return isSignedInt(type) ? std::to_string(signExtend(bits, bitsOf(type))) : std::to_string(bits);
  const double value = decode(formatOf(type), bits);
  std::array<char, 40> text{};
  char *first = text.data(), *last = first + text.size();
  if (std::isnan(value) || (value == 0 && std::signbit(value)))
    return "#" + std::string(first, std::to_chars(first, last, bits, 16).ptr);
  const auto end = type == Scalar::F64
                       ? std::to_chars(first, last, value, std::chars_format::general)
                       : std::to_chars(first, last, static_cast<float>(value), std::chars_format::general);
  return {first, end.ptr};
}

Contents::Contents(const Content& content, ir::Layout layout, uint64_t seed, size_t argument,
                   const DataFiles* files)
    : mode_(content.mode),
      lo_(content.lo),
      hi_(content.hi),
      layout_(std::move(layout)),
      scalarsPerElement_(scalarCount(layout_)),
      key_(mixBits(mixBits(seed, argument), std::bit_cast<uint64_t>(content.hi))) {
  for (size_t i = 0; i < integerRanges_.size(); ++i) {
    const auto type = static_cast<Scalar>(i);
    const uint64_t least = bitsNear(std::ceil(lo_), type);
    const uint64_t greatest = bitsNear(std::max(std::ceil(lo_), std::floor(hi_)), type);
    integerRanges_[i] = {least, (greatest - least) & maskOf(bitsOf(type))};
  }
  if (mode_ == Mode::Raw) bytes_ = parseBytes(content.values.empty() ? "" : content.values[0]);
  if (mode_ == Mode::Data) {
    const std::string& path = content.values.at(0);
    if (files == nullptr || !files->contains(path)) throw std::invalid_argument("data= cannot be used here");
    data_ = files->at(path);
    data_.remove_prefix(std::min(static_cast<size_t>(lo_), data_.size()));
  }
  for (uint64_t count = 0; const ir::Field& field : layout_.fields)
    firstScalars_.push_back(std::exchange(count, count + field.count));
  if (mode_ == Mode::Builtin) {
    for (const ir::Field& field : layout_.fields) {
      if (!listed_.contains(field.scalar)) listed_[field.scalar] = builtinInputs(content, field.scalar, seed);
    }
  }
  if (mode_ != Mode::Values || scalarsPerElement_ == 0) return;
  if (content.values.empty()) throw std::invalid_argument("a list of values is empty");
  // A value is read only as the types of the scalars that it comes to fill.
  const uint64_t count = content.values.size(), period = std::gcd(count, scalarsPerElement_);
  uint64_t first = 0;
  for (const ir::Field& field : layout_.fields) {
    std::vector<uint64_t>& list = listed_[field.scalar];
    list.resize(count);
    for (uint64_t k = 0; k < std::min(field.count, period); ++k) {
      for (uint64_t i = (first + k) % period; i < count; i += period)
        list[i] = parseLiteral(content.values[i], field.scalar == Scalar::Bool ? Scalar::U8 : field.scalar);
    }
    first += field.count;
  }
}

uint64_t Contents::inRange(uint64_t random, Scalar type, bool whole) const {
  const double unit = static_cast<double>(random >> 11) * 0x1p-53;
  if (isFloat(type) && !whole) return bitsNear(lo_ * (1 - unit) + hi_ * unit, type);
  if (isFloat(type))
    return bitsNear(std::ceil(lo_) + std::floor(unit * (std::floor(hi_) - std::ceil(lo_) + 1)), type);
  const auto [least, span] = integerRanges_[static_cast<size_t>(type)];
  return (least + (span == ~uint64_t{0} ? random : random % (span + 1))) & maskOf(bitsOf(type));
}

uint64_t Contents::offsetOfScalar(uint64_t index) const {
  const uint64_t position = index % scalarsPerElement_;
  const size_t f =
      std::upper_bound(firstScalars_.begin(), firstScalars_.end(), position) - firstScalars_.begin() - 1;
  const ir::Field& field = layout_.fields[f];
  return index / scalarsPerElement_ * layout_.size + field.offset +
         (position - firstScalars_[f]) * bytesOf(field.scalar);
}

uint64_t Contents::scalar(uint64_t index, Scalar type) const {
  const uint64_t random = mixBits(key_, index);
  const auto isOneInFour = [random] { return mixBits(random, 0) % 4 == 0; };
  switch (mode_) {
    case Mode::Range: return inRange(random, type, false);
    case Mode::Whole: return inRange(random, type, true);
    case Mode::Bits: return isFloat(type) ? inRange(random, type, false) : random & maskOf(bitsOf(type));
    case Mode::Sparse: return isOneInFour() ? inRange(random, type, true) : 0;
    case Mode::Increasing: {
      const auto step = static_cast<uint64_t>(std::clamp((hi_ + 1) / 2, 1.0, 1e9));
      return bitsNear(lo_ + static_cast<double>(index * step + (index == 0 ? 0 : random % step)), type);
    }
    case Mode::Permutation:
      return bitsNear(
          static_cast<double>(index - index % 64 + shuffled(index % 64, mixBits(key_, index / 64))), type);
    case Mode::Edges:
      if (isOneInFour()) return edgeValue(random, type);
      return lo_ < hi_ ? inRange(random, type, false)
                       : bitsNear(static_cast<double>(random % 2001) / 16 - 62, type);
    case Mode::Raw:
    case Mode::Data: {
      std::array<uint8_t, sizeof(uint64_t)> bytes{};
      fill(offsetOfScalar(index), std::span(bytes).first(bytesOf(type)));
      return std::bit_cast<uint64_t>(bytes);
    }
    case Mode::Values:
    case Mode::Builtin: break;
  }
  const std::vector<uint64_t>& list = listed_.at(type);
  return list[index % list.size()];
}

// The usual buffer: whole scalars or vectors of one type, with no padding.
[[gnu::flatten]] bool Contents::fillWithOneType(uint64_t offset, std::span<uint8_t> bytes) const {
  if (layout_.fields.size() != 1 || layout_.fields.front().isPointer) return false;
  const Scalar type = layout_.fields.front().scalar;
  const unsigned width = bytesOf(type);
  if (scalarsPerElement_ * width != layout_.size || offset % width != 0 || bytes.size() % width != 0)
    return false;
  for (uint64_t at = 0, index = offset / width; at < bytes.size(); at += width, ++index) {
    const uint64_t value = scalar(index, type);
    // The next scalar overwrites what is too much.
    at + sizeof value <= bytes.size() ? std::memcpy(&bytes[at], &value, sizeof value)
                                      : std::memcpy(&bytes[at], &value, width);
  }
  return true;
}

void Contents::fill(uint64_t offset, std::span<uint8_t> bytes) const {
  if (mode_ == Mode::Raw) {
    for (uint8_t& byte : bytes) byte = bytes_[offset++ % bytes_.size()];
    return;
  }
  if (mode_ == Mode::Data) {
    const std::string_view own = data_.substr(std::min<uint64_t>(offset, data_.size()), bytes.size());
    std::fill(std::ranges::copy(own, bytes.begin()).out, bytes.end(), kPaddingByte);
    return;
  }
  if (fillWithOneType(offset, bytes)) return;
  std::fill(bytes.begin(), bytes.end(), kPaddingByte);
  if (scalarsPerElement_ == 0) return;
  const uint64_t end = offset + bytes.size();
  for (uint64_t element = offset / layout_.size; element * layout_.size < end; ++element) {
    const uint64_t base = element * layout_.size;
    for (size_t f = base < offset ? firstFieldEndingAfter(layout_, offset - base) : 0;
         f < layout_.fields.size(); ++f) {
      const ir::Field& field = layout_.fields[f];
      const uint64_t index = element * scalarsPerElement_ + firstScalars_[f];
      const uint64_t start = base + field.offset, width = bytesOf(field.scalar);
      if (start >= end) break;
      for (uint64_t k = start < offset ? (offset - start) / width : 0;
           k < field.count && start + k * width < end; ++k) {
        uint64_t value = field.isPointer ? 0 : scalar(index + k, field.scalar);
        const uint64_t first = start + k * width;
        if (width == 4 && first >= offset && first + 4 <= end) {
          std::memcpy(&bytes[first - offset], &value, 4);
          continue;
        }
        for (uint64_t at = first; at < first + width; ++at, value >>= 8) {
          if (at >= offset && at < end) bytes[at - offset] = static_cast<uint8_t>(value);
        }
      }
    }
  }
}

}  // namespace clv::search
