#include "runner/session/uses.h"

#include <array>
#include <string_view>
#include <utility>

#include "reference/builtins/builtin.h"
#include "reference/program/default_version.h"

namespace clv::session {
namespace {

std::string featureOfCall(const std::string& name) {
  if (const builtins::Builtin* builtin = builtins::findBuiltin(name)) return builtin->extension;
  // The first that fits counts.
  constexpr auto kByPrefix = std::to_array<std::pair<std::string_view, const char*>>({
      {"read_image", "__opencl_c_images"},
      {"write_image", "__opencl_c_images"},
      {"get_image_", "__opencl_c_images"},
      {"work_group_barrier", ""},
      {"work_group_", "__opencl_c_work_group_collective_functions"},
      {"intel_sub_group_", "cl_intel_subgroups"},
      {"sub_group_", "cl_khr_subgroups"},
      {"get_sub_group_", "cl_khr_subgroups"},
  });
  for (const auto& [prefix, feature] : kByPrefix) {
    if (name.starts_with(prefix)) return feature;
  }
  return "";
}

void addUsesOf(const AllowedMemory& buffer, std::set<std::string>& uses) {
  for (const ir::Field& field : buffer.element.fields) {
    if (field.isPointer) continue;
    if (field.scalar == Scalar::F64) uses.insert("cl_khr_fp64");
    if (field.scalar == Scalar::I64 || field.scalar == Scalar::U64) uses.insert("__opencl_c_int64");
    // Any device may hold single halves, for vload_half and vstore_half.
    if (field.scalar == Scalar::F16 && field.count > 1) uses.insert("cl_khr_fp16");
    if (buffer.element.size < 4 && !buffer.written.empty()) uses.insert("cl_khr_byte_addressable_store");
  }
}

}  // namespace

std::set<std::string> usesOf(const PreparedProgram& prepared, const frontend::Traits& traits) {
  constexpr std::string_view kVersionOption = "-cl-std=";
  std::set<std::string> uses;
  for (const std::string& option : prepared.reading.facts.driverOptions) {
    if (option.starts_with(kVersionOption) && option != kDefaultVersionOption)
      uses.insert(option.substr(kVersionOption.size()));
  }
  for (const std::string& name : traits.builtins) uses.insert(featureOfCall(name));
  uses.erase("");
  return uses;
}

std::set<std::string> usesOf(const Plan& plan) {
  std::set<std::string> uses;
  for (const PlannedTrial& planned : plan.trials) {
    for (size_t i = 0; i < planned.allowed.size(); ++i) {
      if (!planned.trial.memory[i].image) addUsesOf(planned.allowed[i], uses);
    }
  }
  return uses;
}

}  // namespace clv::session
