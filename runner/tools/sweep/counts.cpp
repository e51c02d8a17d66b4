#include "runner/tools/sweep/counts.h"

#include <cmath>
#include <numeric>

namespace clv::sweep {

size_t binOf(double error) {
  size_t bin = 0;
  while (bin + 1 < kBins && error - kBinRounding >= upperEdgeOf(bin)) ++bin;
  return bin;
}

uint64_t Counts::values() const { return std::accumulate(kinds.begin(), kinds.end(), uint64_t{0}); }

uint64_t Counts::violations() const {
  using enum Assessment::Kind;
  return (*this)[Beyond] + (*this)[WrongNonFinite] + (*this)[WrongEdgeCase];
}

void Counts::add(const Assessment& finding, const Observation& sighting) {
  addAlike(finding, 1);
  if (finding.hasError()) addError(finding.error, sighting);
  if (finding.isViolation()) addExample(sighting);
}

void Counts::addAlike(const Assessment& finding, uint64_t count) {
  (*this)[finding.kind] += count;
  if (finding.hasError()) histogram[binOf(finding.error)] += count;
}

void Counts::add(const Counts& other) {
  for (size_t i = 0; i < kinds.size(); ++i) kinds[i] += other.kinds[i];
  for (size_t i = 0; i < histogram.size(); ++i) histogram[i] += other.histogram[i];
  addError(other.worstError, other.worst);
  for (const Observation& example : other.examples) addExample(example);
}

void Counts::addExample(const Observation& sighting) {
  if (!wantsExampleFrom(sighting.input)) return;
  examples.insert(sighting);
  if (examples.size() > kExamples) examples.erase(std::prev(examples.end()));
}

double Counts::errorToBeatFrom(uint64_t input) const {
  if (worstError == 0) return std::numeric_limits<double>::min();
  return input <= worst.input ? worstError : std::nextafter(worstError, 2 * worstError);
}

void Counts::addError(double error, const Observation& sighting) {
  if (error == 0 || error < worstError || (error == worstError && worst < sighting)) return;
  worstError = error;
  worst = sighting;
}

}  // namespace clv::sweep
