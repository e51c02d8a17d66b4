// Memory that a worker can map too. It has no name on any disk, so it goes with its last user.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace clv::process {

// The constructors throw std::system_error.
class SharedMemory {
 public:
  explicit SharedMemory(size_t bytes);
  // That of another process, by its path().
  explicit SharedMemory(const std::string& path);
  ~SharedMemory();
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;

  uint8_t* data() const { return data_; }
  std::string path() const;

 private:
  void map(bool isReady);

  int file_;
  size_t bytes_ = 0;
  uint8_t* data_ = nullptr;
};

}  // namespace clv::process
