#include "reference/builtins/image.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <vector>

#include "reference/builtins/texel.h"
#include "reference/numeric/float_set.h"
#include "reference/numeric/int_ops.h"
#include "reference/numeric/lane_ops.h"

namespace clv::builtins {
namespace {

using enum Scalar;
using What = ImageProblem::What;

constexpr uint32_t kToEdge = sampler::kNearest | sampler::kClampToEdge,
                   kToBorder = sampler::kNearest | sampler::kClamp;

Lane f32(double value) { return Lane::exact(encode(kF32, value)); }
Lane i32(int value) { return Lane::exact(static_cast<uint32_t>(value)); }
Lane between(double lo, double hi) { return laneOf(kF32, FloatSet::between(kF32, lo, hi)); }

// At first, each channel holds its own index.
class Picture : public Texels {
 public:
  Picture(ImageKind kind, ImageFormat format, std::array<uint32_t, 3> size) : image{kind, format, size} {
    for (unsigned i = 0; i < image.bytes() / bytesOf(format.scalar()); ++i) {
      channels.push_back(isFloat(format.scalar()) ? f32(i) : i32(static_cast<int>(i)));
    }
  }

  void read(uint64_t offset, std::span<Lane> into) override {
    for (size_t i = 0; i < into.size(); ++i) into[i] = at(offset, i);
  }
  void write(uint64_t offset, std::span<const Lane> from) override {
    for (size_t i = 0; i < from.size(); ++i) at(offset, i) = from[i];
  }

  std::optional<What> sample(Scalar coordinate, const std::vector<Lane>& where,
                             std::optional<uint32_t> bits) {
    const auto problem = readImage({image, mode, coordinate, where, colourType}, bits, *this, colour);
    return problem ? std::optional(problem->what) : std::nullopt;
  }
  std::optional<What> store(const std::vector<Lane>& where) {
    const auto problem = writeImage({image, mode, I32, where, colourType}, *this, colour);
    return problem ? std::optional(problem->what) : std::nullopt;
  }
  Lane red(Scalar coordinate, const std::vector<Lane>& where, std::optional<uint32_t> bits) {
    EXPECT_EQ(sample(coordinate, where, bits), std::nullopt);
    return colour[0];
  }
  std::vector<uint64_t> colourBits() const {
    return {colour[0].bits, colour[1].bits, colour[2].bits, colour[3].bits};
  }

  ImageDescription image;
  FloatMode mode;
  Scalar colourType = isFloat(image.format.scalar()) ? F32 : U32;
  std::vector<Lane> channels;
  std::array<Lane, 4> colour;

 private:
  Lane& at(uint64_t offset, size_t i) { return channels.at(offset / bytesOf(image.format.scalar()) + i); }
};

Picture counting(ImageKind kind, std::array<uint32_t, 3> size) {
  return {kind, {ChannelOrder::R, ChannelType::UnsignedInt32}, size};
}

TEST(Image, AddressesEachKind) {
  EXPECT_EQ(counting(ImageKind::Image1DBuffer, {9, 1, 1}).red(I32, {i32(7)}, {}), i32(7));
  EXPECT_EQ(counting(ImageKind::Image2D, {5, 3, 1}).red(I32, {i32(4), i32(2)}, {}), i32(14));
  const Lane ignored = Lane::voided(Cause::Uninitialised);
  EXPECT_EQ(counting(ImageKind::Image3D, {5, 3, 2}).red(I32, {i32(1), i32(2), i32(1), ignored}, {}), i32(26));
}

TEST(Image, NearestFloorsAndClamps) {
  Picture picture = counting(ImageKind::Image2D, {5, 3, 1});
  EXPECT_EQ(picture.red(F32, {f32(1.99), f32(1)}, kToEdge), i32(6));
  EXPECT_EQ(picture.red(F32, {f32(-0.5), f32(100)}, kToEdge), i32(10));
  EXPECT_EQ(picture.red(F32, {f32(-0.5), f32(1)}, kToBorder), i32(0));
  EXPECT_EQ(picture.red(I32, {i32(5), i32(1)}, kToBorder), i32(0));
}

TEST(Image, ALayerIsRoundedToEvenAndNeverTheBorder) {
  Picture picture = counting(ImageKind::Image1DArray, {4, 4, 1});
  EXPECT_EQ(picture.red(F32, {f32(1), f32(2.5)}, kToBorder), i32(9));
  EXPECT_EQ(picture.red(F32, {f32(1), f32(0.75)}, kToBorder), i32(5));
  EXPECT_EQ(picture.red(I32, {i32(1), i32(99)}, kToBorder), i32(13));
  EXPECT_EQ(picture.sample(I32, {i32(1), i32(4)}, {}), What::OutOfRange);
}

TEST(Image, ChannelOrdersAndBorders) {
  const auto colourOf = [](ChannelOrder order, int x) {
    Picture picture(ImageKind::Image1D, {order, ChannelType::UnsignedInt8}, {4, 1, 1});
    picture.red(I32, {i32(x)}, kToBorder);
    return picture.colourBits();
  };
  using Bits = std::vector<uint64_t>;
  EXPECT_EQ(colourOf(ChannelOrder::BGRA, 1), (Bits{6, 5, 4, 7}));
  EXPECT_EQ(colourOf(ChannelOrder::RG, 2), (Bits{4, 5, 0, 1}));
  EXPECT_EQ(colourOf(ChannelOrder::A, 3), (Bits{0, 0, 0, 3}));
  EXPECT_EQ(colourOf(ChannelOrder::ARGB, 1), (Bits{5, 6, 7, 4}));
  EXPECT_EQ(colourOf(ChannelOrder::ABGR, 1), (Bits{7, 6, 5, 4}));
  EXPECT_EQ(colourOf(ChannelOrder::RA, 2), (Bits{4, 0, 0, 5}));
  EXPECT_EQ(colourOf(ChannelOrder::Intensity, 3), (Bits{3, 3, 3, 3}));
  EXPECT_EQ(colourOf(ChannelOrder::Luminance, 3), (Bits{3, 3, 3, 1}));
  EXPECT_EQ(colourOf(ChannelOrder::RA, -1), (Bits{0, 0, 0, 0}));
  EXPECT_EQ(colourOf(ChannelOrder::Intensity, -1), (Bits{0, 0, 0, 0}));
  EXPECT_EQ(colourOf(ChannelOrder::Luminance, -1), (Bits{0, 0, 0, 1}));
  EXPECT_EQ(colourOf(ChannelOrder::RG, -1), (Bits{0, 0, 0, 1}));
  EXPECT_EQ(colourOf(ChannelOrder::RGBA, 4), (Bits{0, 0, 0, 0}));
}

TEST(Image, AnIntervalJoinsTheTexelsThatItMaySelect) {
  Picture picture = counting(ImageKind::Image1D, {200, 1, 1});
  EXPECT_EQ(picture.red(F32, {between(3.1, 3.9)}, kToEdge), i32(3));
  EXPECT_EQ(picture.red(F32, {between(3.9, 5.1)}, kToEdge), intRange(32, 3, 5));
  EXPECT_EQ(picture.red(F32, {between(1, 190)}, kToEdge).kind, Kind::Unknown);
  EXPECT_EQ(picture.sample(I32, {intRange(32, 198, 200)}, {}), What::UndecidedCoordinate);
  EXPECT_EQ(picture.store({intRange(32, 1, 2)}), What::UndecidedCoordinate);
}

TEST(Image, UnboundedSamplersPinOnlyAnImageOfOneColour) {
  Picture picture(ImageKind::Image1D, {ChannelOrder::R, ChannelType::Float}, {4, 1, 1});
  const uint32_t repeating = sampler::kNearest | sampler::kRepeat | sampler::kNormalised;
  EXPECT_EQ(picture.red(F32, {f32(0.3)}, repeating).cause, Cause::NoAccuracyBound);
  picture.channels.assign(4, f32(7));
  EXPECT_EQ(picture.red(F32, {f32(0.3)}, repeating).bits, f32(7).bits);
  EXPECT_EQ(picture.red(F32, {f32(0.3)}, kToBorder | sampler::kNormalised).cause, Cause::NoAccuracyBound);
  EXPECT_EQ(picture.red(F32, {f32(1.5)}, sampler::kLinear | sampler::kClampToEdge).cause,
            Cause::NoAccuracyBound);
}

TEST(Image, ReportsMisuse) {
  Picture picture = counting(ImageKind::Image1D, {4, 1, 1});
  EXPECT_EQ(picture.sample(I32, {i32(4)}, sampler::kNearest), What::OutOfRange);
  EXPECT_EQ(picture.sample(F32, {f32(NAN)}, kToEdge), What::OutOfRange);
  EXPECT_EQ(picture.sample(F32, {f32(1)}, sampler::kNearest | sampler::kRepeat), What::BadSampler);
  EXPECT_EQ(picture.sample(I32, {Lane::voided(Cause::Uninitialised)}, kToEdge), What::VoidCoordinate);
  EXPECT_TRUE(picture.red(I32, {i32(1)}, kToEdge | sampler::kNormalised).isVoid());
  EXPECT_EQ(picture.store({i32(-1)}), What::OutOfRange);
  picture.colourType = I32;
  EXPECT_EQ(picture.sample(I32, {i32(0)}, kToEdge), What::WrongChannelType);
}

TEST(Image, AWriteSaturatesAndReorders) {
  Picture picture(ImageKind::Image1D, {ChannelOrder::BGRA, ChannelType::UnsignedInt8}, {2, 1, 1});
  picture.colour = {i32(300), i32(20), i32(30), i32(40)};
  ASSERT_EQ(picture.store({i32(1)}), std::nullopt);
  EXPECT_EQ(picture.channels,
            (std::vector{i32(0), i32(1), i32(2), i32(3), i32(30), i32(20), i32(255), i32(40)}));
}

TEST(Image, Queries) {
  std::array<Lane, 4> result;
  queryImage(ImageQuery::Dim, {ImageKind::Image3D, {}, {5, 3, 2}}, result);
  EXPECT_EQ(result, (std::array{i32(5), i32(3), i32(2), i32(0)}));
  queryImage(ImageQuery::ArraySize, {ImageKind::Image1DArray, {}, {5, 3, 1}}, result);
  EXPECT_EQ(result[0], i32(3));
}

TEST(Image, OnlyTexelsOfFourBytesLetABlockOvershoot) {
  Picture words = counting(ImageKind::Image2D, {5, 3, 1});
  Lane value;
  const auto access = [&](Picture& picture, Scalar type, int x, int y, bool writes) {
    const std::array where{i32(x), i32(y)};
    const ImageAccess at{picture.image, picture.mode, I32, where, type};
    const auto problem = writes ? writeImageBytes(at, picture, i32(99)) : readImageBytes(at, picture, value);
    return problem ? std::optional(problem->what) : std::nullopt;
  };
  for (const auto [x, y, texel] : {std::array{8, 1, 7}, {-8, 1, 5}, {20, -1, 4}, {4, 3, 11}}) {
    EXPECT_EQ(access(words, U32, x, y, false), std::nullopt);
    EXPECT_EQ(value, i32(texel));
  }
  EXPECT_EQ(access(words, U16, 20, 0, false), std::nullopt);
  EXPECT_EQ(value.kind, Kind::Unknown);
  for (const int x : {-4, 16, 20}) EXPECT_EQ(access(words, U32, x, 1, true), std::nullopt);
  EXPECT_EQ(std::ranges::count(words.channels, i32(99)), 1);
  EXPECT_EQ(words.channels[9], i32(99));

  Picture bytes(ImageKind::Image2D, {ChannelOrder::R, ChannelType::UnormInt8}, {8, 2, 1});
  EXPECT_EQ(access(bytes, U8, 7, 1, false), std::nullopt);
  EXPECT_EQ(value, i32(15));
  EXPECT_EQ(access(bytes, U8, 8, 1, false), What::OutOfRange);
  Picture wide(ImageKind::Image2D, {ChannelOrder::RG, ChannelType::Float}, {8, 2, 1});
  EXPECT_EQ(access(wide, U32, 0, 0, false), What::WrongChannelType);
}

TEST(Texel, EveryNormalisedByteIsReadWithinItsBoundAndWrittenBack) {
  const ImageFormat format{ChannelOrder::R, ChannelType::UnormInt8};
  for (int stored = 0; stored < 256; ++stored) {
    const Lane read = readChannel(format, F32, {}, i32(stored));
    const uint64_t nearest = f32(stored / 255.0).bits;
    EXPECT_TRUE(allows(read, F32, nearest));
    EXPECT_FALSE(allows(read, F32, nearest + 3) || allows(read, F32, nearest - 3)) << stored;
    EXPECT_EQ(read.isExact(), stored == 0 || stored == 255);
    EXPECT_EQ(writeChannel(format, F32, {}, read), i32(stored));
  }
}

TEST(Texel, ANormalisedWriteMayGoEitherWayNearATie) {
  const ImageFormat unorm{ChannelOrder::R, ChannelType::UnormInt8},
      snorm{ChannelOrder::R, ChannelType::SnormInt8};
  EXPECT_EQ(writeChannel(unorm, F32, {}, f32(10.45 / 255)), intRange(8, 10, 11));
  EXPECT_EQ(writeChannel(unorm, F32, {}, f32(10.35 / 255)), i32(10));
  EXPECT_EQ(writeChannel(unorm, F32, {}, f32(INFINITY)), i32(255));
  EXPECT_EQ(writeChannel(unorm, F32, {}, f32(NAN)), i32(0));
  EXPECT_EQ(writeChannel(snorm, F32, {}, f32(-2)), intRange(8, 0x80, 0x81));
  EXPECT_EQ(readChannel(snorm, F32, {}, i32(0x80)).bits, f32(-1).bits);
}

TEST(Texel, AnyComponentMayGiveALuminance) {
  const Colour colour{f32(10 / 255.0), f32(12 / 255.0), f32(11 / 255.0), f32(14 / 255.0)};
  EXPECT_EQ(writeTexel({ChannelOrder::Luminance, ChannelType::UnormInt8}, F32, {}, colour)[0],
            intRange(8, 10, 12));
  EXPECT_EQ(writeTexel({ChannelOrder::Intensity, ChannelType::UnormInt8}, F32, {}, colour)[0],
            intRange(8, 10, 14));
}

TEST(Texel, SrgbIsReadWithinHalfAStepButAlphaIsLinear) {
  const ImageFormat format{ChannelOrder::SBGRA, ChannelType::UnormInt8};
  const Colour colour = readTexel(format, F32, {}, {i32(10), i32(255), i32(128), i32(128)});
  // 127.5, 128 and 128.5 stand for 0.214041, 0.215861 and 0.217689.
  for (const double red : {0.21405, 0.21586, 0.21768}) EXPECT_TRUE(allows(colour[0], F32, f32(red).bits));
  for (const double red : {0.21403, 0.21770}) EXPECT_FALSE(allows(colour[0], F32, f32(red).bits));
  EXPECT_TRUE(allows(colour[1], F32, f32(1).bits) && !allows(colour[1], F32, f32(1).bits + 1));
  EXPECT_TRUE(allows(colour[2], F32, f32(0.003035).bits) && isPinned(colour[2], F32));
  EXPECT_TRUE(allows(colour[3], F32, f32(128 / 255.0).bits) && !allows(colour[3], F32, f32(0.502).bits));
  EXPECT_EQ(borderColour(format, F32, {}), Colour{});
}

TEST(Texel, SrgbIsWrittenWithinItsBound) {
  const ImageFormat format{ChannelOrder::SRGBA, ChannelType::UnormInt8};
  // 0.5 gives 187.516, and 0.002 gives 6.589.
  EXPECT_EQ(writeTexel(format, F32, {}, {f32(0.5), f32(0.21586), f32(0.002), f32(0.2)}),
            (StoredTexel{intRange(8, 187, 188), i32(128), intRange(8, 6, 7), i32(51)}));
  EXPECT_EQ(writeTexel(format, F32, {}, {f32(NAN), f32(-1), f32(INFINITY), f32(1)}),
            (StoredTexel{i32(0), i32(0), i32(255), i32(255)}));
}

TEST(Texel, PackedChannelsLieWhereTheSpecificationSays) {
  struct Packed {
    ImageFormat format;
    uint32_t word, spare;
    std::array<double, 4> colour;
  };
  using enum ChannelType;
  const double x = 700 / 1023.0, y = 5 / 1023.0, z = 333 / 1023.0;
  for (const auto& [format, word, spare, colour] : std::vector<Packed>{
           {{ChannelOrder::RGB, UnormShort565}, 31 << 11 | 21 << 5, 0, {1, 21 / 63.0, 0, 1}},
           {{ChannelOrder::RGBx, UnormShort555},
            9 << 10 | 22 << 5 | 31,
            1 << 15,
            {9 / 31.0, 22 / 31.0, 1, 1}},
           {{ChannelOrder::RGB, UnormInt101010}, 700 << 20 | 5 << 10 | 333, 3U << 30, {x, y, z, 1}},
           {{ChannelOrder::RGBA, UnormInt1010102}, 700U << 22 | 5 << 12 | 333 << 2 | 3, 0, {x, y, z, 1}},
           {{ChannelOrder::ABGR, UnormInt2101010}, 333 << 20 | 5 << 10 | 700, 0, {x, y, z, 0}}}) {
    SCOPED_TRACE(word);
    const StoredTexel written =
        writeTexel(format, F32, {}, {f32(colour[0]), f32(colour[1]), f32(colour[2]), f32(colour[3])});
    StoredTexel bytes{};
    for (unsigned i = 0; i < format.texelBytes(); ++i) {
      bytes[i] = Lane::exact((word | spare) >> 8 * i & 0xFF);
      EXPECT_TRUE(allows(written[i], U8, bytes[i].bits) && allows(written[i], U8, word >> 8 * i));
      EXPECT_EQ(written[i].isExact(), (spare >> 8 * i & 0xFF) == 0) << i;
    }
    const Colour read = readTexel(format, F32, {}, bytes);
    for (unsigned i = 0; i < 4; ++i) {
      EXPECT_TRUE(allows(read[i], F32, f32(colour[i]).bits)) << i;
      EXPECT_FALSE(allows(read[i], F32, f32(colour[i] + 0.6 * stepOf(format)).bits)) << i;
    }
  }
}

TEST(Texel, OnlyOnePackedTypeBindsADriverToItsBound) {
  const FloatMode waived{.waivers = Waivers::all()};
  const auto allowsAThirdOfAStep = [](ImageFormat format, const FloatMode& mode) {
    const Colour read = readTexel(format, F32, mode, {i32(0), i32(0), i32(0), i32(0)});
    return allows(read[1], F32, f32(0.33 / 1023).bits);
  };
  EXPECT_FALSE(allowsAThirdOfAStep({ChannelOrder::RGB, ChannelType::UnormInt101010}, waived));
  EXPECT_FALSE(allowsAThirdOfAStep({ChannelOrder::RGBA, ChannelType::UnormInt1010102}, {}));
  EXPECT_TRUE(allowsAThirdOfAStep({ChannelOrder::RGBA, ChannelType::UnormInt1010102}, waived));
}

TEST(Texel, PackedFormatsHaveTheirOwnBordersAndNoIntegers) {
  EXPECT_EQ(borderColour({ChannelOrder::RGB, ChannelType::UnormShort565}, F32, {})[3], f32(1));
  EXPECT_EQ(borderColour({ChannelOrder::RGBx, ChannelType::UnormShort565}, F32, {})[3], f32(0));
  Picture picture(ImageKind::Image1D, {ChannelOrder::RGBA, ChannelType::UnormInt1010102}, {2, 1, 1});
  EXPECT_EQ(picture.sample(I32, {i32(0)}, {}), What::WrongChannelType);
  EXPECT_FALSE((ImageFormat{ChannelOrder::RGB, ChannelType::Float}.isKnown()));
  EXPECT_FALSE((ImageFormat{ChannelOrder::RGBA, ChannelType::UnormShort565}.isKnown()));
  EXPECT_FALSE((ImageFormat{ChannelOrder::SRGBA, ChannelType::UnormInt16}.isKnown()));
}

TEST(Texel, FloatChannelsMayTruncateAndFlush) {
  const Lane half = writeChannel({ChannelOrder::R, ChannelType::HalfFloat}, F32, {}, f32(1 + 0x1.8p-11));
  EXPECT_TRUE(allows(half, F16, 0x3c00) && allows(half, F16, 0x3c01));
  EXPECT_FALSE(allows(half, F16, 0x3c02) || allows(half, F16, 0x3bff));
  const Lane tiny = readChannel({ChannelOrder::R, ChannelType::Float}, F32, {}, i32(5));
  EXPECT_TRUE(allows(tiny, F32, 5) && allows(tiny, F32, 0));
  EXPECT_FALSE(allows(tiny, F32, 4));
}

}  // namespace
}  // namespace clv::builtins
