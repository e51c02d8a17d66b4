#include "runner/report/surveyor.h"

#include <stdexcept>

#include "runner/base/digest.h"
#include "runner/base/text.h"

namespace clv::report {
namespace {

// A report asks for each fault in each of its two passes. Beyond so many kernels, it pays twice.
constexpr size_t kMostKernelsKept = 10000;

// The driver's have the language version.
std::vector<std::string> optionsOf(const Record& record) {
  const std::string& options = record.result.outcome.details.options;
  return options.empty() ? record.program->options : text::splitOptions(options);
}

std::string keyOf(const Record& record) {
  Digest digest;
  digest.add(record.result.device);
  digest.add(record.program->path);
  digest.add(record.program->sourceHash);
  for (const std::string& word : optionsOf(record)) digest.add(word);
  return digest.take();
}

}  // namespace

std::optional<frontend::Traits> Surveyor::traitsOf(const Record& record) {
  if (!record.program) return std::nullopt;
  const std::string key = keyOf(record);
  auto found = known_.find(key);
  if (found == known_.end()) {
    known_.erase(lastKey_);
    found = known_.emplace(key, survey(record)).first;
    kernelsKnown_ += found->second.size() + 1;
    if (kernelsKnown_ > kMostKernelsKept) lastKey_ = key;
  }
  if (found->second.empty()) return std::nullopt;
  return frontend::traitsOf(found->second, record.result.kernel);
}

frontend::TraitsByKernel Surveyor::survey(const Record& record) {
  const Program& program = *record.program;
  const Profile& profile = run_.devices[record.result.device].description.profile;
  try {
    return planner_.survey(
        {{program.path, program.source, optionsOf(record), profile}, program.includes, program.directory});
  } catch (const std::runtime_error&) {
    return {};  // a vaguer cause is better than no report
  }
}

}  // namespace clv::report
