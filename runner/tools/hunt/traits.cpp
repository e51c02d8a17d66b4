#include "runner/tools/hunt/traits.h"

#include <array>
#include <cctype>
#include <vector>

#include "runner/judge/suspects.h"

namespace clv::hunt {
namespace {

// From the most telling to the least.
enum Rank : uint8_t { kBuiltins, kBarriers, kLayouts, kConstructs, kOperators, kRanks };

class Survey {
 public:
  Survey(std::string_view source, std::string_view kernel) : tokens_(judge::tokensOfKernel(source, kernel)) {
    const judge::Suspects suspects = judge::suspectsIn(source, kernel);
    for (const std::string& family : suspects.families) {
      // These only move bits, and stay in a shrunk kernel for the sake of its types.
      const bool isGlue = family == "as_*" || family == "vload*" || family == "the work-item queries";
      if (!isGlue) found[kBuiltins].insert(family);
    }
    if (suspects.atomics) found[kConstructs].insert("atomics");
    while (at_ < tokens_.size()) statementsOfBlock({});
    if (found[kBarriers].empty()) return;
    if (found[kConstructs].contains("an early return")) found[kBarriers].insert("an early return");
  }

  std::array<Traits, kRanks> found;

 private:
  struct Around {
    bool loop = false, branch = false;
    unsigned depth = 0;
  };
  static constexpr unsigned kDeepest = 300;

  bool isAt(std::string_view token) const { return at_ < tokens_.size() && tokens_[at_] == token; }

  void statement(Around around) {
    if (++around.depth > kDeepest) return;
    const bool loops = isAt("for") || isAt("while") || isAt("do"), branches = isAt("if") || isAt("switch");
    if (!loops && !branches) return simpleOrBlock(around);
    if (loops || isAt("switch")) found[kConstructs].insert(loops ? "a loop" : "a switch");
    around.loop |= loops;
    around.branch |= branches;
    if (tokens_[at_++] != "do") {
      for (int open = 0; at_ < tokens_.size();) {
        open += isAt("(") ? 1 : isAt(")") ? -1 : 0;
        note(around);
        if (open <= 0) break;
      }
    }
    statement(around);
    if (!branches || !isAt("else")) return;
    ++at_;
    statement(around);
  }

  void simpleOrBlock(const Around& around) {
    const bool labelled = isAt("case") || isAt("default");
    while (at_ < tokens_.size() && !isAt("{") && !isAt("}")) {
      const bool ends = isAt(";") || (labelled && isAt(":"));
      note(around);
      if (ends) return;
    }
    if (!isAt("{")) return;
    ++at_;
    statementsOfBlock(around);
  }

  void statementsOfBlock(const Around& around) {
    while (at_ < tokens_.size() && !isAt("}")) {
      const size_t start = at_;
      statement(around);
      at_ += at_ == start ? 1 : 0;
    }
    ++at_;
  }

  // Takes one token.
  void note(const Around& around) {
    const std::string_view token = tokens_[at_++];
    if (token == "barrier" || token.ends_with("group_barrier")) {
      found[kBarriers].insert(around.loop && around.branch ? "a barrier in a loop and a branch"
                              : around.loop                ? "a barrier in a loop"
                              : around.branch              ? "a barrier in a branch"
                                                           : "a barrier");
    }
    Traits& constructs = found[kConstructs];
    if (token == "return" && around.branch) constructs.insert("an early return");
    if (token == "struct" || token == "union" || token == "goto")
      constructs.insert("a " + std::string(token));
    if (token == "noinline") constructs.insert("a call that is not inlined");
    if (token.starts_with("float") || token.starts_with("double")) constructs.insert("floats");
    for (const std::string_view type : {"char", "short", "int", "long", "float", "double"}) {
      const size_t end = token.find(type) + type.size();
      if (end >= type.size() && end < token.size() &&
          std::isdigit(static_cast<unsigned char>(token[end])) != 0)
        constructs.insert("vectors");
      if (end >= type.size() && token.substr(end) == "3") found[kLayouts].insert("3-vectors");
    }
    if (token == "/" || token == "%") found[kOperators].insert("a division");
    if ((token == "<" || token == ">") && isAt(token)) found[kOperators].insert("a shift");
    if (token == "?" || around.branch) found[kOperators].insert("a condition");
  }

  std::vector<std::string_view> tokens_;
  size_t at_ = 0;
};

}  // namespace

Traits traitsIn(std::string_view source, std::string_view kernel) {
  Traits all;
  for (const Traits& traits : Survey(source, kernel).found) all.insert(traits.begin(), traits.end());
  return all;
}

Traits tellingTraitsIn(std::string_view source, std::string_view kernel) {
  for (Traits traits : Survey(source, kernel).found) {
    // Any barrier may have a second one beside it.
    if (traits.size() > 1 && !traits.contains("an early return")) traits.erase("a barrier");
    if (!traits.empty()) return traits;
  }
  return {"plain arithmetic"};
}

}  // namespace clv::hunt
