// junit.xml, as GitLab and Jenkins read it: a suite for each device.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "runner/report/entry.h"

namespace clv::report {

// Every method throws std::system_error if a file cannot be written. The run must outlive the writer.
class JunitWriter {
 public:
  JunitWriter(const store::Run& run, std::string folder);

  void add(const Entry& entry);
  void finish();

 private:
  struct Counts {
    uint64_t tests = 0, failures = 0, errors = 0, skipped = 0;
    double seconds = 0;

    std::string attributes() const;
  };
  // A suite's counts come before its cases, which wait in a nameless file.
  struct Suite {
    std::unique_ptr<FILE, int (*)(FILE*)> cases;
    Counts counts;
  };

  std::string bodyOf(const Entry& entry) const;
  [[noreturn]] void fail() const;

  const store::Run& run_;
  std::string folder_;
  std::vector<Suite> suites_;
  Counts all_;
};

}  // namespace clv::report
