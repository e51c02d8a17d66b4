// One overload of a math builtin, and what the scalar reference makes of each value that it gives.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "reference/builtins/error_gauge.h"

namespace clv::builtins::math {
struct Function;
}

namespace clv::sweep {

using Arguments = std::array<uint64_t, 3>;  // their bits

constexpr double kGreatestError = std::numeric_limits<float>::max();

struct Assessment {
  enum class Kind : uint8_t {
    Measured,  // allowed, with an error in ulps
    Right,     // an integer, a NaN or an infinity that is due
    Excused,   // allowed by another rule than the bound, such as flushing
    Undefined,
    // The violations:
    Beyond,          // the bound, with an error in ulps
    WrongNonFinite,  // with a NaN or an infinity on either side
    WrongEdgeCase,   // any other
  };
  static constexpr size_t kKinds = 7;

  Kind kind = Kind::Undefined;
  Lane allowed;
  double exact = 0, error = 0;

  bool isViolation() const { return kind >= Kind::Beyond; }
  bool hasError() const { return kind == Kind::Measured || kind == Kind::Beyond; }
};

// The result, or what the builtin stores through its pointer.
struct Output {
  Scalar type = Scalar::F32;
  const builtins::math::Function* function = nullptr;  // none for mad and nan
  std::optional<builtins::ErrorGauge> gauge;           // none for those and for integers
};

class Subject {
 public:
  // `name` must be one of namesFor(type).
  Subject(const std::string& name, ValueType type, const FloatMode& mode);

  // The math builtins that have a bound in this type, and the native_ ones.
  static std::vector<std::string> namesFor(Scalar type);

  const builtins::Builtin& builtin() const { return *builtin_; }
  ValueType type() const { return type_; }
  // Of the scalar overload, which says what each lane must do.
  const builtins::Signature& signature() const { return signature_; }
  const std::vector<Output>& outputs() const { return outputs_; }
  bool hasBound() const { return hasBound_; }
  bool mayFlush() const { return mayFlush_; }

  Lane allowed(size_t output, const Arguments& arguments) const;
  Assessment judge(size_t output, const Arguments& arguments, uint64_t seen) const;

 private:
  void measure(const Output& output, const Arguments& arguments, double seen, bool isAllowed,
               Assessment& finding) const;

  const builtins::Builtin* builtin_;
  ValueType type_;
  FloatMode mode_;
  builtins::Signature signature_;
  std::vector<Output> outputs_;
  bool hasBound_, mayFlush_;
};

}  // namespace clv::sweep
