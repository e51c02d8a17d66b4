#include "reference/machine/tracer.h"

#include "reference/machine/facets.h"
#include "reference/numeric/float_ops.h"
#include "reference/numeric/int_ops.h"
#include "reference/program/operands.h"

namespace clv::machine {
namespace {

using ir::Instruction;
using ir::Op;

// A zero on one side hides whatever the other was.
bool isAbsorbing(const Instruction& instruction) {
  if (instruction.op == Op::FloatBinary) return static_cast<FloatOp>(instruction.variant) == FloatOp::Mul;
  const auto op = static_cast<IntOp>(instruction.variant);
  return instruction.op == Op::IntBinary && (op == IntOp::Mul || op == IntOp::And);
}

bool isExactZero(const Lane& lane) { return lane.isExact() && lane.bits == 0; }

}  // namespace

void Tracer::select(const WorkItem& item) {
  item_ = &item;
  workspace_ = item.workspace;
  function_ = item.frame().function;
  registers_ = Registers(program_, item);
  workspace_->sources.resize(workspace_->registers.size());
  sources_ = workspace_->sources.data() + function_->firstRegister;
}

void Tracer::onAccess(const Access& access) {
  touches_.push_back({access.id, static_cast<uint64_t>(access.offset), access.bytes, access.writes(),
                      access.object.comesFromHost() ? access.object.argument : std::nullopt});
}

inline uint32_t Tracer::indexOf(const Instruction& instruction) const {
  return function_->firstInstruction + static_cast<uint32_t>(&instruction - function_->code->code.data());
}

Source Tracer::allOf(ir::Operand operand, unsigned lanes) {
  Source all = 0;
  for (unsigned i = 0; i < lanes; ++i) all = trace_.unite(all, in(operand + i));
  return all;
}

Source Tracer::allOperandsOf(const Instruction& instruction) {
  Source all = 0;
  forEachValueOperand(program_, *function_->code, instruction, [&](ir::Operand operand, unsigned lanes) {
    all = trace_.unite(all, allOf(operand, lanes));
  });
  return all;
}

Source Tracer::operandsOfLane(const Instruction& instruction, unsigned lane) {
  if (instruction.op == Op::Gather) return in(function_->code->lists[instruction.detail][lane]);
  if (instruction.op == Op::Select) {
    const ir::Operand condition = instruction.a + (instruction.from.lanes > 1 ? lane : 0);
    if (const Lane& truth = *registers_.in(condition); truth.isExact())
      return trace_.unite(in(condition), in((truth.bits != 0 ? instruction.b : instruction.c) + lane));
  }
  Source all = 0;
  forEachValueOperand(program_, *function_->code, instruction, [&](ir::Operand operand, unsigned lanes) {
    all = trace_.unite(all, lanes == instruction.type.lanes ? in(operand + lane) : allOf(operand, lanes));
  });
  return all;
}

inline void Tracer::compute(const Instruction& instruction) {
  const uint32_t index = indexOf(instruction);
  const bool isBinary = ir::isArithmetic(instruction.op) || ir::isComparison(instruction.op);
  for (unsigned lane = 0; lane < instruction.type.lanes; ++lane) {
    Source a = isBinary ? in(instruction.a + lane) : operandsOfLane(instruction, lane);
    Source b = isBinary ? in(instruction.b + lane) : 0;
    if (isAbsorbing(instruction) && !trace_.keepsHistory()) {
      if (isExactZero(*registers_.in(instruction.a + lane))) b = 0;
      if (isExactZero(*registers_.in(instruction.b + lane))) a = 0;
    }
    sources_[instruction.result + lane] = trace_.apply(index, a, b) | 1;
    if (trace_.keepsHistory()) noteOperation(instruction, lane);
  }
  if (!ir::isComparison(instruction.op)) {
    trace_.facets[index] |= facetsOf(program_, *function_->code, instruction, registers_);
  } else if (!hasShownAll(trace_, index)) {
    noteComparison(trace_, index, instruction, *registers_.in(instruction.a), *registers_.in(instruction.b));
  }
  if (instruction.op != Op::Builtin) return;
  if (const std::optional<ValueType> second =
          program_.builtinCalls[instruction.detail].signature.secondResult)
    std::copy_n(sources_ + instruction.result, second->lanes, sources_ + instruction.b);
}

// From each place that the instruction has read, at `offset` from its start.
Source Tracer::read(uint64_t offset, uint64_t bytes) {
  Source all = 0;
  for (const Touch& touch : touches_) {
    if (touch.writes) continue;
    const std::span<const Trace::Cell> cells =
        trace_.find(touch.object, touch.offset + offset % touch.bytes, std::min(bytes, touch.bytes));
    for (Source last = 0; const Trace::Cell& cell : cells) {
      if (std::exchange(last, cell.source) != cell.source) all = trace_.unite(all, cell.source);
    }
    if (lastBarrier_ && !cells.empty() && cells[0].writer != 0 && cells[0].writer != item_->number + 1) {
      trace_.facets[*lastBarrier_] |= facet::kTelling;
      trace_.usesBarrier = true;
    }
  }
  return all;
}

void Tracer::write(uint64_t offset, uint64_t bytes, Source source) {
  for (const Touch& touch : touches_) {
    if (touch.writes && offset < touch.bytes)
      std::ranges::fill(trace_.at(touch.object, touch.offset + offset, bytes),
                        Trace::Cell{source, item_->number + 1});
  }
}

void Tracer::copy(Source decision) {
  for (uint64_t offset = 0; !touches_.empty() && offset < touches_.back().bytes; ++offset)
    write(offset, 1, trace_.unite(read(offset, 1), decision));
}

void Tracer::access(const Instruction& instruction) {
  const bool isImage = instruction.op == Op::ImageRead || instruction.op == Op::ImageWrite;
  const Source place = placeOf(isImage ? allOf(instruction.b, instruction.from.lanes) : in(instruction.a));
  const unsigned lanes = instruction.type.lanes, bytes = bytesOf(instruction.type.scalar);
  switch (instruction.op) {
    case Op::Load:
      for (unsigned i = 0; i < lanes; ++i)
        sources_[instruction.result + i] = trace_.unite(read(i * bytes, bytes), place);
      if (trace_.keepsHistory()) noteInputs(instruction);
      return;
    case Op::ImageRead:
      std::fill_n(sources_ + instruction.result, lanes,
                  trace_.apply(indexOf(instruction), read(0, kPageBytes), place));
      if (trace_.keepsHistory()) noteOperation(instruction, 0);
      return;
    case Op::Store:
    case Op::ImageWrite: {
      if (isImage && touches_.empty()) return;  // a block write beyond the edge
      const Source decision = trace_.unite(place, control());
      const uint64_t width = isImage ? std::max<uint64_t>(touches_.back().bytes / lanes, 1) : bytes;
      const ir::Operand value = isImage ? instruction.c : instruction.b;
      for (unsigned i = 0; i < lanes; ++i) write(i * width, width, trace_.unite(in(value + i), decision));
      return;
    }
    case Op::Atomic: {
      const Source operands = trace_.unite(allOperandsOf(instruction), trace_.unite(place, control()));
      const Source own = trace_.apply(indexOf(instruction), operands, 0) | 1,
                   all = trace_.unite(own, read(0, bytes));
      write(0, bytes, all);
      if (instruction.result != ir::kNoOperand) std::fill_n(sources_ + instruction.result, lanes, all);
      return;
    }
    default:
      copy(trace_.unite(trace_.unite(place, control()),
                        instruction.op == Op::Copy ? placeOf(in(instruction.b)) : in(instruction.b)));
  }
}

void Tracer::follow(const Instruction& instruction) {
  using enum Op;
  switch (instruction.op) {
    case Offset: sources_[instruction.result] = trace_.unite(in(instruction.a), in(instruction.b)); return;
    case Move:
    case Truncate:
    case ZeroExtend:
    case SignExtend:
    case Restrict:
      for (unsigned i = 0; i < instruction.type.lanes; ++i)
        sources_[instruction.result + i] = in(instruction.a + i);
      return;
    case Gather:
    case ExtractLane:
    case InsertLane:
    case Repack:
      for (unsigned i = 0; i < instruction.type.lanes; ++i)
        sources_[instruction.result + i] = operandsOfLane(instruction, i);
      return;
    case Load:
    case Store:
    case Copy:
    case Fill:
    case Atomic:
    case ImageRead:
    case ImageWrite: access(instruction); break;
    case Printf: trace_.printed.push_back(trace_.unite(allOperandsOf(instruction), control()) | 1); break;
    default:
      if (ir::isOperation(instruction.op)) return compute(instruction);
  }
  touches_.clear();
}

void Tracer::branch(const Instruction& instruction) {
  const Source open = control(), source = trace_.unite(open, asDecision(in(instruction.a)));
  if (source == open) return;
  const Decision decision{workspace_->frames.size(), function_->code->blocks[item_->frame().block].join,
                          source};
  std::vector<Decision>& decisions = workspace_->decisions;
  if (!decisions.empty() && decisions.back().depth == decision.depth &&
      decisions.back().join == decision.join)
    decisions.pop_back();
  decisions.push_back(decision);
}

void Tracer::takeEdge(const ir::Edge& edge) {
  std::vector<Decision>& decisions = workspace_->decisions;
  const auto endsHere = [&] {
    return !decisions.empty() && decisions.back().depth == workspace_->frames.size() &&
           decisions.back().join == edge.block;
  };
  const Source decision = control();
  phis_.resize(edge.copies.size());
  for (size_t i = 0; i < phis_.size(); ++i) phis_[i] = trace_.unite(in(edge.copies[i].from), decision);
  for (size_t i = 0; i < phis_.size(); ++i) sources_[edge.copies[i].to] = phis_[i];
  while (endsHere()) decisions.pop_back();
}

void Tracer::call(const Instruction& instruction, const PreparedFunction& callee) {
  const std::vector<ir::Operand>& operands = function_->code->lists[instruction.a];
  for (size_t i = 0; i < callee.code->parameters.size(); ++i) {
    const ir::FunctionParameter& parameter = callee.code->parameters[i];
    for (unsigned lane = 0; lane < parameter.type.lanes; ++lane)
      workspace_->sources[callee.firstRegister + parameter.first + lane] = in(operands[i] + lane);
  }
}

void Tracer::leave(const Instruction& instruction) {
  const std::vector<Frame>& frames = workspace_->frames;
  if (frames.size() > 1) {
    const Frame& caller = frames[frames.size() - 2];
    const ir::Operand result = caller.current().result;
    for (unsigned lane = 0; result != ir::kNoOperand && lane < instruction.type.lanes; ++lane)
      workspace_->sources[caller.function->firstRegister + result + lane] =
          trace_.unite(in(instruction.a + lane), control());
  }
  std::erase_if(workspace_->decisions,
                [&](const Decision& decision) { return decision.depth >= frames.size(); });
}

void Tracer::meet(std::span<const WorkItem* const> members) {
  select(*members.front());
  const Instruction& instruction = item_->frame().current();
  if (instruction.op == Op::Barrier) lastBarrier_ = indexOf(instruction);
  if (instruction.op == Op::AsyncCopy) {
    Source decision = control();
    for (const ir::Operand operand : function_->code->lists[instruction.detail])
      decision = trace_.unite(decision, placeOf(in(operand)));
    const std::vector<Touch> all = std::exchange(touches_, {});
    for (size_t i = 0; i + 1 < all.size(); i += 2) {
      touches_ = {all[i], all[i + 1]};
      copy(decision);
    }
  }
  touches_.clear();
  if (instruction.op != Op::Collective) return;
  Source operands = 0;
  for (const WorkItem* member : members) {
    select(*member);
    operands = trace_.unite(operands, allOperandsOf(instruction));
  }
  for (const WorkItem* member : members) {
    select(*member);
    std::fill_n(sources_ + instruction.result, instruction.type.lanes,
                trace_.apply(indexOf(instruction), operands, 0) | 1);
    if (trace_.keepsHistory()) noteOperation(instruction, 0);
  }
}

}  // namespace clv::machine
