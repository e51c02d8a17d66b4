#include "reference/search/sequence.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <stdexcept>

#include "reference/plan/directives.h"
#include "reference/search/origins.h"
#include "reference/search/planned_trial.h"
#include "reference/search/random.h"
#include "reference/search/shortage.h"
#include "reference/search/weighing.h"

namespace clv::search {
namespace {

// For a buffer that has no contents: unlikely to be what a step stores.
const Content kJunk{.mode = Content::Mode::Bits, .lo = 1000, .hi = 2000};

constexpr uint64_t kStepsPerShape = 500'000;

// By name, so that a random scalar is the same in every step, and one buffer's data owes nothing to another.
uint64_t keyOfName(const std::string& name) {
  uint64_t key = 0;
  for (const char c : name) key = mixBits(key, static_cast<uint8_t>(c));
  return key;
}

struct StepKernel {
  StepKernel(const SearchRequest& whole, const ir::Kernel& kernel)
      : request{whole.program, kernel, whole.profile, whole.limits.ofStep(kernel.name),
                whole.seed,    {},     whole.path,    whole.source},
        prepared(whole.program, kernel),
        use(prepared) {}

  SearchRequest request;
  machine::PreparedKernel prepared;
  KernelUse use;
};

// The first parameter that takes it gives it its type.
struct SharedBuffer {
  std::string name;
  std::shared_ptr<const Contents> contents;
  uint64_t bytes = 0;
  std::optional<ImageDescription> image;
  ir::ImageAccess imageAccess = ir::ImageAccess::Read;
  machine::Object object;  // as the steps so far have left it
};

struct Step {
  const StepKernel* kernel = nullptr;
  LaunchSpec spec;                             // with the arguments by position
  std::vector<std::optional<size_t>> buffers;  // by parameter
};

class SequenceRunner {
 public:
  SequenceRunner(const SearchRequest& request, const LaunchSpec& sequence)
      : request_(request), sequence_(sequence) {}

  SequenceRun run() {
    if (takeSteps(&SequenceRunner::execute)) finish();
    return std::move(result_);
  }

  SequenceRun stage() {
    if (takeSteps(&SequenceRunner::stageStep)) result_.planned = takeTrial();
    return std::move(result_);
  }

 private:
  // False if a step ends the sequence.
  bool takeSteps(bool (SequenceRunner::*take)(const Step&, const SearchSpace&)) {
    checkNames();
    // A mistake in a late step must show whatever an early one does.
    std::vector<Step> steps;
    steps.reserve(sequence_.steps.size());
    for (const LaunchSpec& step : sequence_.steps) steps.push_back(bind(step));
    if (!fitsInMemory()) return false;
    for (const Step& step : steps) {
      const SearchSpace space = spaceOf(step);
      if (const std::optional<std::string> shortage = findShortage(space, step.spec))
        return stop(Plan::Outlook::Skip, *shortage + " " + placeOf(step));
      if (!(this->*take)(step, space)) return false;
    }
    return true;
  }

  void checkNames() const {
    std::set<std::string> parameters;
    for (const ir::Kernel& kernel : request_.program.kernels) {
      for (const ir::Parameter& parameter : kernel.parameters) parameters.insert(parameter.name);
      // It takes the place of that kernel's case.
      if (kernel.name == sequence_.name && !kernelsOfSteps({sequence_}).contains(kernel.name))
        throw std::invalid_argument("sequence `" + kernel.name +
                                    "` has the name of a kernel that it does not launch");
    }
    for (const auto& [name, spec] : sequence_.arguments) {
      if (!parameters.contains(name)) throw std::invalid_argument("no kernel has an argument `" + name + "`");
    }
  }

  const StepKernel& kernelNamed(const std::string& name) {
    for (const StepKernel& known : kernels_) {
      if (known.request.kernel.name == name) return known;
    }
    for (const ir::Kernel& kernel : request_.program.kernels) {
      if (kernel.name == name) return kernels_.emplace_back(request_, kernel);
    }
    throw std::invalid_argument("no kernel is named " + name);
  }

  Step bind(const LaunchSpec& written) {
    Step step{&kernelNamed(written.name), {written.global, written.local, written.offset}};
    const std::vector<ir::Parameter>& parameters = step.kernel->request.kernel.parameters;
    std::map<std::string, ArgumentSpec> given = written.arguments;
    for (size_t i = 0; i < parameters.size(); ++i) {
      const ir::Parameter& parameter = parameters[i];
      const auto shared = sequence_.arguments.find(parameter.name);
      ArgumentSpec spec = shared == sequence_.arguments.end() ? ArgumentSpec{} : shared->second;
      for (const std::string& key : {parameter.name, std::to_string(i)}) {
        if (auto own = given.extract(key)) spec = std::move(own.mapped());
      }
      const std::string subject = "argument `" + parameter.name + "` of step `" + written.name + "`";
      step.buffers.emplace_back();
      if (isHostMemory(parameter)) {
        step.buffers.back() = bindBuffer(parameter, spec, subject);
      } else {
        requireSettled(parameter, spec, subject);
      }
      step.spec.arguments[std::to_string(i)] = std::move(spec);
    }
    if (!given.empty())
      throw std::invalid_argument("kernel `" + written.name + "` has no argument `" + given.begin()->first +
                                  "`");
    return step;
  }

  static void requireSettled(const ir::Parameter& parameter, const ArgumentSpec& spec,
                             const std::string& subject) {
    if (!spec.buffer.empty()) throw std::invalid_argument(subject + " cannot take a buffer");
    if (parameter.kind == ir::ParameterKind::Buffer) {
      if (spec.count.value_or(0) == 0) throw std::invalid_argument(subject + " needs count=");
    } else if (parameter.kind == ir::ParameterKind::Sampler) {
      if (!spec.sampler) throw std::invalid_argument(subject + " needs sampler=");
    } else if (parameter.kind != ir::ParameterKind::Unsupported && !spec.content) {
      throw std::invalid_argument(subject + " needs a value");
    }
  }

  // Leaves in `spec` what describes the buffer's shape.
  size_t bindBuffer(const ir::Parameter& parameter, ArgumentSpec& spec, const std::string& subject) {
    const std::string name = spec.buffer.empty() ? parameter.name : spec.buffer;
    if (spec != ArgumentSpec{.buffer = spec.buffer})
      throw std::invalid_argument(subject +
                                  " takes only buffer=; its size and contents belong to the buffer");
    const auto declared = sequence_.buffers.find(name);
    if (declared == sequence_.buffers.end())
      throw std::invalid_argument(subject + " needs a buffer `" + name + "`");
    spec = declared->second;
    if ((parameter.kind == ir::ParameterKind::Image) != spec.imageFormat.has_value())
      throw std::invalid_argument("buffer `" + name + "` does not suit " + subject);
    const std::optional<ImageDescription> image = imageOf(parameter, spec);

    auto buffer = std::find_if(buffers_.begin(), buffers_.end(),
                               [&](const SharedBuffer& each) { return each.name == name; });
    if (buffer == buffers_.end()) {
      const uint64_t bytes = image ? image->bytes()
                                   : std::min(*spec.count, kMaxLaunchBytes + 1) *
                                         std::min(parameter.layout.size, kMaxLaunchBytes + 1);
      const auto contents =
          std::make_shared<const Contents>(spec.content.value_or(kJunk), layoutOf(parameter, spec),
                                           request_.seed, keyOfName(name), request_.data);
      buffer = buffers_.insert(buffer, {name, contents, bytes, image, parameter.imageAccess});
    }
    if (image && image->kind != buffer->image->kind)
      throw std::invalid_argument("image `" + name + "` is of another kind than " + subject);
    if (parameter.imageAccess != buffer->imageAccess) buffer->imageAccess = ir::ImageAccess::ReadWrite;
    spec.content.reset();
    return buffer - buffers_.begin();
  }

  bool fitsInMemory() {
    uint64_t total = 0;
    for (const SharedBuffer& buffer : buffers_) total += std::min(buffer.bytes, kMaxLaunchBytes + 1);
    return total <= kMaxLaunchBytes ||
           stop(Plan::Outlook::Undetermined, "memory budget spent: the buffers take over 256 MiB");
  }

  bool stop(Plan::Outlook outlook, const std::string& reason) {
    result_.outlook = outlook;
    result_.explanation = {reason, reason + "\n"};
    return false;
  }

  std::string placeOf(const Step& step) const {
    return "in step " + std::to_string(trial_.launches.size() + 1) + ", `" +
           step.kernel->request.kernel.name + "`";
  }

  SearchSpace spaceOf(const Step& step) const {
    try {
      return {step.kernel->request, step.kernel->prepared, step.kernel->use, step.spec};
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(error.what() + (" " + placeOf(step)));
    }
  }

  // A driver may compile a kernel anew for each shape of group, within the trial's time limit.
  uint64_t stepsForCompiling() const {
    std::set<std::pair<std::string, std::vector<uint64_t>>> shapes;
    for (const LaunchSpec& step : sequence_.steps) shapes.emplace(step.name, step.local);
    return (shapes.size() - 1) * kStepsPerShape;
  }

  // False if the device lacks something for it.
  bool addLaunch(const Step& step, const SearchSpace& space, const Attempt& attempt) {
    if (!attempt.shortage.empty()) return stop(Plan::Outlook::Skip, attempt.shortage + " " + placeOf(step));
    Launch& launch = trial_.launches.emplace_back(launchOf(space, attempt));
    for (size_t i = 0; i < step.buffers.size(); ++i) {
      if (step.buffers[i]) launch.arguments[i].view = View::whole(*step.buffers[i]);
    }
    return true;
  }

  bool stageStep(const Step& step, const SearchSpace& space) {
    Attempt attempt = attemptOf(step, space);
    machine::Invocation invocation = invocationOf(space, attempt, 0);
    bindMemory(step, invocation);
    measureUnrun(space, attempt, invocation);
    return addLaunch(step, space, attempt);
  }

  bool execute(const Step& step, const SearchSpace& space) {
    const StepKernel& kernel = *step.kernel;
    Attempt attempt = attemptOf(step, space);
    machine::Execution& total = result_.whole.execution;
    const uint64_t budget = request_.fixedSteps;
    machine::Invocation invocation = invocationOf(space, attempt, budget - std::min(budget, total.steps));
    const std::map<size_t, size_t> objects = bindMemory(step, invocation);
    invocation.earlierVariables = total.variables;
    attempt.execution = machine::execute(kernel.prepared, invocation);
    if (attempt.execution.finding) return stopAt(*attempt.execution.finding, step, attempt.setup.range);
    measureMemory(space, attempt);
    if (!addLaunch(step, space, attempt)) return false;
    if (request_.asksOriginOf) {
      if (std::optional<Origin> origin =
              findOrigin(kernel.prepared, invocation, trial_.launches.back(), *request_.asksOriginOf)) {
        origin->kernel = trial_.launches.back().kernel;
        result_.origin = std::move(origin);
      }
    }

    machine::Execution& execution = attempt.execution;
    // What a step leaves pinned counts as observed, since following it through later steps would cost too
    // much.
    observeOperations(space.use, weighOutputs(attempt).sources, attempt);
    result_.whole.changesComputed |= attempt.changesComputed;
    if (result_.whole.unchecked == nullptr) result_.whole.unchecked = attempt.unchecked;
    if (!total.sameValueRace) total.sameValueRace = execution.sameValueRace;
    if (!total.localFenceRace) total.localFenceRace = execution.localFenceRace;
    for (const auto& [buffer, object] : objects)
      buffers_[buffer].object = std::move(execution.memory[object]);
    trial_.needsFreshProgram |= execution.changesProgramVariables;
    total.variables = std::move(execution.variables);
    total.printed.insert(total.printed.end(), execution.printed.begin(), execution.printed.end());
    total.steps += execution.steps;
    total.mayNotEnd |= execution.mayNotEnd;
    total.usesPracticalBounds |= execution.usesPracticalBounds;
    total.activeWorkItems = std::max(total.activeWorkItems, execution.activeWorkItems);
    result_.coverage.add(space, attempt);
    return true;
  }

  Attempt attemptOf(const Step& step, const SearchSpace& space) const {
    Attempt attempt{.setup = {space.rangeOf({})}};
    for (size_t i = 0; i < space.parameters.size(); ++i) {
      const ir::Parameter& parameter = space.parameters[i];
      const ArgumentSpec& spec =
          attempt.setup.arguments.emplace_back(step.spec.arguments.at(std::to_string(i)));
      std::shared_ptr<const Contents>& contents = attempt.contents.emplace_back();
      if (step.buffers[i]) contents = buffers_[*step.buffers[i]].contents;
      if (spec.content)
        contents = std::make_shared<const Contents>(*spec.content, parameter.layout, request_.seed,
                                                    keyOfName(parameter.name), request_.data);
    }
    return attempt;
  }

  // Returns, by buffer, which of the invocation's objects it is.
  std::map<size_t, size_t> bindMemory(const Step& step, machine::Invocation& invocation) {
    std::map<size_t, size_t> objects;
    for (size_t i = 0; i < step.buffers.size(); ++i) {
      if (!step.buffers[i]) continue;
      SharedBuffer& buffer = buffers_[*step.buffers[i]];
      const size_t object = objects.try_emplace(*step.buffers[i], i).first->second;
      invocation.arguments[i].view = View::whole(object);
      invocation.memory[i].size = buffer.bytes;  // each parameter counts against the device's limits
      invocation.memory[object].earlier = &buffer.object;
      invocation.memory[object].element = &buffer.contents->layout();
    }
    return objects;
  }

  bool stopAt(const machine::Finding& finding, const Step& step, const NDRange& range) {
    result_.outlook = finding.problem == machine::Problem::Unsupported ? Plan::Outlook::Unsupported
                      : finding.isUndefined()                          ? Plan::Outlook::Undefined
                                                                       : Plan::Outlook::Undetermined;
    result_.whole.execution.finding = finding;
    result_.explanation = explainFinding(step.kernel->request, finding, range);
    result_.explanation.reason += ", " + placeOf(step);
    result_.explanation.diagnostic +=
        "note: " + placeOf(step) + "\n" + formatSpec(sequence_.steps[trial_.launches.size()]);
    return false;
  }

  PlannedTrial takeTrial() {
    for (const SharedBuffer& buffer : buffers_) {
      trial_.memory.push_back({bytesOf(*buffer.contents, buffer.bytes + (buffer.image ? 0 : kGuardBytes)),
                               buffer.image, buffer.imageAccess});
    }
    return {.trial = std::move(trial_), .spec = sequence_};
  }

  void finish() {
    Attempt& whole = result_.whole;
    PlannedTrial planned = takeTrial();
    planned.printed = whole.execution.printed;
    planned.steps = whole.execution.steps + stepsForCompiling();
    for (SharedBuffer& buffer : buffers_) {
      const Bytes& initial = planned.trial.memory[planned.allowed.size()].contents;
      planned.allowed.push_back(allowedIn(buffer.object, buffer.contents->layout(), initial));
      planned.allowed.back().name = buffer.name;
      whole.contents.push_back(buffer.contents);
      whole.execution.memory.push_back(std::move(buffer.object));
    }
    planned.mayNotEnd = whole.execution.mayNotEnd;
    weighOutputs(whole);
    result_.planned = std::move(planned);
    if (whole.passes()) return;
    result_.outlook = Plan::Outlook::Undetermined;
    result_.explanation = explainNothingPinned(request_, whole);
  }

  const SearchRequest& request_;
  const LaunchSpec& sequence_;
  std::deque<StepKernel> kernels_;
  std::vector<SharedBuffer> buffers_;  // as Trial::memory
  Trial trial_;
  SequenceRun result_;
};

}  // namespace

SequenceRun runSequence(const SearchRequest& request, const LaunchSpec& sequence) {
  return SequenceRunner(request, sequence).run();
}

SequenceRun stageSequence(const SearchRequest& request, const LaunchSpec& sequence) {
  return SequenceRunner(request, sequence).stage();
}

}  // namespace clv::search
