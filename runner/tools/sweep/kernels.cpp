#include "runner/tools/sweep/kernels.h"

#include <fmt/core.h>

#include "runner/base/text.h"

namespace clv::sweep {
namespace {

constexpr std::array kOutputNames{"out", "second"};

std::string vectorOf(const Subject& subject, Scalar scalar) {
  return nameOf(ValueType{scalar, subject.type().lanes});
}

std::string kernelOf(const Subject& subject, const std::vector<std::string>& parameters,
                     const std::string& body) {
  std::string source;
  for (const std::string& feature : featuresFor(subject.type().scalar))
    source += "#pragma OPENCL EXTENSION " + feature + " : enable\n";
  return source + fmt::format("kernel void sweep({}) {{\n  size_t i = get_global_id(0);\n{}}}\n",
                              text::join(parameters, ", "), body);
}

// Statements that give the call's value to `target`, and leave its second result in `stored`.
std::string callOf(const Subject& subject, const std::string& target, std::vector<std::string> arguments) {
  std::string declaration;
  if (subject.outputs().size() > 1) {
    declaration = fmt::format("  {} stored;\n", vectorOf(subject, subject.outputs()[1].type));
    arguments.emplace_back("&stored");
  }
  return fmt::format("{}  {} = {}({});\n", declaration, target, subject.builtin().name,
                     text::join(arguments, ", "));
}

std::string placeOf(unsigned lane) {
  return lane == 0 ? "i" : fmt::format("{} * get_global_size(0) + i", lane);
}

}  // namespace

std::vector<std::string> featuresFor(Scalar type) {
  if (type == Scalar::F32) return {};
  return {type == Scalar::F16 ? "cl_khr_fp16" : "cl_khr_fp64"};
}

std::string sweepKernel(const Subject& subject, const Inputs& inputs) {
  const unsigned width = subject.type().lanes;
  std::vector<std::string> parameters, arguments;
  std::string stores;
  for (size_t output = 0; output < subject.outputs().size(); ++output) {
    parameters.push_back(
        fmt::format("global {}* restrict {}", nameOf(subject.outputs()[output].type), kOutputNames[output]));
    for (unsigned lane = 0; lane < width; ++lane) {
      stores += fmt::format("  {}[{}] = {}{};\n", kOutputNames[output], placeOf(lane),
                            output == 0 ? "result" : "stored", width > 1 ? fmt::format(".s{:x}", lane) : "");
    }
  }
  for (const ValueType& parameter : subject.signature().parameters) {
    const std::string name = fmt::format("x{}", arguments.size());
    const std::string_view type = nameOf(parameter.scalar);
    parameters.push_back(
        fmt::format("global const {}* restrict {}", inputs.areAllFloats() ? "uint" : type, name));
    std::vector<std::string> lanes;
    lanes.reserve(width);
    for (unsigned lane = 0; lane < width; ++lane) {
      lanes.push_back(inputs.areAllFloats() ? fmt::format("as_{}({}[{}] + (uint)i)", type, name, lane)
                                            : fmt::format("{}[{}]", name, placeOf(lane)));
    }
    arguments.push_back(
        width == 1 ? lanes[0]
                   : fmt::format("({})({})", vectorOf(subject, parameter.scalar), text::join(lanes, ", ")));
  }
  const std::string result = vectorOf(subject, subject.outputs()[0].type) + " result";
  return kernelOf(subject, parameters, callOf(subject, result, arguments) + stores);
}

std::string plainKernel(const Subject& subject) {
  std::vector<std::string> parameters, arguments;
  for (const Output& output : subject.outputs())
    parameters.push_back(
        fmt::format("global {}* {}", vectorOf(subject, output.type), kOutputNames[parameters.size()]));
  for (const ValueType& parameter : subject.signature().parameters) {
    parameters.push_back(
        fmt::format("global const {}* x{}", vectorOf(subject, parameter.scalar), arguments.size()));
    arguments.push_back(fmt::format("x{}[i]", arguments.size()));
  }
  const char* second = subject.outputs().size() > 1 ? "  second[i] = stored;\n" : "";
  return kernelOf(subject, parameters, callOf(subject, "out[i]", arguments) + second);
}

LaunchSpec plainLaunch(const Subject& subject, const std::vector<std::vector<Arguments>>& calls) {
  LaunchSpec spec{.global = {calls.size()}, .local = {1}};
  for (size_t parameter = 0; parameter < subject.signature().parameters.size(); ++parameter) {
    Content content{.mode = Content::Mode::Values};
    for (const std::vector<Arguments>& call : calls) {
      for (const Arguments& lane : call) content.values.push_back(fmt::format("#{:x}", lane[parameter]));
    }
    spec.arguments[fmt::format("x{}", parameter)] = {.content = std::move(content), .count = calls.size()};
  }
  return spec;
}

}  // namespace clv::sweep
