#include "runner/dataset/folder.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "runner/dataset/formats.h"

namespace clv::dataset {
namespace {

namespace fs = std::filesystem;

bool holds(const fs::path& folder, const fs::path& name) {
  std::error_code ignored;
  return fs::exists(folder / name, ignored);
}

bool isWithin(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

bool isMetadata(const fs::path& file) {
  static const std::set<std::string> kNames{"dataset_info.json", "dataset_infos.json", "dataset_dict.json",
                                            "state.json"};
  const std::string name = file.filename();
  // `datasets` leaves the work of map() and filter() beside the rows.
  const bool isCache = name.starts_with("cache-") && name.ends_with(".arrow");
  return kNames.contains(name) || (isCache && holds(file.parent_path(), "dataset_info.json"));
}

// In the hub's cache, snapshots/ has a folder for each revision that was ever fetched.
bool isOtherRevision(const fs::path& folder) {
  const fs::path snapshots = folder.parent_path();
  if (snapshots.filename() != "snapshots") return false;
  std::string main;
  std::ifstream(snapshots.parent_path() / "refs/main") >> main;
  return !main.empty() && folder.filename() != main && holds(snapshots, main);
}

class Walk {
 public:
  Walk(const fs::path& root, const PassOver& passOver) : passOver_(passOver), trees_{fs::canonical(root)} {
    visit(root, "");
  }

  std::vector<std::string> files;

 private:
  void visit(const fs::path& folder, const fs::path& relative) {
    std::vector<fs::directory_entry> entries{fs::directory_iterator(folder), fs::directory_iterator()};
    std::sort(entries.begin(), entries.end());
    for (const fs::directory_entry& entry : entries) {
      const std::string name = entry.path().filename();
      std::error_code ignored;
      if (name.starts_with('.')) continue;
      if (entry.is_directory(ignored)) {
        if (shouldEnter(entry, relative / name)) visit(entry.path(), relative / name);
      } else if (name.ends_with(".incomplete")) {
        passOver_(relative / name, "its download did not finish");
      } else if (entry.is_regular_file(ignored) ||
                 !entry.exists(ignored)) {  // a broken link is to be reported
        const bool mayHoldKernels =
            formatOfName(name) != Format::Unknown || withoutCompressionSuffix(name) != name;
        if (mayHoldKernels && !isMetadata(entry.path())) files.push_back(relative / name);
      }
    }
  }

  bool shouldEnter(const fs::directory_entry& folder, const fs::path& relative) {
    if (holds(folder, "run.json") && holds(folder, "results.jsonl")) return false;  // our own results
    if (isOtherRevision(folder)) {
      passOver_(relative, "refs/main names another revision");
      return false;
    }
    if (!folder.is_symlink()) return true;
    // A link into a tree that is read anyway adds nothing, and one to above it would loop.
    const fs::path target = fs::canonical(folder);
    for (const fs::path& tree : trees_) {
      if (isWithin(target, tree) || isWithin(tree, target)) return false;
    }
    trees_.push_back(target);
    return true;
  }

  const PassOver& passOver_;
  std::vector<fs::path> trees_;
};

}  // namespace

std::vector<std::string> filesUnder(const std::string& folder, const PassOver& passOver) {
  std::vector<std::string> files = Walk(folder, passOver).files;
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace clv::dataset
