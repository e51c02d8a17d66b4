#include "runner/tools/repro/contents.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "reference/plan/directives.h"
#include "reference/program/layouts.h"
#include "reference/search/contents.h"
#include "reference/search/guess.h"
#include "runner/judge/places.h"

namespace clv::repro {
namespace {

Content valuesIn(const Bytes& bytes, const ir::Layout& layout) {
  Content content{.mode = Content::Mode::Values};
  for (uint64_t element = 0; element < bytes.size(); element += std::max<uint64_t>(layout.size, 1)) {
    for (const ir::Field& field : layout.fields) {
      const Scalar type = field.scalar == Scalar::Bool ? Scalar::U8 : field.scalar;
      for (uint64_t i = 0; i < field.count; ++i) {
        const uint64_t offset = element + field.offset + i * bytesOf(type);
        content.values.push_back(search::literalOf(judge::bitsAt(bytes, offset, type), type));
      }
    }
  }
  if (content.values.empty()) content.values = {"0"};
  // A value that came round to a field of another type might not fit it.
  const size_t period = periodOf(content.values);
  const size_t whole = layout.fields.size() > 1 ? std::lcm(period, ir::scalarCount(layout)) : period;
  content.values.resize(std::min(whole, content.values.size()));
  return content;
}

// Fields keep their values, by name.
std::vector<std::string> refittedValues(const std::vector<std::string>& values, const ir::Layout& before,
                                        const ir::Layout& after) {
  std::map<std::string, uint64_t> firstScalars;
  uint64_t perElement = 0;
  for (const ir::Field& field : before.fields) {
    firstScalars[field.name] = perElement;
    perElement += field.count;
  }
  std::vector<std::string> kept;
  for (uint64_t element = 0; element < values.size() && perElement > 0; element += perElement) {
    for (const ir::Field& field : after.fields) {
      const auto first = firstScalars.find(field.name);
      for (uint64_t i = 0; i < field.count; ++i)
        kept.push_back(first == firstScalars.end() ? "0"
                                                   : values[(element + first->second + i) % values.size()]);
    }
  }
  return kept.empty() ? std::vector<std::string>{"0"} : kept;
}

}  // namespace

LaunchSpec spelledOut(const Evidence& evidence, Data data) {
  if (evidence.isSequence()) return *evidence.launch();
  const Trial& trial = evidence.planned()->trial;
  LaunchSpec spec = evidence.planned()->spec;
  const std::map<std::string, ArgumentSpec> described = std::move(spec.arguments);
  spec.arguments.clear();
  for (size_t i = 0; i < evidence.parameters.size(); ++i) {
    const ir::Parameter& parameter = evidence.parameters[i];
    auto found = described.find(parameter.name);
    if (found == described.end()) found = described.find(std::to_string(i));
    if (found == described.end()) continue;
    ArgumentSpec& argument = spec.arguments[parameter.name] = found->second;
    const ir::Layout layout = search::layoutOf(parameter, argument);
    const Argument& given = trial.launches.front().arguments[i];
    if (argument.content && (data == Data::Spell || argument.content->mode != Content::Mode::Data)) {
      const bool inMemory = given.kind == Argument::Kind::Memory;
      const Bytes& bytes = inMemory ? trial.memory[given.view.object].contents : given.value;
      const Content values = valuesIn(bytes, layout);
      // Raw bytes may have set the padding, which values cannot.
      Bytes again(bytes.size());
      search::Contents(values, layout, 0, 0).fill(0, again);
      const Content::Mode mode = argument.content->mode;
      if (again == bytes || (mode != Content::Mode::Raw && mode != Content::Mode::Data)) {
        argument.content = values;
      } else if (mode == Content::Mode::Data) {
        argument.content = {.mode = Content::Mode::Raw,
                            .values = {fmt::format("{:02x}", fmt::join(bytes, ""))}};
      }
    }
  }
  return spec;
}

LaunchSpec refitted(const LaunchSpec& spec, const std::vector<ir::Parameter>& before,
                    const std::vector<ir::Parameter>& after) {
  if (spec.isSequence()) return spec;
  LaunchSpec fitted{
      .global = spec.global, .local = spec.local, .offset = spec.offset, .localIsNull = spec.localIsNull};
  for (const ir::Parameter& parameter : after) {
    const auto found = spec.arguments.find(parameter.name);
    if (found == spec.arguments.end()) continue;
    std::optional<Content>& content = (fitted.arguments[parameter.name] = found->second).content;
    const auto old = std::find_if(before.begin(), before.end(),
                                  [&](const ir::Parameter& each) { return each.name == parameter.name; });
    if (old != before.end() && old->layout.fields != parameter.layout.fields && content &&
        content->mode == Content::Mode::Values)
      content->values = refittedValues(content->values, old->layout, parameter.layout);
  }
  return fitted;
}

}  // namespace clv::repro
