#include "runner/session/delivery.h"

#include "reference/program/sources.h"
#include "runner/device/definitions.h"

namespace clv::session {
namespace {

using Form = device::BuildRequest::Form;

// The API's Compiler Options say which are ignored for a program of IL. Our Clang has seen to those.
bool concernsOnlySource(const device::BuildOption& option) {
  const std::string& flag = option.flag;
  return option.value || flag.starts_with("-cl-std=") || flag == "-cl-single-precision-constant" ||
         flag == "-w" || flag.starts_with("-W");
}

bool isLinked(Route route, const std::vector<std::string>& sources) {
  return route == Route::Link || sources.size() > 1;
}

}  // namespace

std::optional<Outcome> lackOfRoute(const Program& program, const DeviceDescription& device) {
  if (program.route == Route::Spirv) {
    if (device.spirvVersions.empty()) return Outcome{Verdict::Skip, Lack{"SPIR-V"}};
  } else if (!device.hasLinker && isLinked(program.route, sourcesIn(program.source))) {
    return Outcome{Verdict::Skip, Lack{"a linker"}};
  }
  return std::nullopt;
}

device::Delivery deliveryOfSource(const PreparedProgram& prepared, std::vector<std::string> options) {
  std::vector<std::string> sources = sourcesIn(prepared.textForDriver());
  const Form form = isLinked(prepared.route(), sources) ? Form::SourcesToLink : Form::Source;
  return {form, std::move(sources), std::move(options), prepared.route() == Route::Binary};
}

device::Delivery deliveryOfModule(const PreparedProgram& prepared, std::string module) {
  device::Delivery delivery{Form::Spirv, {std::move(module)}};
  for (const device::BuildOption& option : device::buildOptionsIn(prepared.reading.facts.driverOptions)) {
    if (!concernsOnlySource(option)) delivery.options.push_back(option.flag);
  }
  // Or a driver that chooses the groups could make them unequal, which OpenCL C 1.x rules out.
  if (prepared.reading.floats.languageVersion < 200 && prepared.request.profile.nonUniformGroups)
    delivery.options.emplace_back("-cl-uniform-work-group-size");
  return delivery;
}

}  // namespace clv::session
