#include "runner/store/recording/launch_check.h"

#include <algorithm>

namespace clv::store::recording {
namespace {

// So that a sum of two, as in rounding up to whole groups, cannot overflow.
constexpr uint64_t kLargestSize = uint64_t{1} << 62;

template <class T>
bool hasSoundProduct(const std::array<T, 3>& sizes, uint64_t product = 1) {
  for (const uint64_t size : sizes) {
    if (size == 0 || size > kLargestSize / product) return false;
    product *= size;
  }
  return true;
}

bool isSound(const NDRange& range) {
  return hasSoundProduct(range.global) && hasSoundProduct(range.local) &&
         std::ranges::equal(range.offset, range.global,
                            [](uint64_t offset, uint64_t size) { return offset <= ~size; });
}

size_t dimensionsOfImage(ImageKind kind) {
  using enum ImageKind;
  if (kind == Image1D || kind == Image1DBuffer) return 1;
  return kind == Image1DArray || kind == Image2D ? 2 : 3;
}

bool fills(const ImageDescription& image, uint64_t bytes) {
  return std::all_of(image.size.begin() + dimensionsOfImage(image.kind), image.size.end(),
                     [](uint32_t size) { return size == 1; }) &&
         hasSoundProduct(image.size, image.format.texelBytes()) && image.bytes() == bytes;
}

bool isSampler(uint64_t bits) {
  using namespace sampler;
  const uint64_t filter = bits & kFilterMask;
  return bits <= (kNormalised | kAddressMask | kFilterMask) && (bits & kAddressMask) <= kMirroredRepeat &&
         (filter == kNearest || filter == kLinear);
}

bool liesInside(const View& view, const std::vector<RecordedMemory>& memory) {
  if (view.isNull()) return true;
  if (view.object >= memory.size()) return false;
  const RecordedMemory& object = memory[view.object];
  return view.isWhole() || (!object.image && view.size > 0 && view.size <= object.size &&
                            view.offset <= object.size - view.size);
}

const char* flawOfArgument(const Argument& argument, const std::vector<RecordedMemory>& memory) {
  using enum Argument::Kind;
  switch (argument.kind) {
    case Value: return argument.value.empty() ? "has no bytes" : nullptr;
    case Local:
      return argument.number == 0 || argument.number > kLargestSize ? "has no possible size" : nullptr;
    case Sampler: return isSampler(argument.number) ? nullptr : "is no possible sampler";
    case Memory: break;
  }
  return liesInside(argument.view, memory) ? nullptr : "lies outside the launch's memory";
}

}  // namespace

std::optional<std::string> flawOf(const RecordedLaunch& recorded) {
  if (!isSound(recorded.launch.range)) return "its range is empty or too large";
  for (const RecordedMemory& memory : recorded.memory) {
    if (memory.size == 0) return "a memory object is empty";
    if (memory.image && !memory.image->format.isKnown()) return "an image has an unknown format";
    if (memory.image && !fills(*memory.image, memory.size)) return "an image's size does not match its data";
  }
  const std::vector<Argument>& arguments = recorded.launch.arguments;
  for (size_t i = 0; i < arguments.size(); ++i)
    if (const char* flaw = flawOfArgument(arguments[i], recorded.memory))
      return "argument " + std::to_string(i) + " " + flaw;
  return std::nullopt;
}

}  // namespace clv::store::recording
