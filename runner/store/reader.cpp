#include "runner/store/reader.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "runner/base/digest.h"
#include "runner/base/files.h"
#include "runner/base/text.h"
#include "runner/store/benchmark_file.h"
#include "runner/store/disk_map.h"
#include "runner/store/file_names.h"
#include "runner/store/json.h"
#include "runner/store/older_results.h"

namespace clv::store {
namespace {

std::string keyOf(const StoredCase& stored) { return stored.record.result.id + "\n" + stored.device; }

class LineFile {
 public:
  using Parse = StoredCase (*)(const std::string&);

  LineFile(std::string path, Parse parse, bool mayBeTorn)
      : path_(std::move(path)), file_(path_, std::ios::binary), parse_(parse), mayBeTorn_(mayBeTorn) {}

  bool exists() const { return file_.is_open(); }

  std::optional<StoredCase> next() {
    for (std::string line; std::getline(file_, line);) {
      ++lineNumber_;
      if (mayBeTorn_ && file_.eof()) break;
      if (text::trimmed(line).empty()) continue;
      try {
        return parse_(line);
      } catch (const std::invalid_argument& error) {
        reject(error.what());
      }
    }
    if (file_.bad()) throw std::runtime_error("cannot read " + path_);
    return std::nullopt;
  }

  // As written, the wanted line is the next one. Someone may have sorted or filtered results.jsonl since.
  std::optional<StoredCase> find(const std::string& key) {
    if (!exists()) return std::nullopt;
    if (!offsets_) {
      if (std::optional<StoredCase> stored = next(); stored && keyOf(*stored) == key) return stored;
      index();
    }
    const std::optional<std::string> offset = offsets_->find(key);
    if (!offset) return std::nullopt;
    seek(std::stoll(*offset));
    return next();
  }

  [[noreturn]] void reject(const std::string& why) const {
    throw std::runtime_error(path_ + ":" + std::to_string(lineNumber_) + ": the line is damaged: " + why);
  }

 private:
  void seek(std::streamoff offset) {
    file_.clear();
    file_.seekg(offset);
  }

  void index() {
    offsets_ = std::make_unique<DiskMap>();
    seek(0);
    lineNumber_ = 0;
    for (std::streamoff offset = 0; const std::optional<StoredCase> stored = next(); offset = file_.tellg())
      offsets_->insert(keyOf(*stored), std::to_string(offset));
  }

  std::string path_;
  std::ifstream file_;
  Parse parse_;
  bool mayBeTorn_;
  uint64_t lineNumber_ = 0;
  std::unique_ptr<DiskMap> offsets_;
};

}  // namespace

Run readRun(const std::string& folder) {
  if (isBenchmarkFile(folder)) return readBenchmarkFile(folder).run;
  const std::string path = folder + kRunFile;
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw std::system_error(errno, std::generic_category(),
                            folder + " is not a folder of results from `clverdict run`: cannot read " + path);
  }
  std::ostringstream text;
  text << file.rdbuf();
  try {
    return parseRun(text.str());
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error("cannot read " + path + ": " + error.what());
  }
}

uint64_t resultsWrittenTo(const std::string& folder, const Run& run) {
  if (run.results) return *run.results;
  std::ifstream cases(folder + kStreamFiles[kCases], std::ios::binary);
  return std::count(std::istreambuf_iterator<char>(cases), {}, '\n');
}

class Reader::Source {
 public:
  virtual ~Source() = default;

  virtual const Run& run() const = 0;
  virtual bool hasPrograms() const = 0;
  virtual std::optional<Record> next() = 0;
};

class Reader::Benchmarks final : public Source {
 public:
  explicit Benchmarks(const std::string& path) : file_(readBenchmarkFile(path)) {}

  const Run& run() const override { return file_.run; }
  bool hasPrograms() const override { return false; }
  std::optional<Record> next() override {
    if (given_ == file_.records.size()) return std::nullopt;
    return std::move(file_.records[given_++]);
  }

 private:
  BenchmarkFile file_;
  size_t given_ = 0;
};

class Reader::Files final : public Source {
 public:
  Files(const std::string& folder, Programs programs)
      : run_(readRun(folder)),
        cases_(folder + kStreamFiles[kCases], parseCase, !run_.finished),
        programs_(programs),
        results_(folder + kStreamFiles[kResults], parseResult, !run_.finished),
        details_(folder + kStreamFiles[kDetails], parseDetails, !run_.finished),
        sourcesPath_(folder + kStreamFiles[kSources]),
        sources_(sourcesPath_, std::ios::binary) {
    if (run_.finished && !results_.exists())
      throw std::runtime_error("cannot read " + folder + kStreamFiles[kResults]);
  }

  const Run& run() const override { return run_; }
  bool hasPrograms() const override { return cases_.exists(); }

  std::optional<Record> next() override {
    std::optional<StoredCase> stored = results_.next();
    if (!stored) return std::nullopt;
    const auto device = std::find_if(run_.devices.begin(), run_.devices.end(),
                                     [&](const Device& each) { return each.name == stored->device; });
    if (device == run_.devices.end()) results_.reject("run.json has no device `" + stored->device + "`");
    Record& record = stored->record;
    Outcome& outcome = record.result.outcome;
    record.result.device = device - run_.devices.begin();
    record.status = statusOf(outcome);
    record.seed = run_.seed;
    if (hasDetails(outcome)) addDetails(outcome, details_.find(keyOf(*stored)));
    if (std::optional<StoredCase> more = cases_.find(keyOf(*stored))) complete(record, std::move(*more));
    return std::move(record);
  }

 private:
  static void addDetails(Outcome& outcome, std::optional<StoredCase> more) {
    if (more) {
      Outcome& theirs = more->record.result.outcome;
      outcome.why = std::move(theirs.why);
      outcome.phase = theirs.phase;
      outcome.excuses = std::move(theirs.excuses);
      outcome.details = std::move(theirs.details);
      outcome.stored->mismatches = std::move(theirs.stored->mismatches);
    }
    if (auto* finding = std::get_if<Finding>(&outcome.why)) finding->text = outcome.stored->reason;
    if (!more || !more->isTyped) interpretWords(outcome);
  }

  void complete(Record& record, StoredCase more) {
    Outcome &outcome = record.result.outcome, &theirs = more.record.result.outcome;
    if (theirs.verdict == outcome.verdict) record.status = more.record.status;
    record.seconds = more.record.seconds;
    record.seed = more.record.seed;
    record.specs = std::move(more.record.specs);
    outcome.trace = std::move(theirs.trace);
    outcome.accuracy = std::move(theirs.accuracy);
    outcome.sweep = std::move(theirs.sweep);
    outcome.timing = std::move(theirs.timing);
    if (more.program && programs_ == Programs::Load) record.program = load(*more.program);
  }

  std::shared_ptr<const Program> load(const StoredProgram& stored) {
    if (lastProgram_ && stored == lastStored_) return lastProgram_;
    Program program{stored.path,     bytesAt(stored.source), stored.source.hash, stored.options,
                    stored.features, stored.generated,       stored.directory};
    program.recorded = stored.recorded;
    program.route = stored.route;
    program.optimisesModule = stored.optimisesModule;
    for (const auto& [path, extent] : stored.includes) program.includes[path] = bytesAt(extent);
    lastStored_ = stored;
    return lastProgram_ = std::make_shared<Program>(std::move(program));
  }

  std::string bytesAt(const Extent& extent) {
    const std::streamoff size = sources_.seekg(0, std::ios::end).tellg();
    if (size >= 0 && extent.size <= static_cast<uint64_t>(size)) {
      std::string bytes(extent.size, '\0');
      sources_.seekg(static_cast<std::streamoff>(extent.offset));
      if (sources_.read(bytes.data(), std::ssize(bytes)) && hashOf(bytes) == extent.hash) return bytes;
    }
    throw std::runtime_error(sourcesPath_ + " is missing or damaged at byte " +
                             std::to_string(extent.offset));
  }

  const Run run_;
  LineFile cases_;
  Programs programs_;
  LineFile results_, details_;
  std::string sourcesPath_;
  std::ifstream sources_;
  StoredProgram lastStored_;
  std::shared_ptr<const Program> lastProgram_;
};

Reader::Reader(const std::string& folder, Programs programs) {
  if (isBenchmarkFile(folder)) {
    source_ = std::make_unique<Benchmarks>(folder);
  } else {
    source_ = std::make_unique<Files>(folder, programs);
  }
}

Reader::Reader(Reader&&) noexcept = default;
Reader& Reader::operator=(Reader&&) noexcept = default;
Reader::~Reader() = default;

const Run& Reader::run() const { return source_->run(); }
bool Reader::hasPrograms() const { return source_->hasPrograms(); }
std::optional<Record> Reader::next() { return source_->next(); }

}  // namespace clv::store
