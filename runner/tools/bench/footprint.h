// What a launch was given and what it left, for telling whether two variants compute the same.
#pragma once

#include <optional>
#include <vector>

#include "reference/plan/plan.h"

namespace clv::bench {

class Footprint {
 public:
  // `layouts` gives only the types. Nothing for a sequence, whose scratch buffers are its own affair.
  static std::optional<Footprint> of(const Trial& trial, const std::vector<AllowedMemory>& layouts,
                                     std::vector<Bytes> outputs);

  // Their buffers start alike, and are about as long.
  bool hasInputsOf(const Footprint& other) const;
  // Floats may differ as they do when a sum is regrouped.
  bool hasOutputsOf(const Footprint& other) const;

 private:
  struct Buffer {
    Bytes start, output;
    Scalar type;
  };
  std::vector<Buffer> buffers_;
};

}  // namespace clv::bench
