#include "runner/report/page/html.h"

#include <fmt/core.h>
#include <zlib.h>

#include <cstdlib>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <utility>

#include "reference/plan/directives.h"
#include "runner/base/json.h"
#include "runner/base/text.h"
#include "runner/model/wording.h"
#include "runner/report/claims.h"
#include "runner/report/escape.h"
#include "runner/store/figures.h"

namespace clv::report {

extern const char* const kPageText;  // CMake makes it of assets/

namespace {

constexpr size_t kBlockRows = 500, kBlockBytes = 256 << 10;
constexpr size_t kReasonLimit = 240, kSourceLimit = 256 << 10;
// As the details grow, they are first compressed, then kept only for faults, and at last left out.
constexpr uint64_t kPlainBytes = 2 << 20, kBytesForAll = 40 << 20, kBytesForFaults = 100 << 20;

// Makes each string in it fit to be shown, and returns their size.
size_t show(Json& json) {
  if (json.is_string()) {
    auto& text = json.get_ref<std::string&>();
    text = shownLines(text);
    return text.size();
  }
  size_t bytes = 0;
  if (json.is_structured()) {
    for (Json& element : json) bytes += show(element);
  }
  return bytes;
}

// An array that only ever holds text that is fit to be shown.
class ShownArray {
 public:
  void add(Json element) {
    bytes_ += show(element);
    json_.push_back(std::move(element));
  }
  size_t size() const { return json_.size(); }
  size_t bytes() const { return bytes_; }
  Json take() { return std::move(json_); }

 private:
  Json json_ = Json::array();
  size_t bytes_ = 0;
};

std::string scriptElement(std::string_view attribute, const Json& shown) {
  return fmt::format("<script {} type=\"application/json\">{}</script>\n", attribute,
                     scriptText(shown.dump()));
}

Json orNull(std::optional<double> number) { return number ? Json(*number) : Json(); }

Json jsonOf(const Facts& facts) {
  Json pairs = Json::array();
  for (const auto& [name, value] : facts) {
    if (!value.empty()) pairs.push_back(Json::array({name, value}));
  }
  return pairs;
}

Json jsonOf(const Accuracy& accuracy) {
  return {{"builtin", accuracy.builtin},
          {"type", accuracy.type},
          {"unit", accuracy.unit},
          {"worst", accuracy.worst},
          {"allowed", orNull(accuracy.allowed)},
          {"call", accuracy.worstCall},
          {"values", accuracy.values},
          {"excused", accuracy.excused},
          {"wrongNonFinite", accuracy.wrongNonFinite},
          {"wrongEdgeCases", accuracy.wrongEdgeCases}};
}

Json jsonOfSweep(const Outcome& outcome) {
  const SweepSummary& sweep = *outcome.sweep;
  Json bins = Json::array(), others = Json::array();
  for (const auto& [upTo, count] : sweep.histogram) bins.push_back(Json::array({orNull(upTo), count}));
  for (const auto& [kind, count, areWrong] : valuesBesideHistogram(outcome))
    others.push_back(Json::array({kind, count, areWrong}));
  return {{"exhaustive", sweep.exhaustive}, {"inputs", sweep.inputs}, {"violations", sweep.violations},
          {"input", sweep.worstInput},      {"bins", bins},           {"others", others}};
}

// What few results have. Null if there is nothing.
Json remarksOf(const Entry& entry) {
  const Outcome& outcome = entry.record.result.outcome;
  Json json;
  if (entry.failsTheJob) json["failsJob"] = true;
  if (entry.isNewFault) json["isNew"] = true;
  if (isPracticalPass(outcome)) json["isPractical"] = true;
  if (!outcome.hazards.empty()) json["hazards"] = kindsOfHazards(outcome);
  if (const std::optional<Diagnosis>& diagnosis = entry.record.diagnosis) {
    json["severity"] = nameOf(diagnosis->severity);
    json["rule"] = diagnosis->rule;
    json["builtins"] = diagnosis->builtins;
    json["group"] = groupOf(entry);
    if (diagnosis->recognition) json["recognition"] = "It " + describe(*diagnosis->recognition);
  }
  return json;
}

// Empty for a benchmark with no figure.
Json jsonOfBenchmark(const Result& result) {
  const std::optional<Timing>& timing = result.outcome.timing;
  if (!timing) return Json::array();
  return Json::array({timing->rate(), timing->unit,
                      store::figureText(result.id, *timing, store::UnitName::Leave),
                      store::spreadText(*timing), store::isGivenAsTime(result.id), timing->hostClock});
}

Json rowOf(const Entry& entry) {
  const Record& record = entry.record;
  const Outcome& outcome = record.result.outcome;
  const bool generated = record.program && record.program->generated;
  Json row = Json::array({record.result.id, record.result.device, static_cast<int>(outcome.verdict),
                          static_cast<int>(record.status), generated ? "" : record.result.file, entry.cause,
                          text::abridged(reasonOf(outcome), kReasonLimit), entry.claims, remarksOf(entry),
                          outcome.accuracy ? jsonOf(*outcome.accuracy) : Json(),
                          outcome.sweep ? jsonOfSweep(outcome) : Json(),
                          entry.isBenchmark ? jsonOfBenchmark(record.result) : Json()});
  // Most rows lack the figures.
  while (row.back().is_null()) row.erase(row.size() - 1);
  return row;
}

Json jsonOf(const store::Run& run, const std::string& folder) {
  Json devices = Json::array();
  std::set<std::string, decltype(&comesBefore)> allClaims(comesBefore);
  for (const Device& device : run.devices) {
    const std::vector<std::string> claims = claimsOf(device);
    allClaims.insert(claims.begin(), claims.end());
    devices.push_back({{"label", device.name},
                       {"driver", device.driver},
                       {"name", device.description.name},
                       {"facts", jsonOf(factsOf(device))},
                       {"claims", claims}});
  }
  const std::unique_ptr<char, void (*)(void*)> absolute(realpath(folder.c_str(), nullptr), std::free);
  return {{"scope", scopeOf(run)},
          {"limits", limitsOf(run.options)},
          {"hasBaseline", !run.options.baseline.empty()},
          {"folderWord", shellWord(absolute ? absolute.get() : folder)},
          {"notes", notesOf(run)},
          {"verdicts", kVerdictNames},
          {"statuses", kStatusNames},
          {"severities", kSeverityNames},
          {"claims", std::vector(allClaims.begin(), allClaims.end())},
          {"devices", devices}};
}

Facts factsOfTiming(const std::string& id, const Timing& timing) {
  return {{"Figure", store::figureText(id, timing, store::UnitName::Write) + " " + store::spreadText(timing)},
          {"Median sample", fmt::format("{:.0f} {} in {:.4g} s", timing.amount, timing.unit, timing.seconds)},
          {"Timed launch",
           timing.launchUnchecked ? "larger than the one that was judged, and unchecked" : timing.launch},
          {"Groups checked", timing.sampled > 0 ? fmt::format("{:.2g}%", 100 * timing.sampled) : ""},
          {"Samples", std::to_string(timing.samples)},
          {"Clock", timing.hostClock ? "the host's" : "the device's events"},
          {"Chain", timing.chain > 0 ? fmt::format("{} steps", timing.chain) : ""},
          {"Against half the chain",
           timing.growth > 0 ? fmt::format("{:.2f} times as long", timing.growth) : ""}};
}

// Empty for the usual one.
std::string routeText(const Record& record) {
  return record.program && record.program->route != Route::Source ? describeRoute(*record.program) : "";
}

Facts factsOfCase(const Record& record) {
  const Outcome& outcome = record.result.outcome;
  const std::string& options = outcome.details.options;
  Facts facts{{"File", record.result.file},
              {"Kernel", record.result.kernel},
              {"Route", routeText(record)},
              {"Seed", std::to_string(record.seed)},
              {"Build options",
               options.empty() && record.program ? text::join(record.program->options, " ") : options}};
  if (!outcome.measures) return facts;
  facts.emplace_back("Work-items", std::to_string(outcome.measures->workItems));
  facts.emplace_back("Blocks reached", fmt::format("{:.3g}%", 100 * outcome.measures->coverage));
  facts.emplace_back("Values pinned", fmt::format("{:.3g}%", 100 * outcome.measures->checked));
  if (outcome.measures->observed)
    facts.emplace_back("Operations observed", fmt::format("{:.3g}%", 100 * *outcome.measures->observed));
  if (const Measures& measures = *outcome.measures; measures.recordedLaunches > 0)
    facts.emplace_back("Recorded launches judged",
                       fmt::format("{} of {}", measures.judgedRecordedLaunches, measures.recordedLaunches));
  if (outcome.measures->sampled)
    facts.emplace_back("Groups checked in a large launch",
                       fmt::format("{:.2g}%", 100 * *outcome.measures->sampled));
  if (outcome.measures->practical)
    facts.emplace_back("Bounds", "practical ones, where the specification gives none");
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

// The rows are parsed when the page opens, and the rest when one of them is.
struct HtmlWriter::Block {
  ShownArray rows, cases, sources;
};

HtmlWriter::HtmlWriter(const store::Run& run, const std::string& folder)
    : file_(folder + "/index.html"), block_(std::make_unique<Block>()) {
  Json json = jsonOf(run, folder);
  show(json);
  file_.add(kPageText);
  file_.add(scriptElement(R"(id="run")", json));
}

HtmlWriter::~HtmlWriter() = default;

void HtmlWriter::add(const Entry& entry) {
  block_->rows.add(rowOf(entry));
  addDetails(entry);
  if (block_->rows.size() == kBlockRows || block_->cases.bytes() + block_->sources.bytes() > kBlockBytes)
    endBlock();
}

void HtmlWriter::addDetails(const Entry& entry) {
  const Record& record = entry.record;
  const Outcome& outcome = record.result.outcome;
  const Details& details = outcome.details;
  Json json{{"facts", jsonOf(factsOfCase(record))}};
  const auto addText = [&](const char* name, const std::string& text) {
    if (!text.empty()) json[name] = text;
  };
  if (outcome.timing) json["timing"] = jsonOf(factsOfTiming(record.result.id, *outcome.timing));
  addText("reason", reasonOf(outcome));
  addText("origin", originOf(outcome));
  for (const Hazard& hazard : outcome.hazards) json["hazards"].push_back(describe(hazard));
  for (const auto& [name, command] :
       {std::pair{"repeat", &entry.commands.repeat}, std::pair{"shrink", &entry.commands.shrink}}) {
    if (!command->before.empty()) json[name] = Json::array({command->before, command->after});
  }
  if (detailBytesWritten_ > (outcome.isFaultOrWarning() ? kBytesForFaults : kBytesForAll)) {
    json["omitted"] = true;
    return block_->cases.add(std::move(json));
  }
  addText("mismatches", text::join(mismatchesOf(outcome), "\n"));
  addText("launch", launchesOf(outcome));
  addText("diagnostic", details.diagnostic);
  addText("buildLog", details.buildLog);
  addText("stderr", details.standardError);
  // The log of a pass is not kept.
  if (outcome.trace.built && outcome.verdict != Verdict::Pass) json["built"] = true;
  if (const Program* program = record.program.get()) {
    if (const std::optional<std::string> place = sourcePlaces_.find(program->sourceHash)) {
      json["sourceAt"] = Json::parse(*place);
    } else {
      json["sourceAt"] = Json::array({blocksWritten_, block_->sources.size()});
      sourcePlaces_.insert(program->sourceHash, json["sourceAt"].dump());
      block_->sources.add(text::abridged(program->source, kSourceLimit));
    }
  }
  block_->cases.add(std::move(json));
}

void HtmlWriter::endBlock() {
  file_.add(scriptElement(R"(class="rows")", block_->rows.take()));
  const Json details{{"cases", block_->cases.take()}, {"sources", block_->sources.take()}};
  const std::string element = detailBytesWritten_ < kPlainBytes
                                  ? scriptElement(R"(class="details")", details)
                                  : R"(<script class="details" type="application/zlib">)" +
                                        base64(deflated(details.dump())) + "</script>\n";
  file_.add(element);
  detailBytesWritten_ += element.size();
  ++blocksWritten_;
  *block_ = {};
}

void HtmlWriter::finish() {
  if (block_->rows.size() > 0) endBlock();
  file_.add("</html>\n");
  file_.commit();
}

}  // namespace clv::report
