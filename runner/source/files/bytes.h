// Streams of bytes, which stack: a file, what it decompresses to, that text in UTF-8.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace clv::source {

// The rest of a file cannot be read. The message leaves out the file's name.
struct ReadError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class ByteSource {
 public:
  ByteSource() = default;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;
  // 0 at the end. Gives the bytes that precede any damage, and then throws ReadError.
  virtual size_t read(char* into, size_t size) = 0;
};

class FileSource final : public ByteSource {
 public:
  explicit FileSource(const std::string& path);
  ~FileSource() override;
  size_t read(char* into, size_t size) override;

  uint64_t bytesRead() const { return bytesRead_; }
  // Nothing for a pipe or a device.
  std::optional<uint64_t> size() const { return size_; }

 private:
  int descriptor_;
  uint64_t bytesRead_ = 0;
  std::optional<uint64_t> size_;
};

// Lets a parser look ahead.
class Reader final : public ByteSource {
 public:
  explicit Reader(std::unique_ptr<ByteSource> source) : source_(std::move(source)) {}
  explicit Reader(std::string_view bytes) : buffer_(bytes) {}

  // The next bytes, until the next call: at least `count`, unless the end or some damage comes first.
  std::string_view peek(size_t count = 1) {
    if (buffer_.size() - start_ < count) fill(count);
    return {buffer_.data() + start_, buffer_.size() - start_};
  }
  // `count` of the bytes that peek() gave.
  void skip(size_t count) { start_ += count; }
  void putBack(std::string_view bytes);
  size_t read(char* into, size_t size) override;

 private:
  void fill(size_t count);

  std::unique_ptr<ByteSource> source_;
  std::string buffer_;
  size_t start_ = 0;
  bool ended_ = false;
  std::optional<std::string> damage_;
};

// Writes up to `limit` bytes to a new file. Throws std::system_error if they cannot be written.
void saveAs(const std::string& path, ByteSource& bytes, uint64_t limit = UINT64_MAX);

// Without its byte-order mark, and in UTF-8 if the mark is that of UTF-16 or UTF-32.
std::unique_ptr<Reader> decodeText(std::unique_ptr<Reader> bytes);
// The rest, or a little more than `limit` bytes of it.
std::string readUpTo(Reader& bytes, size_t limit);

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace clv::source
