// The first release stored outcomes only as sentences. This is the one place that reads such a sentence.
#pragma once

#include "runner/model/outcome.h"

namespace clv::store {

// Fills in the phase, the grounds and the excuses from the verdict and the stored words.
void interpretWords(Outcome& outcome);

// For inputs that only `bench` makes, it wrote a word in place of their hash.
void interpretHash(Trace& trace);

}  // namespace clv::store
