// Which operations each value of a launch came from.
//
// The sources form a graph. A node is an operation on two earlier nodes, or just their union. Equal nodes are
// made once, so work-items that take the same path share all of theirs. Nor is a node made that would stand
// for no more operations than one of its two does, so a loop stops adding nodes after a few rounds.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include <bitset>
#include <optional>
#include <span>
#include "reference/machine/history.h"
#include "reference/machine/object.h"
#include "reference/machine/page_table.h"
#include "reference/program/pointer.h"

namespace clv::machine {

// Twice a node's number, plus 1 if the value itself was computed: it is no mere copy or constant, whatever
// decided its address or its path. 0 is a value that no operation has touched.
using Source = uint32_t;
constexpr bool isComputed(Source source) { return (source & 1) != 0; }
constexpr Source asDecision(Source source) { return source & ~Source{1}; }

// What the operands of an instruction have been. Each is a way in which a wrong translation may differ.
namespace facet {
constexpr uint8_t kLess = 1, kEqual = 2, kGreater = 4, kRelations = 7;
constexpr uint8_t kSignBit = 8;    // it mattered whether the operands are signed
constexpr uint8_t kHighHalf = 16;  // of the result
constexpr uint8_t kTelling =
    32;  // no operand was 0; for a barrier, a value passed from one work-item to another
}  // namespace facet

class Trace {
 public:
  // What is known of one byte of memory.
  struct Cell {
    Source source = 0;
    uint32_t writer = 0;  // 1 + its number
  };

  explicit Trace(uint32_t instructions);

  // `instruction` counts from PreparedFunction::firstInstruction.
  Source apply(uint32_t instruction, Source a, Source b) {
    const Node node{instruction, a >> 1, b >> 1};
    if (keepsHistory_) [[unlikely]]
      return addToHistory(node) << 1 | ((a | b) & 1);
    Answer& answer = answers_[(instruction + node.a * 0x9e37 + node.b * 0x79b9) % answers_.size()];
    if (answer.node != node) answer = {node, nodeOf(instruction, node.a, node.b)};
    return answer.number << 1 | ((a | b) & 1);
  }
  Source unite(Source a, Source b) {
    const bool isOneNode = asDecision(a) == asDecision(b) || a <= 1 || b <= 1;
    return isOneNode ? a | b : apply(kUnion, a, b);
  }

  // Each execution of an operation then has a node of its own, which may get an event.
  void keepHistory() { keepsHistory_ = true; }
  bool keepsHistory() const { return keepsHistory_; }
  void note(Source source, Event&& event) { events_.try_emplace(source >> 1, std::move(event)); }
  Source addInput(Event input);
  // The nearest first.
  std::vector<const Event*> eventsBehind(Source source) const;

  // Both end with their page, which only a scalar of a packed struct crosses. The first may be empty.
  std::span<const Cell> find(ir::ObjectId object, uint64_t offset, uint64_t bytes) const;
  std::span<Cell> at(ir::ObjectId object, uint64_t offset, uint64_t bytes);
  // The kernel sees this part of the invocation's memory as `object`.
  void addView(const View& view, ir::ObjectId object) { views_.emplace_back(view, object); }
  // For an object of the Execution.
  Cell cellOf(const Object& object, uint64_t offset) const;
  // By instruction: whether any of these came from it.
  std::vector<bool> operationsBehind(const std::vector<Source>& sources) const;

  std::vector<uint8_t> facets;  // by instruction
  // By instruction, for a comparison: the second operand less the first, where they came closest.
  std::vector<double> gaps;
  std::vector<Source> printed;  // as Execution::printed
  bool usesBarrier = false;     // some barrier is telling

 private:
  static constexpr uint32_t kUnion = ~uint32_t{0};
  struct Node {
    uint32_t instruction = kUnion, a = 0, b = 0;
    friend bool operator==(const Node&, const Node&) = default;
  };

  struct Answer {
    Node node;
    uint32_t number = 0;
  };

  // The operations behind a node, with a bit for each of the first that ran. The last bit stands for all
  // others.
  using Summary = std::bitset<256>;
  static constexpr uint8_t kOthers = 255;

  uint8_t bitOf(uint32_t instruction);
  uint32_t nodeOf(uint32_t instruction, uint32_t a, uint32_t b);
  uint32_t addToHistory(const Node& node);
  uint32_t& slotFor(const Node& node);

  std::vector<std::pair<View, ir::ObjectId>> views_;
  std::vector<Node> nodes_{Node{}};
  std::vector<Summary> summaries_{Summary{}};  // by node
  std::vector<std::optional<uint8_t>> bits_;   // by instruction
  uint8_t nextBit_ = 0;
  bool keepsHistory_ = false;
  std::map<uint32_t, Event> events_;                              // by node
  std::array<Answer, 1024> answers_;                              // recent ones of nodeOf()
  std::vector<uint32_t> slots_;                                   // an open hash table of their numbers
  std::vector<PageTable<std::array<Cell, kPageBytes>>> shadows_;  // by object
};

}  // namespace clv::machine
