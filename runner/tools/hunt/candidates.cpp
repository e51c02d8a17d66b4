#include "runner/tools/hunt/candidates.h"

#include <algorithm>
#include <mutex>
#include <stdexcept>

#include "reference/plan/directives.h"
#include "reference/search/random.h"
#include "runner/base/process/interrupt.h"
#include "runner/base/text.h"
#include "runner/source/batches.h"
#include "runner/source/random/grammar.h"

namespace clv::hunt {
namespace {

using search::mixBits;
using search::Random;

class GeneratedKernels final : public Candidates {
 public:
  GeneratedKernels(uint64_t seed, std::vector<std::string> options)
      : seed_(seed), options_(std::move(options)) {}

  Batch batch(uint64_t number, planner::Planner& /*planner*/) override {
    const std::string id = "hunt/" + std::to_string(number), file = id + ".cl";
    const std::string text = random::writeKernel(mixBits(mixBits(seed_, 0), number));
    Directives directives = parseDirectives(text, file);
    directives.options.insert(directives.options.end(), options_.begin(), options_.end());
    const size_t code = text.find('\n', text.rfind("// clverdict:")) + 1;
    Program program{.path = "generated.cl",
                    .source = text.substr(code),
                    .options = std::move(directives.options),
                    .features = std::move(directives.features)};
    return {{.id = id,
             .file = file,
             .program = std::make_shared<Program>(std::move(program)),
             .open = Case::Open{.launches = std::move(directives.launches)}}};
  }

 private:
  uint64_t seed_;
  std::vector<std::string> options_;
};

// The reference allows for what each of them lets a driver do.
void addOptions(std::vector<std::string>& options, Random& random) {
  for (const char* option : {"-cl-opt-disable", "-cl-mad-enable", "-cl-no-signed-zeros",
                             "-cl-denorms-are-zero", "-cl-finite-math-only"}) {
    if (random.percent(15) && std::count(options.begin(), options.end(), option) == 0)
      options.emplace_back(option);
  }
}

unsigned dimensionsIn(const std::string& source) {
  const auto has = [&](const char* text) { return source.find(text) != std::string::npos; };
  return has("_id(2)") ? 3 : has("_id(1)") ? 2 : 1;
}

void varyRange(LaunchSpec& spec, const KernelFacts& kernel, Random& random) {
  if (!spec.global.empty() || spec.localIsNull || (kernel.hasFixedGroups && spec.local.empty())) return;
  const size_t fixed = std::max(spec.local.size(), spec.offset.size());
  const size_t dimensions = fixed > 0 ? fixed : kernel.dimensions;
  for (size_t d = spec.local.size(); d < dimensions; ++d) {
    spec.local.push_back(dimensions == 1 ? random.pick({1, 2, 3, 7, 8, 13, 16, 24, 31, 32, 33, 64, 100})
                                         : random.pick({1, 2, 3, 4, 5, 8}));
  }
  for (const uint64_t size : spec.local) spec.global.push_back(size * (1 + random.below(3)));
  if (spec.offset.empty() && random.percent(20)) spec.offset.assign(dimensions, 1 + random.below(5));
}

void varyContents(LaunchSpec& spec, const KernelFacts& kernel, Random& random) {
  using enum Content::Mode;
  for (size_t i = 0; i < kernel.parameters.size(); ++i) {
    const ir::Parameter& parameter = kernel.parameters[i];
    if (parameter.kind != ir::ParameterKind::Buffer || parameter.space == ir::Space::Local) continue;
    const Content content = random.pick<Content>(
        {{Bits, -100, 100}, {Edges, -4, 4}, {Sparse, 1, 9}, {Whole, -8, 8}, {Range, 0, 1}, {Range, 0, 1000}});
    if (random.percent(50)) continue;
    const std::string position = std::to_string(i);
    const bool byPosition = parameter.name.empty() || spec.arguments.contains(position);
    ArgumentSpec& argument = spec.arguments[byPosition ? position : parameter.name];
    if (!argument.content && !argument.isNull) argument.content = content;
  }
}

class Variations final : public Candidates {
 public:
  Variations(source::CaseSource& originals, uint64_t seed) : originals_(originals), seed_(seed) {}

  Batch batch(uint64_t number, planner::Planner& planner) override {
    Batch varied = original(number);
    const std::string suffix = "hunt" + std::to_string(number);
    for (Case& each : varied) {
      std::string& name = each.open ? each.open->variant : each.id;
      name += name.empty() ? suffix : "." + suffix;
    }
    if (!varied.front().program) return varied;

    Random random(mixBits(mixBits(seed_, 1), number));
    std::vector<std::string> options = varied.front().program->options;
    addOptions(options, random);
    for (Case& each : varied) each.editProgram().options = options;
    // Otherwise the search is as free as in `run`, and reaches more blocks.
    if (!random.percent(70)) return varied;
    for (Case& each : varied) varyLaunches(each, planner, random);
    return varied;
  }

 private:
  Batch original(uint64_t number) {
    const std::lock_guard lock(mutex_);
    while (!hasAll_ && known_.size() <= number) {
      process::throwIfInterrupted();
      std::optional<Batch> next = originals_.next();
      hasAll_ = !next;
      if (next) known_.push_back(std::move(*next));
    }
    if (known_.empty()) throw std::runtime_error("there is no kernel to vary; check PATH");
    return known_[number % known_.size()];
  }

  // For a device with every feature, so that the launches are the same on all.
  static void varyLaunches(Case& given, planner::Planner& planner, Random& random) {
    const Program& program = *given.program;
    const frontend::CompileRequest request{program.path, program.source, program.options,
                                           everyFeatureProfile()};
    try {
      const planner::Reading reading = planner.read(request);
      if (reading.facts.status != frontend::SourceFacts::Status::Valid) return;
      const std::vector<std::string>& names = reading.facts.kernelNames;
      for (const Case& each : casesOf(given, names)) {
        if (std::count(names.begin(), names.end(), each.kernel) == 0) continue;
        // A source that asks the device may have other parameters there.
        KernelFacts kernel{
            .dimensions = dimensionsIn(program.source),
            .hasFixedGroups = program.source.find("reqd_work_group_size") != std::string::npos ||
                              !reading.requiredGroupSizes.empty() || reading.facts.usesSubGroups};
        if (reading.facts.macrosToProbe.empty()) kernel.parameters = planner.parameters(request, each.kernel);
        std::vector<LaunchSpec> launches = variedLaunches(each.launches, kernel, random.below(UINT64_MAX));
        (given.open ? given.open->launches[each.kernel] : given.launches) = std::move(launches);
      }
    } catch (const planner::Failure&) {
      // The session meets it again, and records it.
    }
  }

  source::Batches originals_;
  uint64_t seed_;
  std::mutex mutex_;
  std::vector<Batch> known_;
  bool hasAll_ = false;
};

}  // namespace

// Short enough to type, and exact as a number in JSON.
uint64_t seedOfBatch(uint64_t seed, uint64_t number) {
  return mixBits(mixBits(seed, 2), number) % 1'000'000'000;
}

std::unique_ptr<Candidates> generatedKernels(uint64_t seed, std::vector<std::string> options) {
  return std::make_unique<GeneratedKernels>(seed, std::move(options));
}

std::unique_ptr<Candidates> variationsOf(source::CaseSource& originals, uint64_t seed) {
  return std::make_unique<Variations>(originals, seed);
}

std::vector<LaunchSpec> variedLaunches(const std::vector<LaunchSpec>& own, const KernelFacts& kernel,
                                       uint64_t seed) {
  Random random(seed);
  std::vector<LaunchSpec> launches;
  for (const LaunchSpec& spec : own.empty() ? std::vector<LaunchSpec>(1) : own) {
    LaunchSpec varied = spec;
    if (!spec.isSequence() && !spec.isRecorded) {
      varyRange(varied, kernel, random);
      varyContents(varied, kernel, random);
    }
    if (varied != spec) launches.push_back(varied);
    // The kernel may well be undefined under the other.
    launches.push_back(spec);
  }
  return launches;
}

}  // namespace clv::hunt
