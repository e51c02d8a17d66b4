#include "runner/store/typed_fields.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <string_view>

namespace clv::store {
namespace {

template <size_t kCount>
using Names = std::array<std::string_view, kCount>;

constexpr Names<7> kPhases{"none", "build", "create-kernel", "launch", "timed-launch", "transfer", "reload"};
constexpr Names<std::variant_size_v<Why>> kKinds{"none",    "wrong-values", "death",   "overrun",
                                                 "refusal", "lack",         "finding", "left-out"};
constexpr Names<3> kLimits{"cpu-seconds", "waiting-seconds", "mebibytes"};
constexpr Names<21> kExcuses{"lacks-resources", "not-portable",     "needs-memory",    "large-program",
                             "large-launch",    "long-chain",       "unjudged-launch", "device-unavailable",
                             "killed",          "lost-connection",  "tight-limit",     "other-launches",
                             "no-time-to-wait", "no-time-to-retry", "contested",       "unmodelled",
                             "optimisable",     "practical",        "sampled-launch",  "built-earlier",
                             "mistranslated"};

template <class Enum, size_t kCount>
std::string_view nameIn(const Names<kCount>& names, Enum value) {
  return names.at(static_cast<size_t>(value));
}

// A later version may add names.
template <class Enum, size_t kCount>
std::optional<Enum> valueIn(const Names<kCount>& names, const std::string& name) {
  const auto found = std::find(names.begin(), names.end(), name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

std::optional<Scalar> scalarCalled(std::string_view name) {
  for (auto type = Scalar::Bool; type <= Scalar::F64;
       type = static_cast<Scalar>(static_cast<int>(type) + 1)) {
    if (nameOf(type) == name) return type;
  }
  return std::nullopt;
}

bool isNumber(const WrongValue& wrong) {
  return wrong.symptom != Symptom::PrintedText && wrong.symptom != Symptom::LostInTransfer;
}

// As text, since JSON's readers round large integers.
std::string hexOf(uint64_t bits) {
  std::array<char, 16> digits{};
  return "0x" + std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), bits, 16).ptr);
}

void put(Json& json, const WrongValues& wrong) {
  json["count"] = wrong.count;
  Json& symptoms = json["symptoms"] = Json::array();
  for (const WrongValue& each : wrong.first) symptoms.push_back(nameIn(kSymptomNames, each.symptom));
  if (!wrong.hasBits || !std::ranges::all_of(wrong.first, isNumber)) return;
  for (const WrongValue& each : wrong.first) {
    json["types"].push_back(nameOf(each.type));
    json["seen"].push_back(hexOf(each.seen));
  }
}

void get(const Json& json, WrongValues& wrong) {
  wrong.count = json.at("count");
  for (const Json& name : json.at("symptoms"))
    wrong.first.push_back({valueIn<Symptom>(kSymptomNames, name).value_or(Symptom::OtherValue)});
  if (wrong.first.empty()) wrong.first.emplace_back();
  const std::vector<std::string> none, types = json.value("types", none), seen = json.value("seen", none);
  wrong.hasBits = types.size() == wrong.first.size() && seen.size() == wrong.first.size();
  for (size_t i = 0; wrong.hasBits && i < types.size(); ++i) {
    const std::optional<Scalar> type = scalarCalled(types[i]);
    wrong.hasBits = type.has_value();
    wrong.first[i].type = type.value_or(Scalar::U8);
    wrong.first[i].seen = std::strtoull(seen[i].c_str(), nullptr, 16);
  }
}

void put(Json& json, const Death& death) {
  death.signal != 0 ? json["signal"] = death.signal : json["exit_status"] = death.exitStatus;
}

void get(const Json& json, Death& death) {
  take(json, "signal", death.signal);
  take(json, "exit_status", death.exitStatus);
}

void put(Json& json, const Overrun& overrun) {
  json["limit"] = nameIn(kLimits, overrun.limit);
  json["amount"] = overrun.amount;
}

void get(const Json& json, Overrun& overrun) {
  overrun.limit = valueIn<Overrun::Limit>(kLimits, json.at("limit")).value_or(overrun.limit);
  overrun.amount = json.at("amount");
}

void put(Json& json, const Refusal& refusal) {
  json["call"] = refusal.call;
  json["error"] = refusal.error;
  if (!refusal.message.empty()) json["message"] = refusal.message.substr(0, kReasonLimit);
}

void get(const Json& json, Refusal& refusal) {
  refusal.call = json.at("call");
  refusal.error = json.at("error");
  take(json, "message", refusal.message);
}

void put(Json& json, const Lack& lack) { json["feature"] = lack.feature; }
void get(const Json& json, Lack& lack) { lack.feature = json.at("feature"); }

// Its text is the reason in results.jsonl.
void put(Json& json, const Finding& finding) {
  if (!finding.heading.empty()) json["heading"] = finding.heading.substr(0, kReasonLimit);
}

void get(const Json& json, Finding& finding) { take(json, "heading", finding.heading); }

template <class Kind>
  requires std::is_empty_v<Kind>
void put(Json& /*json*/, Kind /*kind*/) {}

template <class Kind>
  requires std::is_empty_v<Kind>
void get(const Json& /*json*/, Kind& /*kind*/) {}

Json jsonOf(const frontend::Traits& traits) {
  Json constructs = Json::array();
  for (const frontend::Construct each : traits.constructs)
    constructs.push_back(nameIn(frontend::kConstructNames, each));
  return {{"builtins", traits.builtins}, {"constructs", constructs}, {"statements", traits.statements}};
}

frontend::Traits traitsIn(const Json& json) {
  frontend::Traits traits;
  take(json, "builtins", traits.builtins);
  take(json, "statements", traits.statements);
  for (const Json& name : json.value("constructs", Json::array())) {
    if (const auto known = valueIn<frontend::Construct>(frontend::kConstructNames, name))
      traits.constructs.insert(*known);
  }
  return traits;
}

Json jsonOf(const Origin& origin) {
  Json json{{"work_item", origin.workItem},
            {"line", origin.line},
            {"inputs", Json::array()},
            {"input_count", origin.inputCount}};
  if (!origin.kernel.empty()) json["kernel"] = origin.kernel;
  for (const Origin::Input& input : origin.inputs)
    json["inputs"].push_back({{"name", input.name}, {"value", input.value}});
  if (!origin.operation.empty())
    json.update({{"operation", origin.operation}, {"operation_line", origin.operationLine}});
  if (!origin.builtin.empty()) json["builtin"] = origin.builtin;
  if (origin.error) json.update({{"ulps", origin.error->ulps}, {"allowed_ulps", origin.error->allowedUlps}});
  return json;
}

Origin originIn(const Json& json) {
  Origin origin;
  take(json, "kernel", origin.kernel);
  take(json, "work_item", origin.workItem);
  take(json, "line", origin.line);
  for (const Json& input : json.value("inputs", Json::array()))
    origin.inputs.push_back({input.at("name"), input.at("value")});
  take(json, "input_count", origin.inputCount);
  take(json, "operation", origin.operation);
  take(json, "builtin", origin.builtin);
  take(json, "operation_line", origin.operationLine);
  if (json.contains("ulps")) origin.error = {json.at("ulps"), json.at("allowed_ulps")};
  return origin;
}

template <size_t... kIndices>
Why blankOfKind(size_t index, std::index_sequence<kIndices...> /*all*/) {
  return std::array{Why(std::in_place_index<kIndices>)...}.at(index);
}

}  // namespace

std::optional<Verdict> verdictNamed(std::string_view name) {
  return valueIn<Verdict>(kVerdictNames, std::string(name));
}

void putTypedFields(Json& line, const Outcome& outcome) {
  if (outcome.phase != Phase::None) line["phase"] = nameIn(kPhases, outcome.phase);
  Json& why = line["why"];
  why["kind"] = nameIn(kKinds, outcome.why.index());
  std::visit([&](const auto& grounds) { put(why, grounds); }, outcome.why);
  for (const auto& [kind, detail] : outcome.excuses) {
    Json& excuse = line["excuses"].emplace_back();
    excuse["kind"] = nameIn(kExcuses, kind);
    if (!detail.empty()) excuse["detail"] = detail.substr(0, kReasonLimit);
  }
  if (outcome.details.traits) line["traits"] = jsonOf(*outcome.details.traits);
  if (outcome.details.origin) line["origin"] = jsonOf(*outcome.details.origin);
}

bool takeTypedFields(const Json& line, Outcome& outcome) {
  if (const auto traits = line.find("traits"); traits != line.end())
    outcome.details.traits = traitsIn(*traits);
  if (const auto origin = line.find("origin"); origin != line.end())
    outcome.details.origin = originIn(*origin);
  const auto why = line.find("why");
  const std::optional<size_t> kind =
      why == line.end() ? std::nullopt : valueIn<size_t>(kKinds, why->at("kind"));
  if (!kind) return false;
  outcome.why = blankOfKind(*kind, std::make_index_sequence<kKinds.size()>());
  std::visit([&](auto& grounds) { get(*why, grounds); }, outcome.why);
  outcome.phase = valueIn<Phase>(kPhases, line.value("phase", "")).value_or(Phase::None);
  for (const Json& excuse : line.value("excuses", Json::array())) {
    if (const auto known = valueIn<Excuse::Kind>(kExcuses, excuse.at("kind")))
      outcome.excuses.push_back({*known, excuse.value("detail", "")});
  }
  return true;
}

}  // namespace clv::store
