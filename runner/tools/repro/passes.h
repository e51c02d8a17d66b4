// The candidates to try, and their order: what may remove most comes first.
#pragma once

#include "runner/tools/repro/descent.h"

namespace clv::repro {

// Includes, macros, comments and build options.
void flattenSource(Descent& descent);
// Declarations, statements, and what wraps them.
void shrinkStructure(Descent& descent);
void shrinkExpressions(Descent& descent);
// For a source that has no syntax tree.
void shrinkLines(Descent& descent);

void shrinkRanges(Descent& descent);
// Shorter lists of values; with `simplify`, also plainer ones.
void shrinkContents(Descent& descent, bool simplify);

// The specimen's -D options, or those that `chosen` picks, become #define lines.
Specimen withDefinitionsInSource(Specimen specimen, bool (*chosen)(const std::string& definition));
// The text with each cut made that does not overlap an earlier one.
std::string withCuts(const std::string& text, const std::vector<frontend::Cut>& cuts);

}  // namespace clv::repro
