#include "runner/source/files/bytes.h"

#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <system_error>

#include "runner/base/process/interrupt.h"

namespace clv::source {
namespace {

using namespace std::string_view_literals;

constexpr size_t kBlockBytes = 1 << 16;

[[noreturn]] void throwFileError() {
  throw ReadError(std::string("cannot read the file: ") + strerror(errno));
}

class Transcoder final : public ByteSource {
 public:
  Transcoder(std::unique_ptr<Reader> bytes, const char* encoding)
      : bytes_(std::move(bytes)), encoding_(encoding), converter_(iconv_open("UTF-8", encoding)) {
    if (reinterpret_cast<intptr_t>(converter_) == -1)
      throw ReadError("this system's iconv cannot read " + encoding_ + "; save the file as UTF-8");
  }
  ~Transcoder() override { iconv_close(converter_); }

  size_t read(char* into, size_t size) override {
    constexpr size_t kLongestCharacter = 4;
    const std::string_view input = bytes_->peek(kLongestCharacter);
    if (input.empty()) return 0;
    char* from = const_cast<char*>(input.data());
    size_t left = input.size(), room = size;
    iconv(converter_, &from, &left, &into, &room);
    bytes_->skip(input.size() - left);
    if (room == size) throw ReadError("the " + encoding_ + " text is truncated or corrupt");
    return size - room;
  }

 private:
  std::unique_ptr<Reader> bytes_;
  std::string encoding_;
  iconv_t converter_;
};

}  // namespace

FileSource::FileSource(const std::string& path) : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) throwFileError();
  struct stat status {};
  if (fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) size_ = status.st_size;
}

FileSource::~FileSource() { close(descriptor_); }

size_t FileSource::read(char* into, size_t size) {
  ssize_t count = 0;
  while ((count = ::read(descriptor_, into, size)) < 0) {
    if (errno != EINTR) throwFileError();
    process::throwIfInterrupted();
  }
  bytesRead_ += count;
  return count;
}

void Reader::fill(size_t count) {
  buffer_.erase(0, start_);
  start_ = 0;
  std::array<char, kBlockBytes> block;
  while (source_ && !ended_ && buffer_.size() < count) {
    process::throwIfInterrupted();
    try {
      const size_t size = source_->read(block.data(), block.size());
      buffer_.append(block.data(), size);
      ended_ = size == 0;
    } catch (const ReadError& error) {
      damage_ = error.what();
      ended_ = true;
    }
  }
  if (buffer_.empty() && damage_) throw ReadError(*damage_);
}

void Reader::putBack(std::string_view bytes) { buffer_.insert(start_, bytes); }

size_t Reader::read(char* into, size_t size) {
  const size_t count = peek().copy(into, size);
  skip(count);
  return count;
}

void saveAs(const std::string& path, ByteSource& bytes, uint64_t limit) {
  const auto require = [&](bool succeeded) {
    if (!succeeded) throw std::system_error(errno, std::generic_category(), "cannot write " + path);
  };
  const std::unique_ptr<FILE, int (*)(FILE*)> file(fopen(path.c_str(), "wxe"), fclose);
  require(file != nullptr);
  std::array<char, kBlockBytes> block;
  for (size_t count = 0; limit > 0; limit -= count) {
    process::throwIfInterrupted();
    count = bytes.read(block.data(), std::min<uint64_t>(block.size(), limit));
    if (count == 0) break;
    require(fwrite(block.data(), 1, count, file.get()) == count && fflush(file.get()) == 0);
  }
}

std::unique_ptr<Reader> decodeText(std::unique_ptr<Reader> bytes) {
  constexpr std::array<std::pair<std::string_view, const char*>, 4> kMarks{{{"\xFF\xFE\0\0"sv, "UTF-32LE"},
                                                                            {"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                                                            {"\xFF\xFE", "UTF-16LE"},
                                                                            {"\xFE\xFF", "UTF-16BE"}}};
  for (const auto& [mark, encoding] : kMarks) {
    if (!bytes->peek(mark.size()).starts_with(mark)) continue;
    bytes = std::make_unique<Reader>(std::make_unique<Transcoder>(std::move(bytes), encoding));
    break;
  }
  while (bytes->peek(kByteOrderMark.size()).starts_with(kByteOrderMark)) bytes->skip(kByteOrderMark.size());
  return bytes;
}

std::string readUpTo(Reader& bytes, size_t limit) {
  std::string all;
  for (std::string_view block; all.size() <= limit && !(block = bytes.peek()).empty();
       bytes.skip(block.size()))
    all += block;
  return all;
}

}  // namespace clv::source
