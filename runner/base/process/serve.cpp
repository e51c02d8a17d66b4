#include "runner/base/process/serve.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include "runner/base/process/sandbox.h"

namespace clv::process {
namespace {

// After one, the memory goes back to the system, since the parent now needs as much.
constexpr size_t kLargeReply = 32 << 20;

// Moves all `size` bytes. Exit handlers are skipped when the parent is gone: a driver's may hang.
template <class Byte, class Call>
void transfer(Call call, Byte* bytes, size_t size) {
  while (size > 0) {
    const ssize_t count = call(kChannel, bytes, size);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) _exit(0);
    bytes += count;
    size -= count;
  }
}

}  // namespace

void serve(const std::function<std::string(const std::string& request)>& answer) {
  int type = 0;
  socklen_t typeSize = sizeof type;
  if (getsockopt(kChannel, SOL_SOCKET, SO_TYPE, &type, &typeSize) != 0) {
    std::fputs("This is a worker that clverdict starts; run clverdict instead.\n", stderr);
    _exit(2);
  }
  fcntl(kChannel, F_SETFD, FD_CLOEXEC);
  if (!enterSandbox(kSandboxRules)) {
    std::perror("cannot enter the sandbox (try --no-sandbox)");
    _exit(2);
  }
  while (true) {
    MessageLength length = 0;
    transfer(read, reinterpret_cast<char*>(&length), sizeof length);
    std::string request(length, '\0');
    transfer(read, request.data(), request.size());

    std::string reply = answer(request);
    std::fflush(nullptr);
    length = reply.size();
    transfer(write, reinterpret_cast<const char*>(&length), sizeof length);
    transfer(write, reply.data(), reply.size());
    if (reply.size() < kLargeReply) continue;
    std::string().swap(reply);
    malloc_trim(0);
  }
}

}  // namespace clv::process
