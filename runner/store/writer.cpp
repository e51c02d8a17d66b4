#include "runner/store/writer.h"

#include <sys/stat.h>
#include <sys/utsname.h>

#include <cstdio>
#include <deque>
#include <fstream>
#include <utility>

#include "runner/base/digest.h"
#include "runner/store/disk_map.h"
#include "runner/store/file_names.h"
#include "runner/store/journal.h"
#include "runner/store/json.h"

namespace clv::store {
namespace {

std::string keyOf(const Extent& extent) { return extent.hash + std::to_string(extent.size); }

// Our own ids need no quotes, but a merged folder's may come from anywhere.
std::string csvFieldOf(std::string_view id) {
  std::string field;
  for (const unsigned char c : id) {
    const std::string_view reserved = field.empty() ? ",\"=+-@#" : ",\"";
    std::array<char, 4> escape{};
    std::snprintf(escape.data(), escape.size(), "%%%02X", c);
    const bool plain = c > ' ' && c < 0x7F && reserved.find(static_cast<char>(c)) == std::string_view::npos;
    field += plain ? std::string(1, static_cast<char>(c)) : escape.data();
  }
  return field;
}

}  // namespace

class Writer::Files {
 public:
  Files(const Folder& folder, Run run, const Checkpoint& checkpoint)
      : folder_(folder.path()), run_(std::move(run)) {
    run_.finished = false;
    run_.exitCode.reset();
    run_.results.reset();
    if (utsname host{}; run_.machine.empty() && run_.mergedFrom.empty() && uname(&host) == 0)
      run_.machine = host.nodename;
    writeRun();
    journal_.emplace(folder_ + kJournalFile, checkpoint.journalSize);
    for (size_t i = 0; i < kStreamFiles.size(); ++i)
      streams_.emplace_back(folder_ + kStreamFiles[i], checkpoint.sizes[i]);
    forEachCase([&](const StoredCase& row) {
      ++results_;
      if (!row.program) return;
      remember(row.program->source);
      for (const auto& [path, extent] : row.program->includes) remember(extent);
    });
  }

  void add(const Record& record) {
    const std::string& device = run_.devices.at(record.result.device).name;
    if (record.program != lastProgram_) {
      lastStored_ = record.program ? std::optional(keep(*record.program)) : std::nullopt;
      lastProgram_ = record.program;
    }
    if (hasDetails(record.result.outcome)) append(kDetails, formatDetails(record, device));
    append(kCases, formatCase(record, device, lastStored_));
    append(kResults, formatResult(record, device));
    ++results_;
  }

  void endBatch(const std::string& fingerprint) {
    JournalEntry entry{fingerprint, std::exchange(lengths_, {})};
    for (size_t i = 0; i < digests_.size(); ++i) entry.hashes[i] = digests_[i].take();
    journal_->add(formatEntry(entry));
  }

  void finish(std::optional<int> exitCode) {
    writeStatuses();
    for (AppendedFile& stream : streams_) stream.sync();
    journal_->sync();
    run_.finished = exitCode.has_value();
    run_.exitCode = exitCode;
    if (exitCode) run_.results = results_;
    writeRun();
  }

 private:
  void writeRun() const {
    WholeFile file(folder_ + kRunFile);
    file.add(formatRun(run_));
    file.commit();
  }

  void append(Stream stream, std::string_view bytes) {
    streams_[stream].add(bytes);
    digests_[stream].addBytes(bytes);
    lengths_[stream] += bytes.size();
  }

  void remember(const Extent& extent) { offsets_.insert(keyOf(extent), std::to_string(extent.offset)); }

  Extent keep(const std::string& bytes) {
    Extent extent{streams_[kSources].size(), bytes.size(), hashOf(bytes)};
    if (const std::optional<std::string> offset = offsets_.find(keyOf(extent))) {
      extent.offset = std::stoull(*offset);
    } else {
      append(kSources, bytes);
      remember(extent);
    }
    return extent;
  }

  StoredProgram keep(const Program& program) {
    StoredProgram stored{program.path,     keep(program.source), program.options,
                         program.features, program.generated,    program.directory,
                         program.recorded, program.route,        program.optimisesModule};
    for (const auto& [path, bytes] : program.includes) stored.includes[path] = keep(bytes);
    return stored;
  }

  void forEachCase(const std::function<void(const StoredCase&)>& visit) const {
    std::ifstream file(folder_ + kStreamFiles[kCases], std::ios::binary);
    for (std::string line; std::getline(file, line);) visit(parseCase(line));
    if (!file.eof()) throw std::runtime_error("cannot read " + folder_ + kStreamFiles[kCases]);
  }

  void writeStatuses() const {
    std::map<std::string, size_t> places;
    std::deque<WholeFile> files;  // for each device, all statuses and then the failures
    for (const std::string& own : deviceFoldersOf(run_)) {
      const std::string folder = own == "." ? folder_ : folder_ + "/" + own;
      mkdir(folder.c_str(), 0777);  // a failure shows when the file is made
      places[run_.devices[files.size() / 2].name] = files.size();
      files.emplace_back(folder + kAllStatusesFile);
      files.emplace_back(folder + kFailuresFile);
    }
    DiskMap sorted;  // from "id serial" to the place of a file and the rest of its line
    uint64_t serial = 0;
    const auto addLine = [&](const std::string& id, size_t place, const std::string& rest) {
      sorted.insert(id + " " + std::to_string(serial++), std::to_string(place) + "," + rest + "\n");
    };
    forEachCase([&](const StoredCase& row) {
      const std::string id = csvFieldOf(row.record.result.id), status(nameOf(row.record.status));
      const size_t place = places.at(row.device);
      addLine(id, place, status + "," + std::to_string(row.record.seconds));
      if (failsTheJob(row.record.status, run_.options.strict)) addLine(id, place + 1, status);
    });
    sorted.forEach([&](std::string_view key, std::string_view value) {
      const size_t comma = value.find(',');
      WholeFile& file = files[std::stoul(std::string(value.substr(0, comma)))];
      file.add(key.substr(0, key.find(' ')));
      file.add(value.substr(comma));
    });
    for (WholeFile& file : files) file.commit();
  }

  std::string folder_;
  Run run_;
  uint64_t results_ = 0;
  std::optional<AppendedFile> journal_;
  std::deque<AppendedFile> streams_;
  // Of what each stream has got since the last checkpoint.
  std::array<Digest, kStreamFiles.size()> digests_;
  std::array<uint64_t, kStreamFiles.size()> lengths_{};
  DiskMap offsets_;  // of the texts in sources.txt
  std::shared_ptr<const Program> lastProgram_;
  std::optional<StoredProgram> lastStored_;
};

Writer::Writer(const Folder& folder, Run run) {
  folder.requireRoomFor(run);
  folder.removeResults();
  files_ = std::make_unique<Files>(folder, std::move(run), Checkpoint{});
}

Writer::Writer(const Folder& folder, Run run, const Checkpoint& checkpoint) {
  folder.requireRoomFor(run);
  files_ = std::make_unique<Files>(folder, std::move(run), checkpoint);
}

Writer::~Writer() = default;

void Writer::add(const Record& record) { files_->add(record); }
void Writer::endBatch(const std::string& fingerprint) { files_->endBatch(fingerprint); }
void Writer::finish(std::optional<int> exitCode) { files_->finish(exitCode); }

}  // namespace clv::store
