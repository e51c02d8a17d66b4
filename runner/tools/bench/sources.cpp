// pattern/ and kernel/: the benchmarks whose kernels come from files.
#include <algorithm>
#include <filesystem>
#include <memory>

#include "runner/session/cases.h"
#include "runner/source/inputs.h"
#include "runner/source/templates/sized.h"
#include "runner/tools/bench/catalog.h"
#include "runner/tools/bench/station.h"

namespace clv::bench {
namespace {

namespace fs = std::filesystem;

Benchmark fromTemplate(std::string name, source::SizedCase sized) {
  const auto shared = std::make_shared<const source::SizedCase>(std::move(sized));
  return {
      std::move(name), shared->featured, [=](uint64_t /*group*/) {
        Recipe recipe{.unit = shared->unit, .method = Grown{}, .work = {shared->unitOfWork, shared->amount}};
        if (!shared->large.empty()) recipe.method = Enlarged{shared->large};
        return recipe;
      }};
}

// With the program of this member alone.
source::WorkUnit memberAlone(source::WorkUnit unit, const source::Member& member) {
  unit.source = member.source;
  unit.specs = {{member.kernel, session::specsFor(unit, member.kernel)}};
  unit.members = {member};
  return unit;
}

void addUnit(std::vector<Benchmark>& all, source::WorkUnit read, Station& station) {
  const auto unit = std::make_shared<const source::WorkUnit>(std::move(read));
  const std::vector<session::Case> cases = session::casesOf(*unit, station.kernelNamesOf(*unit), {});
  for (size_t i = 0; i < cases.size(); ++i) {
    all.push_back({"kernel/" + cases[i].id, true, [=, id = cases[i].id](uint64_t /*group*/) {
                     return Recipe{
                         .unit = unit->members.empty() ? *unit : memberAlone(*unit, unit->members[i]),
                         .caseId = id,
                         .method = Grown{},
                         .work = {.perRun = 0}};
                   }});
  }
}

// Only a template that is the one PATH keeps what it says of sizes and work.
void addTemplate(std::vector<Benchmark>& all, const source::InputRequest& request, const std::string& path) {
  if (request.sampleSize > 0 || request.sideFile.directivesFor(fs::path(path).filename()) != Directives{})
    throw std::runtime_error(
        "--sample and --directives do not apply to a template; choose its cases with --filter");
  for (source::SizedCase& sized : source::sizedCasesOf({.path = path, .name = path})) {
    sized.unit.options.insert(sized.unit.options.end(), request.options.begin(), request.options.end());
    sized.featured = true;
    std::string name = "kernel/" + sized.unit.members.front().id;
    all.push_back(fromTemplate(std::move(name), std::move(sized)));
  }
}

}  // namespace

std::vector<Benchmark> patternBenchmarks(const std::string& corpus) {
  std::vector<std::string> templates;
  for (const char* folder : {"primitives", "skeletons", "polybench"}) {
    const size_t first = templates.size();
    for (const fs::directory_entry& entry : fs::directory_iterator(fs::path(corpus) / folder)) {
      if (entry.path().extension() == ".cltmpl") templates.push_back(entry.path());
    }
    std::sort(templates.begin() + first, templates.end());
  }
  std::vector<Benchmark> all;
  for (const std::string& path : templates) {
    for (source::SizedCase& sized :
         source::sizedCasesOf({.path = path, .name = "corpus" + path.substr(corpus.size())})) {
      const std::string& id = sized.unit.members.front().id;
      std::string name = "pattern" + id.substr(id.find('/'));
      if (!sized.large.empty()) all.push_back(fromTemplate(std::move(name), std::move(sized)));
    }
  }
  return all;
}

std::vector<Benchmark> kernelBenchmarks(source::InputRequest request, Station& station) {
  std::vector<Benchmark> all;
  if (request.roots.size() == 1 && request.roots[0].path.ends_with(".cltmpl") &&
      fs::is_regular_file(request.roots[0].path)) {
    addTemplate(all, request, request.roots[0].path);
    return all;
  }
  source::Inputs inputs(std::move(request));
  while (std::optional<source::WorkUnit> unit = inputs.next()) addUnit(all, std::move(*unit), station);
  return all;
}

}  // namespace clv::bench
