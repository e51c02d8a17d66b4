#include "runner/session/fusion.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace clv::session {
namespace {

constexpr size_t kFewestCases = 3;

struct Fusible {
  std::vector<uint64_t> local;
  size_t buffers = 0;
};

std::optional<Fusible> fusibleOf(const Case& each) {
  // These belong to a kernel, or make a compiler treat all of it in another way.
  static const RE2 kOwnKernel(R"(\b(local|constant|printf|__attribute__)\b|barrier|group_|#)");
  // A compiler vectorises a scalar kernel across its work-items, and may not do so to a fused one.
  static const RE2 kVector(R"([a-z]\d+\*)");
  static const RE2 kDirective("// clverdict:.*");
  const RE2 signature("(?m)^kernel void " + each.kernel +
                      R"(\((global [^,()*]+\* ?\w+(?:,\s*global [^,()*]+\* ?\w+)*)\))");
  std::string code = each.program->source, parameters;
  RE2::GlobalReplace(&code, kDirective, "");
  if (each.launches.size() != 1 || each.launches.front().isSequence() ||
      each.launches.front().local.empty() || !each.launches.front().offset.empty() ||
      RE2::PartialMatch(code, kOwnKernel) || !RE2::PartialMatch(code, signature, &parameters) ||
      !RE2::PartialMatch(parameters, kVector))
    return std::nullopt;
  return Fusible{each.launches.front().local, static_cast<size_t>(std::ranges::count(parameters, '*'))};
}

std::string listOfBuffers(std::string_view type, size_t count) {
  std::string list;
  for (size_t i = 0; i < count; ++i) list += fmt::format("{}{}buffer{}", i == 0 ? "" : ", ", type, i);
  return list;
}

}  // namespace

std::optional<Fusion> Fusion::of(std::span<const Case* const> cases) {
  Fusion fusion;
  std::optional<std::vector<uint64_t>> local;  // a driver may compile a kernel again for each
  std::string calls;
  for (const Case* each : cases) {
    std::string source = each->program->source;
    if (const std::optional<Fusible> own = fusibleOf(*each);
        own && own->local == local.value_or(own->local)) {
      local = own->local;
      source.replace(source.find("kernel void " + each->kernel + "("), std::strlen("kernel"), "static");
      const auto choice = static_cast<uint32_t>(fusion.choices_.size());
      fusion.choices_[each->kernel] = choice;
      fusion.buffers_ = std::max(fusion.buffers_, own->buffers);
      calls +=
          fmt::format("    case {}: {}({}); break;\n", choice, each->kernel, listOfBuffers("", own->buffers));
    }
    fusion.source_ += source;
  }
  if (fusion.choices_.size() < kFewestCases) return std::nullopt;
  fusion.source_ += fmt::format("kernel void {}({}, uint choice) {{\n  switch (choice) {{\n{}  }}\n}}\n",
                                kKernel, listOfBuffers("global void* ", fusion.buffers_), calls);
  return fusion;
}

Trial Fusion::adapt(Trial trial) const {
  Launch& launch = trial.launches.at(0);
  const uint32_t choice = choices_.at(std::exchange(launch.kernel, kKernel));
  launch.arguments.resize(buffers_, Argument(launch.arguments.front()));
  Bytes& value = launch.arguments.emplace_back().value;
  value.resize(sizeof choice);
  std::memcpy(value.data(), &choice, sizeof choice);
  return trial;
}

}  // namespace clv::session
