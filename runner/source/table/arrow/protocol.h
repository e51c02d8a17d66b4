// What clverdict asks of clverdict-arrow, which reads one Arrow or Parquet file.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runner/base/process/wire.h"

namespace clv::source::columnar {

// The first request opens the file, and is answered with its columns. Each later one asks for more cells.
struct Request {
  std::string path;
  bool isParquet = false;
  uint64_t column = 0;
};

struct Cell {
  std::string text;  // empty for a null
  bool isOversized = false;
};

struct Reply {
  std::vector<std::string> columns;
  std::vector<Cell> cells;
  // After the cells. Unless the file is finished, it cost `rowsLost` rows, and more can be read.
  std::string damage;
  uint64_t rowsLost = 0;
  bool finished = false;
  double progress = 0;
};

}  // namespace clv::source::columnar
