// latency/ and throughput/
#include <algorithm>

#include "runner/tools/bench/catalog.h"
#include "runner/tools/bench/chain_kernel.h"

namespace clv::bench {
namespace {

bool isMath(const Operation& operation) {
  return operation.builtin != nullptr && operation.builtin->section == builtins::Section::Math;
}

bool featuresLatency(const Operation& operation, const std::string& variant) {
  return isOneOf(operation.name + "." + variant,
                 "add.float multiply.float divide.float mad.float sqrt.float rsqrt.float exp.float log.float "
                 "sin.float pow.float native_exp.float native_log.float native_sin.float native_sqrt.float "
                 "native_divide.float add.double divide.double fma.double sqrt.double exp.double add.int "
                 "multiply.int divide.int divide.long popcount.uint mix.float length.float4");
}

bool featuresThroughput(const Operation& operation, const std::string& variant) {
  if (isMath(operation) && isOneOf(variant, "float float_int") && operation.name != "nan") return true;
  return isOneOf(
      operation.name + "." + variant,
      "mad.float[248] mad.float16 add.float divide.float exp.float8 sin.float8 fma.half8 fma.double "
      "fma.double4 divide.double sqrt.double exp.double log.double sin.double add.int multiply.int "
      "multiply.long divide.int mul_hi.uint mad24.int add_sat.uchar16 popcount.uint rotate.uint "
      "clamp.float smoothstep.float dot.float4 cross.float3 normalize.float4");
}

ChainShape latencyShape(const Operation& operation) {
  if (operation.isCheap()) return {.stepsPerRound = 16};
  return {.stepsPerRound = operation.signature.result.lanes == 1 ? 2U : 1U};
}

// A CPU needs about ten chains to fill its units, and has room for few more in its registers.
ChainShape throughputShape(const Operation& operation, uint64_t group) {
  const ValueType type = operation.signature.result;
  const unsigned registers = std::max(bytesOf(type.scalar) * type.lanes / 32, 1U);
  if (operation.feedsItself()) return {group, 12 / registers, 16};
  if (operation.isCheap()) return {group, 8 / registers, 2};
  return {group, type.lanes <= 2 ? 4U : 2U, 1};
}

Recipe recipeFor(const std::string& name, const Operation& operation, ChainShape shape) {
  Recipe recipe{
      .timed = generatedCase(name, kChainKernel, chainSource(operation, shape)),
      .method = Repeated{.copiedBuffers = {"last", "out", "second"}, .stepsPerRound = shape.stepsPerRound},
      .work = {.unit = "calls", .perRun = static_cast<double>(shape.stepsPerRound), .perIteration = 1}};
  if (operation.builtin != nullptr) recipe.gauged = {operation.builtin, operation.signature};
  if (operation.name == "divide" && operation.signature.result.scalar == Scalar::F32)
    recipe.gauged = {builtins::findBuiltin("native_divide"), operation.signature, true};
  return recipe;
}

Recipe throughputRecipe(const std::string& name, const Operation& operation, uint64_t group) {
  const ChainShape shape = throughputShape(operation, group);
  Recipe recipe = recipeFor(name, operation, shape);
  std::get<Repeated>(recipe.method).until = Repeated::Until::DeviceIsBusy;
  recipe.work = {.unit = "results",
                 .perRun = static_cast<double>(group * shape.chains * shape.stepsPerRound *
                                               operation.signature.result.lanes),
                 .perIteration = kMillion,
                 .flopsEach = operation.flopsPerLane()};
  return recipe;
}

}  // namespace

std::vector<Benchmark> chainBenchmarks() {
  std::vector<Benchmark> latencies, throughputs;
  for (const Operation& operation : allOperations()) {
    const std::string variant = operation.overload(), subject = operation.name + "." + variant;
    latencies.push_back({"latency/" + subject, featuresLatency(operation, variant), [=](uint64_t /*group*/) {
                           return recipeFor("latency/" + subject, operation, latencyShape(operation));
                         }});
    throughputs.push_back(
        {"throughput/" + subject, featuresThroughput(operation, variant),
         [=](uint64_t group) { return throughputRecipe("throughput/" + subject, operation, group); }});
  }
  std::move(throughputs.begin(), throughputs.end(), std::back_inserter(latencies));
  return latencies;
}

}  // namespace clv::bench
