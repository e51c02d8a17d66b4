// Reads the parts of a recording one at a time. recording.h has the whole of a program.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runner/store/recording/fields.h"

namespace clv::store::recording {

// Every method throws std::runtime_error, with the file and the cause.
class Reader {
 public:
  explicit Reader(const std::filesystem::path& folder);

  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path dataFile(const std::string& hash) const;
  std::filesystem::path binaryFile(const std::string& hash) const;
  std::filesystem::path programFolder(const std::string& id) const;

  std::vector<std::string> programIds() const;
  RecordedProgram program(const std::string& id) const;  // without its kernels
  // The program of which a binary with this hash was made.
  std::optional<RecordedProgram> programOfBinary(const std::string& hash) const;
  // The hashes of the texts that the file of a program or a binary refers to.
  std::vector<std::string> textsOf(const std::filesystem::path& file) const;

  std::vector<std::string> kernelNames(const std::string& id) const;
  std::vector<StoredLaunch> launches(const std::string& id, const std::string& kernel) const;  // oldest first
  std::vector<std::string> omissions(const std::string& id, const std::string& kernel) const;

 private:
  RecordedProgram programIn(const std::filesystem::path& file) const;

  std::filesystem::path folder_;  // absolute
};

}  // namespace clv::store::recording
