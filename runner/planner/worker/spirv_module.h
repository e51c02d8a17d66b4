// A SPIR-V module, as far as we must look into it and mend it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clv::planner {

class SpirvModule {
 public:
  // Throws std::runtime_error unless they are a header and whole instructions.
  explicit SpirvModule(const std::string& bytes);

  std::string bytes() const;
  int version() const;  // 120 for 1.2
  void setVersion(int version);

  std::vector<uint32_t> capabilities() const;
  // Of a function or a variable that it leaves to a linker.
  std::optional<std::string> firstImport() const;
  // Among the parameters of all entry points.
  size_t imagesAndSamplers() const;

  // The translator gives the atomics of OpenCL C 1.x the scope of a work-group, though they are atomic for
  // the whole device. A wider scope is never wrong, so this gives each relaxed one the device's.
  void widenRelaxedAtomics();

 private:
  using Instruction = std::vector<uint32_t>;

  std::vector<uint32_t> header_;
  std::vector<Instruction> instructions_;
};

}  // namespace clv::planner
