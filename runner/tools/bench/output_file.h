// The file of --benchmark_out. The harness would empty it before it knows whether there is anything to run.
#pragma once

#include <string>

namespace clv::bench {

class OutputFile {
 public:
  // `path` may be empty.
  OutputFile(const std::string& path, bool isJson);
  // Leaves an earlier file as it was, unless there was a commit.
  ~OutputFile();

  // Throws std::runtime_error if it cannot be written. The harness would exit as we do for a fault.
  void open();
  // Where the harness is to write.
  const std::string& draft() const { return draft_; }
  // If the harness was stopped, closes what it left open.
  void commit(bool wasStopped);

 private:
  std::string path_, draft_;  // the same for a device or a pipe
  bool isJson_, isOpen_ = false;
};

}  // namespace clv::bench
