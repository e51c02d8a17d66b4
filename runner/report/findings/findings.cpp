#include "runner/report/findings/findings.h"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "runner/base/text.h"

namespace clv::report {

std::map<std::string, std::string> shippedResults();  // CMake makes it of results/

namespace {

constexpr const char* kDriversFile = "findings/drivers.toml";

using Node = toml::node_view<const toml::node>;

// Without the breaks and the indentation of a long text.
std::string lineAt(Node node) { return text::join(text::split(node.value_or(std::string()), " \n"), " "); }

template <class T>
std::vector<T> listAt(Node node) {
  std::vector<T> values;
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& element : *array) values.push_back(element.value<T>().value());
  }
  return values;
}

template <class Enum, size_t kCount>
Enum enumNamed(const std::array<std::string_view, kCount>& names, const std::string& name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw std::runtime_error("the findings have the unknown name `" + name + "`");
  return static_cast<Enum>(found - names.begin());
}

Signs signsAt(Node node) {
  Signs signs{.builtins = listAt<std::string>(node["builtins"]),
              .constructs = listAt<std::string>(node["constructs"]),
              .option = lineAt(node["option"]),
              .says = lineAt(node["says"]),
              .types = listAt<std::string>(node["types"]),
              .seen = listAt<double>(node["seen"])};
  for (const std::string& name : listAt<std::string>(node["symptoms"]))
    signs.symptoms.push_back(enumNamed<Symptom>(kSymptomNames, name));
  return signs;
}

DriverFinding findingOn(const std::string& driver, Node finding) {
  const Node own = finding["on"][driver];
  DriverFinding found{
      .driver = driver,
      .what = std::string(text::trimmed(lineAt(finding["what"]) + " " + lineAt(own["detail"]))),
      .rule = lineAt(finding["rule"]),
      .isWarning = lineAt(finding["verdict"]) == "warn",
      .severity = enumNamed<Severity>(kSeverityNames, lineAt(finding["severity"])),
      .cases = listAt<std::string>(finding["corpus"]),
      .signs = signsAt(own["signs"] ? own["signs"] : finding["signs"])};
  // An example is an id, or one without its kernel or its variant.
  for (const std::string& example : listAt<std::string>(own["examples"]))
    found.cases.insert(found.cases.end(), {example, example + "[/.]*"});
  return found;
}

}  // namespace

Findings Findings::parse(const std::map<std::string, std::string>& files) {
  Findings all;
  const toml::table drivers = toml::parse(files.at(kDriversFile), std::string_view(kDriversFile));
  for (const auto& [key, driver] : drivers) {
    const std::string name(key.str()), path = name + "/baseline.csv";
    std::istringstream lines(files.at(path));
    all.drivers[name] = {lineAt(Node(driver)["type"]), Baseline(lines, path)};
  }
  for (const auto& [path, content] : files) {
    if (!path.ends_with(".toml")) continue;
    const toml::table file = toml::parse(content, path);
    for (size_t i = 0; const Node finding = file["finding"][i]; ++i) {
      for (const auto& [name, driver] : all.drivers) {
        if (finding["on"][name]) all.findings.push_back(findingOn(name, finding));
      }
    }
  }
  return all;
}

const Findings& Findings::shipped() {
  static const Findings kShipped = parse(shippedResults());
  return kShipped;
}

}  // namespace clv::report
