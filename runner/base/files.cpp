#include "runner/base/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

namespace clv {

AppendedFile::AppendedFile(std::string path, uint64_t size)
    : path_(std::move(path)),
      descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)),
      size_(size) {
  if (descriptor_ < 0) fail(errno);
  if (ftruncate(descriptor_, static_cast<off_t>(size)) == 0) return;
  const int error = errno;
  close(descriptor_);
  fail(error);
}

AppendedFile::~AppendedFile() { close(descriptor_); }

void AppendedFile::add(std::string_view bytes) {
  for (std::string_view left = bytes; !left.empty();) {
    const ssize_t written = write(descriptor_, left.data(), left.size());
    if (written >= 0) {
      left.remove_prefix(written);
    } else if (const int error = errno; error != EINTR) {
      fail(ftruncate(descriptor_, static_cast<off_t>(size_)) == 0 ? error : errno);
    }
  }
  size_ += bytes.size();
}

void AppendedFile::sync() {
  if (fdatasync(descriptor_) != 0 && errno != EINVAL) fail(errno);
}

void AppendedFile::fail(int error) const {
  throw std::system_error(error, std::generic_category(), "cannot write " + path_);
}

WholeFile::~WholeFile() { unlink((path_ + kDraftSuffix).c_str()); }

void WholeFile::add(std::string_view bytes) {
  constexpr size_t kBytesPerWrite = 32 << 10;
  pending_ += bytes;
  if (pending_.size() >= kBytesPerWrite) draft_.add(std::exchange(pending_, {}));
}

void WholeFile::commit() {
  draft_.add(std::exchange(pending_, {}));
  draft_.sync();
  if (std::rename((path_ + kDraftSuffix).c_str(), path_.c_str()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
}

}  // namespace clv
