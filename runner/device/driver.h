// The runner's handle on an OpenCL driver. Only a session holds one.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "runner/device/answer.h"
#include "runner/device/delivery.h"

namespace clv::device {

// Nothing is known of what became of a worker behind a launcher. The next request connects anew.
struct LostConnection : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// `seconds` is the CPU time that a request may take; a worker that only waits, as it does for a GPU, gets
// three times as long. A failure of our own throws std::runtime_error.
class Driver {
 public:
  virtual ~Driver() = default;

  // A file or a folder, as it is now, that the next builds will need. It may take a fresh worker.
  virtual void allowReading(const std::string& path) = 0;
  virtual Answer deliver(const Delivery& delivery, double seconds) = 0;
  Answer build(const std::string& source, const std::vector<std::string>& options, double seconds) {
    return deliver({.inputs = {source}, .options = options}, seconds);
  }
  // Any other request. All but a listing and a transfer need a program from deliver().
  virtual Answer ask(const Request& request, double seconds) = 0;

  virtual bool hasProgram() const = 0;
  // That the present worker has taken.
  virtual double cpuSeconds() const = 0;
  // The next request goes to a fresh process.
  virtual void replaceWorker() = 0;
};

}  // namespace clv::device
