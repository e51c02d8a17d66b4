#include "reference/machine/order_checker.h"

#include <algorithm>

namespace clv::machine {

using Order = ir::Expression::Order;

Order OrderChecker::orderOf(const Use& earlier, const Use& later) const {
  const std::vector<ir::Expression>& nodes = program_.expressions;
  uint32_t first = earlier.node, second = later.node;
  bool passesSequencePoint = false;
  while (first != second) {
    uint32_t& inner = first > second ? first : second;
    passesSequencePoint |= nodes[inner].endsInSequencePoint;
    inner = nodes[inner].parent;
  }
  if (first != earlier.node && first != later.node) return nodes[first].operands;
  // An operator's own access follows the values of its operands, but not their stores: `a[0] = a[0]++`.
  const bool isPending = first != earlier.node && nodes[earlier.node].modifies && earlier.writes &&
                         !earlier.inCall && !passesSequencePoint;
  // `m[i][j] = m[j][i] = x` leaves x on the diagonal in either order.
  const bool storesTheSame = later.writes && nodes[earlier.node].chain == nodes[later.node].chain;
  return isPending && !storesTheSame ? Order::Unsequenced : Order::Sequenced;
}

void OrderChecker::add(std::vector<Use>& uses, const Use& use, const Access& access) const {
  if (std::find(uses.begin(), uses.end(), use) != uses.end()) return;
  for (const Use& earlier : uses) {
    if (!(earlier.writes || use.writes) || (earlier.bytes & use.bytes) == 0) continue;
    const Order order = orderOf(earlier, use);
    if (order == Order::Sequenced) continue;
    if (order == Order::Indeterminate || earlier.inCall || use.inCall || !earlier.isExact || !use.isExact)
      throw findingAt(access, Problem::Undecided, " may come before or after another operand's access to it");
    throw findingAt(access, Problem::UndefinedOperation, " is not sequenced with another access to it");
  }
  uses.push_back(use);
}

void OrderChecker::add(Evaluation& evaluation, uint32_t node, bool inCall, const Access& access) const {
  constexpr int64_t kWordBytes = 8;
  const ir::Expression& expression = program_.expressions[node];
  const uint16_t lanes = access.lanes > 1 && !inCall ? expression.lanes : ir::Expression::kAllLanes;
  Use use{.node = expression.isStruct && access.writes() && !inCall ? expression.chain : node,
          .writes = access.writes(),
          .inCall = inCall,
          .isExact = lanes != ir::Expression::kUnknownLanes};
  for (uint64_t i = 0; i < access.bytes; ++i) {
    const int64_t at = access.offset + static_cast<int64_t>(i);
    if (!use.isExact || (lanes >> (i * access.lanes / access.bytes) & 1) != 0)
      use.bytes |= 1U << at % kWordBytes;
    if (use.bytes == 0 || (i + 1 < access.bytes && (at + 1) % kWordBytes != 0)) continue;
    add(evaluation.uses[{access.id, at / kWordBytes}], use, access);
    use.bytes = 0;
  }
}

void OrderChecker::onAccess(const Access& access) {
  if (workspace_ == nullptr || access.object.readOnly) return;
  const std::vector<Frame>& frames = workspace_->frames;
  if (evaluations_.size() < frames.size()) evaluations_.resize(frames.size());
  for (size_t depth = 0; depth < frames.size(); ++depth) {
    const Frame& frame = frames[depth];
    const bool inCall = depth + 1 < frames.size();
    const uint32_t node = program_.locations[frame.current().location].expression;
    if (node == 0 || (inCall && frames[depth + 1].owns(access.object))) continue;
    Evaluation& evaluation = evaluations_[depth];
    const uint32_t root = program_.expressions[node].root;
    if (evaluation.root != root || evaluation.stretch != frame.stretch) evaluation = {root, frame.stretch};
    const bool isAtomic = access.kind >= AccessKind::AtomicRead;
    add(evaluation, node, inCall || isAtomic, access);
  }
}

}  // namespace clv::machine
