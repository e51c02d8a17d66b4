#include "runner/base/process/frames.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstring>

#include "runner/base/clock.h"
#include "runner/base/process/interrupt.h"

namespace clv::process {
namespace {

using Breakage = BrokenStream::Kind;
using FrameHeader = std::array<uint64_t, 3>;

constexpr int kPollMilliseconds = 200;
constexpr size_t kKeptErrorBytes = 2000, kLongestBanner = 256 << 10;

std::string_view bytesOf(const FrameHeader& header, size_t words) {
  return {reinterpret_cast<const char*>(header.data()), words * sizeof(uint64_t)};
}

// Of a read or a write.
size_t bytesMoved(ssize_t count) {
  if (count > 0) return count;
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
  throw BrokenStream(Breakage::Closed);
}

}  // namespace

// Each step is one-to-one, so damage within one word always shows.
uint64_t checksumOf(std::string_view bytes) {
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  uint64_t sum = kOdd + bytes.size();
  for (size_t at = 0; at < bytes.size(); at += sizeof sum) {
    uint64_t word = 0;
    std::memcpy(&word, bytes.data() + at, std::min(sizeof word, bytes.size() - at));
    sum = std::rotl((sum ^ word) * kOdd, 29) * kOdd;
  }
  return sum;
}

FrameStream::FrameStream(int input, int output, double patienceSeconds, int errors)
    : input_(input), output_(output), errors_(errors), patienceSeconds_(patienceSeconds) {
  for (const int stream : {input, output, errors}) {
    if (stream >= 0) fcntl(stream, F_SETFL, fcntl(stream, F_GETFL) | O_NONBLOCK);
  }
}

void FrameStream::await(bool toWrite) {
  for (double silentSeconds = 0; silentSeconds < patienceSeconds_;) {
    throwIfInterrupted();
    std::array<pollfd, 3> watched{{{input_, POLLIN}, {toWrite ? output_ : -1, POLLOUT}, {errors_, POLLIN}}};
    if (toWrite) watched[0].events = 0;  // only its end
    const Clock::time_point start = Clock::now();
    poll(watched.data(), watched.size(), kPollMilliseconds);
    if (watched[2].revents != 0) readErrors();
    if (watched[toWrite ? 1 : 0].revents != 0) return;
    if (watched[0].revents != 0) throw BrokenStream(Breakage::Closed);
    // No more than we asked for: this process may have been suspended.
    silentSeconds += std::min(secondsSince(start), kPollMilliseconds / 1000.0);
  }
  throw BrokenStream(Breakage::Silent);
}

void FrameStream::readErrors() {
  std::array<char, 1 << 16> block;
  const ssize_t count = errors_ >= 0 ? read(errors_, block.data(), block.size()) : 0;
  if (count == 0) errors_ = -1;
  if (count > 0) errorText_.append(block.data(), count);
  if (errorText_.size() > kKeptErrorBytes) errorText_.erase(0, errorText_.size() - kKeptErrorBytes);
}

std::string FrameStream::errorText() {
  readErrors();
  return errorText_;
}

bool FrameStream::hasInput() const {
  pollfd watched{input_, POLLIN};
  return poll(&watched, 1, 0) > 0;
}

void FrameStream::sendText(std::string_view bytes) {
  while (!bytes.empty()) {
    await(true);
    bytes.remove_prefix(bytesMoved(write(output_, bytes.data(), bytes.size())));
  }
}

void FrameStream::receiveBytes(char* bytes, size_t size) {
  for (size_t done = 0; done < size; done += bytesMoved(read(input_, bytes + done, size - done)))
    await(false);
}

void FrameStream::send(std::string_view message) {
  FrameHeader header{message.size(), checksumOf(message)};
  header[2] = checksumOf(bytesOf(header, 2));
  // In one piece, a short one takes one packet.
  constexpr size_t kJoinedBytes = 64 << 10;
  sendText(std::string(bytesOf(header, 3)).append(message.substr(0, kJoinedBytes)));
  if (message.size() > kJoinedBytes) sendText(message.substr(kJoinedBytes));
}

std::string FrameStream::receive() {
  FrameHeader header{};
  while (header[0] == 0) {
    receiveBytes(reinterpret_cast<char*>(header.data()), sizeof header);
    if (header[2] != checksumOf(bytesOf(header, 2))) throw BrokenStream(Breakage::Garbled);
  }
  if (header[0] > std::string().max_size())
    throw std::length_error("a message is too large for this processor");
  std::string message(static_cast<size_t>(header[0]), '\0');
  receiveBytes(message.data(), message.size());
  if (header[1] != checksumOf(message)) throw BrokenStream(Breakage::Garbled);
  return message;
}

std::string FrameStream::receiveLineAfter(std::string_view marker) {
  std::string line;
  const Clock::time_point start = Clock::now();
  for (size_t count = 0; count < kLongestBanner; ++count) {
    if (secondsSince(start) > patienceSeconds_) throw BrokenStream(Breakage::Late);
    char next = 0;
    receiveBytes(&next, 1);
    if (next != '\n') {
      line += next;
    } else if (const size_t at = line.find(marker); at != std::string::npos) {
      return line.substr(at + marker.size());
    } else {
      // Some launchers merge the two streams, so this may be a shell's complaint.
      errorText_ += line + '\n';
      readErrors();
      line.clear();
    }
  }
  throw BrokenStream(Breakage::Garbled);
}

}  // namespace clv::process
