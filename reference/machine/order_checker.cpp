#include "reference/machine/order_checker.h"

#include <algorithm>

namespace clv::machine {

bool OrderChecker::areUnordered(const Use& earlier, const Use& later) const {
  using enum ir::Expression::Kind;
  const std::vector<ir::Expression>& nodes = program_.expressions;
  uint32_t first = earlier.node, second = later.node;
  bool passesSequencePoint = false;
  while (first != second) {
    uint32_t& inner = first > second ? first : second;
    inner = nodes[inner].parent;
    passesSequencePoint |= nodes[inner].kind == Sequenced || nodes[inner].kind == Call;
  }
  if (first != earlier.node && first != later.node) return nodes[first].kind != Sequenced;
  // An operator's own access follows the values of its operands, but not their stores: `a[0] = a[0]++`.
  return first != earlier.node && nodes[first].kind == Assignment && nodes[earlier.node].kind == Plain &&
         earlier.writes && later.writes && !earlier.inCall && !passesSequencePoint;
}

void OrderChecker::add(Evaluation& evaluation, const Use& use, const Access& access) const {
  std::vector<Use>& uses = evaluation.uses[{access.id, access.offset}];
  if (std::find(uses.begin(), uses.end(), use) != uses.end()) return;
  for (const Use& earlier : uses) {
    if (!(earlier.writes || use.writes) || !areUnordered(earlier, use)) continue;
    if (earlier.inCall || use.inCall)
      throw findingAt(access, Problem::Undecided, " may come before or after another operand's access to it");
    throw findingAt(access, Problem::UndefinedOperation, " is not sequenced with another access to it");
  }
  uses.push_back(use);
}

void OrderChecker::onAccess(const Access& access) {
  // Clang reaches one lane through the whole vector, which would conflict with the other lanes.
  if (workspace_ == nullptr || access.object.readOnly || access.lanes > 1) return;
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
    add(evaluation, {node, access.writes(), inCall || isAtomic}, access);
  }
}

}  // namespace clv::machine
