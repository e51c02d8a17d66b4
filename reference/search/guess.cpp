#include "reference/search/guess.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "reference/program/layouts.h"
#include "reference/search/contents.h"

namespace clv::search {
namespace {

Scalar colourOf(ChannelType type) {
  using enum ChannelType;
  if (type == SignedInt8 || type == SignedInt16 || type == SignedInt32) return Scalar::I32;
  return type == UnsignedInt8 || type == UnsignedInt16 || type == UnsignedInt32 ? Scalar::U32 : Scalar::F32;
}

// The search leaves the others to directives and recordings: a kernel that is not told its format expects one
// plain channel for each component.
bool isUsual(ImageFormat format) {
  using enum ChannelOrder;
  return !format.isPacked() && std::ranges::count(std::array{R, A, RG, RGBA, BGRA, Depth}, format.order) > 0;
}

size_t findParameter(const ir::Kernel& kernel, const std::string& name) {
  for (size_t i = 0; i < kernel.parameters.size(); ++i) {
    if (kernel.parameters[i].name == name || std::to_string(i) == name) return i;
  }
  throw std::invalid_argument("kernel `" + kernel.name + "` has no argument `" + name + "`");
}

// Its name, if a directive can spell that.
std::string keyOf(const std::vector<ir::Parameter>& parameters, size_t index) {
  const std::string& name = parameters[index].name;
  const auto isPlain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !name.empty() && std::ranges::all_of(name, isPlain) ? name : std::to_string(index);
}

void checkRangeSpec(const LaunchSpec& spec, const ir::Kernel& kernel) {
  const size_t dimensions = std::max({spec.global.size(), spec.local.size(), spec.offset.size()});
  for (const std::vector<uint64_t>* sizes : {&spec.global, &spec.local, &spec.offset}) {
    if (dimensions > 3 || (!sizes->empty() && sizes->size() != dimensions))
      throw std::invalid_argument("global, local and offset need the same number of dimensions, 1 to 3");
  }
  if (spec.localIsNull && kernel.requiredGroupSize)
    throw std::invalid_argument(
        "a kernel with a reqd_work_group_size cannot leave its local size to the driver");
  for (size_t d = 0; d < 3; ++d) {
    const uint64_t global = d < spec.global.size() ? spec.global[d] : 1;
    uint64_t local = d < spec.local.size() ? spec.local[d] : 1;
    if (global == 0 || local == 0) throw std::invalid_argument("a global or local size is zero");
    if (kernel.requiredGroupSize) {
      if (!spec.local.empty() && local != (*kernel.requiredGroupSize)[d])
        throw std::invalid_argument("the local size differs from the kernel's reqd_work_group_size");
      local = (*kernel.requiredGroupSize)[d];
    }
    if (!spec.global.empty() && kernel.uniformGroups && global % local != 0)
      throw std::invalid_argument("the local size does not divide the global size");
  }
}

}  // namespace

double Number::valueIn(const NDRange& range) const {
  double product = times;
  for (unsigned d = 0; d < 3; ++d) {
    const uint64_t size = basis == Basis::Global  ? range.global[d]
                          : basis == Basis::Local ? range.local[d]
                                                  : range.groups(d);
    if ((dimensions >> d & 1) != 0) product *= static_cast<double>(size);
  }
  return product + plus;
}

unsigned dimensionsOf(ImageKind kind) {
  if (kind == ImageKind::Image1D || kind == ImageKind::Image1DBuffer) return 1;
  return kind == ImageKind::Image1DArray || kind == ImageKind::Image2D ? 2 : 3;
}

bool isSharedIn(const LaunchSpec& spec, const std::string& argument) {
  return std::ranges::any_of(spec.arguments,
                             [&](const auto& each) { return each.second.buffer == argument; });
}

bool isHostMemory(const ir::Parameter& parameter) {
  return parameter.kind == ir::ParameterKind::Image ||
         (parameter.kind == ir::ParameterKind::Buffer && parameter.space != ir::Space::Local);
}

std::optional<ImageDescription> imageOf(const ir::Parameter& parameter, const ArgumentSpec& argument) {
  if (parameter.kind != ir::ParameterKind::Image) return std::nullopt;
  return ImageDescription{parameter.imageKind, *argument.imageFormat, *argument.imageSize};
}

ir::Layout layoutOf(const ir::Parameter& parameter, const ArgumentSpec& argument) {
  return argument.imageFormat ? ir::texelLayout(*argument.imageFormat) : parameter.layout;
}

SearchSpace::SearchSpace(const SearchRequest& searchRequest, const machine::PreparedKernel& preparedKernel,
                         const KernelUse& kernelUse, LaunchSpec spec)
    : request(searchRequest),
      prepared(preparedKernel),
      use(kernelUse),
      parameters(searchRequest.kernel.parameters),
      spec_(std::move(spec)),
      fixed_(parameters.size()),
      owners_(parameters.size()) {
  checkRangeSpec(spec_, request.kernel);
  for (const auto& [name, argument] : spec_.arguments) {
    const size_t index = findParameter(request.kernel, name);
    const ir::Parameter& parameter = parameters[index];
    const bool isBuffer = parameter.kind == ir::ParameterKind::Buffer;
    const bool isSampler = parameter.kind == ir::ParameterKind::Sampler;
    const bool fits =
        (!(argument.isNull || argument.part) || (isBuffer && parameter.space != ir::Space::Local)) &&
        (isBuffer || !argument.count) && (isSampler || !argument.sampler) &&
        (parameter.kind == ir::ParameterKind::Image || !(argument.imageFormat || argument.imageSize)) &&
        !(argument.content && (isSampler || parameter.space == ir::Space::Local));
    if (!fits)
      throw std::invalid_argument("the directive for argument `" + name + "` does not suit its type");
    fixed_[index] = argument;
  }
  std::iota(owners_.begin(), owners_.end(), 0);
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (!fixed_[i].buffer.empty()) shareMemory(i);
  }
}

void SearchSpace::shareMemory(size_t index) {
  ArgumentSpec& own = fixed_[index];
  const size_t owner = findParameter(request.kernel, own.buffer);
  const std::string start = "argument `" + parameters[index].name + "` ";
  if (own != ArgumentSpec{.buffer = own.buffer, .part = own.part})
    throw std::invalid_argument(start + "shares another's memory, so it takes only part= besides");
  const auto holdsSuch = [&](const ir::Parameter& each) {
    return each.kind == parameters[index].kind && isHostMemory(each) &&
           each.imageKind == parameters[index].imageKind;
  };
  const ArgumentSpec& other = fixed_[owner];
  if (owner >= index || !holdsSuch(parameters[index]) || !holdsSuch(parameters[owner]) ||
      !(other.count || (other.imageFormat && other.imageSize))) {
    throw std::invalid_argument(start +
                                "can share only the memory of an earlier one of its kind, which has "
                                "count=, or format= and size=");
  }
  owners_[index] = owner;
}

bool SearchSpace::mayWriteMemoryOf(size_t owner) const {
  for (size_t i = owner; i < parameters.size(); ++i) {
    if (owners_[i] == owner && use.parameters[i].written) return true;
  }
  return false;
}

bool SearchSpace::leavesNothingOpen() const {
  if (!fixesRange() || !fixesGroup()) return false;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const ArgumentSpec& argument = fixed_[owners_[i]];
    const bool takesContents = use.parameters[i].read && parameters[i].space != ir::Space::Local;
    if (takesContents && !argument.content && !argument.isNull && !argument.sampler) return false;
    if (parameters[i].kind == ir::ParameterKind::Image && !argument.imageSize) return false;
  }
  return true;
}

std::vector<ImageFormat> SearchSpace::imageFormatsFor(size_t parameter) const {
  const ir::Parameter& image = parameters[parameter];
  Scalar colour = use.parameters[parameter].colour.value_or(Scalar::F32);
  if (colour == Scalar::F16) colour = Scalar::F32;
  std::vector<ImageFormat> formats;
  for (const ImageSupport& support : request.profile.imageFormats) {
    const bool accessible = image.imageAccess == ir::ImageAccess::Read    ? support.read
                            : image.imageAccess == ir::ImageAccess::Write ? support.write
                                                                          : support.readWrite;
    const std::optional<ImageFormat>& format = fixed_[owners_[parameter]].imageFormat;
    const bool suitsBlocks =
        !use.parameters[parameter].isAccessedInBlocks || support.format.texelBytes() == 4;
    const bool suits =
        format ? support.format == *format
               : isUsual(support.format) && colourOf(support.format.type) == colour && suitsBlocks;
    if (support.kind == image.imageKind && accessible && suits &&
        (support.format.order == ChannelOrder::Depth) == image.depthImage)
      formats.push_back(support.format);
  }
  return formats;
}

void SearchSpace::fitGroup(NDRange& range) const {
  const uint64_t limit =
      std::min({request.limits.maxGroupSize, request.profile.maxWorkGroupSize,
                std::max<uint64_t>(1, kPrivateBytesPerGroup / std::max<uint64_t>(1, prepared.privateBytes))});
  for (unsigned d = 0; d < 3; ++d)
    range.local[d] = std::clamp<uint64_t>(range.local[d], 1, request.profile.maxWorkItemSizes[d]);
  while (range.groupSize() > std::max<uint64_t>(limit, 1))
    *std::max_element(range.local.begin(), range.local.end()) /= 2;
  const std::map<uint64_t, uint32_t>& known = request.limits.subGroupSizes;
  if (!use.usesSubGroups || known.empty()) return;
  const auto above = known.upper_bound(range.groupSize());
  range.local = {above == known.begin() ? above->first : std::prev(above)->first, 1, 1};
}

NDRange SearchSpace::rangeOf(const Guess& guess) const {
  const size_t fixedDimensions = std::max({spec_.global.size(), spec_.local.size(), spec_.offset.size()});
  NDRange range{.dimensions =
                    fixedDimensions != 0 ? static_cast<unsigned>(fixedDimensions) : guess.dimensions};
  std::copy_n(guess.local.begin(), range.dimensions, range.local.begin());
  if (!spec_.local.empty()) {
    std::copy(spec_.local.begin(), spec_.local.end(), range.local.begin());
  } else if (request.kernel.requiredGroupSize) {
    range.local = *request.kernel.requiredGroupSize;
  } else {
    fitGroup(range);
    for (size_t d = 0; d < spec_.global.size(); ++d) {
      while (spec_.global[d] % range.local[d] != 0) --range.local[d];
    }
  }
  for (unsigned d = 0; d < 3; ++d) {
    if (range.local[d] > 1) range.dimensions = std::max(range.dimensions, d + 1);
  }
  for (unsigned d = 0; d < range.dimensions; ++d) {
    // A group that had to shrink leaves the number of work-items as it was.
    const uint64_t wanted = guess.groups[d] == 1 ? 1 : guess.groups[d] * guess.local[d] / range.local[d];
    const uint64_t room = std::max<uint64_t>(1, mostWorkItems / (range.workItems() * range.local[d]));
    range.global[d] = d < spec_.global.size()
                          ? spec_.global[d]
                          : range.local[d] * std::min(room, std::max(wanted, guess.groups[d]));
    if (request.profile.deviceVersion >= 110 && spec_.global.empty()) range.offset[d] = guess.offset[d];
    if (d < spec_.offset.size()) range.offset[d] = spec_.offset[d];
  }
  return range;
}

// The argument's scalars, spelt out as far as its last knob, or all of them for a value.
Content SearchSpace::withKnobs(const Guess& guess, const NDRange& range, size_t index) const {
  const ir::Parameter& parameter = parameters[index];
  const Content& content = guess.arguments[index].content;
  const uint64_t perElement = scalarCount(parameter.layout);
  std::map<uint64_t, double> set;
  for (size_t k = 0; k < use.knobs.size(); ++k) {
    if (use.knobs[k].input.parameter != index || !guess.knobs[k]) continue;
    const Number& number = *guess.knobs[k];
    set[*use.knobs[k].input.scalar] =
        number.times > 0 ? std::max(1.0, number.valueIn(range)) : number.valueIn(range);
  }
  constexpr uint64_t kMaxSpeltOut = 1024;
  if (parameter.kind != ir::ParameterKind::Value && (set.empty() || perElement > kMaxSpeltOut))
    return content;

  const Contents contents(content, parameter.layout, request.seed, index);
  Content listed{.mode = Content::Mode::Values};
  // A list repeats, so a buffer gets one more: reading the next element by mistake must show.
  const uint64_t elements =
      set.empty() ? 1
                  : set.rbegin()->first / perElement + (parameter.kind == ir::ParameterKind::Buffer ? 2 : 1);
  for (uint64_t i = 0; i < elements * perElement; ++i) {
    const Scalar type = typeOfScalar(parameter.layout, i);
    listed.values.push_back(
        literalOf(set.contains(i) ? bitsNear(set[i], type) : contents.scalar(i, type), type));
  }
  return listed;
}

ArgumentSpec SearchSpace::resolveArgument(const Guess& guess, const NDRange& range, size_t index) const {
  const ir::Parameter& parameter = parameters[index];
  const ArgumentGuess& guessed = guess.arguments[index];
  ArgumentSpec argument = fixed_[index];
  if (owners_[index] != index) return argument;
  if (argument.isNull || (guessed.isNull && argument == ArgumentSpec{})) {
    argument.isNull = true;
  } else if (parameter.kind == ir::ParameterKind::Sampler) {
    argument.sampler = argument.sampler.value_or(guessed.sampler);
  } else if (parameter.kind == ir::ParameterKind::Image) {
    argument.imageFormat = argument.imageFormat.value_or(guessed.imageFormat);
    if (!argument.content) argument.content = guessed.content;
    if (argument.imageSize) return argument;
    const unsigned dimensions = dimensionsOf(parameter.imageKind);
    const double limit = largestGuessedSide(parameter.imageKind);
    argument.imageSize = {1, 1, 1};
    for (unsigned d = 0; d < dimensions; ++d)
      (*argument.imageSize)[d] =
          static_cast<uint32_t>(std::clamp(guessed.imageSize[d].valueIn(range), 2.0, limit));
  } else if (!argument.content && parameter.space != ir::Space::Local) {
    argument.content = withKnobs(guess, range, index);
  }
  return argument;
}

Setup SearchSpace::resolve(const Guess& guess) const {
  Setup setup{rangeOf(guess)};
  for (size_t i = 0; i < parameters.size(); ++i)
    setup.arguments.push_back(resolveArgument(guess, setup.range, i));
  if (spec_.localIsNull) setup.leaveGroupToDriver();
  return setup;
}

LaunchSpec SearchSpace::specOf(const Setup& setup) const {
  const NDRange& range = setup.range;
  LaunchSpec spec{.localIsNull = setup.localIsNull};
  spec.global.assign(range.global.begin(), range.global.begin() + range.dimensions);
  spec.local.assign(range.local.begin(), range.local.begin() + range.dimensions);
  if (range.offset != std::array<uint64_t, 3>{})
    spec.offset.assign(range.offset.begin(), range.offset.begin() + range.dimensions);
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (setup.arguments[i] == ArgumentSpec{}) continue;
    ArgumentSpec& argument = spec.arguments[keyOf(parameters, i)] = setup.arguments[i];
    if (owners_[i] != i) argument.buffer = keyOf(parameters, owners_[i]);
  }
  return spec;
}

}  // namespace clv::search
