#include "runner/source/files/libarchive.h"

#include <archive.h>
#include <archive_entry.h>

#include <new>

namespace clv::source {
namespace {

std::string textOf(const char* text) { return text != nullptr ? text : ""; }

ArchiveMember memberOf(archive_entry* entry) {
  using enum ArchiveMember::Kind;
  const std::string name = textOf(archive_entry_pathname(entry));
  if (const char* target = archive_entry_hardlink(entry)) return {HardLink, name, target};
  if (archive_entry_filetype(entry) == AE_IFLNK)
    return {SymbolicLink, name, textOf(archive_entry_symlink(entry))};
  return {archive_entry_filetype(entry) == AE_IFREG ? File : Other, name};
}

}  // namespace

Libarchive::Libarchive(std::unique_ptr<Reader> bytes, Holds holds)
    : bytes_(std::move(bytes)),
      archive_(archive_read_new(), archive_read_free),
      utf8_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr), freelocale) {
  if (!archive_) throw std::bad_alloc();
  if (holds == Holds::CompressedStream) {
    archive_read_support_filter_xz(archive_.get());
    archive_read_support_filter_bzip2(archive_.get());
    archive_read_support_format_raw(archive_.get());
  } else {
    archive_read_support_format_tar(archive_.get());
    archive_read_support_format_zip_streamable(archive_.get());
  }
  const auto supply = [](archive*, void* owner, const void** block) -> la_ssize_t {
    auto& self = *static_cast<Libarchive*>(owner);
    try {
      self.block_ = readUpTo(*self.bytes_, 0);
      *block = self.block_.data();
      return static_cast<la_ssize_t>(self.block_.size());
    } catch (...) {
      self.sourceFailure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  const int status = archive_read_open(archive_.get(), this, nullptr, supply, nullptr);
  if (status < ARCHIVE_WARN) fail(status);
}

std::optional<ArchiveMember> Libarchive::nextMember() {
  // libarchive drops a name that the thread's locale cannot hold.
  const locale_t previous = uselocale(utf8_.get());
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(archive_.get(), &entry);
  std::optional<ArchiveMember> member;
  if (status == ARCHIVE_OK || status == ARCHIVE_WARN) member = memberOf(entry);
  uselocale(previous);
  if (status == ARCHIVE_EOF) {
    checkEnd();
  } else if (!member) {
    fail(status);
  }
  return member;
}

// libarchive takes the end of the bytes for the end of the archive, and stops short of gzip's checksum.
void Libarchive::checkEnd() {
  canGoOn_ = false;
  if (sourceFailure_) std::rethrow_exception(sourceFailure_);
  while (const size_t count = bytes_->peek().size()) bytes_->skip(count);
  const bool isTar = (archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
  if (isTar && archive_filter_bytes(archive_.get(), 0) == archive_read_header_position(archive_.get()))
    throw ReadError("the archive is truncated: it lacks its end marker");
}

size_t Libarchive::read(char* into, size_t size) {
  const la_ssize_t count = archive_read_data(archive_.get(), into, size);
  if (count < 0) fail(static_cast<int>(count));
  return count;
}

void Libarchive::fail(int status) {
  canGoOn_ = status != ARCHIVE_FATAL && !sourceFailure_;
  if (sourceFailure_) std::rethrow_exception(sourceFailure_);
  const std::string detail = textOf(archive_error_string(archive_.get()));
  throw ReadError("the data is truncated, corrupt or encrypted" + (detail.empty() ? "" : ": " + detail));
}

}  // namespace clv::source
