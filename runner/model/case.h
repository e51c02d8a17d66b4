// A case is one kernel, or one sequence of kernels, with the program that holds it. It is what gets a
// verdict.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <set>
#include "reference/plan/launch_spec.h"
#include "reference/program/include_rule.h"
#include "runner/model/outcome.h"
#include "runner/model/route.h"
#include "runner/model/selection.h"

namespace clv {

// Where an application built a program.
struct Provenance {
  std::string platform, driverVersion;

  friend bool operator==(const Provenance&, const Provenance&) = default;
};

// All that a build needs.
struct Program {
  std::string path;                   // for locations and `#include "..."`; the file need not exist
  std::string source;                 // the very bytes; sourcesIn() parts them, if they are several sources
  std::string sourceHash;             // hashOf(source), if it was read from a folder
  std::vector<std::string> options;   // as for clBuildProgram, a word each
  std::vector<std::string> features;  // macros that a device must have; without one, the case is skipped
  bool generated = false;             // it has one kernel, and may be built together with others of its kind
  // Once a source that looks for other files has been read: where relative paths start, and the bytes of the
  // files that were opened, by absolute path. From then on it is built with these, and not with the
  // originals.
  std::string directory;
  std::map<std::string, std::string> includes;
  IncludeRule includeRule;
  std::optional<Provenance> recorded;
  Route route = Route::Source;
  bool optimisesModule = false;  // of SPIR-V. A case is judged without that first
};

struct Case {
  // Which kernels a file has depends on the device's macros. So it starts as one open case, which stands for
  // them all until casesOf() is told their names.
  struct Open {
    std::string variant;  // such as a set of -D options, or empty
    // By the name of a kernel or a sequence. The entry "" serves each kernel that has none.
    std::map<std::string, std::vector<LaunchSpec>> launches;
    // Those of its names that no variant or device can have, unless a macro or an included file spells them.
    std::set<std::string> unspeltKernels;
    std::vector<std::string> launchedKernels;  // by an application. If there are any, they alone are cases
    Route route = Route::Source;               // that ends their ids
  };

  // What a replay must repeat.
  struct Earlier {
    uint64_t seed = 0;
    std::vector<LaunchSpec> trials;
    std::string inputsHash;
    bool wasValid = true;
    std::vector<size_t> devices;  // of this run, on which to repeat it; none means all
  };

  std::string id;                          // of an open case, the part before `/kernel`
  std::string file;                        // as the results name it
  std::shared_ptr<const Program> program;  // null for a file or a row that holds no source
  std::string kernel;                      // empty where none could be read
  std::vector<LaunchSpec> launches;        // those that the user fixed; with none, the search is free
  std::optional<Open> open;
  std::optional<Earlier> earlier;
  std::optional<Outcome> settled;  // if it is known without asking the reference or a driver
  bool hidesCases = false;  // it is the error of a kernel file, in the place of cases whose ids are not known

  bool isSelectedBy(const Selection& selection) const {
    return selection.matches(id) || (hidesCases && selection.mayMatchUnder(withoutRoute(id) + "/"));
  }
  bool isGenerated() const { return program && program->generated; }
  // Gives the case a copy of its program, which other cases may share, to be changed.
  Program& editProgram();
  // For a case that has none yet. It changes the id.
  void takeRoute(Route route);
};

// Cases that go to a driver together: an open one, kernels of one program, or generated cases of one kind.
using Batch = std::vector<Case>;

inline size_t programsIn(const Batch& batch) { return batch.front().isGenerated() ? batch.size() : 1; }

// The cases that an open one stands for, given the kernels of its source. With none, that is one case without
// a kernel. Any other case stands for itself.
std::vector<Case> casesOf(const Case& given, std::vector<std::string> kernels);

// Writes as %XX each byte that an id may not hold: commas, spaces, quotes and all but printable ASCII.
std::string escapeId(const std::string& text);

// For the first, second and later of those that would have this id.
inline std::string copyId(const std::string& id, int copy) {
  return copy == 1 ? id : id + "~" + std::to_string(copy);
}

}  // namespace clv
