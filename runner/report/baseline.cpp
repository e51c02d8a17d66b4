#include "runner/report/baseline.h"

#include <re2/re2.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <set>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include "runner/base/digest.h"
#include "runner/base/text.h"
#include "runner/source/table/csv_parser.h"
#include "runner/store/folder.h"

namespace clv::report {
namespace {

constexpr size_t kQuotedLimit = 200;

// Calls `read` with each line that is neither blank nor a comment. It throws std::invalid_argument for a bad
// one.
void forEachLine(std::istream& lines, const std::string& name, const auto& read) {
  int number = 0;
  for (std::string raw; std::getline(lines, raw);) {
    if (raw.starts_with(source::kByteOrderMark)) raw.erase(0, source::kByteOrderMark.size());
    ++number;
    try {
      if (raw.find('\0') != std::string::npos)
        throw std::invalid_argument("this is UTF-16 or binary; save it as UTF-8");
      for (const std::string& piece : text::split(raw, "\r")) {
        const std::string_view line = text::trimmed(piece);
        if (!line.empty() && !line.starts_with('#')) read(line);
      }
    } catch (const std::invalid_argument& error) {
      throw std::runtime_error(name + ":" + std::to_string(number) + ": " + error.what());
    }
  }
}

std::string inQuotes(std::string_view words) { return "`" + text::abridged(words, kQuotedLimit) + "`"; }

// The cells that hold anything. A comment is cut off first, as its quotes need not pair up.
std::vector<std::string> fieldsOf(std::string_view line) {
  std::vector<std::string> fields;
  for (const std::string& cell : source::parseCsvLine(line.substr(0, line.find('#')), ',').cells) {
    if (!text::trimmed(cell).empty()) fields.emplace_back(text::trimmed(cell));
  }
  // A spreadsheet that has another separator takes the line for one cell, and saves it in quotes.
  const bool isOneCell = fields.size() == 1 && fields[0].find(',') != std::string::npos;
  return isOneCell && fields[0].find('"') == std::string::npos ? fieldsOf(fields[0]) : fields;
}

// Any of deqp-runner's statuses; nothing for one that names neither a fault nor a warning.
std::optional<Status> faultNamed(const std::string& word) {
  const std::string name = text::lowerCase(word);
  for (size_t i = 0; i < kStatusNames.size(); ++i) {
    const auto status = static_cast<Status>(i);
    if (name != text::lowerCase(nameOf(status))) continue;
    return status >= Status::Warn && status <= Status::Timeout ? std::optional(status) : std::nullopt;
  }
  if (name.starts_with("unexpectedimprovement(")) return std::nullopt;
  throw std::invalid_argument("the status must be Fail, Crash or Timeout, not " + inQuotes(word));
}

struct ListFile {
  std::string name;
  std::istringstream lines;
};

// Where a device's file may lie within a folder, the most particular place first.
std::vector<std::string> placesOf(const store::Run& run, size_t device,
                                  std::initializer_list<const char*> names) {
  std::vector<std::string> folders{"/" + run.devices[device].driver, ""};
  if (run.devices.size() > 1) folders.insert(folders.begin(), "/" + store::deviceFoldersOf(run)[device]);
  std::vector<std::string> places;
  for (const std::string& folder : folders) {
    for (const char* name : names) places.push_back(folder + name);
  }
  return places;
}

// Empty for a folder that has a file in none of the places.
std::string fileFor(const std::string& path, const std::vector<std::string>& places) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) return path;
  for (const std::string& place : places) {
    if (access((path + place).c_str(), F_OK) == 0 || errno != ENOENT) return path + place;
  }
  return "";
}

ListFile readList(const std::string& path, const std::vector<std::string>& places, Digest& digest) {
  const std::string name = fileFor(path, places);
  std::ifstream file(name, std::ios::binary);
  if (!file && (!name.empty() || path.empty()))
    throw std::system_error(errno, std::generic_category(), "cannot read " + name);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  digest.add(bytes.view());
  return {name, std::istringstream(bytes.str())};
}

}  // namespace

Baseline::Baseline(std::istream& lines, const std::string& name) {
  std::set<std::string> ids;
  forEachLine(lines, name, [&](std::string_view line) {
    const std::vector<std::string> fields = fieldsOf(line);
    if (fields.empty()) return;
    if (fields.size() < 2)
      throw std::invalid_argument("expected `name,Status`, with a comma, not " + inQuotes(line));
    if (ids.empty() && text::lowerCase(fields[1]) == "status") return;  // a header
    const std::optional<Status> fault = faultNamed(fields[1]);
    if (!ids.insert(fields[0]).second)
      throw std::invalid_argument(fields[0] + " is listed twice; remove the duplicate");
    if (fault == Status::Warn) {
      warnings_.insert(fields[0]);
    } else if (fault) {
      faults_[fields[0]] = *fault;
    }
  });
}

bool Baseline::expects(const std::string& id, Status status) const {
  const auto found = faults_.find(id);
  return found != faults_.end() && (found->second == status || found->second == Status::ExpectedFail);
}

void Patterns::add(std::istream& lines, const std::string& name) {
  forEachLine(lines, name, [&](std::string_view line) {
    auto pattern = std::make_shared<re2::RE2>(std::string(line), re2::RE2::Quiet);
    if (!pattern->ok())
      throw std::invalid_argument(inQuotes(line) + " is no regular expression: " + pattern->error());
    patterns_.push_back(std::move(pattern));
  });
}

bool Patterns::matches(const std::string& id) const {
  return std::any_of(patterns_.begin(), patterns_.end(),
                     [&](const auto& pattern) { return re2::RE2::PartialMatch(id, *pattern); });
}

Expectations Expectations::load(const store::Run& run, size_t device) {
  const store::RunOptions& options = run.options;
  Expectations expectations{.allowImprovements = options.allowImprovements, .strict = options.strict};
  if (options.baseline.empty() && options.skips.empty() && options.flakes.empty()) return expectations;
  Digest digest;
  if (!options.baseline.empty()) {
    ListFile file =
        readList(options.baseline, placesOf(run, device, {"/baseline.csv", "/results.csv"}), digest);
    expectations.lacksBaseline = file.name.empty();
    expectations.baseline = Baseline(file.lines, file.name);
  }
  const auto addAll = [&](Patterns& patterns, const std::vector<std::string>& paths, const char* name) {
    for (const std::string& path : paths) {
      ListFile file = readList(path, placesOf(run, device, {name}), digest);
      patterns.add(file.lines, file.name);
    }
  };
  addAll(expectations.skips, options.skips, "/skips.txt");
  addAll(expectations.flakes, options.flakes, "/flakes.txt");
  expectations.hash = digest.take();
  return expectations;
}

Status Expectations::statusOf(const Result& result) const {
  Status status = clv::statusOf(result.outcome);
  if (status == Status::Missing) return status;  // nothing excuses a failure of our own
  if (isDriverFault(result.outcome.verdict) && baseline.expects(result.id, status))
    return Status::ExpectedFail;
  if (strict && !result.outcome.hazards.empty() && status < Status::Warn) status = Status::Warn;
  if (status == Status::Warn && strict && baseline.expectsWarning(result.id)) return Status::ExpectedFail;
  if (status == Status::Pass && baseline.lists(result.id) && !allowImprovements)
    status = Status::UnexpectedImprovement;
  const bool unsteady = failsTheJob(status, strict) || status == Status::Flake;
  return unsteady && flakes.matches(result.id) ? Status::KnownFlake : status;
}

}  // namespace clv::report
