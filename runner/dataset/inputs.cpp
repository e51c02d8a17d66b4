#include "runner/dataset/inputs.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <stdexcept>

#include "runner/dataset/directed.h"
#include "runner/dataset/generated.h"
#include "runner/dataset/jsonl.h"
#include "runner/text/text.h"

namespace clv::dataset {
namespace {

namespace fs = std::filesystem;

enum class FileKind : uint8_t { Kernel, Template, Jsonl, OtherDataset, Unknown };

FileKind kindOf(const fs::path& path) {
  static const std::set<std::string> kOtherDatasets{".arrow", ".csv", ".gz",  ".json", ".parquet",
                                                    ".tar",   ".tsv", ".zip", ".zst"};
  const std::string extension = text::lowerCase(path.extension().string());
  if (extension == ".cl" || extension == ".program_test") return FileKind::Kernel;
  if (extension == ".cltmpl") return FileKind::Template;
  if (extension == ".jsonl" || extension == ".ndjson") return FileKind::Jsonl;
  return kOtherDatasets.contains(extension) ? FileKind::OtherDataset : FileKind::Unknown;
}

bool isWanted(const fs::directory_entry& entry) {
  std::error_code ignored;
  // A broken link is kept, so that it is reported.
  if (entry.exists(ignored) && !entry.is_regular_file(ignored)) return false;
  const FileKind kind = kindOf(entry.path());
  return kind == FileKind::Kernel || kind == FileKind::Template ||
         (kind == FileKind::Jsonl && mentionsKernelCode(entry.path()));
}

std::vector<InputFile> filesOf(const InputRequest::Root& root) {
  std::error_code error;
  const fs::file_status status = fs::status(root.path, error);
  if (error) throw std::runtime_error("cannot read " + root.path + ": " + error.message());
  if (!fs::is_directory(status)) {
    if (kindOf(root.path) == FileKind::OtherDataset)
      throw std::runtime_error("cannot read " + root.path + ": give .cl files, folders, or .jsonl files");
    return {{.path = root.path, .name = root.name, .relative = fs::path(root.path).filename()}};
  }

  std::vector<InputFile> files;
  for (auto entry = fs::recursive_directory_iterator(root.path); entry != fs::end(entry); ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (isWanted(*entry)) {
      const fs::path relative = entry->path().lexically_relative(root.path);
      files.push_back({.path = entry->path(), .name = root.name / relative, .relative = relative});
    }
  }
  if (files.empty())
    throw std::runtime_error(root.path + " has no .cl file, and no .jsonl file with a kernel_code field");
  std::sort(files.begin(), files.end(), [](const auto& a, const auto& b) { return a.relative < b.relative; });
  return files;
}

// The file itself may be a link to anywhere, as in a download cache.
std::string relativeTo(const fs::path& folder, const fs::path& file) {
  return (fs::relative(fs::absolute(file).parent_path(), folder) / file.filename()).lexically_normal();
}

}  // namespace

Inputs::Inputs(InputRequest request) : request_(std::move(request)) {
  std::set<std::string> places, ids;
  for (const InputRequest::Root& root : request_.roots) {
    for (InputFile& file : filesOf(root)) {
      if (!places.insert(fs::absolute(file.path).lexically_normal()).second) continue;
      if (!request_.idFolder.empty()) file.relative = relativeTo(request_.idFolder, file.path);
      const std::string stem = escapeId(fs::path(file.relative).replace_extension());
      file.id = stem;
      for (int copy = 2; !ids.insert(file.id).second; ++copy) file.id = stem + "~" + std::to_string(copy);
      const bool namesItsCases =
          kindOf(file.path) == FileKind::Jsonl || kindOf(file.path) == FileKind::Template;
      if (!namesItsCases && !request_.selection.mayMatchUnder(file.id)) continue;
      files_.push_back(std::move(file));
    }
  }
}

std::unique_ptr<UnitSource> Inputs::open(const InputFile& file) const {
  if (kindOf(file.path) == FileKind::Jsonl) return openJsonl(file.path, file.name);
  if (kindOf(file.path) == FileKind::Template) return sourceOf(generateUnits(file, request_.selection));
  return openKernelFile(file);
}

std::optional<WorkUnit> Inputs::next() {
  if (variants_.empty()) {
    std::optional<WorkUnit> source = nextSource();
    if (!source) return std::nullopt;
    const launch::Directives outside = request_.sideFile.directivesFor(files_[opened_ - 1].relative);
    for (WorkUnit& unit : applyDirectives(std::move(*source), outside)) variants_.push_back(std::move(unit));
  }
  WorkUnit unit = std::move(variants_.front());
  variants_.pop_front();
  unit.options.insert(unit.options.end(), request_.options.begin(), request_.options.end());
  return unit;
}

std::optional<WorkUnit> Inputs::nextSource() {
  while (true) {
    std::optional<WorkUnit> unit = current_ ? current_->next() : std::nullopt;
    if (!unit) {
      if (opened_ == files_.size()) return std::nullopt;
      current_ = open(files_[opened_++]);
      continue;
    }
    if (kindOf(files_[opened_ - 1].path) == FileKind::Jsonl) {
      if (!request_.selection.mayMatchUnder(unit->id)) continue;
      if (!rowsSeen_.insert(std::hash<std::string>()(caseId(*unit, ""))).second) {
        ++repeatedRows_;
        continue;
      }
    }
    return unit;
  }
}

uint64_t Inputs::estimateSize() {
  uint64_t size = 0;
  for (const InputFile& file : files_) {
    // A pipe can be read only once.
    const bool countable = kindOf(file.path) != FileKind::Kernel && fs::is_regular_file(file.path);
    size += countable ? open(file)->estimateSize() : 1;
  }
  return size;
}

}  // namespace clv::dataset
