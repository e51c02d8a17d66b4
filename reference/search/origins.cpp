#include "reference/search/origins.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "reference/numeric/float_ops.h"
#include "reference/numeric/float_set.h"
#include "reference/numeric/int_ops.h"
#include "reference/program/layouts.h"
#include "reference/search/contents.h"

namespace clv::search {
namespace {

using machine::Event;

constexpr size_t kInputsNamed = 6;

std::string decimalOf(Scalar type, const Lane& lane) {
  if (lane.kind == Kind::Floats) {
    const auto [lo, hi] = floatsOf(formatOf(type), lane).ends();
    return lo > hi ? "NaN" : fmt::format("about {:.7g}", lo == hi ? lo : lo / 2 + hi / 2);
  }
  if (!lane.isExact()) return "?";
  const double number = numberOf(lane.bits, type);
  if (!isFloat(type) || (number != 0 && !std::isnan(number))) return literalOf(lane.bits, type);
  return std::isnan(number) ? "NaN" : std::signbit(number) ? "-0" : "0";
}

std::string decimalOf(const Event::Value& value) {
  std::vector<std::string> lanes;
  lanes.reserve(value.lanes.size());
  for (const Lane& lane : value.lanes) lanes.push_back(decimalOf(value.type, lane));
  return lanes.size() == 1 ? lanes.front() : fmt::format("({})", fmt::join(lanes, ", "));
}

// A zero is an edge case too, but an everyday one.
int rarityOf(Scalar type, const Lane& lane) {
  constexpr int kSpecial = 3;
  if (!lane.isExact())
    return lane.kind == Kind::Floats && !floatsOf(formatOf(type), lane).isFinite() ? kSpecial : 0;
  if (!isFloat(type))
    return lane.bits == signBitOf(bitsOf(type)) || lane.bits == signBitOf(bitsOf(type)) - 1 ? kSpecial : 0;
  const double magnitude = std::abs(numberOf(lane.bits, type));
  if (magnitude == 0) return 1;
  return magnitude >= leastNormal(formatOf(type)) && magnitude < kInfinity ? 0 : kSpecial;
}

int suspicionOf(const ir::Program& program, const Event& event) {
  const ir::Instruction& instruction = *event.instruction;
  // Most of these count a loop's rounds.
  if (instruction.op == ir::Op::IntCompare) return -1;
  const auto op = static_cast<IntOp>(instruction.variant);
  const bool divides = instruction.op == ir::Op::IntBinary
                           ? op >= IntOp::UDiv && op <= IntOp::SRem
                           : instruction.op == ir::Op::FloatBinary &&
                                 static_cast<FloatOp>(instruction.variant) == FloatOp::Div;
  int suspicion = divides || instruction.op == ir::Op::Convert ? 2 : 0;
  if (instruction.op >= ir::Op::Builtin) suspicion = 4;
  if (instruction.op == ir::Op::Builtin && program.builtinCalls[instruction.detail].builtin->floatUlps > 0.5)
    suspicion = 6;
  int rarity = 0;
  for (const Event::Value& value : event.values) {
    for (const Lane& lane : value.lanes) rarity = std::max(rarity, rarityOf(value.type, lane));
  }
  return suspicion > 0 ? suspicion + rarity : 0;
}

std::string_view symbolOf(IntOp op) {
  constexpr std::array<std::string_view, 13> kSymbols{"+",  "-",  "*",  "/", "/", "%", "%",
                                                      "<<", ">>", ">>", "&", "|", "^"};
  return kSymbols[static_cast<size_t>(op)];
}

std::string_view symbolOf(IntPredicate predicate) {
  constexpr std::array<std::string_view, 10> kSymbols{"==", "!=", "<", "<=", ">", ">=", "<", "<=", ">", ">="};
  return kSymbols[static_cast<size_t>(predicate)];
}

// Integers have no sign in the IR, so it is taken from the operation.
std::string integerOperationOf(const Event& event) {
  const ir::Instruction& instruction = *event.instruction;
  std::string_view symbol;
  bool isUnsigned = false;
  if (instruction.op == ir::Op::IntCompare) {
    const auto predicate = static_cast<IntPredicate>(instruction.variant);
    symbol = symbolOf(predicate);
    isUnsigned = predicate > IntPredicate::Ne && predicate < IntPredicate::SLt;
  } else {
    const auto op = static_cast<IntOp>(instruction.variant);
    symbol = symbolOf(op);
    isUnsigned = op != IntOp::SDiv && op != IntOp::SRem && op != IntOp::AShr &&
                 (instruction.flags & ir::kNoSignedWrap) == 0;
  }
  const Scalar own = event.values[0].type,
               type = isUnsigned || own == Scalar::Bool ? own : signedOfBits(bitsOf(own));
  return fmt::format("{} {} {}", decimalOf(type, event.values[0].lanes[0]), symbol,
                     decimalOf(type, event.values[1].lanes[0]));
}

std::string operationOf(const ir::Program& program, const Event& event) {
  const ir::Instruction& instruction = *event.instruction;
  std::vector<std::string> operands;
  operands.reserve(event.values.size());
  for (const Event::Value& value : event.values) operands.push_back(decimalOf(value));
  const auto call = [&](std::string_view name) {
    return fmt::format("{}({})", name, fmt::join(operands, ", "));
  };
  switch (instruction.op) {
    case ir::Op::Builtin: return call(program.builtinCalls[instruction.detail].builtin->name);
    case ir::Op::Collective: return call(program.collectiveCalls[instruction.detail].collective->name);
    case ir::Op::ImageRead: return "reading an image at " + operands[0];
    case ir::Op::Convert:
      return fmt::format("converting {} from {} to {}", operands[0], nameOf(instruction.from.scalar),
                         nameOf(instruction.type.scalar));
    case ir::Op::FloatNegate: return call("-");
    case ir::Op::FloatBinary:
      return fmt::format("{} {} {}", operands[0], "+-*/"[instruction.variant], operands[1]);
    case ir::Op::FloatCompare: return fmt::format("comparing {} with {}", operands[0], operands[1]);
    case ir::Op::Select: return fmt::format("choosing between {} and {}", operands[1], operands[2]);
    default: return integerOperationOf(event);
  }
}

Origin::Input inputOf(const ir::Kernel& kernel, const Launch& launch, const Event& event) {
  const ir::Parameter& parameter = kernel.parameters[event.argument];
  Event::Value value = event.values.front();
  if (!event.offset) return {parameter.name, decimalOf(value)};
  if (const ir::Field* field = fieldAt(parameter.layout, *event.offset);
      field != nullptr && bitsOf(field->scalar) == bitsOf(value.type))
    value.type = field->scalar;
  const View& view = launch.arguments[event.argument].view;
  return {parameter.name, decimalOf(value), TrialPlace{view.object, view.offset + *event.offset}};
}

void addHistory(const machine::PreparedKernel& kernel, const Launch& launch,
                const std::vector<const Event*>& events, Origin& origin) {
  const Event* suspect = nullptr;
  std::set<std::pair<uint32_t, std::optional<uint64_t>>> inputs;
  for (const Event* event : events) {
    if (event->instruction != nullptr) {
      if (suspect == nullptr || suspicionOf(kernel.program, *event) > suspicionOf(kernel.program, *suspect))
        suspect = event;
    } else if (inputs.emplace(event->argument, event->offset).second && inputs.size() <= kInputsNamed) {
      origin.inputs.push_back(inputOf(kernel.kernel, launch, *event));
    }
  }
  origin.inputCount = inputs.size();
  if (suspect == nullptr) return;
  origin.operation = operationOf(kernel.program, *suspect);
  if (suspect->instruction->op == ir::Op::Builtin)
    origin.builtin = kernel.program.builtinCalls[suspect->instruction->detail].builtin->name;
  origin.operationLine = kernel.program.locations[suspect->instruction->location].line;
}

}  // namespace

std::optional<Origin> findOrigin(const machine::PreparedKernel& kernel, machine::Invocation invocation,
                                 const Launch& launch, TrialPlace place) {
  const auto argument = std::ranges::find_if(launch.arguments, [&](const Argument& each) {
    return each.kind == Argument::Kind::Memory && !each.view.isNull() && each.view.object == place.object;
  });
  if (argument == launch.arguments.end()) return std::nullopt;
  const uint32_t object = invocation.arguments[argument - launch.arguments.begin()].view.object;
  invocation.isTraced = false;
  invocation.watched = {object, place.offset};
  machine::Execution whole = machine::execute(kernel, invocation);
  // Where atomics decide who stores, one order stands for all.
  if (whole.finding) {
    invocation.order = 0;
    whole = machine::execute(kernel, invocation);
  }
  if (!whole.lastStore) return std::nullopt;

  Origin origin{.line = kernel.program.locations[whole.lastStore->location].line};
  invocation.focus = whole.lastStore->workItem;
  if (!invocation.focus) return origin;
  origin.workItem.assign(invocation.focus->begin(), invocation.focus->begin() + invocation.range.dimensions);
  invocation.isTraced = true;
  const machine::Execution own = machine::execute(kernel, invocation);
  if (!own.finding)
    addHistory(kernel, launch,
               own.trace->eventsBehind(own.trace->cellOf(own.memory[object], place.offset).source), origin);
  return origin;
}

}  // namespace clv::search
