#include "runner/store/recording/reader.h"

#include <algorithm>
#include <stdexcept>

#include "runner/base/digest.h"
#include "runner/store/recording/layout.h"

namespace clv::store::recording {

namespace fs = std::filesystem;

namespace {

template <class Parse>
auto parseFile(const fs::path& file, const Parse& parse) {
  try {
    return parse(readPlainFile(file));
  } catch (const std::invalid_argument& error) {
    failAt(file, error.what());
  }
}

}  // namespace

Reader::Reader(const fs::path& folder) : folder_(fs::absolute(folder)) {
  parseFile(folder_ / kHeadFile, checkHead);
  for (const char* part : {kDataFolder, kBinariesFolder, kProgramsFolder}) hasPlainFolder(folder_ / part);
}

fs::path Reader::dataFile(const std::string& hash) const { return folder_ / kDataFolder / hash; }

fs::path Reader::binaryFile(const std::string& hash) const {
  return folder_ / kBinariesFolder / (hash + ".json");
}

fs::path Reader::programFolder(const std::string& id) const { return folder_ / kProgramsFolder / id; }

std::vector<std::string> Reader::programIds() const {
  std::vector<std::string> ids = namesIn(folder_ / kProgramsFolder);
  for (const std::string& id : ids)
    if (!isHash(id)) failAt(programFolder(id), "its name is not a program's id");
  // A crash can come between the making of a folder and its first file.
  std::erase_if(ids, [&](const std::string& id) { return namesIn(programFolder(id)).empty(); });
  return ids;
}

RecordedProgram Reader::programIn(const fs::path& file) const {
  const TextMap loadText = [&](const std::string& hash) {
    std::string text = readPlainFile(dataFile(hash));
    if (hashOf(text) != hash) failAt(dataFile(hash), "its bytes do not match its name");
    return text;
  };
  return parseFile(file, [&](const std::string& text) { return parseProgram(text, loadText); });
}

RecordedProgram Reader::program(const std::string& id) const {
  if (!isHash(id) || !hasPlainFolder(programFolder(id))) failAt(folder_, "it has no program " + id);
  const fs::path file = programFolder(id) / kProgramFile;
  RecordedProgram program = programIn(file);
  if (program.id != id) failAt(file, "it is of another program, " + program.id);
  return program;
}

std::optional<RecordedProgram> Reader::programOfBinary(const std::string& hash) const {
  if (!fs::exists(binaryFile(hash))) return std::nullopt;
  return programIn(binaryFile(hash));
}

std::vector<std::string> Reader::textsOf(const fs::path& file) const {
  std::vector<std::string> hashes;
  const TextMap collect = [&](const std::string& hash) { return hashes.emplace_back(hash); };
  parseFile(file, [&](const std::string& text) { return parseProgram(text, collect); });
  return hashes;
}

std::vector<std::string> Reader::kernelNames(const std::string& id) const {
  std::vector<std::string> names = namesIn(programFolder(id));
  std::erase(names, kProgramFile);
  for (const std::string& name : names)
    if (!isKernelName(name)) failAt(programFolder(id) / name, "its name is not a kernel's");
  return names;
}

std::vector<StoredLaunch> Reader::launches(const std::string& id, const std::string& kernel) const {
  const fs::path folder = programFolder(id) / kernel;
  std::vector<StoredLaunch> launches;
  for (const std::string& name : namesIn(folder)) {
    if (!name.starts_with(kLaunchPrefix) || !name.ends_with(".json")) continue;
    StoredLaunch& launch = launches.emplace_back(parseFile(folder / name, parseLaunch));
    launch.recorded.launch.kernel = kernel;
    launch.fileName = name;
  }
  std::ranges::stable_sort(launches, {}, &StoredLaunch::time);
  return launches;
}

std::vector<std::string> Reader::omissions(const std::string& id, const std::string& kernel) const {
  const fs::path folder = programFolder(id) / kernel;
  if (std::ranges::count(namesIn(folder), kKernelFile) == 0) return {};
  return parseFile(folder / kKernelFile, parseKernel);
}

}  // namespace clv::store::recording
