#include "reference/frontend/device_constants.h"

#include <algorithm>
#include <vector>

namespace clv::frontend {
namespace {

struct Constant {
  const char* name;
  uint32_t value;  // Clang's
  int version = 100;
  const char* extension = "";  // which has it before that version
};

// A value is the bitwise or of one choice for each field. A nameless choice is the absence of a flag.
using Field = std::vector<Constant>;

const std::vector<Field>& fieldsOf(Family family) {
  constexpr Constant kAbsent{nullptr, 0};
  static const std::map<Family, std::vector<Field>> kFields{
      {Family::Sampler,
       {{{"CLK_NORMALIZED_COORDS_FALSE", 0}, {"CLK_NORMALIZED_COORDS_TRUE", sampler::kNormalised}},
        {{"CLK_ADDRESS_NONE", sampler::kNone},
         {"CLK_ADDRESS_CLAMP_TO_EDGE", sampler::kClampToEdge},
         {"CLK_ADDRESS_CLAMP", sampler::kClamp},
         {"CLK_ADDRESS_REPEAT", sampler::kRepeat},
         {"CLK_ADDRESS_MIRRORED_REPEAT", sampler::kMirroredRepeat, 110}},
        {{"CLK_FILTER_NEAREST", sampler::kNearest}, {"CLK_FILTER_LINEAR", sampler::kLinear}}}},
      {Family::Fence,
       {{kAbsent, {"CLK_LOCAL_MEM_FENCE", ir::kLocalFence}},
        {kAbsent, {"CLK_GLOBAL_MEM_FENCE", ir::kGlobalFence}},
        {kAbsent, {"CLK_IMAGE_MEM_FENCE", ir::kImageFence, 200}}}},
      {Family::ChannelOrder,
       {{{"CLK_R", 0x10B0},
         {"CLK_A", 0x10B1},
         {"CLK_RG", 0x10B2},
         {"CLK_RA", 0x10B3},
         {"CLK_RGB", 0x10B4},
         {"CLK_RGBA", 0x10B5},
         {"CLK_BGRA", 0x10B6},
         {"CLK_ARGB", 0x10B7},
         {"CLK_INTENSITY", 0x10B8},
         {"CLK_LUMINANCE", 0x10B9},
         {"CLK_Rx", 0x10BA, 110},
         {"CLK_RGx", 0x10BB, 110},
         {"CLK_RGBx", 0x10BC, 110},
         {"CLK_DEPTH", 0x10BD, 200, "cl_khr_depth_images"},
         {"CLK_sRGB", 0x10BF, 200},
         {"CLK_sRGBx", 0x10C0, 200},
         {"CLK_sRGBA", 0x10C1, 200},
         {"CLK_sBGRA", 0x10C2, 200},
         {"CLK_ABGR", 0x10C3, 200}}}},
      {Family::ChannelType,
       {{{"CLK_SNORM_INT8", 0x10D0},
         {"CLK_SNORM_INT16", 0x10D1},
         {"CLK_UNORM_INT8", 0x10D2},
         {"CLK_UNORM_INT16", 0x10D3},
         {"CLK_UNORM_SHORT_565", 0x10D4},
         {"CLK_UNORM_SHORT_555", 0x10D5},
         {"CLK_UNORM_INT_101010", 0x10D6},
         {"CLK_SIGNED_INT8", 0x10D7},
         {"CLK_SIGNED_INT16", 0x10D8},
         {"CLK_SIGNED_INT32", 0x10D9},
         {"CLK_UNSIGNED_INT8", 0x10DA},
         {"CLK_UNSIGNED_INT16", 0x10DB},
         {"CLK_UNSIGNED_INT32", 0x10DC},
         {"CLK_HALF_FLOAT", 0x10DD},
         {"CLK_FLOAT", 0x10DE}}}}};
  return kFields.at(family);
}

constexpr Family kFamilies[] = {Family::Sampler, Family::Fence, Family::ChannelOrder, Family::ChannelType};

std::vector<Constant> constantsOf(Family family) {
  std::vector<Constant> constants;
  for (const Field& field : fieldsOf(family)) {
    for (const Constant& constant : field) {
      if (constant.name != nullptr) constants.push_back(constant);
    }
  }
  return constants;
}

std::string probeName(const Constant& constant) { return "(" + std::string(constant.name) + ")"; }

std::optional<uint32_t> deviceValue(const Constant& constant, const Dialect& dialect) {
  if (constant.name == nullptr) return 0;
  const auto found = dialect.deviceMacros.find(probeName(constant));
  if (found == dialect.deviceMacros.end()) return std::nullopt;
  const std::string text = found->second.value_or("");
  if (text.empty()) return std::nullopt;
  return static_cast<uint32_t>(std::stoll(text));
}

std::string declare(const std::string& name, uint32_t value, bool asEnumerator) {
  const std::string number = std::to_string(static_cast<int32_t>(value));
  return "#undef " + name + "\n" +
         (asEnumerator ? "enum { " + name + " = " + number + " };\n"
                       : "#define " + name + " (" + number + ")\n");
}

// From each combination of choices, by the values that `valueOf` knows for them, to the same by Clang's.
template <class ValueOf>
Translation combinationsOf(Family family, const ValueOf& valueOf) {
  Translation translation{{0, 0}};
  for (const Field& field : fieldsOf(family)) {
    Translation longer;
    for (const Constant& choice : field) {
      const std::optional<uint32_t> value = valueOf(choice);
      if (!value) continue;
      for (const auto& [theirs, ours] : translation) longer.emplace(theirs | *value, ours | choice.value);
    }
    translation = std::move(longer);
  }
  return translation;
}

}  // namespace

std::optional<Family> familyOf(std::string_view name) {
  if (!name.starts_with("CLK_")) return std::nullopt;
  for (Family family : kFamilies) {
    for (const Constant& constant : constantsOf(family)) {
      if (name == constant.name) return family;
    }
  }
  return std::nullopt;
}

void askForValues(Family family, const Dialect& dialect, Attempt& attempt) {
  if (family != Family::Fence && !dialect.hasImages()) return;
  for (const Constant& constant : constantsOf(family)) {
    if (dialect.version >= constant.version || dialect.profile.has(constant.extension))
      attempt.macrosToProbe.insert(probeName(constant));
  }
}

std::string defineDeviceConstants(const Dialect& dialect) {
  std::string text;
  for (Family family : kFamilies) {
    for (const Constant& constant : constantsOf(family)) {
      const std::string name = constant.name;
      const std::optional<uint32_t> value = deviceValue(constant, dialect);
      if (!value || dialect.options.definedMacros.contains(name)) continue;
      // It is known not to be a macro only if the source tests that.
      const auto macro = dialect.deviceMacros.find(name);
      const bool isEnumerator = macro != dialect.deviceMacros.end() && !macro->second;
      text += declare(name, *value, isEnumerator);
    }
  }
  return text;
}

Translation translationOf(Family family, const Dialect& dialect) {
  Translation translation =
      combinationsOf(family, [&](const Constant& choice) { return deviceValue(choice, dialect); });
  const auto changesNothing = [](const auto& entry) { return entry.first == entry.second; };
  if (std::all_of(translation.begin(), translation.end(), changesNothing)) translation.clear();
  return translation;
}

bool isClangValue(Family family, uint32_t value) {
  return combinationsOf(family, [](const Constant& choice) { return choice.value; }).contains(value);
}

}  // namespace clv::frontend
