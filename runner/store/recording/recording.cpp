#include "runner/store/recording/recording.h"

#include "runner/store/recording/layout.h"
#include "runner/store/recording/reader.h"

namespace clv::store {
namespace {

RecordedLaunch withDataFiles(RecordedLaunch launch, const recording::Reader& reader) {
  for (RecordedMemory& memory : launch.memory) {
    memory.file = reader.dataFile(memory.file);
    if (const uint64_t size = recording::sizeOfPlainFile(memory.file); size != memory.size)
      recording::failAt(memory.file, "it has " + std::to_string(size) + " bytes, and a launch of " +
                                         launch.launch.kernel + " needs " + std::to_string(memory.size));
  }
  return launch;
}

}  // namespace

bool isRecording(const std::filesystem::path& folder) {
  std::error_code ignored;
  return std::filesystem::exists(folder / recording::kHeadFile, ignored);
}

std::vector<std::string> programsOfRecording(const std::filesystem::path& folder) {
  return recording::Reader(folder).programIds();
}

RecordedProgram readRecordedProgram(const std::filesystem::path& folder, const std::string& id) {
  const recording::Reader reader(folder);
  RecordedProgram program = reader.program(id);
  for (const std::string& name : reader.kernelNames(id)) {
    RecordedKernel& kernel = program.kernels[name];
    kernel.omissions = reader.omissions(id, name);
    for (recording::StoredLaunch& stored : reader.launches(id, name))
      kernel.launches.push_back(withDataFiles(std::move(stored.recorded), reader));
  }
  return program;
}

}  // namespace clv::store
