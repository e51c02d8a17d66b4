// The unit of work: one program to build, and the cases that its kernels make.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reference/plan/launch_spec.h"

namespace clv::source {

// One of the generated kernels that share a program.
struct Member {
  std::string id;      // the whole case id
  std::string kernel;  // its name in both sources
  std::string source;  // a program with this kernel alone, for when the shared one fails
};

// Why a file or a row yields no program.
struct InputProblem {
  enum class Kind : uint8_t {
    NotAProgram,  // `invalid`
    OverLimit,    // `unsupported`
    Unreadable,   // `error`
  };
  Kind kind = Kind::NotAProgram;
  std::string reason;
};

struct WorkUnit {
  std::string id;       // a case is `id/kernel` or `id/kernel.variant`; see escapeId()
  std::string variant;  // such as a set of -D options, or empty
  std::string file;     // as the results name it
  std::string path;     // for locations and `#include "..."`; the file need not exist
  std::string source;
  std::vector<std::string> options;   // as for clBuildProgram, a word each
  std::vector<std::string> features;  // macros that a device must have; without one, the cases are skipped
  // By kernel name; the entry "" serves each kernel that has none.
  std::map<std::string, std::vector<LaunchSpec>> specs;
  // If there are any, these are the cases, and otherwise each kernel of `source` is one.
  std::vector<Member> members;
  std::optional<InputProblem> problem;
};

// Units in a fixed order, made as they are asked for.
class UnitSource {
 public:
  virtual ~UnitSource() = default;
  virtual std::optional<WorkUnit> next() = 0;
  // About how many units there are in all, for the progress bar. Called before next(), if at all.
  virtual uint64_t estimateSize() = 0;
};

// The id of a kernel's case, or of the unit's only line if `kernel` is empty.
std::string caseId(const WorkUnit& unit, const std::string& kernel);
// Writes as %XX each byte that an id may not hold: commas, spaces, quotes and all but printable ASCII.
std::string escapeId(const std::string& text);

// Which cases a run takes. A source may use it to avoid making the others; the runner drops any that remain.
struct Selection {
  std::vector<std::string> filters;  // globs over case ids, where `*` also matches `/`; none selects all
  bool quick = false;                // of the generated corpus, a subset that touches every builtin

  bool matches(const std::string& id) const;
  // False only if no id that starts with `prefix` can match.
  bool mayMatchUnder(const std::string& prefix) const;
};

}  // namespace clv::source
