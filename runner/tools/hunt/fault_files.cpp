#include "runner/tools/hunt/fault_files.h"

#include <array>
#include <filesystem>

#include "runner/base/files.h"
#include "runner/base/json.h"
#include "runner/base/text.h"
#include "runner/store/folder.h"
#include "runner/tools/repro/repro.h"

namespace clv::hunt {
namespace {

namespace fs = std::filesystem;

constexpr const char *kOriginalFile = "kernel.cl", *kCausesFile = "/causes.jsonl";

// In the order in which they can be removed.
std::vector<fs::path> earlierFilesIn(const std::string& folder) {
  std::vector<fs::path> files;
  std::error_code missing;
  for (const fs::path& path : fs::recursive_directory_iterator(folder + "/faults", missing)) {
    const std::string own = path.parent_path().filename();
    if (own.find_first_not_of("0123456789-") != std::string::npos) continue;
    for (const char* name : {kOriginalFile, repro::kKernelFile, repro::kProgramFile, repro::kPiglitFile}) {
      if (path.filename() == name) files.push_back(path);
    }
  }
  if (!fs::exists(fs::symlink_status(folder + kCausesFile))) return files;
  files.emplace_back(folder + kCausesFile);
  if (store::outputsIn(folder).empty())
    throw std::runtime_error(files.back().string() +
                             " is yours, and in the way; move it, or choose another --out");
  return files;
}

void writeWhole(const std::string& path, const std::string& text) {
  WholeFile file(path);
  file.add(text);
  file.commit();
}

std::string_view nameOf(Fault::State state) {
  constexpr std::array<std::string_view, 5> kNames{"no", "no", "partly", "yes", "not-reproduced"};
  return kNames[static_cast<size_t>(state)];
}

}  // namespace

FaultFiles::FaultFiles(std::string folder, const store::Run& run, bool overwrite)
    : folder_(std::move(folder)), deviceFolders_(store::deviceFoldersOf(run)) {
  for (const Device& device : run.devices) deviceNames_.push_back(device.name);
  const std::vector<fs::path> files = earlierFilesIn(folder_);
  if (!files.empty() && !overwrite)
    throw std::runtime_error(text::join({files.begin(), files.end()}, ", ") +
                             " would be replaced; add --overwrite, or choose another --out");
  for (const fs::path& file : files) {
    fs::remove(file);
    std::error_code notEmpty;
    for (fs::path above = file.parent_path(); !fs::equivalent(above, folder_) && fs::remove(above, notEmpty);)
      above = above.parent_path();
  }
}

std::string FaultFiles::folderFor(size_t device, uint64_t number, size_t index) const {
  const std::string& own = deviceFolders_[device];
  return "faults/" + (own == "." ? "" : own + "/") + std::to_string(number) +
         (index == 0 ? "" : "-" + std::to_string(index + 1));
}

void FaultFiles::writeKernel(const Fault& fault) const {
  fs::create_directories(pathOf(fault));
  writeWhole(pathOf(fault) + "/" + kOriginalFile, repro::wholeKernelFile(fault.record));
}

void FaultFiles::writeCauses(const std::vector<Cause>& causes) const {
  std::string lines;
  for (const Cause& cause : causes) {
    Json faults = Json::array();
    for (const Fault* fault : cause.faults) {
      faults.push_back({{"case", fault->record.result.id},
                        {"folder", fault->folder},
                        {"shrunk", nameOf(fault->state)},
                        {"lines", fault->lines}});
    }
    lines +=
        jsonText({{"device", deviceNames_[cause.device]}, {"cause", cause.description}, {"faults", faults}}) +
        "\n";
  }
  writeWhole(folder_ + kCausesFile, lines);
}

}  // namespace clv::hunt
