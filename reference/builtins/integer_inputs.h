// Hard inputs of the integer builtins.
#pragma once

#include <vector>

#include "reference/builtins/builtin.h"

namespace clv::builtins {

// Pairs that are nearly equal, or whose sum or difference is next to a limit of the type.
std::vector<InputRow> sumInputs(const Signature& signature);
// Products next to a limit, and those that carry between the halves of a word.
std::vector<InputRow> productInputs(const Signature& signature);
// Factors of every length that fit 24 bits.
std::vector<InputRow> product24Inputs(const Signature& signature);
// Ordered limits, with the value on, next to, between and beyond them.
std::vector<InputRow> clampInputs(const Signature& signature);
// Each bit alone, and with all those above or below it.
std::vector<InputRow> bitPatternInputs(const Signature& signature);
// Every count up to beyond the width, and negative ones.
std::vector<InputRow> rotateInputs(const Signature& signature);
// Fields that fit: empty, whole, and at either end.
std::vector<InputRow> bitfieldInputs(const Signature& signature);

}  // namespace clv::builtins
