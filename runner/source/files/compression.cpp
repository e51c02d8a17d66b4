// libarchive reads gzip and zstd too, but it checks no gzip checksum, and drops the last block before damage.
#include "runner/source/files/compression.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <new>

#include "runner/source/files/libarchive.h"
#include "runner/source/files/limits.h"

namespace clv::source {
namespace {

class GzipSource final : public ByteSource {
 public:
  explicit GzipSource(std::unique_ptr<Reader> bytes) : bytes_(std::move(bytes)) {
    constexpr int kGzipWrapper = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kGzipWrapper) != Z_OK) throw std::bad_alloc();
  }
  ~GzipSource() override { inflateEnd(&stream_); }

  size_t read(char* into, size_t size) override {
    stream_.next_out = reinterpret_cast<Bytef*>(into);
    stream_.avail_out = size;
    while (stream_.avail_out == size) {
      if (status_ == Z_STREAM_END && !startNextMember()) return 0;
      if (status_ == Z_BUF_ERROR) throw ReadError("the gzip data is truncated");
      if (status_ != Z_OK)
        throw ReadError(std::string("the gzip data is corrupt: ") +
                        (stream_.msg ? stream_.msg : zError(status_)));
      const std::string_view input = bytes_->peek();
      stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
      stream_.avail_in = input.size();
      status_ = inflate(&stream_, Z_NO_FLUSH);
      bytes_->skip(input.size() - stream_.avail_in);
    }
    return size - stream_.avail_out;
  }

 private:
  // Zeros may pad a member.
  bool startNextMember() {
    while (bytes_->peek().starts_with('\0')) bytes_->skip(1);
    if (bytes_->peek().empty()) return false;
    status_ = inflateReset(&stream_);
    return true;
  }

  std::unique_ptr<Reader> bytes_;
  z_stream stream_{};
  int status_ = Z_OK;
};

class ZstdSource final : public ByteSource {
 public:
  explicit ZstdSource(std::unique_ptr<Reader> bytes)
      : bytes_(std::move(bytes)), stream_(ZSTD_createDStream()) {
    if (stream_ == nullptr) throw std::bad_alloc();
  }
  ~ZstdSource() override { ZSTD_freeDStream(stream_); }

  size_t read(char* into, size_t size) override {
    ZSTD_outBuffer output{into, size, 0};
    while (output.pos == 0) {
      const std::string_view available = bytes_->peek();
      if (available.empty() && !inFrame_) return 0;
      ZSTD_inBuffer input{available.data(), available.size(), 0};
      const size_t status = ZSTD_decompressStream(stream_, &output, &input);
      if (ZSTD_isError(status) != 0)
        throw ReadError(std::string("the zstd data cannot be read: ") + ZSTD_getErrorName(status));
      bytes_->skip(input.pos);
      inFrame_ = status != 0;
      if (available.empty() && inFrame_ && output.pos == 0) throw ReadError("the zstd data is truncated");
    }
    return output.pos;
  }

 private:
  std::unique_ptr<Reader> bytes_;
  ZSTD_DStream* stream_;
  bool inFrame_ = false;
};

class GuardedSource final : public ByteSource {
 public:
  GuardedSource(std::unique_ptr<ByteSource> source, const FileSource& file)
      : source_(std::move(source)), guard_(file) {}

  size_t read(char* into, size_t size) override {
    const size_t count = source_->read(into, size);
    guard_.count(count);
    return count;
  }

 private:
  std::unique_ptr<ByteSource> source_;
  ExpansionGuard guard_;
};

enum class Codec : uint8_t { None, Gzip, Zstd, XzOrBzip2 };

Codec codecOf(Reader& bytes) {
  const std::string_view head = bytes.peek(10);
  if (head.starts_with("\x1F\x8B")) return Codec::Gzip;
  // pzstd starts with a frame to be skipped.
  if (head.starts_with("\x28\xB5\x2F\xFD") || head.starts_with("\x50\x2A\x4D\x18")) return Codec::Zstd;
  const bool isBzip2 = head.starts_with("BZh") && head.size() >= 10 && head.substr(4, 6) == "1AY&SY";
  return isBzip2 || head.starts_with("\3757zXZ") ? Codec::XzOrBzip2 : Codec::None;
}

std::unique_ptr<ByteSource> decoderFor(std::unique_ptr<Reader> bytes) {
  const Codec codec = codecOf(*bytes);
  if (codec == Codec::Gzip) return std::make_unique<GzipSource>(std::move(bytes));
  if (codec == Codec::Zstd) return std::make_unique<ZstdSource>(std::move(bytes));
  auto stream = std::make_unique<Libarchive>(std::move(bytes), Libarchive::Holds::CompressedStream);
  stream->nextMember();
  return stream;
}

}  // namespace

void ExpansionGuard::count(size_t bytes) {
  produced_ += bytes;
  if (produced_ <= kExpansionAllowance + kExpansionRatio * file_.bytesRead()) return;
  throw ReadError("the file expands beyond the limit of " + mebibytes(kExpansionAllowance) + " plus " +
                  std::to_string(kExpansionRatio) + " times its size; if you trust it, decompress it first");
}

bool isCompressed(Reader& bytes) { return codecOf(bytes) != Codec::None; }

std::unique_ptr<Reader> decompress(std::unique_ptr<Reader> bytes, const FileSource& file) {
  return std::make_unique<Reader>(std::make_unique<GuardedSource>(decoderFor(std::move(bytes)), file));
}

}  // namespace clv::source
