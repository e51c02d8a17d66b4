#include "runner/session/fingerprint.h"

#include <filesystem>
#include "reference/plan/directives.h"
#include "runner/base/digest.h"
#include "runner/model/wording.h"
#include "runner/planner/file_states.h"
#include "runner/session/includes.h"

namespace clv::session {
namespace {

namespace fs = std::filesystem;

void addAll(Digest& digest, const std::vector<std::string>& fields) {
  digest.add(fields.size());
  for (const std::string& field : fields) digest.add(field);
}

std::string keyOf(const std::string& file, const Program& program) {
  Digest digest;
  addAll(digest, {file, program.source});
  addAll(digest, program.options);
  return digest.take();
}

fs::path folderOf(const Program& program) {
  return fs::absolute(fs::path(program.directory) / program.path).lexically_normal().parent_path();
}

}  // namespace

void EarlierIncludes::add(const Record& record) {
  if (!record.program) return;
  for (const auto& [path, bytes] : record.program->includes) {
    pathsByProgram_[keyOf(record.result.file, *record.program)].insert(
        fs::path(path).lexically_relative(folderOf(*record.program)));
  }
}

IncludedFiles EarlierIncludes::reread(const Batch& batch) const {
  IncludedFiles files;
  const Case& first = batch.front();
  // A replay has its own copies.
  if (!mayIncludeFiles(batch) || !first.program->directory.empty()) return files;
  const auto paths = pathsByProgram_.find(keyOf(first.file, *first.program));
  if (paths == pathsByProgram_.end()) return files;
  for (const std::string& relative : paths->second) {
    const fs::path file = (folderOf(*first.program) / relative).lexically_normal();
    files[file] = planner::readRegularFile(file, kIncludedBytesLimit).value_or("");
  }
  return files;
}

bool mayIncludeFiles(const Batch& batch) {
  const Case& first = batch.front();
  return first.program && !first.isGenerated() && first.program->source.find("include") != std::string::npos;
}

std::string fingerprintOf(const Batch& batch, const std::vector<Record>& records, IncludedFiles included) {
  for (const Record& record : records) {
    if (record.program && mayIncludeFiles(batch))
      included.insert(record.program->includes.begin(), record.program->includes.end());
  }
  const Case& first = batch.front();
  Program whole = first.program ? *first.program : Program{};
  Case::Open open = first.open.value_or(Case::Open{});
  for (const Case& each : batch) {
    if (each.isGenerated() && &each != &first) whole.source += each.program->source;
    if (!each.open) open.launches[each.kernel] = each.launches;
  }

  Digest digest;
  addAll(digest, {first.id, open.variant, first.file,
                  first.settled && !first.program ? reasonOf(*first.settled) : ""});
  digest.add(whole.source);
  addAll(digest, whole.options);
  addAll(digest, whole.features);
  for (const auto& [kernel, specs] : open.launches) {
    for (const LaunchSpec& spec : specs) addAll(digest, {kernel, formatSpec(spec)});
  }
  for (const Case& each : batch) {
    if (each.isGenerated()) digest.add(each.id);
  }
  for (const Case& each : batch) {
    if (each.earlier) addAll(digest, {each.id, each.earlier->inputsHash});
  }
  for (const auto& [path, bytes] : included) digest.add(bytes);
  return digest.take();
}

}  // namespace clv::session
