#include "reference/frontend/exchange_loops.h"

#include <algorithm>

#include "reference/program/control_flow.h"

namespace clv::frontend {
namespace {

class ExchangeLoops {
 public:
  explicit ExchangeLoops(ir::Function& function)
      : code_(function.code), definitions_(ir::definitionsOf(function)) {}

  void mark() {
    for (auto each = code_.begin(); each != code_.end(); ++each) {
      if (each->op != ir::Op::Atomic) continue;
      const auto op = static_cast<ir::AtomicOp>(each->variant);
      if (op != ir::AtomicOp::Exchange && op != ir::AtomicOp::CompareExchange) continue;
      if (storesFloat(*each)) each->flags |= ir::kExchangesFloat;
      if (op != ir::AtomicOp::CompareExchange) continue;
      for (auto before = std::make_reverse_iterator(each);
           before != code_.rend() && before->op != ir::Op::Barrier; ++before) {
        if (readsPlaceOf(*before, *each)) makeAtomic(*before);
      }
    }
  }

 private:
  const ir::Instruction* definitionOf(ir::Operand operand) const {
    return (operand & ir::kConstantBit) == 0 ? definitions_[operand] : nullptr;
  }

  bool storesFloat(const ir::Instruction& exchange) const {
    const ir::Instruction* value = definitionOf(exchange.b);
    if (value == nullptr) return false;
    if (value->op == ir::Op::FloatBinary || (value->op == ir::Op::Move && isFloat(value->from.scalar)))
      return true;
    // It may have come through a union.
    return value->op == ir::Op::Load &&
           std::ranges::count(code_, ir::Op::FloatBinary, &ir::Instruction::op) > 0;
  }

  // Nothing merges common subexpressions, so `&a[i]` may be worked out twice.
  bool areAlike(ir::Operand x, ir::Operand y, unsigned depth = 0) const {
    constexpr unsigned kDeepest = 8;
    if (x == y) return true;
    const ir::Instruction *a = definitionOf(x), *b = definitionOf(y);
    if (a == nullptr || b == nullptr || depth == kDeepest) return false;
    const bool hasOnlyOperands = a->op == ir::Op::Move || a->op == ir::Op::Offset || a->op == ir::Op::Load ||
                                 a->op == ir::Op::Query ||
                                 (a->op >= ir::Op::IntBinary && a->op <= ir::Op::SignExtend);
    return hasOnlyOperands && a->op == b->op && a->variant == b->variant && a->detail == b->detail &&
           areAlike(a->a, b->a, depth + 1) && areAlike(a->b, b->b, depth + 1);
  }

  bool readsPlaceOf(const ir::Instruction& load, const ir::Instruction& exchange) const {
    return load.op == ir::Op::Load && load.type.lanes == 1 &&
           bitsOf(load.type.scalar) == bitsOf(exchange.type.scalar) && areAlike(load.a, exchange.a);
  }

  static void makeAtomic(ir::Instruction& load) {
    load.op = ir::Op::Atomic;
    load.variant = static_cast<uint16_t>(ir::AtomicOp::Load);
    load.flags = ir::kResultUsed;
    load.detail = ir::kNoOperand;
  }

  std::vector<ir::Instruction>& code_;
  std::vector<const ir::Instruction*> definitions_;
};

}  // namespace

void markExchangeLoops(ir::Function& function) { ExchangeLoops(function).mark(); }

}  // namespace clv::frontend
