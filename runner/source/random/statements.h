// Writes the statements of one function, free of races and of divergent barriers.
#pragma once

#include <string>
#include <vector>

#include "runner/source/random/draft.h"

namespace clv::random {

// A statement that leaves a construct.
struct Exit {
  std::string text;
  bool together = false;      // it may pass over a barrier, so all of a group must take it or none
  std::optional<bool> phase;  // the one that its target expects, if `together`
};

// Where a statement stands.
struct Context {
  bool converged = false;  // all work-items of a group are here, or none
  bool mayWait = false;    // the same, and this kernel puts barriers in such a place
  std::vector<Exit> exits;
  unsigned depth = 0;
  unsigned rounds = 1;  // of the loops around it, at most
};

struct LoopHeader;

class Statements {
 public:
  explicit Statements(Draft& draft) : draft_(draft), random_(draft.random) {}

  const std::string& text() const { return text_; }
  void line(const std::string& text);
  void open(const std::string& header);
  void close(const std::string& trailer = "");

  // About `size` statements, nested ones included.
  void sequence(const Context& context, unsigned size);
  // It comes into scope.
  void declare(const Variable& variable);
  void barrier(bool changesPhase);
  void reachPhase(bool phase);

 private:
  // Each of these writes one statement, or returns false.
  bool assign(const Context& context, unsigned size);
  bool copy(const Context& context, unsigned size);
  bool introduce(const Context& context, unsigned size);
  bool point(const Context& context, unsigned size);
  bool call(const Context& context, unsigned size);
  bool synchronise(const Context& context, unsigned size);
  bool collect(const Context& context, unsigned size);
  bool updateAtomically(const Context& context, unsigned size);
  bool compareAndExchange(const Context& context, unsigned size);
  bool chooseImage(const Context& context, unsigned size);
  bool leave(const Context& context, unsigned size);
  bool branch(const Context& context, unsigned size);
  bool branchNever(const Context& context, unsigned size);
  bool loop(const Context& context, unsigned size);
  bool choose(const Context& context, unsigned size);
  bool jumpOver(const Context& context, unsigned size);

  bool loopWith(const LoopHeader& header, const Context& context, unsigned size);
  // A sequence in a scope of its own, which ends in the phase that it began in.
  void body(const Context& context, unsigned size);
  Context inside(const Context& context, Feature barriers);
  Exit exitOf(const Context& inner, const std::string& text) const;
  std::optional<Variable> target(const Context& context);
  // Of the variables, and of the elements of arrays, that have this type.
  std::optional<std::string> lvalueOf(const Slot& slot, bool toWrite, bool toPointAt);

  Draft& draft_;
  search::Random& random_;
  std::string text_;
  unsigned indent_ = 1;
};

}  // namespace clv::random
