#include "reference/machine/storage.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "reference/numeric/lane_ops.h"

namespace clv::machine {
namespace {

static_assert(std::endian::native == std::endian::little);

// A byte's state. One that belongs to a cell has the cell's width in its high half and its own index there
// in its low half.
constexpr uint8_t kPlain = 0, kUninitialised = 0x0F;
constexpr uint64_t kEveryByte = 0x0101010101010101, kByteIndices = 0x0706050403020100;

constexpr unsigned cellWidth(uint8_t state) { return state >> 4; }
constexpr unsigned indexInCell(uint8_t state) { return state & 0x0F; }
constexpr uint64_t cellStates(unsigned bytes) { return (bytes << 4) * kEveryByte + kByteIndices; }

uint64_t readWord(const uint8_t* from, unsigned bytes) {
  uint64_t word = 0;
  std::memcpy(&word, from, sizeof word);
  return word & maskOf(bytes * 8);
}

void writeWord(uint8_t* to, unsigned bytes, uint64_t word) {
  switch (bytes) {
    case 1: std::memcpy(to, &word, 1); break;
    case 2: std::memcpy(to, &word, 2); break;
    case 4: std::memcpy(to, &word, 4); break;
    default: std::memcpy(to, &word, 8);
  }
}

}  // namespace

void Storage::clearMarks(Page& page) const {
  if (!page.marks) page.marks = std::make_unique_for_overwrite<Marks>();
  page.marks->state.fill(source_ ? kPlain : kUninitialised);
  page.marks->written.fill(0);
}

[[gnu::noinline]] Storage::Page& Storage::initialise(uint64_t start) {
  Page& page = pages_.at(start);
  if (page.generation == 0) ++pagesTouched_;
  page.generation = generation_;
  if (page.marks || !source_) clearMarks(page);
  if (source_) source_(start, std::span(page.data).first(kPageBytes));
  return page;
}

void Storage::reset() { ++generation_; }

Lane Storage::byteAt(uint64_t offset) {
  const Page& page = pageAt(offset);
  const unsigned at = offset % kPageBytes;
  const uint8_t state = page.marks ? page.marks->state[at] : kPlain;
  if (state == kPlain) return Lane::exact(page.data[at]);
  if (state == kUninitialised) return Lane::voided(Cause::Uninitialised, declaration_);
  const Lane& cell = page.cells[(at - indexInCell(state)) >> page.cellShift];
  return cellWidth(state) == 1 ? cell : byteOf(cell, cellWidth(state), indexInCell(state));
}

Lane Storage::load(uint64_t offset, unsigned bytes) {
  const Page& page = pageAt(offset);
  const unsigned at = offset % kPageBytes;
  if (at + bytes <= kPageBytes) {
    const uint64_t states = page.marks ? readWord(&page.marks->state[at], bytes) : 0,
                   mask = maskOf(bytes * 8);
    if (states == 0) return Lane::exact(readWord(&page.data[at], bytes));
    if (states == (cellStates(bytes) & mask)) return page.cells[at >> page.cellShift];
    if (states == (kUninitialised * kEveryByte & mask)) return byteAt(offset);
  }
  return assemble(offset, bytes);
}

[[gnu::noinline]] Lane Storage::assemble(uint64_t offset, unsigned bytes) {
  std::array<Lane, 8> parts;
  for (unsigned i = 0; i < bytes; ++i) parts[i] = byteAt(offset + i);
  return fromBytes(std::span(parts).first(bytes));
}

// Turns the cell that holds byte `at` into single bytes.
void Storage::shatter(Page& page, unsigned at) {
  const unsigned bytes = cellWidth(page.marks->state[at]), start = at - indexInCell(page.marks->state[at]);
  const Lane cell = page.cells[start >> page.cellShift];
  writeWord(&page.marks->state[start], bytes, 0);
  for (unsigned i = 0; i < bytes; ++i) storeAligned(page, start + i, 1, byteOf(cell, bytes, i));
}

void Storage::storeAligned(Page& page, unsigned at, unsigned bytes, const Lane& lane) {
  if (cellWidth(page.marks->state[at]) > bytes) shatter(page, at);
  if (lane.isExact() && (lane.flags & (Lane::kProduct | Lane::kRegroupable)) == 0) {
    writeWord(&page.data[at], bytes, lane.bits);
    writeWord(&page.marks->state[at], bytes, 0);
    return;
  }
  if (bytes < (1U << page.cellShift)) {
    std::vector<Lane> narrow(kPageBytes);
    for (size_t i = 0; i < page.cells.size(); ++i) narrow[i << page.cellShift] = page.cells[i];
    page.cells = std::move(narrow);
    page.cellShift = 0;
    pagesTouched_ += 3;
  }
  hasCells_ = true;
  if (page.cells.empty()) page.cells.resize(kPageBytes >> page.cellShift);
  page.cells[at >> page.cellShift] = lane;
  writeWord(&page.marks->state[at], bytes, cellStates(bytes));
}

void Storage::store(uint64_t offset, unsigned bytes, const Lane& lane) {
  if ((offset & (bytes - 1)) != 0) {
    for (unsigned i = 0; i < bytes; ++i) store(offset + i, 1, byteOf(lane, bytes, i));
    return;
  }
  Page& page = pageAt(offset);
  const unsigned at = offset % kPageBytes;
  if (!page.marks) clearMarks(page);
  storeAligned(page, at, bytes, lane);
  writeWord(&page.marks->written[at], bytes, kByteIndices + kEveryByte);
}

Piece Storage::pieceAt(uint64_t offset, uint64_t limit) {
  const Page& page = pageAt(offset);
  const unsigned at = offset % kPageBytes;
  const uint8_t state = page.marks ? page.marks->state[at] : kPlain;
  unsigned bytes = 1;
  if (cellWidth(state) != 0) {
    if (indexInCell(state) == 0 && cellWidth(state) <= limit) bytes = cellWidth(state);
  } else if (at % 4 == 0 && limit >= 4 &&
             (!page.marks || readWord(&page.marks->state[at], 4) == (state * kEveryByte & maskOf(32)))) {
    bytes = 4;
  }
  return {bytes, load(offset, bytes)};
}

void Storage::forEachWritten(const std::function<void(uint64_t, const Piece&)>& visit) {
  pages_.forEach([&](uint64_t start, const Page& page) {
    if (page.generation != generation_ || !page.marks) return;
    for (unsigned at = 0; at < kPageBytes; ++at) {
      if (page.marks->written[at] == 0) continue;
      unsigned run = 1;
      while (page.marks->written[at + run] == page.marks->written[at] + run) ++run;
      const bool wholeStore = page.marks->written[at] == 1 && std::has_single_bit(run);
      const Piece piece = wholeStore ? Piece{run, load(start + at, run)} : pieceAt(start + at, run);
      visit(start + at, piece);
      at += piece.bytes - 1;
    }
  });
}

}  // namespace clv::machine
