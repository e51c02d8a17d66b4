// Plain sequential versions of the corpus's algorithms. A file lists its own:
//
//   void saxpy(Run& run) {
//     run.withTypeOf<float, double>("y", [&]<typename T>(T) {
//       std::vector<T> x = run.input<T>("x"), y = run.input<T>("y");
//       for (int i = 0; i < run.scalar<int>("n"); ++i) y[i] += run.scalar<T>("a") * x[i];
//       run.expect("y", y);
//     });
//   }
//   const Sequential kLinearAlgebra{{"polybench/saxpy", saxpy}};
#pragma once

#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "reference/numeric/scalar.h"
#include "reference/program/range.h"

namespace clv::patterns {

// Holds every value of every OpenCL type, so an algorithm that never rounds needs no template.
using Number = long double;
using Numbers = std::vector<Number>;

// One case, planned by the reference. Whatever is amiss throws, and fails the test.
class Run {
 public:
  virtual ~Run() = default;

  // The template's `${name}`.
  virtual std::string variable(const std::string& name) const = 0;
  int number(const std::string& name) const { return std::stoi(variable(name)); }
  virtual NDRange range(size_t launch = 0) const = 0;
  virtual unsigned subGroupSize() const = 0;
  // Of the first scalar of a buffer or a by-value argument.
  virtual Scalar typeOf(const std::string& name) const = 0;

  // What a buffer holds before the first launch, or a by-value argument in the first launch that has it.
  // Vectors and structs are flattened into their scalars.
  virtual Numbers numbers(const std::string& name) const = 0;
  template <typename T>
  std::vector<T> input(const std::string& name) const {
    const Numbers all = numbers(name);
    return {all.begin(), all.end()};
  }
  template <typename T>
  T scalar(const std::string& name) const {
    return static_cast<T>(numbers(name).at(0));
  }

  // After the last launch, the buffer may start with `values` and be unchanged beyond them; the kernel has
  // changed it, and the reference has pinned it. An integer is taken modulo the range of the buffer's type.
  virtual void expect(const std::string& name, const Numbers& values) = 0;
  template <typename T>
  void expect(const std::string& name, const std::vector<T>& values) {
    expect(name, Numbers(values.begin(), values.end()));
  }

  // Calls `body` with a zero of that one of `Types` which `name` holds.
  template <typename... Types, typename Body>
  void withTypeOf(const std::string& name, Body body) const {
    if (!((isType<Types>(typeOf(name)) && (body(Types{}), true)) || ...))
      throw std::invalid_argument("the sequential version lacks the type of " + name);
  }

 private:
  template <typename T>
  static bool isType(Scalar type) {
    return bytesOf(type) == sizeof(T) && isFloat(type) == std::is_floating_point_v<T> &&
           (isFloat(type) || isSignedInt(type) == std::is_signed_v<T>);
  }
};

struct Algorithm {
  const char* subjects;  // a glob over case ids, up to their dot
  void (*compute)(Run&);
};

// Define one at namespace scope to add its algorithms to the test.
struct Sequential {
  Sequential(std::initializer_list<Algorithm> algorithms);
  static const std::vector<Algorithm>& all();
};

}  // namespace clv::patterns
