#include "runner/model/case.h"

#include <set>
#include <string_view>

namespace clv {
namespace {

// A kernel that a sequence launches is judged there, and alone only if it has launches of its own.
std::vector<std::string> caseNamesOf(const Case::Open& open, std::vector<std::string> kernels) {
  if (kernels.empty()) return {""};
  if (!open.launchedKernels.empty()) kernels = open.launchedKernels;
  for (const auto& [name, specs] : open.launches) {
    const std::set<std::string> steps = kernelsOfSteps(specs);
    if (steps.empty()) continue;
    std::erase(kernels, name);
    std::erase_if(kernels, [&](const std::string& kernel) {
      return steps.contains(kernel) && !open.launches.contains(kernel);
    });
    kernels.push_back(name);
  }
  return kernels;
}

}  // namespace

Program& Case::editProgram() {
  const auto own = program ? std::make_shared<Program>(*program) : std::make_shared<Program>();
  program = own;
  return *own;
}

void Case::takeRoute(Route route) {
  if (route == Route::Source) return;
  if (program) editProgram().route = route;
  if (open) {
    open->route = route;
  } else {
    id = idOnRoute(id, route);
  }
}

std::vector<Case> casesOf(const Case& given, std::vector<std::string> kernels) {
  if (!given.open) return {given};
  const Case::Open& open = *given.open;
  std::vector<Case> cases;
  for (const std::string& name : caseNamesOf(open, std::move(kernels))) {
    Case& each = cases.emplace_back(Case{.id = given.id,
                                         .file = given.file,
                                         .program = given.program,
                                         .kernel = name,
                                         .settled = given.settled,
                                         .hidesCases = given.hidesCases});
    if (!name.empty()) each.id += escapeId("/" + name);
    if (!open.variant.empty()) each.id += escapeId("." + open.variant);
    each.id = idOnRoute(each.id, open.route);
    auto launches = open.launches.find(name);
    if (launches == open.launches.end()) launches = open.launches.find("");
    if (launches != open.launches.end()) each.launches = launches->second;
  }
  return cases;
}

std::string escapeId(const std::string& text) {
  constexpr std::string_view kReserved = ",\"'#%\\*?[]", kDigits = "0123456789ABCDEF";
  std::string id;
  for (char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    // A spreadsheet would take an id that starts so for a formula.
    const bool startsFormula = id.empty() && (c == '=' || c == '+' || c == '-' || c == '@');
    if (byte > ' ' && byte < 0x7F && kReserved.find(c) == std::string_view::npos && !startsFormula) {
      id += c;
    } else {
      id += {'%', kDigits[byte >> 4], kDigits[byte & 15]};
    }
  }
  return id;
}

}  // namespace clv
