// Reads the files under a run's roots, one source at a time.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runner/base/process/scratch.h"
#include "runner/source/files/formats.h"
#include "runner/source/files/input_file.h"
#include "runner/source/input_request.h"
#include "runner/source/table/row_cases.h"

namespace clv::source {

// A case before any directives are applied.
struct Source {
  Case input;
  std::string relative, root;  // of its file, for the side file's globs
  std::string rowFolder;       // of a row that may include files: where its relative paths start
};

class Sources {
 public:
  // Sees what the selection leaves out, if the side file applies to it. The program is null if it is not
  // known.
  using OnLeftOut = std::function<void(const Source&)>;

  // Throws std::runtime_error for a root that is missing or empty, and if no file at all can be read.
  Sources(const InputRequest& request, OnLeftOut onLeftOut);

  std::optional<Source> next();
  uint64_t estimateSize() const;
  uint64_t repeatedRows() const { return repeatedRows_; }

  // These know every file of the roots, and those of the archives opened so far.
  bool hasFile(const std::string& id) const { return ids_.contains(id); }
  // Whether some file's id is this one with a kernel or a variant added or taken away.
  bool hasKin(const std::string& id) const;
  bool hasTemplates() const { return hasTemplates_; }

  // For a sample, which reads only the start of each dataset.
  size_t datasetsLeft() const;
  uint64_t rowsReadFromDataset() const { return rows_ ? lastRow_ : 0; }
  void leaveDataset() { rows_.reset(); }

 private:
  void addRoot(const InputRequest::Root& root, std::set<std::string>& places);
  std::vector<InputFile> filesIn(const std::string& folder, const std::string& name) const;
  void giveId(InputFile& file);
  // Whether the selection can have none of its cases, and none whose id depends on it.
  bool isUnwanted(const InputFile& file) const;
  // The same, and tells of one that is.
  bool leavesOut(const InputFile& file) const;
  void requireSomethingReadable() const;

  void open();
  void readKernel(Reader& text);
  void readRecordedProgram();
  void readArchive(OpenFile archive);
  void readRow();
  void placeRow(Program& program);
  bool isOfNoConcern(const InputFile& file) const;
  void reportFailure(const std::string& reason);
  void reportLoss(Case input);
  void passOver(const std::string& name, const std::string& why) const;

  const InputRequest& request_;
  OnLeftOut onLeftOut_;
  Column column_;
  std::deque<InputFile> pending_;
  std::set<std::string> ids_;
  bool hasTemplates_ = false;
  // Those with kernels stay to the end of the run, for their #include files.
  std::vector<std::unique_ptr<process::ScratchFolder>> keptArchives_;
  std::unique_ptr<process::ScratchFolder> lastArchive_;

  InputFile file_;
  std::unique_ptr<RowReader> rows_;
  uint64_t lastRow_ = 0;
  std::deque<Case> ready_;
  RowCases rowCases_;
  uint64_t repeatedRows_ = 0;
};

}  // namespace clv::source
