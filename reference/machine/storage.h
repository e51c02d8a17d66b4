// The bytes of one object. They hold lanes of any kind, through stores and loads of other widths too.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "reference/machine/page_table.h"
#include "reference/numeric/lane.h"

namespace clv::machine {

// Gives the initial bytes at an offset.
using ContentSource = std::function<void(uint64_t, std::span<uint8_t>)>;

struct Piece {
  unsigned bytes = 1;
  Lane lane;
};

class Storage {
 public:
  Storage() = default;
  // With no source, the bytes start uninitialised, as from `declaration`.
  Storage(ContentSource source, LocationId declaration)
      : source_(std::move(source)), declaration_(declaration) {}

  // `bytes` is 1, 2, 4 or 8.
  Lane load(uint64_t offset, unsigned bytes);
  void store(uint64_t offset, unsigned bytes, const Lane& lane);
  // The widest lane at `offset`, up to `limit` bytes, that can be moved without losing anything.
  Piece pieceAt(uint64_t offset, uint64_t limit);
  // Back to the initial contents.
  void reset();

  // Calls visit(offset, piece) for what is left of each store, in order of offset.
  void forEachWritten(const std::function<void(uint64_t, const Piece&)>& visit);
  // A page with lanes narrower than a word counts several times.
  uint64_t pagesTouched() const { return pagesTouched_; }

 private:
  struct Page {
    // All three have room to read a whole word at any offset.
    std::array<uint8_t, kPageBytes + 8> data;
    std::array<uint8_t, kPageBytes + 8> state;
    std::array<uint8_t, kPageBytes + 8> written;  // 1 + the index of each byte in its last store, or 0
    std::vector<Lane> cells;  // the lanes that are more than their bits, by offset >> cellShift
    unsigned cellShift = 2;
    uint64_t generation = 0;
  };

  Page& pageAt(uint64_t offset);
  Page& initialise(uint64_t start);
  Lane assemble(uint64_t offset, unsigned bytes);
  Lane byteAt(uint64_t offset);
  void storeAligned(Page& page, unsigned at, unsigned bytes, const Lane& lane);
  void shatter(Page& page, unsigned at);

  ContentSource source_;
  LocationId declaration_ = 0;
  PageTable<Page> pages_;
  uint64_t generation_ = 1;
  uint64_t pagesTouched_ = 0;
};

}  // namespace clv::machine
