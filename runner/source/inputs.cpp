#include "runner/source/inputs.h"

#include <utility>
#include "runner/source/directed.h"
#include "runner/source/distinct_ids.h"
#include "runner/source/sample.h"
#include "runner/source/side_file_use.h"
#include "runner/source/sources.h"

namespace clv::source {

struct Inputs::Supply {
  explicit Supply(const InputRequest& request)
      : sideFile(request.sideFile),
        sources(request, [this](const Source& source) { sideFile.noteLeftOut(source); }) {
    if (request.sampleSize > 0) sample = drawSample(sources, request);
  }

  std::optional<Source> next() {
    if (!sample) return sources.next();
    if (sample->empty()) return std::nullopt;
    Source source = std::move(sample->front());
    sample->pop_front();
    return source;
  }

  SideFileUse sideFile;
  Sources sources;
  DistinctIds ids{sources};
  std::optional<std::deque<Source>> sample;
  std::optional<Variants> variants;  // of the last source
  size_t variantsTaken = 0;
  bool hasEnded = false;
};

Inputs::Inputs(InputRequest request)
    : request_(std::move(request)), supply_(std::make_unique<Supply>(request_)) {}

Inputs::~Inputs() = default;

std::optional<Case> Inputs::next() {
  std::optional<Variants>& variants = supply_->variants;
  if (!variants || supply_->variantsTaken == variants->size()) {
    std::optional<Source> source = supply_->next();
    if (!source) {
      // A sample leaves files unread.
      if (std::exchange(supply_->hasEnded, true) || supply_->sample) return std::nullopt;
      for (const std::string& line : supply_->sideFile.unusedParts()) request_.onNotice(line);
      return std::nullopt;
    }
    const Directives outside = supply_->sideFile.directivesFor(*source);
    supply_->ids.apply(
        variants.emplace(std::move(source->input), outside, request_.options, source->rowFolder));
    supply_->variantsTaken = 0;
  }
  Case each = (*variants)[supply_->variantsTaken++];
  each.takeRoute(request_.selection.route);
  return each;
}

uint64_t Inputs::estimateSize() {
  return supply_->sample ? supply_->sample->size() : supply_->sources.estimateSize();
}

// A sample leaves out far more than these.
uint64_t Inputs::repeatedRows() const { return supply_->sample ? 0 : supply_->sources.repeatedRows(); }

}  // namespace clv::source
