// The work-group cases that are algorithms.
#include <algorithm>
#include <numeric>

#include "tests/corpus/patterns/sequential.h"

namespace clv::patterns {
namespace {

void transposeMatrix(Run& run) {
  const Numbers in = run.numbers("in");
  const size_t width = run.number("width"), height = run.number("height"),
               lanes = in.size() / (width * height);
  Numbers out;
  for (size_t x = 0; x < width; ++x) {
    for (size_t y = 0; y < height; ++y)
      std::copy_n(&in[(y * width + x) * lanes], lanes, std::back_inserter(out));
  }
  run.expect("out", out);
}

void sumNeighbourhoods(Run& run) {
  const Numbers in = run.numbers("in");
  const int width = run.number("width"), height = run.number("height");
  Numbers out(in.size());
  for (int i = 0; i < width * height; ++i) {
    for (int y = i / width - 1; y <= i / width + 1; ++y) {
      for (int x = i % width - 1; x <= i % width + 1; ++x)
        out[i] += in[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)];
    }
  }
  run.expect("out", out);
}

void editDistances(Run& run) {
  const Numbers rows = run.numbers("rows"), text = run.numbers("text");
  Numbers out, above(text.size() + 1);
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i % run.number("size") == 0) std::iota(above.begin(), above.end(), 0);
    Numbers row{above[0] + 1};
    for (size_t j = 0; j < text.size(); ++j)
      row.push_back(std::min({row[j] + 1, above[j + 1] + 1, above[j] + (rows[i] == text[j] ? 0 : 1)}));
    out.push_back(row.back());
    above = row;
  }
  run.expect("out", out);
}

void sortEachGroup(Run& run) {
  Numbers keys = run.numbers("keys");
  const int size = run.number("size");
  for (auto first = keys.begin(); first != keys.end(); first += size) std::sort(first, first + size);
  run.expect("keys", keys);
}

void depthsInTrees(Run& run) {
  const std::vector<size_t> dice = run.input<size_t>("dice");
  Numbers depths(dice.size());
  for (size_t i = 0; i < dice.size(); ++i) {
    if (const size_t node = i % run.number("size"); node > 0)
      depths[i] = depths[i - std::min(dice[i], node)] + 1;
  }
  run.expect("out", depths);
}

const Sequential kTiled{{"workgroup/tiled_transpose", transposeMatrix},
                        {"workgroup/tiled_stencil", sumNeighbourhoods},
                        {"workgroup/tiled_wavefront", editDistances},
                        {"workgroup/tiled_sort_until_still", sortEachGroup},
                        {"workgroup/tiled_pointer_jumping", depthsInTrees}};

}  // namespace
}  // namespace clv::patterns
