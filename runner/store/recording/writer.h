// Adds to a recording. Each file appears whole, and after those that it refers to, so a crash does no harm.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "runner/store/recording/reader.h"

namespace clv::store::recording {

// Makes an empty recording, for its owner alone, unless the folder is one already. Throws std::runtime_error
// if it holds anything else.
void create(const std::filesystem::path& folder);

// Locks the recording while it lives, against other threads and processes. Every method throws
// std::runtime_error.
class Writer : public Reader {
 public:
  explicit Writer(const std::filesystem::path& folder);
  ~Writer();
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  bool hasData(const std::string& hash) const;
  void addData(const std::string& hash, std::string_view bytes);
  uint64_t addedDataBytes() const { return addedDataBytes_; }

  // Without its kernels. If the id is there already, the earlier program stays, unless only this one was
  // built.
  void addProgram(const RecordedProgram& program);
  void addBinary(const std::string& hash, const RecordedProgram& program);

  // The program must be there, and for a launch the kernel and the data too.
  void addKernel(const std::string& id, const std::string& kernel);
  void addOmission(const std::string& id, const std::string& kernel, const std::string& reason);
  std::string addLaunch(const std::string& id, const StoredLaunch& launch);  // returns its file's name
  void removeLaunch(const std::string& id, const std::string& kernel, const std::string& fileName);

  // Removes the data that nothing refers to, and returns the size of the rest.
  uint64_t removeUnusedData();

 private:
  void addProgramFile(const std::filesystem::path& file, const RecordedProgram& program);
  void writeFile(const std::filesystem::path& file, std::string_view bytes) const;

  int lock_;
  uint64_t addedDataBytes_ = 0;
};

}  // namespace clv::store::recording
