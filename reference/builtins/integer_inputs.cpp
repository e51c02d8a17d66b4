#include "reference/builtins/integer_inputs.h"

#include <algorithm>

#include "reference/numeric/int_set.h"

namespace clv::builtins {
namespace {

// Rows for one signature. Numbers are reduced to their parameter's width, and spare ones are dropped.
class Rows {
 public:
  explicit Rows(const Signature& signature) : signature_(signature) {}

  Scalar type() const { return signature_.parameters[0].scalar; }
  unsigned width() const { return bitsOf(type()); }

  // A different mix of bits on each call, as a number of the first parameter's type.
  Int128 mixed() {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    const uint64_t bits = (state_ ^ state_ >> 32) & maskOf(width());
    return valuesOf(width(), isSignedInt(type()), {bits, bits}).lo;
  }

  void add(std::initializer_list<Int128> numbers) {
    InputRow& row = rows_.emplace_back();
    for (const ValueType parameter : signature_.parameters) {
      row.push_back(static_cast<uint64_t>(numbers.begin()[row.size()]) & maskOf(bitsOf(parameter.scalar)));
    }
  }

  std::vector<InputRow> take() { return std::move(rows_); }

 private:
  const Signature& signature_;
  std::vector<InputRow> rows_;
  uint64_t state_ = 0;
};

}  // namespace

std::vector<InputRow> sumInputs(const Signature& signature) {
  Rows rows(signature);
  const auto limits = limitsOf(rows.type());
  for (int round = 0; round < 4; ++round) {
    const Int128 x = rows.mixed();
    for (const int step : {-1, 0, 1}) {
      for (const Int128 y : {x, limits.hi - x, limits.lo - x, x - limits.hi, x - limits.lo})
        rows.add({x, y + step});
    }
  }
  return rows.take();
}

std::vector<InputRow> productInputs(const Signature& signature) {
  Rows rows(signature);
  const auto limits = limitsOf(rows.type());
  const Int128 half = Int128{1} << rows.width() / 2;
  for (const Int128 x :
       {Int128{3}, Int128{-3}, half - 1, half, half + 1, -half, half / 2 + 1, limits.hi - half}) {
    for (const Int128 limit : {limits.lo, limits.hi}) {
      const Int128 y = limit / x;
      for (const int step : {-1, 0, 1}) rows.add({x, y, limit - x * y + step});
      // The product overflows, and the addend may bring it back.
      rows.add({x, y + 1, -x});
      rows.add({x, y - 1, x});
    }
    rows.add({x, x, rows.mixed()});
    rows.add({x, rows.mixed(), limits.hi});
  }
  return rows.take();
}

std::vector<InputRow> product24Inputs(const Signature& signature) {
  Rows rows(signature);
  const Int128 least = isSignedInt(rows.type()) ? -(1 << 23) : 0;
  const Int128 greatest = least + (1 << 24) - 1;
  for (const Int128 x : {least, least + 1, Int128{(1 << 23) - 1}, greatest}) {
    for (const Int128 y : {least, least + 1, Int128{2}, greatest}) rows.add({x, y, rows.mixed()});
  }
  for (int first = 8; first < 32; ++first) {
    for (int second = 8; second < 32; second += 3)
      rows.add({rows.mixed() >> first, rows.mixed() >> second, rows.mixed()});
  }
  return rows.take();
}

std::vector<InputRow> clampInputs(const Signature& signature) {
  Rows rows(signature);
  const auto limits = limitsOf(rows.type());
  auto addAround = [&](Int128 a, Int128 b) {
    const auto [lo, hi] = std::minmax(a, b);
    for (const Int128 x : {limits.lo, lo - 1, lo, (lo + hi) / 2, hi, hi + 1, limits.hi})
      rows.add({x, lo, hi});
  };
  addAround(limits.lo, limits.hi);
  addAround(0, 0);
  addAround(limits.hi / 2, limits.hi / 2 + 1);
  for (int round = 0; round < 12; ++round) {
    const Int128 first = rows.mixed();
    addAround(first, rows.mixed());
  }
  return rows.take();
}

std::vector<InputRow> bitPatternInputs(const Signature& signature) {
  Rows rows(signature);
  for (unsigned index = 0; index < rows.width(); ++index) {
    const Int128 bit = Int128{1} << index;
    for (const Int128 x : {bit, bit - 1, -bit}) rows.add({x});
  }
  return rows.take();
}

std::vector<InputRow> rotateInputs(const Signature& signature) {
  Rows rows(signature);
  const int width = static_cast<int>(rows.width());
  for (int count = -2; count <= width + 2; ++count) rows.add({rows.mixed(), count});
  for (const int count : {-width, 2 * width - 1, 2 * width}) rows.add({rows.mixed(), count});
  return rows.take();
}

std::vector<InputRow> bitfieldInputs(const Signature& signature) {
  Rows rows(signature);
  const unsigned width = rows.width();
  for (unsigned offset = 0; offset <= width; ++offset) {
    const unsigned room = width - offset;
    for (const unsigned count : {0U, std::min(room, 1U), room / 2, room}) {
      if (signature.parameters.size() == 4) {
        rows.add({rows.mixed(), rows.mixed(), offset, count});
      } else {
        rows.add({rows.mixed(), offset, count});
      }
    }
  }
  return rows.take();
}

}  // namespace clv::builtins
