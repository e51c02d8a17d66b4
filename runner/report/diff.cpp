#include "runner/report/diff.h"

#include <algorithm>
#include <array>
#include <map>

#include "runner/base/text.h"
#include "runner/model/wording.h"
#include "runner/report/speed_diff.h"
#include "runner/store/disk_map.h"
#include "runner/store/figures.h"
#include "runner/store/pairing.h"
#include "runner/store/reader.h"

namespace clv::report {
namespace {

enum class Change : uint8_t {
  Regressed,
  LostFigure,
  Slower,
  NewFault,
  Fixed,
  Faster,
  Other,
  Added,
  Gone,
  NotCompared,
  Bytes,
  BuildsInvalid
};

constexpr bool isRegression(size_t change) { return change <= static_cast<size_t>(Change::Slower); }

Change changeOf(SpeedChange::Kind kind) {
  if (kind == SpeedChange::Kind::NotCompared) return Change::NotCompared;
  return kind == SpeedChange::Kind::Slower ? Change::Slower : Change::Faster;
}

constexpr std::array<const char*, 12> kHeadings{
    "Regressions: passed before, and not now",
    "Regressions: had a figure before, and not now",
    "Regressions: slower, beyond the noise",
    "Other new faults",
    "Now passing",
    "Faster, beyond the noise",
    "Other changes of verdict",
    "New cases",
    "Cases that are gone, and did not pass",
    "Figures that cannot be compared",
    "For information: the output bytes changed, and are still allowed",
    "For information: invalid kernels that the driver builds"};

constexpr size_t kQuotedReasonLimit = 200;

// What is compared of a case, as a DiskMap's value.
struct Earlier {
  Verdict verdict;
  bool refused;
  std::string inputsHash, outputsHash;

  static std::string encode(const Outcome& outcome) {
    return std::string{static_cast<char>(outcome.verdict), outcome.trace.built == false ? 'r' : '-'} +
           outcome.trace.inputsHash + " " + outcome.trace.outputsHash;
  }

  static Earlier decode(std::string_view bytes) {
    const size_t space = bytes.find(' ', 2);
    return {static_cast<Verdict>(bytes[0]), bytes[1] == 'r', std::string(bytes.substr(2, space - 2)),
            std::string(bytes.substr(space + 1))};
  }
};

// A pair of devices, or one that only one of the runs has.
struct Section {
  std::string title;
  std::array<uint64_t, kHeadings.size()> counts{};
  uint64_t unchanged = 0, otherInputs = 0;
  SpeedDiff speeds;
  std::string hardwareWarning, variableChanges;
  std::vector<std::string> speedTotals;
};

class Diff {
 public:
  Diff(const std::string& oldFolder, const std::string& newFolder)
      : old_(oldFolder, store::Reader::Programs::Leave), new_(newFolder, store::Reader::Programs::Leave) {
    makeSections();
    uint64_t results = 0;
    for (; const std::optional<Record> record = old_.next(); ++results) {
      const Result& result = record->result;
      before_.insert(keyOf(result.device, result.id), Earlier::encode(result.outcome));
      if (result.outcome.timing)
        timingsBefore_.emplace(keyOf(result.device, result.id), *result.outcome.timing);
    }
    // What the new run has lost shows as vanished, but this would hide a regression.
    if (old_.run().finished && results < store::resultsWrittenTo(oldFolder, old_.run()))
      throw std::runtime_error("the results.jsonl of " + oldFolder + " was cut short");
    while (const std::optional<Record> record = new_.next())
      compare(sectionOfNew_[record->result.device], record->result);
    before_.forEach([&](std::string_view key, std::string_view value) {
      if (seen_.find(key)) return;
      const Verdict verdict = Earlier::decode(value).verdict;
      const Change lesser = timingsBefore_.contains(std::string(key)) ? Change::LostFigure : Change::Gone;
      note(std::stoul(std::string(key)), verdict == Verdict::Pass ? Change::Regressed : lesser,
           std::string(key.substr(key.find(' ') + 1)), std::string(nameOf(verdict)) + " -> vanished");
    });
    for (size_t section = 0; section < sections_.size(); ++section) {
      SpeedFindings found = sections_[section].speeds.findings();
      for (const SpeedChange& change : found.changes)
        note(section, changeOf(change.kind), change.id, change.text);
      sections_[section].speedTotals = std::move(found.totals);
    }
  }

  uint64_t write(uint64_t linesShown, std::ostream& out) const {
    for (const auto& [reader, name] : {std::pair(&old_, "old"), std::pair(&new_, "new")}) {
      if (!reader->run().finished) out << "The " << name << " run is not finished.\n\n";
    }
    uint64_t regressions = 0;
    for (size_t index = 0; index < sections_.size(); ++index) {
      writeSection(index, linesShown, out);
      for (size_t change = 0; isRegression(change); ++change) regressions += sections_[index].counts[change];
    }
    return regressions;
  }

 private:
  static std::string keyOf(size_t section, const std::string& rest) {
    return std::to_string(section) + " " + rest;
  }

  // An old device's section has its index.
  void makeSections() {
    const std::vector<Device>&before = old_.run().devices, &after = new_.run().devices;
    const std::vector<std::optional<size_t>> partners = store::pairDevices(before, after);
    for (size_t i = 0; i < before.size(); ++i) {
      std::string title = before[i].name;
      if (!partners[i]) {
        title += ", only in the old run";
      } else if (const Device& partner = after[*partners[i]]; partner.name != title) {
        title += " -> " + partner.name;
      } else if (partner.description.driverVersion != before[i].description.driverVersion) {
        title +=
            ", version " + before[i].description.driverVersion + " -> " + partner.description.driverVersion;
      }
      sections_.push_back({title});
      if (!partners[i]) continue;
      sections_[i].hardwareWarning = warningAboutHardware(old_.run(), i, new_.run(), *partners[i]);
      sections_[i].variableChanges = changesOfVariables(before[i], after[*partners[i]]);
    }
    for (size_t j = 0; j < after.size(); ++j) {
      const auto partner = std::find(partners.begin(), partners.end(), j);
      sectionOfNew_.push_back(partner != partners.end() ? partner - partners.begin() : sections_.size());
      if (partner == partners.end()) sections_.push_back({after[j].name + ", only in the new run"});
    }
  }

  void compare(size_t section, const Result& result) {
    const Outcome& now = result.outcome;
    const std::string key = keyOf(section, result.id);
    if (!seen_.insert(key)) return;
    const std::optional<std::string> found = before_.find(key);
    const std::optional<Earlier> was = found ? std::optional(Earlier::decode(*found)) : std::nullopt;
    const std::string reason =
        reasonOf(now).empty() ? "" : ": " + text::abridged(reasonOf(now), kQuotedReasonLimit);
    const auto timed = timingsBefore_.find(key);
    const bool wasTimed = timed != timingsBefore_.end(), lostFigure = wasTimed && !now.timing;
    if (wasTimed && now.timing) sections_[section].speeds.add(result.id, timed->second, *now.timing);
    if (now.verdict == Verdict::Invalid && now.trace.built == true && !store::isBenchmark(new_.run(), result))
      note(section, Change::BuildsInvalid, result.id,
           (was && was->refused ? "refused before" : "built") + reason);
    if (was && was->verdict == now.verdict && !lostFigure) return compareOutputs(section, *was, result);

    Change change = was ? Change::Other : Change::Added;
    if (was && now.verdict == Verdict::Pass) change = Change::Fixed;
    if (isDriverFault(now.verdict) && !(was && isDriverFault(was->verdict))) change = Change::NewFault;
    if (lostFigure) change = Change::LostFigure;
    if (was && was->verdict == Verdict::Pass && now.verdict != Verdict::Pass) change = Change::Regressed;
    const std::string from = was ? std::string(nameOf(was->verdict)) + " -> " : "";
    note(section, change, result.id, from + std::string(nameOf(now.verdict)) + reason);
  }

  void compareOutputs(size_t section, const Earlier& was, const Result& result) {
    const Trace& now = result.outcome.trace;
    ++sections_[section].unchanged;
    // A benchmark's launch is fitted to the device's speed, so its bytes say nothing.
    if (store::isBenchmark(new_.run(), result)) return;
    if (was.outputsHash.empty() || now.outputsHash.empty()) return;
    if (was.inputsHash != now.inputsHash) {
      ++sections_[section].otherInputs;
    } else if (was.outputsHash != now.outputsHash) {
      note(section, Change::Bytes, result.id, std::string(nameOf(was.verdict)));
    }
  }

  void note(size_t section, Change change, const std::string& id, const std::string& what) {
    ++sections_[section].counts[static_cast<size_t>(change)];
    lines_.insert(keyOf(section, static_cast<char>(change) + id), text::printableLine(id + ": " + what));
  }

  void writeSection(size_t index, uint64_t linesShown, std::ostream& out) const {
    const Section& section = sections_[index];
    out << text::printableLine(section.title) << '\n';
    if (!section.variableChanges.empty())
      out << "  The driver's variables differ: " << text::printableLine(section.variableChanges) << '\n';
    if (!section.speedTotals.empty() && !section.hardwareWarning.empty())
      out << "  " << text::printableLine(section.hardwareWarning) << '\n';
    const std::string prefix = keyOf(index, "");
    std::array<uint64_t, kHeadings.size()> passed{};
    lines_.forEach([&](std::string_view key, std::string_view line) {
      if (!key.starts_with(prefix)) return;
      const size_t change = static_cast<unsigned char>(key[prefix.size()]);
      const uint64_t count = section.counts[change], place = passed[change]++;
      if (place == 0) out << "  " << kHeadings[change] << " (" << count << ")\n";
      if (place < linesShown || isRegression(change)) {
        out << "    " << line << '\n';
      } else if (place == linesShown) {
        out << "    ... and " << count - place << " more; --all lists them\n";
      }
    });
    out << "  Cases with the same verdict: " << section.unchanged << '\n';
    if (section.otherInputs > 0)
      out << "  Of those, with other inputs, so that their bytes were not compared: " << section.otherInputs
          << '\n';
    for (const std::string& line : section.speedTotals) out << "  " << line << '\n';
    out << '\n';
  }

  store::Reader old_, new_;
  std::vector<Section> sections_;
  std::vector<size_t> sectionOfNew_;
  store::DiskMap before_, seen_, lines_;
  std::map<std::string, Timing> timingsBefore_;  // with the keys of before_
};

}  // namespace

uint64_t writeDiff(const std::string& oldFolder, const std::string& newFolder, uint64_t linesShown,
                   std::ostream& out) {
  return Diff(oldFolder, newFolder).write(linesShown, out);
}

}  // namespace clv::report
