// Messages over a pair of streams that may be cut, fall silent or garble bytes, as those of `ssh` may.
//
// A frame is three little-endian 64-bit words, and then its message: the message's length, its checksum, and
// the checksum of those two. Damage must show here, or it would pass for a driver's wrong result. An empty
// frame is a pulse, by which a busy peer says that it is still there.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace clv::process {

uint64_t checksumOf(std::string_view bytes);

// After one, the streams are of no more use.
struct BrokenStream : std::exception {
  enum class Kind : uint8_t { Closed, Silent, Late, Garbled };

  explicit BrokenStream(Kind how) : kind(how) {}
  const char* what() const noexcept override { return "a stream broke"; }

  Kind kind;
};

// Its methods throw BrokenStream and Interrupted. It makes the descriptors non-blocking, and closes none.
class FrameStream {
 public:
  // The peer may be silent for `patienceSeconds` on end. What arrives on `errors` is kept for errorText().
  FrameStream(int input, int output, double patienceSeconds, int errors = -1);

  void send(std::string_view message);
  void pulse() { send({}); }
  // The next message that is no pulse.
  std::string receive();

  // For the greeting, which is plain text.
  void sendText(std::string_view bytes);
  // The rest of the first line that has `marker`, which must come within the patience. All before it is
  // dropped.
  std::string receiveLineAfter(std::string_view marker);

  // Whether there is something to read, if only the stream's end.
  bool hasInput() const;
  // The end of what the peer wrote besides frames.
  std::string errorText();

 private:
  void await(bool toWrite);
  void receiveBytes(char* bytes, size_t size);
  void readErrors();

  int input_, output_, errors_;
  double patienceSeconds_;
  std::string errorText_;
};

}  // namespace clv::process
