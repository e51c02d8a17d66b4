#include "runner/source/templates/tool/coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "reference/builtins/builtin.h"
#include "reference/builtins/collective.h"
#include "reference/frontend/lowered_builtins.h"
#include "runner/source/templates/variables.h"

namespace clv::templates {
namespace {

constexpr const char* kIntroduction = R"(# Builtins

The reference knows these builtins, and the corpus has cases for each. Accuracy is that of the full profile.
In a name, `N` stands for each width and `[_rt*]` for each rounding. The half and double overloads need
`cl_khr_fp16` and `cl_khr_fp64`. `clverdict-corpus coverage corpus/templates/*` writes this page.
)";

struct Coverage {
  std::string section;
  std::string name;
  std::string needs;
  std::string accuracy;  // empty for a builtin that the front end turns into instructions
  size_t cases = 0;
};

std::string needsOf(const std::string& extension, int version) {
  std::string text = extension.empty() ? "" : "`" + extension + "`";
  if (version > 120) text += text.empty() ? "2.0" : ", 2.0";
  return text;
}

// "3 ulp", or "half: 2 ulp; float, double: 3 ulp".
std::string accuracyOf(const builtins::Builtin& builtin, const std::vector<builtins::Signature>& signatures) {
  if (!builtin.accuracy) return "exact";
  std::vector<std::pair<std::string, std::string>> bounds;
  for (const Scalar type : {Scalar::F16, Scalar::F32, Scalar::F64}) {
    const bool applies = std::any_of(signatures.begin(), signatures.end(), [&](const auto& signature) {
      return (isFloat(signature.result.scalar) ? signature.result : signature.parameters[0]).scalar == type;
    });
    if (!applies) continue;
    if (const std::string bound = builtin.accuracy(type); bounds.empty() || bounds.back().second != bound) {
      bounds.emplace_back(nameOf(type), bound);
    } else {
      bounds.back().first += fmt::format(", {}", nameOf(type));
    }
  }
  if (bounds.size() < 2) return bounds.empty() ? "exact" : bounds[0].second;
  std::string text;
  for (const auto& [types, bound] : bounds)
    text += fmt::format("{}{}: {}", text.empty() ? "" : "; ", types, bound);
  return text;
}

std::vector<Coverage> rowsOf(std::span<const Instance> cases) {
  constexpr std::array kSections{"Math Functions",
                                 "Integer Functions",
                                 "Common Functions",
                                 "Geometric Functions",
                                 "Relational Functions",
                                 "Explicit Conversions",
                                 "Miscellaneous Vector Functions"};
  std::map<std::string, size_t> counts;
  for (const Instance& one : cases) {
    ++counts[one.subject()];
    ++counts[one.section() + "/" + one.subject()];
  }
  std::vector<Coverage> rows;
  for (size_t index = 0; index < kSections.size(); ++index) {
    const auto section = static_cast<builtins::Section>(index);
    // A name such as `clamp` has overloads in more than one section.
    for (const builtins::Builtin& named : builtins::allBuiltins()) {
      auto signatures = named.signatures();
      std::erase_if(signatures,
                    [&](const auto& one) { return builtins::declarationOf(named, one).section != section; });
      if (signatures.empty()) continue;
      const builtins::Builtin& builtin = builtins::declarationOf(named, signatures[0]);
      rows.push_back({kSections[index], builtin.name, needsOf(builtin.extension, builtin.languageVersion),
                      accuracyOf(builtin, signatures), counts[folderOf(section) + "/" + builtin.name]});
    }
  }
  for (const builtins::Collective& collective : builtins::allCollectives()) {
    const bool rounds = collective.name.ends_with("_add") || collective.name.ends_with("_mul");
    rows.push_back(
        {collective.scope == builtins::Scope::SubGroup ? "Sub-Group Functions"
                                                       : "Work-group Collective Functions",
         collective.name,
         needsOf(collective.extension, collective.extension == builtins::kIntelSubGroups ? 120 : 200),
         rounds ? "any order" : "exact", counts[collective.name]});
  }
  for (const frontend::LoweredBuiltin& builtin : frontend::loweredBuiltins()) {
    rows.push_back({builtin.section, builtin.name, needsOf(builtin.extension, builtin.languageVersion), "",
                    counts[builtin.name]});
  }
  return rows;
}

// Conversions, loads and stores have a name for each width and each rounding: one row holds them all.
std::string familyOf(std::string name) {
  if (!name.starts_with("convert_") && !name.starts_with("vload") && !name.starts_with("vstore")) return name;
  const bool rounds =
      name.starts_with("convert_") || (name.starts_with("vstore") && name.find("half") != std::string::npos);
  name.erase(std::min(name.find("_rt"), name.size()));
  std::erase_if(name, [](unsigned char c) { return std::isdigit(c) != 0; });
  name.insert(std::min(name.find("_sat"), name.size()), "N");
  return name + (rounds ? "[_rt*]" : "");
}

std::string tableOf(const std::vector<Coverage>& builtins) {
  const bool hasAccuracy = !builtins[0].accuracy.empty();
  std::vector<std::pair<std::string, std::string>> rows;  // the names, and the cells that they share
  for (const Coverage& builtin : builtins) {
    std::string cells = fmt::format("| {} |", builtin.needs);
    if (hasAccuracy) cells += fmt::format(" {} |", builtin.accuracy);
    const auto alike = std::ranges::find(rows, cells, [](const auto& row) { return row.second; });
    if (alike == rows.end()) {
      rows.emplace_back("`" + builtin.name + "`", cells);
    } else {
      alike->first += ", `" + builtin.name + "`";
    }
  }
  std::string text =
      hasAccuracy ? "| Builtins | Needs | Accuracy |\n|---|---|---|\n" : "| Builtins | Needs |\n|---|---|\n";
  for (const auto& [names, cells] : rows) text += fmt::format("| {} {}\n", names, cells);
  return text;
}

}  // namespace

std::string coverageTable(std::span<const Instance> cases) {
  std::vector<std::vector<Coverage>> sections;
  for (Coverage& row : rowsOf(cases)) {
    row.name = familyOf(row.name);
    auto section = std::find_if(sections.begin(), sections.end(),
                                [&](const auto& rows) { return rows[0].section == row.section; });
    if (section == sections.end()) section = sections.emplace(section);
    if (std::ranges::find(*section, row.name, &Coverage::name) == section->end()) section->push_back(row);
  }

  std::string text = kIntroduction;
  for (const std::vector<Coverage>& rows : sections)
    text += fmt::format("\n## {}\n\n{}", rows[0].section, tableOf(rows));
  return text;
}

std::vector<std::string> untestedBuiltins(std::span<const Instance> cases) {
  std::vector<std::string> names;
  for (const Coverage& row : rowsOf(cases)) {
    if (row.cases == 0) names.push_back(row.name);
  }
  return names;
}

}  // namespace clv::templates
