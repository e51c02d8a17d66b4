// The five classes of skeleton. A 1-D case is an image of one row.
#include <algorithm>
#include <limits>

#include "tests/corpus/patterns/problem.h"

namespace clv::patterns {
namespace {

struct Extent {
  int width, height;
};

// Picks the variables of the case's rank.
template <typename T>
Extent extentOf(const Problem<T>& p, const char* length, const char* width, const char* height) {
  if (p.word("rank") == "1d") return {p.size(length), 1};
  return {p.size(width), p.size(height)};
}

template <typename T>
T mapped(bool blends, T a, T b) {
  if (blends) return a * 3 + b;
  return a > b ? a - b : b;
}

// A weighted sum, or the greatest of value plus weight.
template <typename T>
class WeightedFold {
 public:
  explicit WeightedFold(bool sums) : sums_(sums), result_(sums ? 0 : std::numeric_limits<T>::lowest()) {}

  void add(T value, T weight) {
    result_ = sums_ ? result_ + value * weight : std::max(result_, value + weight);
  }
  T result() const { return result_; }

 private:
  bool sums_;
  T result_;
};

constexpr auto kElementToElement = []<typename T>(Problem<T>& p) {
  const auto [width, height] = extentOf(p, "n", "width", "height");
  const bool blends = p.word("operation") == "blend";
  const bool transposes = p.word("rank") == "2d" && p.word("layout") == "transposed";
  const Array<T> a = p.input("a", width), b = p.input("b", width);
  const Array<T> out = p.output("out", transposes ? height : width);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) (transposes ? out(x, y) : out(y, x)) = mapped(blends, a(y, x), b(y, x));
  }
};

constexpr auto kNeighbourhoodToElement = []<typename T>(Problem<T>& p) {
  const auto [width, height] = extentOf(p, "n", "width", "height");
  const int reachX = p.size("radius"), reachY = height > 1 ? reachX : 0;
  const bool sums = p.word("operation") == "sum";
  const Array<T> in = p.input("in", width), out = p.output("out", width);
  const Array<T> weights = p.common("weights", 2 * reachX + 1);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      WeightedFold<T> fold(sums);
      for (int dy = -reachY; dy <= reachY; ++dy) {
        for (int dx = -reachX; dx <= reachX; ++dx) {
          fold.add(in(std::clamp(y + dy, 0, height - 1), std::clamp(x + dx, 0, width - 1)),
                   weights(dy + reachY, dx + reachX));
        }
      }
      out(y, x) = fold.result();
    }
  }
};

constexpr auto kChunkToElement = []<typename T>(Problem<T>& p) {
  const auto [width, height] = extentOf(p, "n", "width", "height");
  const Extent chunk = extentOf(p, "chunk", "chunk_x", "chunk_y");
  const bool sums = p.word("operation") == "sum";
  const Array<T> in = p.input("in", width * chunk.width), out = p.output("out", width);
  const Array<T> weights = p.common("weights", chunk.width);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      WeightedFold<T> fold(sums);
      for (int dy = 0; dy < chunk.height; ++dy) {
        for (int dx = 0; dx < chunk.width; ++dx)
          fold.add(in(y * chunk.height + dy, x * chunk.width + dx), weights(dy, dx));
      }
      out(y, x) = fold.result();
    }
  }
};

constexpr auto kElementToChunk = []<typename T>(Problem<T>& p) {
  const auto [width, height] = extentOf(p, "n", "width", "height");
  const Extent chunk = extentOf(p, "chunk", "chunk_x", "chunk_y");
  const bool blends = p.word("operation") == "blend";
  const Array<T> in = p.input("in", width), pattern = p.input("pattern", chunk.width);
  const Array<T> out = p.output("out", width * chunk.width);
  for (int y = 0; y < height * chunk.height; ++y) {
    for (int x = 0; x < width * chunk.width; ++x) {
      out(y, x) =
          mapped(blends, in(y / chunk.height, x / chunk.width), pattern(y % chunk.height, x % chunk.width));
    }
  }
};

constexpr auto kElementToShared = []<typename T>(Problem<T>& p) {
  const auto [width, height] = extentOf(p, "n", "width", "height");
  const std::string operation = p.word("operation");
  const Array<T> in = p.input("in");
  if (operation == "histogram") {
    const Array<T> counts = p.output("counts");
    const int bins = p.size("bins");
    for (int i = 0; i < width * height; ++i) ++counts[static_cast<int>(in[i]) % bins];
    return;
  }
  T total = in[0];
  for (int i = 1; i < width * height; ++i)
    total = operation == "sum" ? total + in[i] : std::max(total, in[i]);
  p.output("total")[0] = total;
};

const Sequential kSkeletons{
    textbook("skeletons/element_to_element", kElementToElement),
    textbook("skeletons/neighbourhood_to_element", kNeighbourhoodToElement),
    textbook("skeletons/chunk_to_element", kChunkToElement),
    textbook("skeletons/element_to_chunk", kElementToChunk),
    textbook("skeletons/element_to_shared", kElementToShared),
};

}  // namespace
}  // namespace clv::patterns
