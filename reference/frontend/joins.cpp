// Post-dominators by the iterative algorithm of Cooper, Harvey and Kennedy, on the reversed graph.
#include "reference/frontend/joins.h"

#include <utility>
#include <vector>

namespace clv::frontend {
namespace {

using Graph = std::vector<std::vector<uint32_t>>;

// One node more than there are blocks: the exit, which follows every return.
Graph successorsOf(const ir::Function& function) {
  const auto exit = static_cast<uint32_t>(function.blocks.size());
  Graph successors(exit + 1);
  for (uint32_t block = 0; block < exit; ++block) {
    const size_t end = block + 1 < exit ? function.blocks[block + 1].start : function.code.size();
    const ir::Instruction& last = function.code[end - 1];
    const auto follow = [&](uint32_t edge) { successors[block].push_back(function.edges[edge].block); };
    if (last.op == ir::Op::Return) successors[block].push_back(exit);
    if (last.op == ir::Op::Jump || last.op == ir::Op::Branch) follow(last.detail);
    if (last.op == ir::Op::Branch) follow(last.detail + 1);
    if (last.op == ir::Op::Switch) {
      const ir::SwitchTable& table = function.switches[last.detail];
      follow(table.defaultEdge);
      for (const ir::SwitchTable::Case& entry : table.cases) follow(entry.edge);
    }
  }
  return successors;
}

// The nodes that reach the exit, in post-order of the reversed graph: the exit is last.
std::vector<uint32_t> postOrderFromExit(const Graph& successors) {
  Graph predecessors(successors.size());
  for (uint32_t node = 0; node < successors.size(); ++node) {
    for (uint32_t next : successors[node]) predecessors[next].push_back(node);
  }
  std::vector<uint32_t> order;
  std::vector<bool> seen(successors.size());
  std::vector<std::pair<uint32_t, size_t>> stack{{static_cast<uint32_t>(successors.size() - 1), 0}};
  while (!stack.empty()) {
    auto& [node, visited] = stack.back();
    if (visited == predecessors[node].size()) {
      order.push_back(node);
      stack.pop_back();
    } else if (const uint32_t previous = predecessors[node][visited++]; !seen[previous]) {
      seen[previous] = true;
      stack.emplace_back(previous, 0);
    }
  }
  return order;
}

}  // namespace

void findJoins(ir::Function& function) {
  const Graph successors = successorsOf(function);
  const std::vector<uint32_t> order = postOrderFromExit(successors);
  const uint32_t exit = order.back();
  std::vector<size_t> rank(successors.size());
  for (size_t i = 0; i < order.size(); ++i) rank[order[i]] = i;

  std::vector<uint32_t> join(successors.size(), ir::kNoBlock);
  join[exit] = exit;
  const auto meet = [&](uint32_t a, uint32_t b) {
    while (a != b) {
      uint32_t& lower = rank[a] < rank[b] ? a : b;
      lower = join[lower];
    }
    return a;
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (auto node = order.rbegin() + 1; node != order.rend(); ++node) {
      uint32_t common = ir::kNoBlock;
      for (uint32_t next : successors[*node]) {
        if (join[next] != ir::kNoBlock) common = common == ir::kNoBlock ? next : meet(common, next);
      }
      changed |= std::exchange(join[*node], common) != common;
    }
  }
  for (uint32_t block = 0; block < exit; ++block)
    function.blocks[block].join = join[block] == exit ? ir::kNoBlock : join[block];
}

}  // namespace clv::frontend
