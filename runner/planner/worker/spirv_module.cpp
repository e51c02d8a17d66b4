#include "runner/planner/worker/spirv_module.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp>
#include <stdexcept>

namespace clv::planner {
namespace {

constexpr size_t kHeaderWords = 5, kVersionWord = 1, kBoundWord = 3;

uint32_t opcodeOf(const std::vector<uint32_t>& instruction) { return instruction.front() & spv::OpCodeMask; }

}  // namespace

SpirvModule::SpirvModule(const std::string& bytes) {
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  std::copy_n(bytes.data(), words.size() * sizeof(uint32_t), reinterpret_cast<char*>(words.data()));
  if (words.size() < kHeaderWords || words.front() != spv::MagicNumber)
    throw std::runtime_error("the translator's output is not SPIR-V");
  header_.assign(words.begin(), words.begin() + kHeaderWords);
  for (auto next = words.begin() + kHeaderWords; next != words.end();) {
    const ptrdiff_t length = *next >> spv::WordCountShift;
    if (length == 0 || length > words.end() - next)
      throw std::runtime_error("the translator's output is cut short");
    instructions_.emplace_back(next, next + length);
    next += length;
  }
}

std::string SpirvModule::bytes() const {
  std::vector<uint32_t> words = header_;
  for (const Instruction& instruction : instructions_)
    words.insert(words.end(), instruction.begin(), instruction.end());
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

int SpirvModule::version() const {
  return static_cast<int>((header_[kVersionWord] >> 16) * 100 + (header_[kVersionWord] >> 8 & 0xFF) * 10);
}

void SpirvModule::setVersion(int version) {
  header_[kVersionWord] = version / 100 << 16 | version / 10 % 10 << 8;
}

std::vector<uint32_t> SpirvModule::capabilities() const {
  std::vector<uint32_t> declared;
  for (const Instruction& instruction : instructions_) {
    if (opcodeOf(instruction) == spv::OpCapability) declared.push_back(instruction.at(1));
  }
  return declared;
}

std::optional<std::string> SpirvModule::firstImport() const {
  constexpr size_t kNameWord = 3;
  for (const Instruction& instruction : instructions_) {
    if (opcodeOf(instruction) != spv::OpDecorate || instruction.size() <= kNameWord + 1 ||
        instruction[2] != spv::DecorationLinkageAttributes || instruction.back() != spv::LinkageTypeImport)
      continue;
    const char* letters = reinterpret_cast<const char*>(&instruction[kNameWord]);
    const std::string name(letters, strnlen(letters, (instruction.size() - kNameWord) * sizeof(uint32_t)));
    if (!name.starts_with("__spirv_BuiltIn")) return name;
  }
  return std::nullopt;
}

size_t SpirvModule::imagesAndSamplers() const {
  std::set<uint32_t> entryPoints, types;
  bool isInEntryPoint = false;
  size_t count = 0;
  for (const Instruction& instruction : instructions_) {
    switch (opcodeOf(instruction)) {
      case spv::OpEntryPoint: entryPoints.insert(instruction.at(2)); break;
      case spv::OpTypeImage:
      case spv::OpTypeSampler: types.insert(instruction.at(1)); break;
      case spv::OpFunction: isInEntryPoint = entryPoints.contains(instruction.at(2)); break;
      case spv::OpFunctionParameter: count += isInEntryPoint ? types.count(instruction.at(1)) : 0; break;
      default: break;
    }
  }
  return count;
}

void SpirvModule::widenRelaxedAtomics() {
  constexpr size_t kTypeWord = 1, kResultWord = 2, kValueWord = 3, kScopeWord = 4, kSemanticsWord = 5;
  std::map<uint32_t, size_t> constants;  // their places, by id
  const auto isConstant = [&](uint32_t id, uint32_t value) {
    return constants.contains(id) && instructions_[constants[id]].at(kValueWord) == value;
  };
  const uint32_t deviceScope = header_[kBoundWord];
  std::optional<size_t> groupScope;
  for (size_t place = 0; place < instructions_.size(); ++place) {
    Instruction& instruction = instructions_[place];
    const uint32_t opcode = opcodeOf(instruction);
    if (opcode == spv::OpConstant) constants[instruction.at(kResultWord)] = place;
    if (opcode < spv::OpAtomicExchange || opcode > spv::OpAtomicXor ||
        !isConstant(instruction.at(kScopeWord), spv::ScopeWorkgroup) ||
        !isConstant(instruction.at(kSemanticsWord), spv::MemorySemanticsMaskNone))
      continue;
    groupScope = constants[instruction[kScopeWord]];
    instruction[kScopeWord] = deviceScope;
  }
  if (!groupScope) return;
  const Instruction& model = instructions_[*groupScope];
  Instruction definition{model.front(), model[kTypeWord], header_[kBoundWord]++, spv::ScopeDevice};
  instructions_.insert(instructions_.begin() + static_cast<ptrdiff_t>(*groupScope), std::move(definition));
}

}  // namespace clv::planner
