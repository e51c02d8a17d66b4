// The primitives, by the standard library. Each solves every problem of a case: a team's tile, or the whole
// input.
#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>

#include "tests/corpus/patterns/sequential.h"

namespace clv::patterns {
namespace {

struct Stretch {
  size_t first, end;
  size_t members;
};

std::vector<Stretch> problemsOf(const Run& run) {
  const size_t n = run.number("n"), items = run.number("items"), group = run.number("size");
  const size_t workItems = run.number("groups") * group;
  const std::string level = run.variable("level");
  if (level == "device") return {{0, n, workItems}};
  std::vector<Stretch> problems;
  for (size_t member = 0; member < workItems; member += problems.back().members) {
    const size_t members =
        level == "group" ? group : std::min<size_t>(run.subGroupSize(), group - member % group);
    problems.push_back({std::min(member * items, n), std::min((member + members) * items, n), members});
  }
  return problems;
}

// A scalar or a vector.
using Element = Numbers;
using Elements = std::vector<Element>;

size_t lanesOf(const Run& run) {
  const std::string type = run.variable("T");
  const size_t digits = type.find_first_of("123456789");
  return digits == std::string::npos ? 1 : std::stoul(type.substr(digits));
}

Elements elementsOf(const Run& run, const std::string& name) {
  const Numbers all = run.numbers(name);
  const size_t lanes = lanesOf(run);
  Elements elements;
  for (auto lane = all.begin(); lane != all.end(); lane += lanes) elements.emplace_back(lane, lane + lanes);
  return elements;
}

Numbers flattened(const Elements& elements) {
  Numbers all;
  for (const Element& element : elements) all.insert(all.end(), element.begin(), element.end());
  return all;
}

template <typename Function>
Element laneWise(Element a, const Element& b, Function function) {
  std::transform(a.begin(), a.end(), b.begin(), a.begin(), function);
  return a;
}

uint64_t wrapped(Number x) {
  return x < 0 ? static_cast<uint64_t>(static_cast<int64_t>(x)) : static_cast<uint64_t>(x);
}

class Operator {
 public:
  explicit Operator(const Run& run)
      : name_(run.variable("op")), type_(run.typeOf("in")), lanes_(lanesOf(run)) {}

  Element operator()(const Element& a, const Element& b) const {
    return laneWise(a, b, [&](Number x, Number y) {
      if (name_ == "affine")
        return static_cast<Number>(static_cast<uint32_t>(wrapped(x) * (2 * wrapped(b[0]) + 1) + wrapped(y)));
      if (name_ == "xor") return static_cast<Number>(wrapped(x) ^ wrapped(y));
      return name_ == "add" ? x + y : name_ == "min" ? std::min(x, y) : std::max(x, y);
    });
  }

  Element identity() const {
    const Number most = isFloat(type_)
                            ? std::numeric_limits<Number>::infinity()
                            : static_cast<Number>(maskOf(bitsOf(type_) - (isSignedInt(type_) ? 1 : 0)));
    const Number least = isFloat(type_) || isSignedInt(type_) ? -most - 1 : 0;
    return Element(lanes_, name_ == "min" ? most : name_ == "max" ? least : 0);
  }

 private:
  std::string name_;
  Scalar type_;
  size_t lanes_;
};

// The stretches of a problem that start at its first element, or where `startsOne` holds.
std::vector<Stretch> segmentsOf(const Stretch& problem, const std::function<bool(size_t)>& startsOne) {
  std::vector<Stretch> segments;
  for (size_t i = problem.first; i < problem.end; ++i) {
    if (i == problem.first || startsOne(i)) segments.push_back({i, i, 0});
    ++segments.back().end;
  }
  return segments;
}

std::vector<Stretch> flaggedSegmentsOf(const Run& run, const Stretch& problem) {
  if (!run.variable("primitive").starts_with("segmented")) return {problem};
  const Numbers heads = run.numbers("heads");
  return segmentsOf(problem, [&](size_t i) { return heads[i] != 0; });
}

Element totalOf(const Elements& in, const Stretch& problem, const Operator& op) {
  return std::accumulate(in.begin() + problem.first, in.begin() + problem.end, op.identity(), op);
}

void reduce(Run& run) {
  const Elements in = elementsOf(run, "in");
  Elements out;
  for (const Stretch& problem : problemsOf(run)) out.push_back(totalOf(in, problem, Operator(run)));
  run.expect("out", flattened(out));
}

void reduceByOffsets(Run& run) {
  const Elements in = elementsOf(run, "in");
  const std::vector<size_t> offsets = run.input<size_t>("offsets");
  Elements out;
  for (size_t i = 1; i < offsets.size(); ++i)
    out.push_back(totalOf(in, {offsets[i - 1], offsets[i], 0}, Operator(run)));
  run.expect("out", flattened(out));
}

void segmentedReduce(Run& run) {
  const Elements in = elementsOf(run, "in");
  Elements out = elementsOf(run, "out");
  Numbers counts;
  for (const Stretch& problem : problemsOf(run)) {
    const std::vector<Stretch> segments = flaggedSegmentsOf(run, problem);
    for (size_t i = 0; i < segments.size(); ++i)
      out[problem.first + i] = totalOf(in, segments[i], Operator(run));
    counts.push_back(segments.size());
  }
  run.expect("out", flattened(out));
  run.expect("counts", counts);
}

void scan(Run& run) {
  const Elements in = elementsOf(run, "in");
  const Operator op(run);
  Elements out(in.size());
  for (const Stretch& problem : problemsOf(run)) {
    for (const Stretch& segment : flaggedSegmentsOf(run, problem)) {
      const auto first = in.begin() + segment.first, end = in.begin() + segment.end;
      if (run.variable("primitive").ends_with("inclusive_scan")) {
        std::inclusive_scan(first, end, out.begin() + segment.first, op, op.identity());
      } else {
        std::exclusive_scan(first, end, out.begin() + segment.first, op.identity(), op);
      }
    }
  }
  run.expect("out", flattened(out));
}

// `compact` writes a problem's elements to its third argument, and returns the end of those that it counts.
template <typename Compact>
void expectCompaction(Run& run, Compact compact) {
  Numbers in = run.numbers("in"), out = run.numbers("out"), counts;
  for (const Stretch& problem : problemsOf(run)) {
    Number* to = out.data() + problem.first;
    counts.push_back(compact(in.data() + problem.first, in.data() + problem.end, to) - to);
  }
  run.expect("out", out);
  run.expect("counts", counts);
}

auto aboveThreshold(const Run& run) {
  return [threshold = run.scalar<Number>("threshold")](Number x) { return x > threshold; };
}

void selectAbove(Run& run) {
  expectCompaction(run, [&](Number* first, Number* end, Number* to) {
    return std::copy_if(first, end, to, aboveThreshold(run));
  });
}

void partition(Run& run) {
  expectCompaction(run, [&](Number* first, Number* end, Number* to) {
    return std::stable_partition(to, std::copy(first, end, to), aboveThreshold(run));
  });
}

void unique(Run& run) {
  expectCompaction(run,
                   [](Number* first, Number* end, Number* to) { return std::unique_copy(first, end, to); });
}

void runLengthEncode(Run& run) {
  unique(run);
  const Numbers in = run.numbers("in");
  Numbers lengths = run.numbers("lengths");
  for (const Stretch& problem : problemsOf(run)) {
    size_t to = problem.first;
    for (const Stretch& equal : segmentsOf(problem, [&](size_t i) { return in[i] != in[i - 1]; }))
      lengths[to++] = equal.end - equal.first;
  }
  run.expect("lengths", lengths);
}

void sortByKey(Run& run) {
  const Numbers keys = run.numbers("keys"), values = run.numbers("values");
  std::vector<size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  for (const Stretch& problem : problemsOf(run)) {
    std::stable_sort(order.begin() + problem.first, order.begin() + problem.end,
                     [&](size_t a, size_t b) { return keys[a] < keys[b]; });
  }
  Numbers sortedKeys, sortedValues;
  for (const size_t from : order) {
    sortedKeys.push_back(keys[from]);
    sortedValues.push_back(values[from]);
  }
  run.expect("keys", sortedKeys);
  run.expect("values", sortedValues);
}

void sortEachLane(Run& run) {
  Elements keys = elementsOf(run, "keys");
  for (const Stretch& problem : problemsOf(run)) {
    for (size_t lane = 0; lane < lanesOf(run); ++lane) {
      Numbers column;
      for (size_t i = problem.first; i < problem.end; ++i) column.push_back(keys[i][lane]);
      std::sort(column.begin(), column.end());
      for (size_t i = 0; i < column.size(); ++i) keys[problem.first + i][lane] = column[i];
    }
  }
  run.expect("keys", flattened(keys));
}

void histogram(Run& run) {
  const std::vector<int> in = run.input<int>("in");
  const int bins = run.number("bins"), low = run.number("low"), high = run.number("high");
  Numbers counts;
  for (const Stretch& problem : problemsOf(run)) {
    for (int bin = 0; bin < bins; ++bin) {
      counts.push_back(std::count_if(in.begin() + problem.first, in.begin() + problem.end, [&](int sample) {
        return sample >= low && (sample - low) * bins / (high - low) == bin;
      }));
    }
  }
  run.expect("histograms", counts);
}

void adjacentDifference(Run& run) {
  Elements data = elementsOf(run, "data");
  const auto minus = [](const Element& a, const Element& b) { return laneWise(a, b, std::minus<>()); };
  for (const Stretch& problem : problemsOf(run)) {
    const auto first = data.begin() + problem.first, end = data.begin() + problem.end;
    const bool mirrors = run.variable("side") == "right";
    if (mirrors) std::reverse(first, end);
    std::adjacent_difference(first, end, first, minus);
    if (mirrors) std::reverse(first, end);
  }
  run.expect("data", flattened(data));
}

void loadAndStore(Run& run) {
  const Elements in = elementsOf(run, "in");
  const Element fill = elementsOf(run, "fill").at(0);
  const size_t items = run.number("items");
  const bool loadsStriped = run.variable("loading") == "striped",
             storesStriped = run.variable("storing") == "striped";
  Elements out(in.size());
  for (const Stretch& problem : problemsOf(run)) {
    for (size_t blocked = 0; blocked < problem.members * items; ++blocked) {
      const size_t member = blocked / items, striped = blocked % items * problem.members + member;
      const size_t from = problem.first + (loadsStriped ? striped : blocked);
      const size_t to = problem.first + (storesStriped ? striped : blocked);
      if (to < problem.end)
        out[to] = laneWise(from < problem.end ? in[from] : fill, Element(fill.size(), member), std::plus<>());
    }
  }
  run.expect("out", flattened(out));
}

const Sequential kPrimitives{{"primitives/*group_reduce", reduce},
                             {"primitives/device_reduce", reduce},
                             {"primitives/*_reduce_by_offsets", reduceByOffsets},
                             {"primitives/*_segmented_reduce", segmentedReduce},
                             {"primitives/*_scan", scan},
                             {"primitives/*_select", selectAbove},
                             {"primitives/*_partition", partition},
                             {"primitives/*_unique", unique},
                             {"primitives/*_run_length_encode", runLengthEncode},
                             {"primitives/*_radix_sort", sortByKey},
                             {"primitives/*_merge_sort", sortByKey},
                             {"primitives/*_bitonic_sort", sortEachLane},
                             {"primitives/*_histogram", histogram},
                             {"primitives/*_adjacent_difference", adjacentDifference},
                             {"primitives/*_load", loadAndStore},
                             {"primitives/*_store", loadAndStore}};

}  // namespace
}  // namespace clv::patterns
