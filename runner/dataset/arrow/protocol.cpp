#include "runner/dataset/arrow/protocol.h"

#include "runner/process/archive.h"

namespace cereal {

CLVERDICT_FIELDS(clv::dataset::columnar::Request, path, isParquet, column)
CLVERDICT_FIELDS(clv::dataset::columnar::Cell, text, isOversized)
CLVERDICT_FIELDS(clv::dataset::columnar::Reply, columns, cells, damage, rowsLost, finished, progress)

}  // namespace cereal

namespace clv::process {

template std::string encode(const dataset::columnar::Request&);
template std::string encode(const dataset::columnar::Reply&);
template dataset::columnar::Request decode(const std::string&);
template dataset::columnar::Reply decode(const std::string&);

}  // namespace clv::process
