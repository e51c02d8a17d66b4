// The first release stored outcomes only as sentences. This is the one place that reads such a sentence.
#pragma once

#include <optional>
#include <string>

#include "runner/model/outcome.h"

namespace clv::store {

// Fills in the phase, the grounds and the excuses from the verdict and the stored words.
void interpretWords(Outcome& outcome);

// For inputs that only `bench` makes, it wrote a word in place of their hash.
void interpretHash(Trace& trace);

// For a row of Google Benchmark's JSON that has no fields of ours: from `VERDICT: REASON`, and from
// `VERDICT; AMOUNT UNIT; ...`. The latter gives nothing for any other label, and no more of a timing than it
// says.
Outcome interpretBenchmarkError(const std::string& message);
std::optional<Outcome> interpretBenchmarkLabel(const std::string& label);

}  // namespace clv::store
