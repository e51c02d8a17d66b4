#include "runner/report/findings/recognition.h"

#include <fnmatch.h>

#include <algorithm>
#include <cstring>
#include <functional>

#include "reference/numeric/format.h"
#include "runner/base/text.h"
#include "runner/judge/severity.h"
#include "runner/judge/suspects.h"

namespace clv::report {
namespace {

using frontend::Traits;

bool matchesAny(const std::vector<std::string>& globs, const std::string& name) {
  return std::ranges::any_of(
      globs, [&](const std::string& glob) { return fnmatch(glob.c_str(), name.c_str(), 0) == 0; });
}

// A fault that only one route shows has another cause than the same case's from source.
bool namesOnItsRoute(const std::vector<std::string>& globs, const std::string& id) {
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    return (glob == withoutRoute(glob)) == (id == withoutRoute(id)) && matchesAny({glob}, id);
  });
}

template <class T>
bool admits(const std::vector<T>& choices, const T& value) {
  return choices.empty() || std::ranges::count(choices, value) > 0;
}

bool hasSeenValue(const Signs& signs, const WrongValue& wrong) {
  if (signs.seen.empty()) return true;
  const double seen = isFloat(wrong.type) ? decode(formatOf(wrong.type), wrong.seen)
                      : isSignedInt(wrong.type)
                          ? static_cast<double>(signExtend(wrong.seen, bitsOf(wrong.type)))
                          : static_cast<double>(wrong.seen);
  // The findings write a float with the digits that a float needs.
  return std::ranges::any_of(signs.seen, [&](double value) {
    return seen == (wrong.type == Scalar::F32 ? static_cast<float>(value) : value);
  });
}

// Few faults give these, unless a builtin mishandles an edge case.
bool isPeculiar(const WrongValue& wrong) {
  using enum Symptom;
  return wrong.symptom == UnexpectedNan || wrong.symptom == MissingNan || wrong.symptom == SignOfZero;
}

bool hasTraitsOf(const Signs& signs, const Traits& traits, const Details& details) {
  const auto isNamed = [&](const std::string& builtin) { return matchesAny(signs.builtins, builtin); };
  const auto isPresent = [&](const std::string& glob) {
    return std::ranges::any_of(traits.constructs, [&](frontend::Construct each) {
      return matchesAny({glob}, std::string(frontend::kConstructNames[static_cast<size_t>(each)]));
    });
  };
  return (signs.builtins.empty() || std::ranges::any_of(traits.builtins, isNamed)) &&
         std::ranges::all_of(signs.constructs, isPresent) &&
         (signs.option.empty() || std::ranges::count(text::splitOptions(details.options), signs.option) > 0);
}

bool showsSigns(const DriverFinding& finding, const Outcome& outcome, const Traits& traits) {
  const Signs& signs = finding.signs;
  if (!hasTraitsOf(signs, traits, outcome.details)) return false;
  const WrongValues* wrong = outcome.because<WrongValues>();
  if (wrong == nullptr) {
    const std::string said = outcome.details.buildLog + "\n" + outcome.details.standardError;
    return !signs.says.empty() && said.find(signs.says) != std::string::npos;
  }
  const auto fits = [&](const WrongValue& each) {
    if (!wrong->hasBits && !(signs.types.empty() && signs.seen.empty())) return false;
    return admits(signs.symptoms, each.symptom) && admits(signs.types, std::string(nameOf(each.type))) &&
           hasSeenValue(signs, each);
  };
  if (signs.symptoms.empty() || !std::ranges::all_of(wrong->first, fits)) return false;
  if (signs.builtins.empty() || std::ranges::all_of(wrong->first, isPeculiar)) return true;
  // Something must show that the kernel has met the edge case. For a `warn`, the reference has seen to that.
  if (finding.severity == Severity::EdgeCase && !finding.isWarning && signs.seen.empty() &&
      signs.option.empty() && std::ranges::none_of(wrong->first, isPeculiar))
    return false;
  const std::optional<Origin>& origin = outcome.details.origin;
  const auto isNearMiss = [](const WrongValue& each) { return each.symptom == Symptom::NearMiss; };
  if (origin && matchesAny(signs.builtins, origin->builtin) && std::ranges::all_of(wrong->first, isNearMiss))
    return true;
  // Any miscompilation gives a wrong number, so the builtin must be all that there is to suspect.
  return judge::isSmall(traits) &&
         std::ranges::all_of(judge::suspectBuiltinsIn(traits),
                             [&](const std::string& builtin) { return matchesAny(signs.builtins, builtin); });
}

// A later version may get the same builtin wrong in quite another way.
bool contradicts(const Signs& signs, const Outcome& outcome) {
  const WrongValues* wrong = outcome.because<WrongValues>();
  if (wrong == nullptr || signs.builtins.empty() || signs.symptoms.empty()) return false;
  return std::ranges::none_of(wrong->first, [&](const WrongValue& each) {
    return admits(signs.symptoms, each.symptom) && (!wrong->hasBits || hasSeenValue(signs, each));
  });
}

bool isKinOf(const Device& device, const std::string& name, const KnownDriver& driver) {
  // One vendor's platforms for CPUs and for GPUs share no more than a name.
  const std::string& type = device.description.type;
  return familyOfDriver(name) == device.family() && (type.empty() || type == driver.type);
}

// The device's own version first, and then the others from the newest down.
std::vector<std::string> kinOf(const Device& device, const Findings& known) {
  std::vector<std::string> names;
  for (const auto& [name, driver] : known.drivers) {
    if (isKinOf(device, name, driver)) names.push_back(name);
  }
  std::sort(names.begin(), names.end(), [&](const std::string& a, const std::string& b) {
    if ((a == device.driver) != (b == device.driver)) return a == device.driver;
    return strverscmp(a.c_str(), b.c_str()) > 0;
  });
  return names;
}

// Null if several fit. One that asks for a build option says more than one that does not.
const DriverFinding* onlyOneOn(const std::string& driver, const Findings& known, const Outcome& outcome,
                               const std::function<bool(const DriverFinding&)>& fits) {
  std::vector<const DriverFinding*> found;
  for (const DriverFinding& each : known.findings) {
    if (each.driver == driver && each.isWarning != outcome.isFault() && fits(each)) found.push_back(&each);
  }
  const auto lacksOption = [](const DriverFinding* each) { return each->signs.option.empty(); };
  if (!std::ranges::all_of(found, lacksOption)) std::erase_if(found, lacksOption);
  return found.size() == 1 ? found.front() : nullptr;
}

void adopt(Diagnosis& diagnosis, const DriverFinding& finding, Recognition::By by, const Traits& traits) {
  // A finding has the severity of its worst symptom, which need not be this case's.
  const auto isOfValues = [](Severity each) { return each != Severity::Crash && each != Severity::Build; };
  if (isOfValues(diagnosis.severity) && isOfValues(finding.severity)) diagnosis.severity = finding.severity;
  diagnosis.rule = finding.rule;
  diagnosis.recognition = {by, finding.driver, finding.what};
  for (const std::string& builtin : traits.builtins) {
    if (matchesAny(finding.signs.builtins, builtin)) diagnosis.builtins.insert(builtin);
  }
}

}  // namespace

Diagnosis diagnosisOf(const Record& record, const Traits& traits, const Device& device,
                      const Findings& known) {
  const Outcome& outcome = record.result.outcome;
  // A fault that shows from source is likely to show on the other routes too.
  const std::string &id = record.result.id, fromSource = withoutRoute(id);
  Diagnosis diagnosis = judge::diagnosisOf(record, traits);
  for (const std::string& driver : kinOf(device, known)) {
    const Baseline& baseline = known.drivers.at(driver).baseline;
    const std::string& listedId =
        baseline.expects(fromSource, statusOf(outcome)) || !baseline.lists(id) ? fromSource : id;
    const bool isListed = outcome.isFault() && baseline.expects(listedId, statusOf(outcome));
    bool isContradicted = false;
    const auto namesCase = [&](const DriverFinding& each) {
      if (!(isListed || each.isWarning) || !namesOnItsRoute(each.cases, listedId)) return false;
      isContradicted = contradicts(each.signs, outcome);
      return !isContradicted;
    };
    const auto hasSigns = [&](const DriverFinding& each) { return showsSigns(each, outcome, traits); };
    if (const DriverFinding* named = onlyOneOn(driver, known, outcome, namesCase)) {
      adopt(diagnosis, *named, Recognition::By::Case, traits);
    } else if (const DriverFinding* alike = onlyOneOn(driver, known, outcome, hasSigns)) {
      adopt(diagnosis, *alike, Recognition::By::Signs, traits);
    } else if (isListed && !isContradicted) {
      diagnosis.recognition = {Recognition::By::Case, driver};
    }
    if (diagnosis.recognition) break;
  }
  return diagnosis;
}

}  // namespace clv::report
