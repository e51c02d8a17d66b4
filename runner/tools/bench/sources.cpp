// pattern/ and kernel/: the benchmarks whose kernels come from files.
#include <algorithm>
#include <filesystem>
#include <memory>

#include "runner/source/inputs.h"
#include "runner/source/templates/sized.h"
#include "runner/tools/bench/bench_device.h"
#include "runner/tools/bench/catalog.h"

namespace clv::bench {
namespace {

namespace fs = std::filesystem;

Benchmark fromTemplate(std::string name, source::SizedCase sized) {
  const auto shared = std::make_shared<const source::SizedCase>(std::move(sized));
  return {std::move(name), shared->featured, [=](uint64_t /*group*/) {
            Recipe recipe{
                .timed = shared->small, .method = Grown{}, .work = {shared->unitOfWork, shared->amount}};
            if (!shared->large.empty()) recipe.method = Enlarged{shared->large};
            return recipe;
          }};
}

void addCases(std::vector<Benchmark>& all, const Case& input, BenchDevice& device) {
  if (input.open && input.program) device.open();
  for (Case& each : device.session().open({input}, {}).cases) {
    each.program = input.program;  // another device may include other files
    all.push_back({"kernel/" + each.id, true, [each](uint64_t /*group*/) {
                     return Recipe{.timed = each, .method = Grown{}, .work = {.perRun = 0}};
                   }});
  }
}

// Only a template that is the one PATH keeps what it says of sizes and work.
void addTemplate(std::vector<Benchmark>& all, const source::InputRequest& request, const std::string& path) {
  if (request.sampleSize > 0 || request.sideFile.directivesFor(fs::path(path).filename()) != Directives{})
    throw std::runtime_error(
        "--sample and --directives do not apply to a template; choose its cases with --filter");
  for (source::SizedCase& sized : source::sizedCasesOf({.path = path, .name = path})) {
    std::vector<std::string>& options = sized.small.editProgram().options;
    options.insert(options.end(), request.options.begin(), request.options.end());
    sized.featured = true;
    std::string name = "kernel/" + sized.small.id;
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
      const std::string& id = sized.small.id;
      std::string name = "pattern" + id.substr(id.find('/'));
      if (!sized.large.empty()) all.push_back(fromTemplate(std::move(name), std::move(sized)));
    }
  }
  return all;
}

std::vector<Benchmark> kernelBenchmarks(source::InputRequest request, BenchDevice& device) {
  std::vector<Benchmark> all;
  if (request.roots.size() == 1 && request.roots[0].path.ends_with(".cltmpl") &&
      fs::is_regular_file(request.roots[0].path)) {
    addTemplate(all, request, request.roots[0].path);
    return all;
  }
  source::Inputs inputs(std::move(request));
  while (const std::optional<Case> input = inputs.next()) addCases(all, *input, device);
  return all;
}

}  // namespace clv::bench
