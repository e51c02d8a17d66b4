#include "runner/report/page/html.h"

#include <fmt/core.h>
#include <zlib.h>

#include <cstdlib>
#include <memory>
#include <stdexcept>

#include "reference/plan/directives.h"
#include "runner/base/text.h"
#include "runner/model/wording.h"
#include "runner/report/escape.h"
#include "runner/store/figures.h"

namespace clv::report {

extern const char* const kPageText;  // CMake makes it of assets/

namespace {

constexpr size_t kBlockRows = 500, kBlockBytes = 256 << 10;
constexpr size_t kReasonLimit = 240, kSourceLimit = 256 << 10;
// As the details grow, they are first compressed, then kept only for faults, and at last left out.
constexpr uint64_t kPlainBytes = 2 << 20, kBytesForAll = 40 << 20, kBytesForFaults = 100 << 20;

void append(std::string& elements, const std::string& element) {
  if (!elements.empty()) elements += ",\n";
  elements += element;
}

template <class Texts>
std::string jsonArray(const Texts& texts) {
  std::string elements;
  for (const auto& text : texts) append(elements, jsonString(text));
  return "[" + elements + "]";
}

std::string jsonOf(const Facts& facts) {
  std::string elements;
  for (const auto& [name, value] : facts) {
    if (!value.empty()) append(elements, "[" + jsonString(name) + "," + jsonString(value) + "]");
  }
  return "[" + elements + "]";
}

std::string jsonOf(const Accuracy& accuracy) {
  return fmt::format(R"({{"builtin":{},"type":{},"unit":{},"worst":{},"allowed":{},"call":{},"values":{},)"
                     R"("excused":{},"wrongNonFinite":{},"wrongEdgeCases":{}}})",
                     jsonString(accuracy.builtin), jsonString(accuracy.type), jsonString(accuracy.unit),
                     accuracy.worst, accuracy.allowed ? fmt::format("{}", *accuracy.allowed) : "null",
                     jsonString(accuracy.worstCall), accuracy.values, accuracy.excused,
                     accuracy.wrongNonFinite, accuracy.wrongEdgeCases);
}

std::string jsonOf(const SweepSummary& sweep) {
  std::string bins;
  for (const auto& [upTo, count] : sweep.histogram)
    append(bins, fmt::format("[{},{}]", upTo ? fmt::format("{}", *upTo) : "null", count));
  return fmt::format(
      R"({{"exhaustive":{},"inputs":{},"violations":{},"undefinedValues":{},"input":{},"bins":[{}]}})",
      sweep.exhaustive, sweep.inputs, sweep.violations, sweep.undefined, jsonArray(sweep.worstInput), bins);
}

// Empty for a benchmark with no figure.
std::string jsonOfBenchmark(const Result& result) {
  const std::optional<Timing>& timing = result.outcome.timing;
  if (!timing) return "[]";
  return fmt::format("[{:.6g},{},{},{},{:d},{:d}]", timing->rate(), jsonString(timing->unit),
                     jsonString(store::figureText(result.id, *timing, store::UnitName::Leave)),
                     jsonString(store::spreadText(*timing)), store::isGivenAsTime(result.id),
                     timing->hostClock);
}

// The last elements of a row, which most rows lack.
std::string figuresOf(const Entry& entry) {
  const Outcome& outcome = entry.record.result.outcome;
  std::vector<std::string> figures{outcome.accuracy ? jsonOf(*outcome.accuracy) : "null",
                                   outcome.sweep ? jsonOf(*outcome.sweep) : "null",
                                   entry.isBenchmark ? jsonOfBenchmark(entry.record.result) : "null"};
  while (!figures.empty() && figures.back() == "null") figures.pop_back();
  std::string elements;
  for (const std::string& figure : figures) elements += "," + figure;
  return elements;
}

std::string jsonOf(const store::Run& run, const std::string& folder) {
  std::string devices;
  for (const Device& device : run.devices) {
    append(devices, fmt::format(R"({{"label":{},"driver":{},"name":{},"facts":{},"features":{}}})",
                                jsonString(device.name), jsonString(device.driver),
                                jsonString(device.description.name), jsonOf(factsOf(device)),
                                jsonArray(device.description.profile.features)));
  }
  const std::unique_ptr<char, void (*)(void*)> absolute(realpath(folder.c_str(), nullptr), std::free);
  return fmt::format(
      R"({{"scope":{},"folderWord":{},"notes":{},"verdicts":{},"statuses":{},"devices":[{}]}})",
      jsonString(scopeOf(run)), jsonString(shellWord(absolute ? absolute.get() : folder)),
      jsonArray(notesOf(run)), jsonArray(kVerdictNames), jsonArray(kStatusNames), devices);
}

Facts factsOfTiming(const std::string& id, const Timing& timing) {
  return {{"Figure", store::figureText(id, timing, store::UnitName::Write) + " " + store::spreadText(timing)},
          {"Median sample", fmt::format("{:.0f} {} in {:.4g} s", timing.amount, timing.unit, timing.seconds)},
          {"Timed launch",
           timing.launchUnchecked ? "larger than the one that was judged, and unchecked" : timing.launch},
          {"Samples", std::to_string(timing.samples)},
          {"Clock", timing.hostClock ? "the host's" : "the device's events"},
          {"Chain", timing.chain > 0 ? fmt::format("{} steps", timing.chain) : ""},
          {"Against half the chain",
           timing.growth > 0 ? fmt::format("{:.2f} times as long", timing.growth) : ""}};
}

Facts factsOfCase(const Record& record) {
  const Outcome& outcome = record.result.outcome;
  const std::string& options = outcome.details.options;
  Facts facts{{"File", record.result.file},
              {"Kernel", record.result.kernel},
              {"Seed", std::to_string(record.seed)},
              {"Build options",
               options.empty() && record.program ? text::join(record.program->options, " ") : options}};
  if (!outcome.measures) return facts;
  facts.emplace_back("Work-items", std::to_string(outcome.measures->workItems));
  facts.emplace_back("Blocks reached", fmt::format("{:.3g}%", 100 * outcome.measures->coverage));
  facts.emplace_back("Values pinned", fmt::format("{:.3g}%", 100 * outcome.measures->checked));
  return facts;
}

std::string deflated(const std::string& bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                bytes.size(), Z_DEFAULT_COMPRESSION) != Z_OK) {
    throw std::runtime_error("cannot compress the report's details");
  }
  packed.resize(size);
  return packed;
}

// Without padding, which atob() does not need.
std::string base64(const std::string& bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  uint32_t pending = 0;
  int bits = 0;
  for (const unsigned char byte : bytes) {
    pending = pending << 8 | byte;
    for (bits += 8; bits >= 6; bits -= 6) text += kDigits[pending >> (bits - 6) & 63];
  }
  if (bits > 0) text += kDigits[pending << (6 - bits) & 63];
  return text;
}

// The one in question, or else all.
std::string launchesOf(const Outcome& outcome) {
  if (outcome.details.launch) return formatSpec(*outcome.details.launch);
  std::vector<std::string> launches;
  launches.reserve(outcome.trace.trials.size());
  for (const LaunchSpec& trial : outcome.trace.trials) launches.push_back(formatSpec(trial));
  return text::join(launches, "\n");
}

}  // namespace

HtmlWriter::HtmlWriter(const store::Run& run, const std::string& folder)
    : run_(run), file_(folder + "/index.html") {
  file_.add(kPageText);
  file_.add(R"(<script id="run" type="application/json">)" + jsonOf(run, folder) + "</script>\n");
}

void HtmlWriter::add(const Entry& entry) {
  const Record& record = entry.record;
  const Outcome& outcome = record.result.outcome;
  const bool generated = record.program && record.program->generated;
  append(block_.rows,
         fmt::format("[{},{},{},{},{},{},{},{}{}]", jsonString(record.result.id), record.result.device,
                     static_cast<int>(outcome.verdict), static_cast<int>(record.status),
                     failsTheJob(record.status) ? 1 : 0, jsonString(generated ? "" : record.result.file),
                     jsonString(entry.cause), jsonString(text::abridged(reasonOf(outcome), kReasonLimit)),
                     figuresOf(entry)));
  append(block_.cases, detailsOf(record));
  if (++block_.rowCount == kBlockRows || block_.cases.size() + block_.sources.size() > kBlockBytes)
    endBlock();
}

std::string HtmlWriter::detailsOf(const Record& record) {
  const Outcome& outcome = record.result.outcome;
  const Details& details = outcome.details;
  std::string json = R"({"facts":)" + jsonOf(factsOfCase(record));
  const auto addText = [&](const char* name, const std::string& text) {
    if (!text.empty()) json += fmt::format(R"(,"{}":{})", name, jsonString(text));
  };
  if (outcome.timing) json += R"(,"timing":)" + jsonOf(factsOfTiming(record.result.id, *outcome.timing));
  addText("reason", reasonOf(outcome));
  addText("command", rerunArguments(run_, record));
  if (detailBytesWritten_ > (isDriverFault(outcome.verdict) ? kBytesForFaults : kBytesForAll))
    return json + R"(,"omitted":true})";
  addText("mismatches", text::join(mismatchesOf(outcome), "\n"));
  addText("launch", launchesOf(outcome));
  addText("diagnostic", details.diagnostic);
  addText("buildLog", details.buildLog);
  addText("stderr", details.standardError);
  // The log of a pass is not kept.
  if (outcome.trace.built && outcome.verdict != Verdict::Pass) json += R"(,"built":true)";
  if (record.program) json += R"(,"sourceAt":)" + placeOfSource(*record.program);
  return json + "}";
}

std::string HtmlWriter::placeOfSource(const Program& program) {
  if (std::optional<std::string> place = sourcePlaces_.find(program.sourceHash)) return *place;
  std::string place = fmt::format("[{},{}]", blocksWritten_, block_.sourceCount++);
  sourcePlaces_.insert(program.sourceHash, place);
  append(block_.sources, jsonString(text::abridged(program.source, kSourceLimit)));
  return place;
}

void HtmlWriter::endBlock() {
  file_.add(R"(<script class="rows" type="application/json">[)" + block_.rows + "]</script>\n");
  std::string details = R"({"cases":[)" + block_.cases + R"(],"sources":[)" + block_.sources + "]}";
  const bool plain = detailBytesWritten_ < kPlainBytes;
  if (!plain) details = base64(deflated(details));
  file_.add(
      fmt::format(R"(<script class="details" type="{}">)", plain ? "application/json" : "application/zlib"));
  file_.add(details);
  file_.add("</script>\n");
  detailBytesWritten_ += details.size();
  ++blocksWritten_;
  block_ = {};
}

void HtmlWriter::finish() {
  if (block_.rowCount > 0) endBlock();
  file_.add("</html>\n");
  file_.commit();
}

}  // namespace clv::report
