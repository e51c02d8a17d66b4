#include "reference/program/program.h"

namespace clv::ir {

std::vector<uint32_t> reachableFunctions(const Program& program, uint32_t entry) {
  std::vector<uint32_t> found{entry};
  std::vector<bool> seen(program.functions.size());
  seen[entry] = true;
  for (size_t next = 0; next < found.size(); ++next) {
    for (const Instruction& instruction : program.functions[found[next]].code) {
      if (instruction.op != Op::Call || seen[instruction.detail]) continue;
      seen[instruction.detail] = true;
      found.push_back(instruction.detail);
    }
  }
  return found;
}

}  // namespace clv::ir
