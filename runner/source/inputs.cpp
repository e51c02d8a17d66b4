#include "runner/source/inputs.h"

#include "runner/source/directed.h"
#include "runner/source/distinct_ids.h"
#include "runner/source/sample.h"
#include "runner/source/sources.h"

namespace clv::source {

struct Inputs::Supply {
  explicit Supply(const InputRequest& request) : sources(request) {
    if (request.sampleSize > 0) sample = drawSample(sources, request);
  }

  std::optional<Source> next() {
    if (!sample) return sources.next();
    if (sample->empty()) return std::nullopt;
    Source source = std::move(sample->front());
    sample->pop_front();
    return source;
  }

  Sources sources;
  DistinctIds ids{sources};
  std::optional<std::deque<Source>> sample;
};

Inputs::Inputs(InputRequest request)
    : request_(std::move(request)), supply_(std::make_unique<Supply>(request_)) {}

Inputs::~Inputs() = default;

std::optional<Case> Inputs::next() {
  if (variants_.empty()) {
    std::optional<Source> source = supply_->next();
    if (!source) return std::nullopt;
    const Directives outside = request_.sideFile.directivesFor(source->relative);
    std::vector<Case> variants = applyDirectives(std::move(source->input), outside, request_.options);
    supply_->ids.apply(variants);
    for (Case& variant : variants) variants_.push_back(std::move(variant));
  }
  Case input = std::move(variants_.front());
  variants_.pop_front();
  return input;
}

uint64_t Inputs::estimateSize() {
  return supply_->sample ? supply_->sample->size() : supply_->sources.estimateSize();
}

// A sample leaves out far more than these.
uint64_t Inputs::repeatedRows() const { return supply_->sample ? 0 : supply_->sources.repeatedRows(); }

}  // namespace clv::source
