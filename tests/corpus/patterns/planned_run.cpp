#include "tests/corpus/patterns/planned_run.h"

#include <cstring>
#include <limits>

#include "reference/numeric/format.h"
#include "reference/numeric/lane_ops.h"
#include "reference/program/layouts.h"
#include "reference/search/attempt.h"
#include "runner/judge/judge.h"
#include "runner/judge/places.h"
#include "runner/model/wording.h"

namespace clv::patterns {
namespace {

static_assert(std::numeric_limits<Number>::digits >= 64, "a Number must hold any ulong");

std::vector<Algorithm>& registry() {
  static std::vector<Algorithm> algorithms;
  return algorithms;
}

struct Slot {
  uint64_t offset;
  Scalar type;
};

std::vector<Slot> slotsOf(const ir::Layout& layout, uint64_t size) {
  std::vector<Slot> slots;
  for (uint64_t element = 0; element + layout.size <= size; element += layout.size) {
    for (const ir::Field& field : layout.fields) {
      for (uint64_t i = 0; i < field.count; ++i)
        slots.push_back({element + field.offset + i * bytesOf(field.scalar), field.scalar});
    }
  }
  return slots;
}

Number numberOf(uint64_t bits, Scalar type) {
  if (isFloat(type)) return decode(formatOf(type), bits);
  return isSignedInt(type) ? static_cast<Number>(signExtend(bits, bitsOf(type))) : static_cast<Number>(bits);
}

uint64_t bitsOfNumber(Number value, Scalar type) {
  if (isFloat(type)) return encode(formatOf(type), static_cast<double>(value));
  return value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value)) : static_cast<uint64_t>(value);
}

}  // namespace

Sequential::Sequential(std::initializer_list<Algorithm> algorithms) {
  registry().insert(registry().end(), algorithms);
}

const std::vector<Algorithm>& Sequential::all() { return registry(); }

void PlannedRun::check(const Algorithm& algorithm) {
  expectations_ = 0;
  algorithm.compute(*this);
  if (expectations_ == 0) throw std::runtime_error("the sequential version expects nothing");
}

std::string PlannedRun::variable(const std::string& name) const {
  const auto found = case_.variables.find(name);
  if (found == case_.variables.end()) throw std::invalid_argument("the template has no variable " + name);
  return found->second;
}

size_t PlannedRun::indexOfBuffer(const std::string& name) const {
  size_t index = 0;
  while (index < planned_.allowed.size() && planned_.allowed[index].name != name) ++index;
  return index;
}

PlannedRun::Data PlannedRun::find(const std::string& name) const {
  if (const size_t index = indexOfBuffer(name); index < planned_.allowed.size()) {
    const Bytes& contents = planned_.trial.memory[index].contents;
    return {planned_.allowed[index].element, contents, contents.size() - search::kGuardBytes};
  }
  for (const Launch& launch : planned_.trial.launches) {
    for (const ir::Kernel& kernel : program_.kernels) {
      for (size_t i = 0; kernel.name == launch.kernel && i < kernel.parameters.size(); ++i) {
        const Bytes& value = launch.arguments[i].value;
        if (kernel.parameters[i].name == name && !value.empty())
          return {kernel.parameters[i].layout, value, value.size()};
      }
    }
  }
  throw std::invalid_argument("there is no buffer or scalar " + name);
}

Numbers PlannedRun::numbers(const std::string& name) const {
  const Data data = find(name);
  Numbers values;
  for (const Slot& slot : slotsOf(data.layout, data.size))
    values.push_back(numberOf(judge::bitsAt(data.bytes, slot.offset, slot.type), slot.type));
  return values;
}

void PlannedRun::expect(const std::string& name, const Numbers& values) {
  ++expectations_;
  const size_t index = indexOfBuffer(name);
  if (index == planned_.allowed.size()) throw std::invalid_argument("there is no buffer " + name);
  const AllowedMemory& allowed = planned_.allowed[index];
  const Data data = find(name);
  const std::vector<Slot> slots = slotsOf(data.layout, data.size);
  if (values.size() > slots.size()) throw std::runtime_error(name + " is shorter than the sequential result");

  Bytes result = data.bytes;
  for (size_t i = 0; i < values.size(); ++i) {
    const uint64_t bits = bitsOfNumber(values[i], slots[i].type);
    std::memcpy(&result[slots[i].offset], &bits, bytesOf(slots[i].type));
  }
  const PlannedTrial alone{.trial = {.memory = {planned_.trial.memory[index]}}, .allowed = {allowed}};
  if (const WrongValues wrong = judge::findWrongValues(alone, {result}, std::nullopt); wrong.count > 0)
    throw std::runtime_error("in the sequential result, " + reasonOf({.why = wrong}));
  if (allowed.written.empty() || result == data.bytes) throw std::runtime_error(name + " is left as it was");
  for (const LooseValue& loose : allowed.loose) {
    const bool isPadding = ir::fieldAt(data.layout, loose.offset) == nullptr;
    if (!isPadding && !isPinned(loose.allowed, loose.type)) {
      throw std::runtime_error(judge::placeAt(alone.trial.memory[0], allowed, loose.offset).name +
                               " is not pinned: " + describe(loose.allowed, loose.type));
    }
  }
}

}  // namespace clv::patterns
