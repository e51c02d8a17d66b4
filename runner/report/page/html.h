// index.html: the page of assets/, followed by the results as blocks of data that assets/model.js reads.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "runner/base/files.h"
#include "runner/report/entry.h"
#include "runner/store/disk_map.h"

namespace clv::report {

// Every method throws std::runtime_error if the file cannot be written.
class HtmlWriter {
 public:
  HtmlWriter(const store::Run& run, const std::string& folder);
  ~HtmlWriter();

  void add(const Entry& entry);
  void finish();

 private:
  struct Block;

  void addDetails(const Entry& entry);
  void endBlock();

  WholeFile file_;
  store::DiskMap sourcePlaces_;  // by hash
  std::unique_ptr<Block> block_;
  uint64_t blocksWritten_ = 0, detailBytesWritten_ = 0;
};

}  // namespace clv::report
