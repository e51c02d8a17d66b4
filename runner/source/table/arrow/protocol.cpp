#include "runner/source/table/arrow/protocol.h"

#include "runner/base/process/archive.h"

namespace cereal {

CLVERDICT_FIELDS(clv::source::columnar::Request, path, isParquet, column)
CLVERDICT_FIELDS(clv::source::columnar::Cell, text, isOversized)
CLVERDICT_FIELDS(clv::source::columnar::Reply, columns, cells, damage, rowsLost, finished, progress)

}  // namespace cereal

namespace clv::process {

template std::string encode(const source::columnar::Request&);
template std::string encode(const source::columnar::Reply&);
template source::columnar::Request decode(const std::string&);
template source::columnar::Reply decode(const std::string&);

}  // namespace clv::process
