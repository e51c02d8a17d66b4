// The bytes of one object. They hold lanes of any kind, through stores and loads of other widths too.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "reference/machine/page_table.h"
#include "reference/numeric/lane.h"
#include "reference/numeric/scalar.h"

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
  // Whether every load gives plain bits.
  bool isPlain() const { return source_ && !hasCells_; }
  // The widest lane at `offset`, up to `limit` bytes, that can be moved without losing anything.
  Piece pieceAt(uint64_t offset, uint64_t limit);
  // Back to the initial contents.
  void reset();

  // Calls visit(offset, piece) for what is left of each store, in order of offset.
  void forEachWritten(const std::function<void(uint64_t, const Piece&)>& visit);
  // A page with lanes narrower than a word counts several times.
  uint64_t pagesTouched() const { return pagesTouched_; }

 private:
  friend class PlainReader;

  // Like `data`, these have room to read a whole word at any offset.
  struct Marks {
    std::array<uint8_t, kPageBytes + 8> state;
    std::array<uint8_t, kPageBytes + 8> written;  // 1 + the index of each byte in its last store, or 0
  };
  struct Page {
    std::array<uint8_t, kPageBytes + 8> data;
    std::unique_ptr<Marks> marks;  // null while it is as the source gave it
    std::vector<Lane> cells;       // the lanes that are more than their bits, by offset >> cellShift
    unsigned cellShift = 2;
    uint64_t generation = 0;
  };

  Page& pageAt(uint64_t offset) {
    Page* page = pages_.find(offset);
    return page != nullptr && page->generation == generation_ ? *page
                                                              : initialise(offset - offset % kPageBytes);
  }
  void clearMarks(Page& page) const;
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
  bool hasCells_ = false;
};

// Loads many scalars of one width from a Storage that is plain.
class PlainReader {
 public:
  PlainReader(Storage& storage, unsigned bytes) : storage_(storage), mask_(maskOf(bytes * 8)) {}

  // At a multiple of the width.
  uint64_t at(uint32_t offset) {
    if (offset / kPageBytes != page_) {
      page_ = offset / kPageBytes;
      data_ = storage_.pageAt(offset).data.data();
    }
    uint64_t word = 0;
    std::memcpy(&word, data_ + offset % kPageBytes, sizeof word);
    return word & mask_;
  }

 private:
  Storage& storage_;
  uint64_t mask_;
  uint32_t page_ = ~uint32_t{0};
  const uint8_t* data_ = nullptr;
};

}  // namespace clv::machine
