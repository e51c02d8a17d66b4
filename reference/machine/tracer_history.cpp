// The events of a trace that keeps its history.
#include "reference/machine/tracer.h"
#include "reference/program/operands.h"

namespace clv::machine {

using ir::Op;

void Tracer::start(const ir::Kernel& kernel) {
  const std::vector<ir::FunctionParameter>& parameters = function_->code->parameters;
  for (uint32_t i = 0; trace_.keepsHistory() && i < parameters.size(); ++i) {
    if (kernel.parameters[i].kind != ir::ParameterKind::Value) continue;
    const Lane* lanes = registers_.in(parameters[i].first);
    const Event::Value value{kernel.parameters[i].layout.fields.front().scalar,
                             {lanes, lanes + parameters[i].type.lanes}};
    std::fill_n(sources_ + parameters[i].first, value.lanes.size(),
                trace_.addInput({.values = {value}, .argument = i}));
  }
}

void Tracer::noteInputs(const ir::Instruction& load) {
  if (touches_.size() != 1 || !touches_.front().input) return;
  for (unsigned lane = 0; lane < load.type.lanes; ++lane) {
    Source& source = sources_[load.result + lane];
    if (source != 0) continue;
    source =
        trace_.addInput({.values = {{load.type.scalar, {*registers_.in(load.result + lane)}}},
                         .argument = *touches_.front().input,
                         .offset = touches_.front().offset + uint64_t{lane} * bytesOf(load.type.scalar)});
  }
}

void Tracer::noteOperation(const ir::Instruction& instruction, unsigned lane) {
  const builtins::Signature* signature =
      instruction.op == Op::Builtin      ? &program_.builtinCalls[instruction.detail].signature
      : instruction.op == Op::Collective ? &program_.collectiveCalls[instruction.detail].signature
                                         : nullptr;
  const bool hasResultType =
      ir::isArithmetic(instruction.op) || instruction.op == Op::FloatNegate || instruction.op == Op::Select;
  // The geometric builtins and the shuffles cross lanes.
  const builtins::Section section = instruction.op == Op::Builtin
                                        ? program_.builtinCalls[instruction.detail].builtin->section
                                        : builtins::Section::Math;
  const bool isByLane = instruction.op != Op::ImageRead && section != builtins::Section::Geometric &&
                        section != builtins::Section::Vector;
  Event event{&instruction};
  const auto add = [&](ir::Operand operand, unsigned lanes) {
    const Scalar type = signature != nullptr ? signature->parameters[event.values.size()].scalar
                        : hasResultType      ? instruction.type.scalar
                                             : instruction.from.scalar;
    const bool isOneLane = isByLane && lanes == instruction.type.lanes;
    const Lane* first = registers_.in(operand + (isOneLane ? lane : 0));
    event.values.push_back({type, {first, first + (isOneLane ? 1 : lanes)}});
  };
  if (instruction.op == Op::ImageRead) add(instruction.b, instruction.from.lanes);
  forEachValueOperand(program_, *function_->code, instruction, add);
  trace_.note(sources_[instruction.result + lane], std::move(event));
}

}  // namespace clv::machine
