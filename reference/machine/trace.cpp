#include "reference/machine/trace.h"

#include <algorithm>
#include <cmath>

namespace clv::machine {
namespace {

constexpr size_t kFirstSlots = 256, kMostNodes = 1 << 19;

}  // namespace

Trace::Trace(uint32_t instructions)
    : facets(instructions), gaps(instructions, INFINITY), bits_(instructions), slots_(kFirstSlots) {}

inline uint32_t& Trace::slotFor(const Node& node) {
  const uint64_t hash =
      (uint64_t{node.a} << 32 | node.b) * 0x9e3779b97f4a7c15 + node.instruction * 0xc2b2ae3d27d4eb4f;
  for (size_t slot = hash >> 40;; ++slot) {
    uint32_t& number = slots_[slot & (slots_.size() - 1)];
    if (number == 0 || nodes_[number] == node) return number;
  }
}

inline uint8_t Trace::bitOf(uint32_t instruction) {
  std::optional<uint8_t>& bit = bits_[instruction];
  if (!bit) bit = nextBit_ == kOthers ? kOthers : nextBit_++;
  return *bit;
}

uint32_t Trace::nodeOf(uint32_t instruction, uint32_t a, uint32_t b) {
  const Node node{instruction, std::min(a, b), std::max(a, b)};
  Summary summary = summaries_[a] | summaries_[b];
  if (instruction != kUnion) summary[bitOf(instruction)] = true;
  if (!summary[kOthers]) {
    if (summary == summaries_[node.a]) return node.a;
    if (summary == summaries_[node.b]) return node.b;
  }
  uint32_t& slot = slotFor(node);
  if (slot != 0) return slot;
  // What is lost from here on can only make a launch seem to show less.
  if (nodes_.size() == kMostNodes) return node.b;
  const auto number = slot = static_cast<uint32_t>(nodes_.size());
  nodes_.push_back(node);
  summaries_.push_back(summary);
  if (2 * nodes_.size() > slots_.size()) {
    slots_.assign(4 * slots_.size(), 0);
    for (uint32_t each = 1; each < nodes_.size(); ++each) slotFor(nodes_[each]) = each;
  }
  return number;
}

uint32_t Trace::addToHistory(const Node& node) {
  if (nodes_.size() == kMostNodes) return 0;
  nodes_.push_back(node);
  return static_cast<uint32_t>(nodes_.size() - 1);
}

Source Trace::addInput(Event input) {
  const Source source = addToHistory({}) << 1;
  note(source, std::move(input));
  return source;
}

std::vector<const Event*> Trace::eventsBehind(Source source) const {
  std::vector<const Event*> events;
  std::vector<bool> isSeen(nodes_.size());
  std::vector<uint32_t> queue{source >> 1};
  for (size_t next = 0; next < queue.size(); ++next) {
    const uint32_t number = queue[next];
    if (number == 0 || isSeen[number]) continue;
    isSeen[number] = true;
    if (const auto event = events_.find(number); event != events_.end()) events.push_back(&event->second);
    queue.push_back(nodes_[number].a);
    queue.push_back(nodes_[number].b);
  }
  return events;
}

std::span<const Trace::Cell> Trace::find(ir::ObjectId object, uint64_t offset, uint64_t bytes) const {
  const auto* page = object < shadows_.size() ? shadows_[object].find(offset) : nullptr;
  if (page == nullptr) return {};
  return {page->data() + offset % kPageBytes, std::min(bytes, kPageBytes - offset % kPageBytes)};
}

std::span<Trace::Cell> Trace::at(ir::ObjectId object, uint64_t offset, uint64_t bytes) {
  if (object >= shadows_.size()) shadows_.resize(object + 1);
  return {shadows_[object].at(offset).data() + offset % kPageBytes,
          std::min(bytes, kPageBytes - offset % kPageBytes)};
}

Trace::Cell Trace::cellOf(const Object& object, uint64_t offset) const {
  for (const auto& [view, id] : views_) {
    if (!object.view || !view.overlaps({object.view->object, offset, 1})) continue;
    const std::span<const Cell> cells = find(id, offset - view.offset, 1);
    if (!cells.empty() && (cells.front().source != 0 || cells.front().writer != 0)) return cells.front();
  }
  return {};
}

std::vector<bool> Trace::operationsBehind(const std::vector<Source>& sources) const {
  std::vector<bool> isBehind(nodes_.size()), operations(facets.size());
  for (const Source source : sources) isBehind[source >> 1] = true;
  for (size_t number = nodes_.size(); number-- > 1;) {
    if (!isBehind[number]) continue;
    const Node& node = nodes_[number];
    isBehind[node.a] = isBehind[node.b] = true;
    if (node.instruction != kUnion) operations[node.instruction] = true;
  }
  return operations;
}

}  // namespace clv::machine
