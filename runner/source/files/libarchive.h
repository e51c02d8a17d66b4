// libarchive, reading from one of our streams.
#pragma once

#include <clocale>
#include <exception>
#include <memory>
#include <optional>
#include <string>

#include "runner/source/files/bytes.h"

struct archive;

namespace clv::source {

struct ArchiveMember {
  enum class Kind : uint8_t { File, SymbolicLink, HardLink, Other };
  Kind kind = Kind::Other;
  std::string name, target;
};

// As a ByteSource, it gives the member that nextMember() last named.
class Libarchive final : public ByteSource {
 public:
  enum class Holds : uint8_t { CompressedStream, TarOrZip };
  Libarchive(std::unique_ptr<Reader> bytes, Holds holds);

  std::optional<ArchiveMember> nextMember();
  size_t read(char* into, size_t size) override;
  // After a ReadError: whether later members may still be read.
  bool canGoOn() const { return canGoOn_; }

 private:
  void checkEnd();
  [[noreturn]] void fail(int status);

  std::unique_ptr<Reader> bytes_;
  std::string block_;
  std::exception_ptr sourceFailure_;  // it must not unwind through the library
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  std::unique_ptr<std::remove_pointer_t<locale_t>, void (*)(locale_t)> utf8_;
  bool canGoOn_ = true;
};

}  // namespace clv::source
