#include "runner/judge/places.h"

#include <algorithm>
#include <cstring>

#include "reference/numeric/lane_ops.h"

namespace clv::judge {
namespace {

std::string laneName(uint64_t lane) { return std::string(".s") + "0123456789abcdef"[lane]; }

Place texelPlace(const ImageDescription& image, const std::string& name, uint64_t offset) {
  const Scalar type = image.format.scalar();
  const uint64_t texel = offset / image.format.texelBytes();
  const auto& [width, height, depth] = image.size;
  std::string where = std::to_string(texel % width);
  if (image.kind != ImageKind::Image1D && image.kind != ImageKind::Image1DBuffer)
    where += ", " + std::to_string(texel / width % height);
  if (image.kind == ImageKind::Image2DArray || image.kind == ImageKind::Image3D)
    where += ", " + std::to_string(texel / width / height);
  const uint64_t channel = offset % image.format.texelBytes() / bytesOf(type);
  return {offset - offset % bytesOf(type), type,
          name + "(" + where + ")" + (image.format.channels() > 1 ? laneName(channel) : "")};
}

Place elementPlace(const ir::Layout& element, const std::string& name, uint64_t offset) {
  const uint64_t size = std::max<uint64_t>(element.size, 1), within = offset % size;
  const std::string whole = name + "[" + std::to_string(offset / size) + "]";
  for (const ir::Field& field : element.fields) {
    const uint64_t width = bytesOf(field.scalar);
    if (within < field.offset || within >= field.offset + field.count * width) continue;
    const uint64_t index = (within - field.offset) / width;
    std::string path = whole + field.name;
    // Within a struct, a vector cannot be told from an array.
    if (field.count > 1)
      path += field.name.empty() && field.count <= kMaxLanes ? laneName(index)
                                                             : "[" + std::to_string(index) + "]";
    return {offset - (within - field.offset) % width,
            field.scalar == Scalar::Bool ? Scalar::U8 : field.scalar, path};
  }
  return {offset, Scalar::U8, whole + " (padding byte " + std::to_string(within) + ")"};
}

void describeObject(const MemoryObject& object, const AllowedMemory& allowed, size_t limit,
                    std::vector<std::string>& lines) {
  uint64_t writtenBytes = 0;
  for (const ByteRange& range : allowed.written) writtenBytes += range.end - range.begin;
  lines.push_back(allowed.name + ": " + std::to_string(writtenBytes) + " of " +
                  std::to_string(object.contents.size()) + " bytes written");
  if (!allowed.permuted.empty()) {
    const Scalar type = std::ranges::find(allowed.loose, Cause::AtomicOrder, [](const LooseValue& each) {
                          return each.allowed.cause;
                        })->type;
    lines.push_back("  " + std::to_string(allowed.permuted.size()) +
                    " elements in any order, of which one starts with " +
                    describeBits(type, allowed.permuted.back().front()));
    return;
  }
  auto loose = allowed.loose.begin();
  for (const ByteRange& range : allowed.written) {
    for (uint64_t offset = range.begin; offset < range.end;) {
      if (limit-- == 0) {
        lines.emplace_back("  ...");
        return;
      }
      Place place = placeAt(object, allowed, offset);
      while (loose != allowed.loose.end() && loose->offset + bytesOf(loose->type) <= offset) ++loose;
      const bool isLoose = loose != allowed.loose.end() && loose->offset < place.offset + bytesOf(place.type);
      lines.push_back("  " + place.name + " = " +
                      (isLoose ? describe(loose->allowed, loose->type)
                               : describeBits(place.type, bitsAt(allowed.exact, place.offset, place.type))));
      offset = place.offset + bytesOf(place.type);
      if (isLoose) offset = std::max(offset, loose->offset + bytesOf(loose->type));
    }
  }
}

}  // namespace

Place placeAt(const MemoryObject& object, const AllowedMemory& allowed, uint64_t offset) {
  return object.image ? texelPlace(*object.image, allowed.name, offset)
                      : elementPlace(allowed.element, allowed.name, offset);
}

uint64_t bitsAt(const Bytes& bytes, uint64_t offset, Scalar type) {
  uint64_t bits = 0;
  if (offset < bytes.size())
    std::memcpy(&bits, bytes.data() + offset, std::min<uint64_t>(bytesOf(type), bytes.size() - offset));
  return bits;
}

std::vector<std::string> describeAllowed(const PlannedTrial& planned, size_t valuesEach) {
  std::vector<std::string> lines;
  for (size_t i = 0; i < planned.allowed.size(); ++i) {
    if (!planned.allowed[i].written.empty())
      describeObject(planned.trial.memory[i], planned.allowed[i], valuesEach, lines);
  }
  if (planned.printed.empty()) return lines;
  lines.push_back("printf: " + std::to_string(planned.printed.size()) + " calls, in any order");
  for (size_t i = 0; i < std::min(valuesEach, planned.printed.size()); ++i)
    lines.push_back("  " + builtins::describe(planned.printed[i]));
  if (planned.printed.size() > valuesEach) lines.emplace_back("  ...");
  return lines;
}

}  // namespace clv::judge
