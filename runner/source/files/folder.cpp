#include "runner/source/files/folder.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include <cstring>
#include <optional>
#include "runner/base/text.h"
#include "runner/source/files/formats.h"
#include "runner/store/folder.h"
#include "runner/store/recording/recording.h"

namespace clv::source {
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

// Hugging Face calls the parts of a split NAME-00000-of-00003, and so on. Some count from 1.
constexpr size_t kDigits = 5;
constexpr const char* kOf = "-of-";

struct ShardName {
  std::string split, index, count;
};

std::optional<ShardName> shardNameOf(const std::string& file) {
  const auto isNumber = [](const std::string& text) {
    return text.size() == kDigits && text.find_first_not_of("0123456789") == std::string::npos;
  };
  const size_t at = file.rfind(kOf);
  if (at == std::string::npos || at < kDigits || file.find('/', at) != std::string::npos) return std::nullopt;
  ShardName name{file.substr(0, at - kDigits), file.substr(at - kDigits, kDigits),
                 file.substr(at + std::strlen(kOf), kDigits)};
  return isNumber(name.index) && isNumber(name.count) ? std::optional(std::move(name)) : std::nullopt;
}

void tellOfMissingShards(const std::vector<std::string>& files, const PassOver& passOver) {
  std::map<std::pair<std::string, std::string>, std::set<size_t>> splits;  // by name and count
  for (const std::string& file : files) {
    if (const std::optional<ShardName> name = shardNameOf(file))
      splits[{name->split, name->count}].insert(std::stoul(name->index));
  }
  for (const auto& [split, present] : splits) {
    const size_t count = std::stoul(split.second);
    if (present.size() >= count) continue;
    size_t missing = present.contains(count) ? 1 : 0;
    while (present.contains(missing)) ++missing;
    const std::string index = std::to_string(missing);
    passOver(
        text::join({split.first, std::string(kDigits - index.size(), '0'), index, kOf, split.second}, ""),
        "it is missing; the folder has " + std::to_string(present.size()) + " of the " +
            std::to_string(count) + " shards");
  }
}

class Walk {
 public:
  Walk(const fs::path& root, const PassOver& passOver) : passOver_(passOver), trees_{fs::canonical(root)} {
    visit(root, "");
  }

  std::vector<std::string> files;

 private:
  void visit(const fs::path& folder, const fs::path& relative) {
    if (store::isRecording(folder)) return files.push_back(relative);
    std::vector<fs::directory_entry> entries{fs::directory_iterator(folder), fs::directory_iterator()};
    std::sort(entries.begin(), entries.end());
    for (const std::string& own : store::outputsIn(folder)) results_.insert(fs::path(own).lexically_normal());
    for (const fs::directory_entry& entry : entries) {
      const std::string name = entry.path().filename();
      std::error_code ignored;
      if (name.starts_with('.') || results_.contains(entry.path().lexically_normal())) continue;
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
  std::set<fs::path> results_;  // that our own runs wrote
};

}  // namespace

bool isShard(const std::string& file) { return shardNameOf(file).has_value(); }

std::vector<std::string> filesUnder(const std::string& folder, const PassOver& passOver) {
  std::vector<std::string> files = Walk(folder, passOver).files;
  std::sort(files.begin(), files.end());
  tellOfMissingShards(files, passOver);
  return files;
}

}  // namespace clv::source
