#include "reference/program/control_flow.h"

#include <map>

namespace clv::ir {
namespace {

bool isTerminator(Op op) {
  return op == Op::Jump || op == Op::Branch || op == Op::Switch || op == Op::Return || op == Op::Unreachable;
}

struct Source {
  uint32_t block, edge;
};

// The edges that lead to a block still open in a depth-first walk, by that block.
std::map<uint32_t, std::vector<Source>> backEdgesOf(const Function& function) {
  enum class State : uint8_t { New, Open, Closed };
  struct Visit {
    uint32_t block;
    std::vector<uint32_t> edges;
  };
  std::map<uint32_t, std::vector<Source>> found;
  std::vector<State> states(function.blocks.size(), State::New);
  std::vector<Visit> stack{{0, edgesFrom(function, 0)}};
  states[0] = State::Open;
  while (!stack.empty()) {
    Visit& visit = stack.back();
    if (visit.edges.empty()) {
      states[visit.block] = State::Closed;
      stack.pop_back();
      continue;
    }
    const uint32_t edge = visit.edges.back(), target = function.edges[edge].block;
    visit.edges.pop_back();
    if (states[target] == State::Open) found[target].push_back({visit.block, edge});
    if (states[target] != State::New) continue;
    states[target] = State::Open;
    stack.push_back({target, edgesFrom(function, target)});
  }
  return found;
}

}  // namespace

std::span<const Instruction> codeOf(const Function& function, uint32_t block) {
  const uint32_t start = function.blocks[block].start;
  uint32_t last = start;
  while (last + 1 < function.code.size() && !isTerminator(function.code[last].op)) ++last;
  return std::span(function.code).subspan(start, last + 1 - start);
}

std::vector<uint32_t> edgesFrom(const Function& function, uint32_t block) {
  const Instruction& last = codeOf(function, block).back();
  if (last.op == Op::Jump) return {last.detail};
  if (last.op == Op::Branch) return {last.detail, last.detail + 1};
  if (last.op != Op::Switch) return {};
  const SwitchTable& table = function.switches[last.detail];
  std::vector<uint32_t> edges{table.defaultEdge};
  for (const SwitchTable::Case& entry : table.cases) edges.push_back(entry.edge);
  return edges;
}

std::vector<Loop> loopsOf(const Function& function) {
  std::vector<std::vector<uint32_t>> predecessors(function.blocks.size());
  for (uint32_t block = 0; block < function.blocks.size(); ++block) {
    for (uint32_t edge : edgesFrom(function, block))
      predecessors[function.edges[edge].block].push_back(block);
  }
  std::vector<Loop> loops;
  for (const auto& [header, sources] : backEdgesOf(function)) {
    Loop loop{header, {}, std::vector<bool>(function.blocks.size())};
    loop.contains[header] = true;
    std::vector<uint32_t> pending;
    for (const Source& source : sources) {
      loop.backEdges.push_back(source.edge);
      pending.push_back(source.block);
    }
    while (!pending.empty()) {
      const uint32_t block = pending.back();
      pending.pop_back();
      if (loop.contains[block]) continue;
      loop.contains[block] = true;
      pending.insert(pending.end(), predecessors[block].begin(), predecessors[block].end());
    }
    loops.push_back(std::move(loop));
  }
  return loops;
}

std::vector<const Instruction*> definitionsOf(const Function& function) {
  std::vector<const Instruction*> definitions(function.registers.size());
  for (const Instruction& instruction : function.code) {
    if (instruction.result != kNoOperand && instruction.type.lanes == 1)
      definitions[instruction.result] = &instruction;
  }
  return definitions;
}

}  // namespace clv::ir
