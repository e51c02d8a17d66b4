#include "reference/frontend/environment.h"

#include <algorithm>
#include <cctype>
#include <string_view>

#include "reference/frontend/block_calls.h"
#include "reference/frontend/device_constants.h"
#include "reference/program/float_atomics.h"

namespace clv::frontend {
namespace {

constexpr std::string_view kBaseHeader =
#include "opencl_c_base.inc"
    ;

// Before Clang 22, the header turns these on for SPIR, whatever -cl-ext says. Clang declares a builtin by its
// macro.
constexpr std::string_view kHeaderFeatures[] = {
    "cl_ext_float_atomics",
    "cl_khr_extended_bit_ops",
    "cl_khr_integer_dot_product",
    "cl_khr_kernel_clock",
    "cl_khr_subgroup_ballot",
    "cl_khr_subgroup_clustered_reduce",
    "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_non_uniform_arithmetic",
    "cl_khr_subgroup_non_uniform_vote",
    "cl_khr_subgroup_rotate",
    "cl_khr_subgroup_shuffle",
    "cl_khr_subgroup_shuffle_relative",
    "__opencl_c_integer_dot_product_input_4x8bit",
    "__opencl_c_integer_dot_product_input_4x8bit_packed",
};
// Likewise in OpenCL C 3.0, unless `__undef_NAME` is defined before it.
constexpr std::string_view kHeaderFeatures30[] = {
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_read_write_images",
    "__opencl_c_work_group_collective_functions",
};

// Every device with OpenCL C 3.1 has these in that version, whether or not it lists them.
constexpr std::string_view kCoreIn31[] = {
    "cl_khr_extended_bit_ops",
    "cl_khr_integer_dot_product",
    "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_rotate",
    "cl_khr_subgroup_shuffle",
    "cl_khr_subgroup_shuffle_relative",
    "__opencl_c_integer_dot_product_input_4x8bit_packed",
};

bool isIdentifier(std::string_view text) {
  return !text.empty() &&
         std::all_of(text.begin(), text.end(), [](unsigned char c) { return std::isalnum(c) || c == '_'; });
}

// Clang refuses a set of OpenCL C 3.0 features that is not consistent, which a device may well report.
std::set<std::string> consistentFeatures(const Dialect& dialect) {
  std::set<std::string> features{"cl_khr_byte_addressable_store"};
  for (const std::string& feature : dialect.profile.features) {
    const bool khronos = feature.starts_with("cl_khr_") || feature.starts_with("cles_khr_") ||
                         feature.starts_with("__opencl_c_") || feature == "cl_ext_float_atomics";
    if (khronos && isIdentifier(feature)) features.insert(feature);
  }
  if (dialect.version >= 310) {
    for (const std::string_view feature : kCoreIn31) features.emplace(feature);
  }
  const auto same = [&](const std::string& extension, const std::string& feature) {
    if (features.contains(extension) || features.contains(feature)) features.insert({extension, feature});
  };
  const auto needs = [&](const std::string& feature, const std::string& basis) {
    if (!features.contains(basis)) features.erase(feature);
  };
  if (dialect.hasImages()) features.insert("__opencl_c_images");
  same("cl_khr_fp64", "__opencl_c_fp64");
  same("cl_khr_3d_image_writes", "__opencl_c_3d_image_writes");
  for (const char* feature :
       {"cl_khr_3d_image_writes", "__opencl_c_3d_image_writes", "__opencl_c_read_write_images"}) {
    needs(feature, "__opencl_c_images");
  }
  needs("__opencl_c_pipes", "__opencl_c_generic_address_space");
  needs("__opencl_c_device_enqueue", "__opencl_c_generic_address_space");
  needs("__opencl_c_device_enqueue", "__opencl_c_program_scope_global_variables");
  return features;
}

std::string undefine(std::string_view name) { return "#undef " + std::string(name) + "\n"; }

std::string define(const std::string& name, const std::string& value) {
  return undefine(name) + "#define " + name + " " + value + "\n";
}

std::string deviceMacro(const std::string& name, const std::optional<std::string>& value) {
  if (!value) return undefine(name);
  // Clang's own text is the best guess at one that is not known, and gives a limit its type.
  const bool isLimit = !name.starts_with('_') && (name.ends_with("_MAX") || name.ends_with("_MIN"));
  if (value->empty() || isLimit) return "#ifndef " + name + "\n" + define(name, *value) + "#endif\n";
  if (*value == "-2147483648") return define(name, "(-2147483647 - 1)");  // an int, as FP_ILOGB0 is
  return define(name, value->starts_with('-') ? "(" + *value + ")" : *value);
}

std::string declaration(const std::string& result, const std::string& name, const std::string& parameters) {
  return result + " __attribute__((overloadable)) " + name + "(" + parameters + ");\n";
}

// For an extension that Clang lacks, from our own table.
std::string declareCollectives(const std::string& extension, const Profile& profile) {
  if (!profile.has(extension)) return {};
  std::string text = define(extension, "1") + "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
  if (profile.has("cl_khr_fp64")) text += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
  for (const builtins::Collective& collective : builtins::allCollectives()) {
    if (collective.extension != extension) continue;
    for (const builtins::Signature& signature : collective.signatures()) {
      const Scalar scalar = signature.result.scalar;
      if (scalar == Scalar::F16 && !profile.has("cl_khr_fp16")) continue;
      if (scalar == Scalar::F64 && !profile.has("cl_khr_fp64")) continue;
      if (!profile.has(builtins::extensionOf(collective, signature))) continue;
      std::string parameters;
      for (const ValueType type : signature.parameters)
        parameters += (parameters.empty() ? "" : ", ") + nameOf(type);
      text += declaration(nameOf(signature.result), collective.name, parameters);
    }
  }
  return text + "#pragma OPENCL EXTENSION all : disable\n";
}

std::string declareBlockFunctions(const Dialect& dialect) {
  const auto has = [&](const std::string& feature) { return dialect.profile.has(feature); };
  std::string text;
  for (const BlockFunction& function : blockFunctions()) {
    if (std::ranges::none_of(function.extensions, has)) continue;
    const std::string type = nameOf(function.type), element(nameOf(function.type.scalar));
    std::vector<std::string> places{(function.writes ? "__global " : "const __global ") + element + "*"};
    if (dialect.hasImages())
      places.emplace_back(function.writes ? "__write_only image2d_t, int2" : "__read_only image2d_t, int2");
    if (dialect.hasImages() && dialect.version >= 200 && has("__opencl_c_read_write_images"))
      places.emplace_back("__read_write image2d_t, int2");
    for (std::string& parameters : places) {
      if (function.writes) parameters.append(", ").append(type);
      text += declaration(function.writes ? "void" : type, function.name, parameters);
    }
  }
  return text;
}

}  // namespace

std::vector<std::string> clangArguments(const Dialect& dialect) {
  std::string extensions = "-cl-ext=-all";
  for (const std::string& feature : consistentFeatures(dialect)) extensions += ",+" + feature;
  std::vector<std::string> arguments{
      "-triple", dialect.profile.addressBits == 32 ? "spir-unknown-unknown" : "spir64-unknown-unknown", "-x",
      "cl", "-cl-std=CL" + versionText(std::min(dialect.version, 300)), extensions,
      "-fdeclare-opencl-builtins", "-nostdsysteminc", "-nobuiltininc", "-include", kPreludePath,
      // -O0 would drop inline bodies, aliasing tags and lifetimes; any pass may erase undefined behaviour.
      "-O1", "-disable-llvm-passes", "-debug-info-kind=line-tables-only", "-fdebug-compilation-dir=/",
      "-fno-spell-checking", "-ferror-limit", "20",
      // The warnings show what is not portable. Older Clangs, in drivers, accept the last two.
      "-pedantic", "-Wundef", "-Wno-newline-eof", "-Wno-error=int-conversion", "-Wno-error=implicit-int"};
  arguments.insert(arguments.end(), dialect.options.forClang.begin(), dialect.options.forClang.end());
  return arguments;
}

std::string prelude(const Dialect& dialect) {
  const Profile& profile = dialect.profile;
  std::string text;
  for (std::string_view feature : kHeaderFeatures30) {
    if (!profile.has(std::string(feature))) text += define("__undef_" + std::string(feature), "1");
  }
  // With this macro, Clang declares the functions that the extension shares with Khronos's.
  if (dialect.declaresIntelSubGroups) text += define(builtins::kIntelSubGroups, "1");
  text += kBaseHeader;
  for (std::string_view feature : kHeaderFeatures) {
    const bool isCore = dialect.version >= 310 && std::ranges::count(kCoreIn31, feature) > 0;
    if (!isCore && !profile.has(std::string(feature))) text += undefine(feature);
  }
  for (const unsigned bits : {16, 32, 64}) {
    for (const std::string& feature : floatAtomicFeatures(bits)) {
      if (!profile.has(feature)) text += undefine(feature);
    }
  }
  if (dialect.version >= 200) text += declareCollectives("cl_khr_work_group_uniform_arithmetic", profile);
  if (dialect.declaresIntelSubGroups)
    text += declareCollectives(builtins::kIntelSubGroups, profile) + declareBlockFunctions(dialect);
  // Clang compiles it as 3.0, from which it differs by the features that a device must have.
  if (dialect.version >= 310) text += define("__OPENCL_C_VERSION__", "310") + define("CL_VERSION_3_1", "310");
  text += define("__OPENCL_VERSION__", std::to_string(profile.deviceVersion));
  text += dialect.hasImages() ? define("__IMAGE_SUPPORT__", "1") : undefine("__IMAGE_SUPPORT__");
  if (profile.floats.embedded) text += define("__EMBEDDED_PROFILE__", "1");
  for (const auto& [name, value] : dialect.deviceMacros) {
    if (isIdentifier(name) && !dialect.options.definedMacros.contains(name)) text += deviceMacro(name, value);
  }
  return text + defineDeviceConstants(dialect);
}

}  // namespace clv::frontend
