// The candidates to try, and their order: what may remove most comes first.
#pragma once

#include <string>

#include "runner/tools/repro/reducer.h"

namespace clv::repro {

// Includes, macros, comments and build options.
void flattenSource(Reducer& reducer);
// Declarations, statements, and what wraps them.
void shrinkStructure(Reducer& reducer);
void shrinkExpressions(Reducer& reducer);
// For a source that has no syntax tree.
void shrinkLines(Reducer& reducer);

void shrinkRanges(Reducer& reducer);
// Shorter lists of values; with `simplify`, also plainer ones.
void shrinkContents(Reducer& reducer, bool simplify);

// The case's -D options, or those that `chosen` picks, become #define lines.
Case withDefinitionsInSource(Case candidate, bool (*chosen)(const std::string& definition));
// The text with each cut made that does not overlap an earlier one.
std::string withCuts(const std::string& text, const std::vector<frontend::Cut>& cuts);

}  // namespace clv::repro
