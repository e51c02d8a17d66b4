// A case with its plan, against which a sequential result is judged.
#pragma once

#include "reference/plan/plan.h"
#include "reference/program/program.h"
#include "runner/source/templates/template.h"
#include "tests/corpus/patterns/sequential.h"

namespace clv::patterns {

class PlannedRun final : public Run {
 public:
  PlannedRun(const templates::Instance& one, const ir::Program& program, const PlannedTrial& planned,
             unsigned subGroupSize)
      : case_(one), program_(program), planned_(planned), subGroupSize_(subGroupSize) {}

  // Throws unless the algorithm expects something, and all of that is allowed.
  void check(const Algorithm& algorithm);

  std::string variable(const std::string& name) const override;
  NDRange range(size_t launch) const override { return planned_.trial.launches.at(launch).range; }
  unsigned subGroupSize() const override { return subGroupSize_; }
  Scalar typeOf(const std::string& name) const override { return find(name).layout.fields.at(0).scalar; }
  Numbers numbers(const std::string& name) const override;
  void expect(const std::string& name, const Numbers& values) override;

 private:
  struct Data {
    const ir::Layout& layout;
    const Bytes& bytes;
    uint64_t size;  // without a guard zone
  };
  Data find(const std::string& name) const;
  size_t indexOfBuffer(const std::string& name) const;  // past the last if there is none

  const templates::Instance& case_;
  const ir::Program& program_;
  const PlannedTrial& planned_;
  unsigned subGroupSize_;
  unsigned expectations_ = 0;
};

}  // namespace clv::patterns
