// The grammar's expressions, as patterns. None can overflow a signed type or divide by zero.
//
//   $e  an expression of the type      $l  a leaf of it       $a $b  leaves that repeat
//   $u  one of the unsigned twin       $i  the signed twin    $h $g  half as wide: as signed, and unsigned
//   $o  one of any integer type        $f  of a float type    $s     a small int
//   $c  a condition                    $d  an id, perhaps narrowed or moved
//   $k  a literal of the lane's type   $p  a positive one     #7     that very number
//   $n  a shift count                  $m  a shuffle's mask   $T  the type's name
//   {x;y}  one of x and y
#pragma once

#include <span>
#include <string_view>

#include "runner/source/random/draft.h"

namespace clv::random {

// What a production asks of the type.
enum Trait : unsigned {
  kInteger = 1 << 0,
  kUnsigned = 1 << 1,
  kSigned = 1 << 2,  // an integer
  kFloat = 1 << 3,
  kScalar = 1 << 4,
  kVector = 1 << 5,
  kWraps = 1 << 6,         // + and - cannot overflow: unsigned, or promoted to int
  kMultiplies = 1 << 7,    // nor can *
  kWord = 1 << 8,          // 32 bits
  kHalves = 1 << 9,        // more than 8 bits
  kShuffles = 1 << 10,     // a vector, but not of three
  kComparable = 1 << 11,   // not an inexact float
  kMeetsFloats = 1 << 12,  // the kernel has exact floats
};

struct Production {
  std::string_view pattern;
  unsigned traits = 0;
  Feature feature = Feature::Always;
};

std::span<const Production> valueProductions();
std::span<const Production> conditionProductions();
// Of an int, and well within 16 bits.
std::span<const Production> smallProductions();
// Of an index into an input.
std::span<const Production> addressProductions();

}  // namespace clv::random
