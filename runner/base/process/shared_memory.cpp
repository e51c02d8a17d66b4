#include "runner/base/process/shared_memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace clv::process {

SharedMemory::SharedMemory(size_t bytes) : file_(memfd_create("clverdict", MFD_CLOEXEC)), bytes_(bytes) {
  map(file_ >= 0 && ftruncate(file_, static_cast<off_t>(bytes)) == 0);
}

SharedMemory::SharedMemory(const std::string& path) : file_(open(path.c_str(), O_RDWR | O_CLOEXEC)) {
  if (file_ >= 0) bytes_ = lseek(file_, 0, SEEK_END);
  map(file_ >= 0);
}

SharedMemory::~SharedMemory() {
  munmap(data_, bytes_);
  close(file_);
}

void SharedMemory::map(bool isReady) {
  void* address = isReady ? mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_SHARED, file_, 0) : MAP_FAILED;
  if (address == MAP_FAILED) {
    const int error = errno;
    close(file_);
    throw std::system_error(error, std::generic_category(), "cannot share memory with a worker");
  }
  data_ = static_cast<uint8_t*>(address);
}

std::string SharedMemory::path() const {
  return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(file_);
}

}  // namespace clv::process
