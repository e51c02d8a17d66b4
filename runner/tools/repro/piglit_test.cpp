// Writes a test for piglit's cl-program-tester.
//
// piglit has one expected value for each scalar, and one tolerance for each argument. Its comparison of
// floats takes either zero for the other and any number for a NaN or an infinity, so outputs are compared as
// integers.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <set>

#include "reference/numeric/int_set.h"
#include "reference/numeric/lane_ops.h"
#include "reference/program/sources.h"
#include "reference/search/attempt.h"
#include "runner/base/text.h"
#include "runner/judge/places.h"
#include "runner/tools/repro/allowed_bits.h"
#include "runner/tools/repro/contents.h"
#include "runner/tools/repro/files.h"
#include "runner/tools/repro/portability.h"

namespace clv::repro {
namespace {

using Kind = Argument::Kind;
using Interval = Bounds<Int128>;

struct Inexpressible {
  std::string reason;
};

struct Expectation {
  Scalar type = Scalar::U8;
  std::vector<uint64_t> centres;
  uint64_t tolerance = 0;
  bool showsFault = false;
};

Int128 numberOf(uint64_t bits, Scalar type) {
  return isSignedInt(type) ? Int128{signExtend(bits, bitsOf(type))} : Int128{bits};
}

Interval hullOf(const std::vector<BitRange>& ranges, Scalar type) {
  Interval hull{limitsOf(type).hi, limitsOf(type).lo};
  for (const BitRange& range : ranges) {
    const Int128 lo = numberOf(range.lo, type), hi = numberOf(range.hi, type);
    if (lo > hi) return limitsOf(type);
    hull = {std::min(hull.lo, lo), std::max(hull.hi, hi)};
  }
  return hull;
}

// One object, seen as integers of which `lanes` in each `stride` are compared.
struct IntegerArray {
  const MemoryObject& object;
  const AllowedMemory& allowed;
  const Bytes* seen;
  uint64_t bytes;
  unsigned lanes = 1, stride = 1;

  std::vector<Interval> hulls(Scalar type) const {
    const unsigned width = bytesOf(type);
    const Bytes& exact = allowed.exact.empty() ? object.contents : allowed.exact;
    std::vector<Interval> all(bytes / width);
    for (size_t i = 0; i < all.size(); ++i)
      all[i].lo = all[i].hi = numberOf(judge::bitsAt(exact, i * width, type), type);
    for (const LooseValue& loose : allowed.loose) {
      const bool fits = loose.offset % width == 0 && bytesOf(loose.type) == width;
      for (uint64_t i = loose.offset / width;
           i < all.size() && i * width < loose.offset + bytesOf(loose.type); ++i)
        all[i] = fits ? hullOf(allowedBits(loose.allowed, loose.type), type) : limitsOf(type);
    }
    // piglit cannot fill an image that it reads back.
    uint64_t covered = 0;
    for (size_t range = 0; object.image && range <= allowed.written.size(); ++range) {
      const ByteRange next =
          range < allowed.written.size() ? allowed.written[range] : ByteRange{bytes, bytes};
      std::fill(all.begin() + covered / width, all.begin() + next.begin / width, limitsOf(type));
      covered = next.end;
    }
    return all;
  }

  // Every allowed value passes. Where the tolerance leaves room, a centre moves away from the wrong value.
  Expectation as(Scalar type) const {
    const std::vector<Interval> all = hulls(type);
    Int128 tolerance = 0;
    for (size_t i = 0; i < all.size(); ++i) {
      if (i % stride < lanes) tolerance = std::max(tolerance, (all[i].hi - all[i].lo + 1) / 2);
    }
    Expectation expectation{type, {}, static_cast<uint64_t>(tolerance)};
    for (size_t i = 0; i < all.size(); ++i) {
      if (i % stride >= lanes) continue;
      Int128 centre = all[i].lo + (all[i].hi - all[i].lo) / 2;
      if (seen != nullptr) {
        const Int128 value = numberOf(judge::bitsAt(*seen, i * bytesOf(type), type), type);
        if (value < all[i].lo) centre = std::min(all[i].lo + tolerance, limitsOf(type).hi);
        if (value > all[i].hi) centre = std::max(all[i].hi - tolerance, limitsOf(type).lo);
        expectation.showsFault |= value < centre - tolerance || value > centre + tolerance;
      }
      expectation.centres.push_back(static_cast<uint64_t>(centre) & maskOf(bitsOf(type)));
    }
    return expectation;
  }
};

std::string listOf(std::vector<std::string> items, bool mayRepeat) {
  const size_t period = periodOf(items);
  const bool repeats = mayRepeat && period < items.size() && (items.size() > 4 || period == 1);
  if (repeats) items.resize(period);
  return (repeats ? "repeat " : "") + wrapped(items, " ", " \\\n    ");
}

std::vector<std::string> literalsOf(const Scalars& scalars) {
  std::vector<std::string> items(scalars.count);
  for (size_t i = 0; i < items.size(); ++i) items[i] = scalars.literalAt(i);
  return items;
}

std::string typeName(Scalar type, uint64_t lanes) {
  return nameOf(ValueType{type, static_cast<uint8_t>(lanes)});
}

class PiglitWriter {
 public:
  PiglitWriter(const Reproducer& reproducer, const Evidence& evidence)
      : reproducer_(reproducer), evidence_(evidence), planned_(evidence.planned()) {}

  std::string run() {
    if (evidence_.prepared.route() != Route::Source || sourcesIn(evidence_.source()).size() > 1)
      throw Inexpressible{"it can only build one source and launch that"};
    const std::string options = optionsForApi(evidence_);
    if (options.find_first_of("#\n") != std::string::npos)
      throw Inexpressible{"its build options cannot hold a #"};
    text_ = fmt::format("{}\n[config]\nname: {}\nbuild_options: {}\n", headingOf(reproducer_, "# "),
                        evidence_.tested.kernel.empty() ? "build" : evidence_.tested.kernel, options);
    std::vector<std::string> extensions = reproducer_.needs.features;
    std::erase_if(extensions, [](const std::string& feature) { return !feature.starts_with("cl"); });
    if (!extensions.empty()) text_ += "require_device_extensions: " + text::join(extensions, " ") + "\n";
    if (!evidence_.isValid()) expectRefusal();
    if (planned_ != nullptr) {
      writeTest();
    } else if (evidence_.isValid()) {
      text_ += "kernel_name: " + evidence_.tested.kernel + "\n";
    }
    text_ += "\n[program source]\n";
    for (std::string_view rest = evidence_.source(); !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find('\n')), bare = text::trimmed(line);
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      // piglit would take such a line for the next section.
      text_.append(line).append(bare.starts_with('[') && bare.ends_with(']') ? " //\n" : "\n");
    }
    return text_;
  }

 private:
  void expectRefusal() {
    const frontend::SourceFacts& facts = evidence_.prepared.reading.facts;
    if (facts.status == frontend::SourceFacts::Status::Invalid &&
        facts.diagnostics.find("error: ") != std::string::npos) {
      text_ += "expect_build_fail: true\n";
    } else if (!facts.kernelNames.empty()) {
      throw Inexpressible{"it must know whether the build fails, and a sound driver may go either way"};
    }
  }

  void writeTest() {
    if (evidence_.isSequence()) throw Inexpressible{"its launches cannot share memory"};
    const Launch& launch = planned_->trial.launches.front();
    const std::vector<MemoryObject>& memory = planned_->trial.memory;
    if (std::any_of(memory.begin(), memory.end(),
                    [](const auto& object) { return object.image.has_value(); }))
      text_ += "need_image_support: true\n";
    const NDRange& range = launch.range;
    text_ += fmt::format("\n[test]\nname: {0}\nkernel_name: {0}\ndimensions: {1}\nglobal_size: {2}\n",
                         launch.kernel, range.dimensions, fmt::join(range.global, " "));
    if (!launch.localIsNull) text_ += fmt::format("local_size: {}\n", fmt::join(range.local, " "));
    if (range.offset != std::array<uint64_t, 3>{})
      text_ += fmt::format("global_offset: {}\n", fmt::join(range.offset, " "));
    for (size_t i = 0; i < launch.arguments.size(); ++i) writeArgument(i, launch.arguments[i]);

    const WrongValues* wrong = evidence_.outcome.because<WrongValues>();
    if (wrong == nullptr || showsFault_) return;
    if (wrong->first.front().symptom == Symptom::PrintedText)
      throw Inexpressible{"it does not check what printf prints"};
    throw Inexpressible{
        "no one tolerance for the argument takes every allowed value and refuses the wrong one"};
  }

  void writeArgument(size_t index, const Argument& argument) {
    if (!piglitCanPass(argument)) {
      throw Inexpressible{argument.kind == Kind::Local
                              ? "it cannot pass more than 128 bytes of local memory"
                              : fmt::format("it cannot pass a struct of {} bytes", argument.value.size())};
    }
    if (argument.kind == Kind::Memory) return writeView(index, argument.view);
    text_ += fmt::format("arg_in: {} ", index);
    if (argument.kind == Kind::Sampler) {
      text_ += fmt::format("sampler normalized_coords {} addressing_mode {} filter_mode {}\n",
                           argument.number & sampler::kNormalised, addressingOf(argument.number),
                           filterOf(argument.number));
    } else if (argument.kind == Kind::Local) {
      const uint64_t bytes = std::bit_ceil(std::max<uint64_t>(argument.number, 8));
      text_ += fmt::format("{} NULL # {} bytes of local memory\n", typeName(Scalar::U64, bytes / 8), bytes);
    } else {
      Scalars scalars(argument.value, evidence_.parameters[index].layout);
      if (scalars.count > kMaxLanes) {
        scalars = Scalars(argument.value, {.fields = {{.scalar = Scalar::U64}}});
        scalars.standsForOthers = true;
      }
      text_ += typeName(scalars.type, scalars.count) + " " + listOf(literalsOf(scalars), false) + "\n";
    }
  }

  void writeView(size_t index, const View& view) {
    if (view.isSubBuffer()) throw Inexpressible{"it has no sub-buffers"};
    if (view.isNull()) {
      text_ += fmt::format("arg_in: {} buffer uchar[1] NULL\n", index);
    } else if (passed_.insert(view.object).second) {
      writeObject(index, view.object);
    } else {
      throw Inexpressible{"its arguments cannot share memory"};
    }
  }

  void writeObject(size_t index, size_t number) {
    const MemoryObject& object = planned_->trial.memory[number];
    const AllowedMemory& allowed = planned_->allowed[number];
    const bool strays = evidence_.outcome.has(Symptom::StrayWrite);
    // The guard zone is there only for stray writes.
    const bool keepsGuard = object.image || strays || object.contents.size() <= search::kGuardBytes;
    IntegerArray array{object, allowed,
                       number < evidence_.memory.size() ? &evidence_.memory[number] : nullptr,
                       object.contents.size() - (keepsGuard ? 0 : search::kGuardBytes)};
    const Scalars initial({object.contents.begin(), object.contents.begin() + array.bytes}, allowed.element);
    std::string shape;
    if (object.image) {
      const ImageDescription& image = *object.image;
      if (image.kind != ImageKind::Image2D || image.format.order == ChannelOrder::Depth)
        throw Inexpressible{"it has only 2-D colour images"};
      if (image.format.isPacked() || image.format.isSrgb() || image.format.order == ChannelOrder::ABGR)
        throw Inexpressible{"it has no packed, sRGB or ABGR images"};
      if (object.imageAccess == ir::ImageAccess::ReadWrite)
        throw Inexpressible{"it has no read-write images"};
      const std::vector<std::string> format = namesOf(image.format);
      shape = fmt::format(
          " \\\n    image_type 2d image_width {} image_height {} image_channel_order {} "
          "image_channel_data_type {}",
          image.size[0], image.size[1], format[0], format[1]);
      array.lanes = array.stride = image.format.channels();
    }
    const auto declarator = [&](Scalar type, unsigned lanes, unsigned stride) {
      if (object.image) return "image " + typeName(type, array.lanes);
      return fmt::format("buffer {}[{}]", typeName(type, lanes), array.bytes / bytesOf(type) / stride);
    };
    const bool isOutputImage = object.image && object.imageAccess == ir::ImageAccess::Write;
    if (!isOutputImage)
      text_ += fmt::format("arg_in: {} {} {}{}\n", index, declarator(initial.type, 1, 1),
                           listOf(literalsOf(initial), true), shape);
    if (object.image ? !isOutputImage : allowed.written.empty() && !strays) return;

    // The fourth lane of a 3-vector may hold anything, and piglit skips it too.
    const std::vector<ir::Field>& fields = allowed.element.fields;
    if (!object.image && fields.size() == 1 && fields[0].count == 3 &&
        allowed.element.size == 4 * bytesOf(fields[0].scalar) && array.bytes % allowed.element.size == 0) {
      array.lanes = 3;
      array.stride = 4;
    }
    const Expectation expectation = bestExpectation(array, initial);
    showsFault_ |= expectation.showsFault;
    explain(array);
    Scalars centres = initial;
    centres.type = expectation.type;
    centres.pattern = expectation.centres;
    centres.count = centres.pattern.size();
    centres.standsForOthers =
        !isSignedInt(centres.type) && (initial.standsForOthers || isFloat(initial.type));
    text_ +=
        fmt::format("arg_out: {} {} {}{}{}\n", index, declarator(expectation.type, array.lanes, array.stride),
                    listOf(literalsOf(centres), true), shape,
                    expectation.tolerance == 0 ? "" : fmt::format(" tolerance {}", expectation.tolerance));
  }

  static Expectation bestExpectation(const IntegerArray& array, const Scalars& initial) {
    std::vector<Scalar> types;
    if (!isFloat(initial.type)) types.push_back(initial.type);
    std::vector<unsigned> widths{bitsOf(initial.type)};
    if (array.stride == 1 && !array.object.image) widths.insert(widths.end(), {32, 64, 16, 8});
    for (const unsigned bits : widths) {
      if (array.bytes % (bits / 8) == 0)
        types.insert(types.end(), {unsignedOfBits(bits), signedOfBits(bits)});
    }
    for (const Scalar type : types) {
      if (Expectation expectation = array.as(type); expectation.showsFault) return expectation;
    }
    return array.as(types.front());
  }

  void explain(const IntegerArray& array) {
    const std::vector<WrittenValue> values = writtenValues(array.object, array.allowed);
    for (size_t i = 0; i < std::min<size_t>(values.size(), 4); ++i) {
      text_ += text::printableLine(fmt::format(
                   "# {} may be {}", judge::placeAt(array.object, array.allowed, values[i].offset).name,
                   describe(values[i].allowed, values[i].type))) +
               "\n";
    }
  }

  const Reproducer& reproducer_;
  const Evidence& evidence_;
  const PlannedTrial* planned_;
  std::string text_;
  std::set<uint32_t> passed_;  // the memory objects of the arguments so far
  bool showsFault_ = false;
};

}  // namespace

PiglitTest piglitTest(const Reproducer& reproducer) {
  try {
    return {.text =
                PiglitWriter(reproducer, reproducer.forPiglit ? *reproducer.forPiglit : reproducer.evidence)
                    .run()};
  } catch (const Inexpressible& lack) {
    return {.whyNot = lack.reason};
  }
}

}  // namespace clv::repro
