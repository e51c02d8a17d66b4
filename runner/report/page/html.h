// index.html: the page of assets/, followed by the results as blocks of data that assets/model.js reads.
#pragma once

#include <cstdint>
#include <string>

#include "runner/base/files.h"
#include "runner/report/entry.h"
#include "runner/store/disk_map.h"

namespace clv::report {

// Every method throws std::runtime_error if the file cannot be written. The run must outlive the writer.
class HtmlWriter {
 public:
  HtmlWriter(const store::Run& run, const std::string& folder);

  void add(const Entry& entry);
  void finish();

 private:
  // The rows are parsed when the page opens, and the rest when one of them is.
  struct Block {
    std::string rows, cases, sources;  // the elements of JSON arrays
    size_t rowCount = 0, sourceCount = 0;
  };

  std::string detailsOf(const Record& record);
  std::string placeOfSource(const Program& program);
  void endBlock();

  const store::Run& run_;
  WholeFile file_;
  store::DiskMap sourcePlaces_;  // by hash
  Block block_;
  uint64_t blocksWritten_ = 0, detailBytesWritten_ = 0;
};

}  // namespace clv::report
