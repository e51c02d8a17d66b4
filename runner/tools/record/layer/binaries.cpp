#include "runner/tools/record/layer/binaries.h"

#include <stdexcept>

#include "runner/tools/record/layer/run.h"

namespace clv::record {

void rememberBinary(const std::string& hash, const store::RecordedProgram& program) {
  RunWriter().addBinary(hash, program);
  const std::string cache = run().textAt(run().settings.binaryCache);
  if (cache.empty()) return;
  try {
    store::recording::create(cache);
    store::recording::Writer(cache).addBinary(hash, program);
  } catch (const std::runtime_error&) {
    // This recording is whole without it.
  }
}

std::optional<store::RecordedProgram> recallBinary(const std::string& hash) {
  for (const RunState::Text place : {run().settings.folder, run().settings.binaryCache}) {
    const std::string folder = run().textAt(place);
    if (folder.empty()) continue;
    try {
      if (auto program = store::recording::Reader(folder).programOfBinary(hash)) return program;
    } catch (const std::runtime_error&) {
      // The binary is then named as unknown.
    }
  }
  return std::nullopt;
}

}  // namespace clv::record
