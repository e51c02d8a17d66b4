#include "runner/source/replay/replay.h"

#include <algorithm>
#include <stdexcept>

#include "runner/model/wording.h"
#include "runner/store/disk_map.h"
#include "runner/store/pairing.h"
#include "runner/store/reader.h"

namespace clv::source {
namespace {

// What a replay makes of the case without a driver, if anything.
std::optional<Outcome> settledOutcomeOf(const Record& record) {
  const Outcome& outcome = record.result.outcome;
  if (outcome.because<LeftOut>() != nullptr) return Outcome{Verdict::Skip, LeftOut{}};
  if (outcome.trace.onlyWhenTimed) {
    return Outcome{.verdict = Verdict::Skip,
                   .why = Finding{"only `clverdict bench --filter` with its id can repeat this"},
                   .trace = {.onlyWhenTimed = true}};
  }
  if (record.program) return std::nullopt;
  const Verdict verdict = outcome.verdict;
  if (verdict != Verdict::Invalid && verdict != Verdict::Unsupported && verdict != Verdict::Error &&
      verdict != Verdict::Skip)
    throw std::runtime_error("the source of " + record.result.id + " was not recorded; run it anew");
  return Outcome{verdict, Finding{reasonOf(outcome)}};
}

class Replay final : public CaseSource {
 public:
  Replay(ReplayRequest request, const std::vector<Device>& devices)
      : request_(std::move(request)),
        reader_(request_.folder),
        partners_(store::pairDevices(reader_.run().devices, devices)) {
    if (!reader_.hasPrograms())
      throw std::runtime_error("cannot replay " + request_.folder + ": it has no cases.jsonl; run it anew");
    for (size_t device = 0; device < std::max<size_t>(devices.size(), 1); ++device) {
      if (std::find(partners_.begin(), partners_.end(), device) == partners_.end())
        strangers_.push_back(device);
    }
  }

  std::optional<Case> next() override {
    while (const std::optional<Record> record = reader_.next()) {
      ++read_;
      const Result& result = record->result;
      if (!isWanted(result)) continue;
      std::vector<size_t> devices;
      if (!strangers_.empty() && givenToStrangers_.insert(result.id)) devices = strangers_;
      if (const std::optional<size_t> partner = partners_[result.device]) devices.push_back(*partner);
      if (devices.empty()) continue;
      Case again = caseOf(*record);
      again.earlier->devices = std::move(devices);
      return again;
    }
    // Or a fault that was lost would look mended.
    if (request_.failedOnly && reader_.run().finished &&
        read_ < store::resultsWrittenTo(request_.folder, reader_.run()))
      throw std::runtime_error("cannot replay " + request_.folder + ": its results.jsonl was cut short");
    return std::nullopt;
  }

  uint64_t estimateSize() override {
    uint64_t count = 0;
    store::Reader reader(request_.folder, store::Reader::Programs::Leave);
    while (const std::optional<Record> record = reader.next()) count += isWanted(record->result) ? 1 : 0;
    return count;
  }

 private:
  bool isWanted(const Result& result) const {
    return (!request_.failedOnly || isDriverFault(result.outcome.verdict) ||
            (request_.warnings && result.outcome.verdict == Verdict::Warn)) &&
           request_.selection.matches(result.id) && request_.shard.has(result.id);
  }

  ReplayRequest request_;
  store::Reader reader_;
  std::vector<std::optional<size_t>> partners_;  // by recorded device
  std::vector<size_t> strangers_;
  uint64_t read_ = 0;
  store::DiskMap givenToStrangers_;
};

}  // namespace

Case caseOf(const Record& record) {
  const Result& result = record.result;
  const Trace& trace = result.outcome.trace;
  return {.id = result.id,
          .file = result.file,
          .program = record.program,
          .kernel = result.kernel,
          .launches = record.specs,
          .earlier = Case::Earlier{record.seed, trace.trials, trace.inputsHash,
                                   result.outcome.verdict != Verdict::Invalid},
          .settled = settledOutcomeOf(record)};
}

std::unique_ptr<CaseSource> openReplay(const ReplayRequest& request, const std::vector<Device>& devices) {
  return std::make_unique<Replay>(request, devices);
}

}  // namespace clv::source
