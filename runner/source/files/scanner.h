// Cuts text into pieces, in bounded memory however long a piece is.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "runner/source/files/bytes.h"
#include "runner/source/files/limits.h"

namespace clv::source {

constexpr bool isLineEnd(int c) { return c == '\n' || c == '\r'; }
constexpr bool isBlank(int c) { return c == ' ' || c == '\t' || isLineEnd(c); }

class Scanner {
 public:
  static constexpr int kEnd = -1;

  // Keeps up to `limit` bytes of a piece.
  Scanner(std::unique_ptr<Reader> text, size_t limit) : text_(std::move(text)), limit_(limit) {}

  int peek() {
    const std::string_view next = text_->peek();
    return next.empty() ? kEnd : static_cast<unsigned char>(next[0]);
  }
  // skip() drops the next byte, and take() adds it to the piece.
  void skip() { consume(text_->peek().substr(0, 1), Keep::No); }
  void take() { consume(text_->peek().substr(0, 1), Keep::Yes); }
  // These two stop before the first byte that satisfies `stop`, and return it.
  template <class Stop>
  int skipUntil(Stop stop) {
    return consumeUntil(stop, Keep::No);
  }
  template <class Stop>
  int takeUntil(Stop stop) {
    return consumeUntil(stop, Keep::Yes);
  }
  int skipBlanks() {
    return skipUntil([](int c) { return !isBlank(c); });
  }

  std::string& piece() { return piece_; }
  bool isPieceCut() const { return isPieceCut_; }
  std::string releasePiece() {
    isPieceCut_ = false;
    return std::exchange(piece_, {});
  }
  // Returns the piece's bytes from `start` on, which must hold no line end, to the text.
  void putBackFrom(size_t start) {
    text_->putBack(std::string_view(piece_).substr(start));
    piece_.resize(start);
  }

  // Reading throws ReadError once it is too far from the last call of this.
  void startRow() { rowBytes_ = 0; }
  uint64_t line() const { return line_; }

 private:
  enum class Keep : bool { No, Yes };

  template <class Stop>
  int consumeUntil(Stop stop, Keep keep) {
    for (std::string_view next; !(next = text_->peek()).empty();) {
      const auto end = std::find_if(next.begin(), next.end(), [&](unsigned char c) { return stop(c); });
      consume({next.begin(), end}, keep);
      if (end != next.end()) return static_cast<unsigned char>(*end);
    }
    return kEnd;
  }

  void consume(std::string_view bytes, Keep keep) {
    rowBytes_ += bytes.size();
    if (rowBytes_ > kRowSearchLimit)
      throw ReadError("a row has no end within the limit of " + mebibytes(kRowSearchLimit));
    line_ += std::count(bytes.begin(), bytes.end(), '\n');
    if (keep == Keep::Yes) {
      isPieceCut_ = isPieceCut_ || bytes.size() > limit_ - piece_.size();
      if (!isPieceCut_) piece_ += bytes;
    }
    text_->skip(bytes.size());
  }

  std::unique_ptr<Reader> text_;
  size_t limit_;
  std::string piece_;
  bool isPieceCut_ = false;
  uint64_t rowBytes_ = 0, line_ = 1;
};

}  // namespace clv::source
