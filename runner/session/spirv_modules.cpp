#include "runner/session/spirv_modules.h"

#include "runner/base/text.h"
#include "runner/judge/contradiction.h"

namespace clv::session {
namespace {

// A launch that the machine cannot follow in the other code decides nothing.
bool behavesOtherwise(const Review& launch, std::string bitcode) {
  frontend::CompileRequest source = launch.prepared.request;
  source.bitcode = std::move(bitcode);
  try {
    const Plan plan = launch.planOf(source, {});
    return plan.trials.empty() ? plan.outlook == Plan::Outlook::Undefined
                               : judge::contradict(launch.planned, plan.trials.front());
  } catch (const planner::Failure&) {
    return false;
  }
}

}  // namespace

template <class Request>
planner::Translation SpirvModules::translate(const Request& request) {
  if (!translator_) translator_.emplace().allowReading(request.tools.needs());
  return translator_->translate(request);
}

const planner::Translation& SpirvModules::of(const PreparedProgram& prepared,
                                             const DeviceDescription& device) {
  planner::SpirvRequest request{prepared.request, prepared.reading.floats.languageVersion,
                                device.spirvVersions, request_ ? request_->tools : planner::findSpirvTools()};
  request.source.source = prepared.textForDriver();
  request.source.isOptimised = prepared.program->optimisesModule;
  if (request_ && request_->source == request.source) return module_;
  module_ = translate(request);
  request_ = std::move(request);
  return module_;
}

void SpirvModules::doubt(Outcome& fault, const Review* launch) {
  const planner::SpirvRequest& made = request_.value();
  planner::Translation back =
      translate(planner::BitcodeRequest{module_.bytes, made.languageVersion, made.tools});
  if (back.problem.empty() && launch != nullptr && behavesOtherwise(*launch, std::move(back.bytes)))
    back.problem = "read back, it does other than its source";
  if (back.problem.empty()) return;
  fault.excuse(Excuse::Kind::Mistranslated, Verdict::Unsupported, back.problem);
  fault.details.diagnostic = back.log;
}

std::optional<Outcome> outcomeOf(const planner::Translation& translation) {
  if (!translation.lack.empty()) return Outcome{Verdict::Skip, Lack{translation.lack}};
  if (translation.problem.empty()) return std::nullopt;
  const std::vector<std::string> lines = text::split(translation.log, "\n");
  return Outcome{
      .verdict = Verdict::Unsupported,
      .why = Finding{translation.problem + (lines.empty() ? "" : ": " + lines.front()), translation.problem},
      .details = {.diagnostic = translation.log}};
}

}  // namespace clv::session
