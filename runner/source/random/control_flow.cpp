// The statements that hold others, or leave them.
#include <algorithm>

#include "runner/source/random/expressions.h"
#include "runner/source/random/statements.h"

namespace clv::random {

// `@` is the counter.
struct LoopHeader {
  std::string_view start, test, step;
  unsigned bound;   // of the counter
  unsigned rounds;  // at most
  bool uniform;
};

namespace {

constexpr unsigned kMostRoundsInAll = 100;

constexpr size_t kShortUniformLoops = 4;  // they come first
constexpr LoopHeader kLoops[] = {
    {"0", "@ < {2;3;4}", "++@", 4, 4, true},
    {"0", "@ < n", "++@", kMostRounds, kMostRounds, true},
    {"0", "@ < n", "@ += {1;2}", kMostRounds, kMostRounds, true},
    {"n", "@ > 0", "--@", kMostRounds + 1, kMostRounds, true},
    {"0", "@ <= ($l & 3)", "++@", 4, 4, true},
    {"1", "@ < size", "@ *= {2;2;3}", kSmall, 7, true},
    {"size / 2", "@ > 0", "@ >>= 1", kSmall, 7, true},
    {"0", "@ < {4 * n + 9;17;32}", "++@", kSmall, 33, true},
    {"0", "@ {<;<=} lid % {3;4}", "++@", 4, 4, false},
    {"0", "@ < ($l & 3)", "++@", 4, 4, false},
    {"lid % 3", "@ < n", "++@", kMostRounds, kMostRounds, false},
    {"lid", "@ < size + n", "@ += size", kSmall, 7, false},
    {"lid", "@ > 0", "@ /= {2;3}", kSmall, 7, false},
};

std::string withCounter(std::string text, const std::string& counter) {
  for (size_t at = 0; (at = text.find('@')) != std::string::npos;) text.replace(at, 1, counter);
  return text;
}

void dropExit(Context& context, std::string_view text) {
  std::erase_if(context.exits, [&](const Exit& exit) { return exit.text == text; });
}

}  // namespace

Context Statements::inside(const Context& context, Feature barriers) {
  Context inner = context;
  ++inner.depth;
  inner.converged = context.converged && random_.percent(context.mayWait && draft_.has(barriers) ? 65 : 30);
  inner.mayWait = inner.converged && context.mayWait && draft_.has(barriers);
  return inner;
}

Exit Statements::exitOf(const Context& inner, const std::string& text) const {
  return {text, inner.converged, draft_.phase};
}

void Statements::body(const Context& context, unsigned size) {
  const size_t scope = draft_.variables.size();
  const bool phase = draft_.phase;
  sequence(context, size);
  reachPhase(phase);
  draft_.variables.resize(scope);
}

bool Statements::leave(const Context& context, unsigned /*size*/) {
  if (context.exits.empty()) return false;
  const Exit exit = random_.pick(context.exits);
  if (exit.together && (!context.converged || exit.phase.value_or(draft_.phase) != draft_.phase))
    return false;
  const std::string header =
      "if (" + bare(Expressions(draft_, exit.together || random_.percent(25)).condition(2)) + ")";
  if (random_.percent(60)) {
    line(header + " " + exit.text);
    return true;
  }
  open(header);
  assign({.converged = exit.together}, 0);
  line(exit.text);
  close();
  return true;
}

bool Statements::branch(const Context& context, unsigned size) {
  const Context inner = inside(context, Feature::BarriersInBranches);
  open("if (" + bare(Expressions(draft_, inner.converged || random_.percent(20)).condition(2)) + ")");
  const unsigned first = size > 1 && random_.percent(55) ? draft_.between(1, size - 1) : size;
  body(inner, first);
  if (first < size) {
    --indent_;
    open("} else");
    body(inner, size - first);
  }
  close();
  return true;
}

// No compiler can know that the branch is never taken, and anything is defined there.
bool Statements::branchNever(const Context& context, unsigned size) {
  Context inner{true, draft_.has(Feature::Barriers), context.exits, context.depth + 1};
  for (Exit& exit : inner.exits) exit.together = false;
  Expressions expressions(draft_, false);
  const bool endless = draft_.has(Feature::EndlessLoops);
  open(expressions.expand(endless ? "{if;if;while}" : "if") +
       expressions.expand(" ({n < 0;n > 100;gid == n + 5000;lid + n < lid})"));
  if (draft_.has(Feature::DeadPrintf)) line(expressions.expand(R"(printf({"never\n";"%d %u\n", $s, $e});)"));
  body(inner, std::min(size, 3U));
  if (endless && random_.percent(60)) line("for (;;) {}");
  close();
  return true;
}

bool Statements::loop(const Context& context, unsigned size) {
  return loopWith(random_.pick(kLoops), context, size);
}

bool Statements::loopWith(const LoopHeader& header, const Context& context, unsigned size) {
  Context inner = inside(context, Feature::BarriersInLoops);
  inner.rounds *= header.rounds;
  if ((inner.converged && !header.uniform) || inner.rounds > kMostRoundsInAll) return false;
  const Scalar type =
      random_.percent(60) ? Scalar::I32 : random_.pick({Scalar::U32, Scalar::I64, Scalar::U8});
  const std::string counter = draft_.freshName("i");
  Expressions expressions(draft_, inner.converged || (header.uniform && random_.percent(50)));
  const auto part = [&](std::string_view pattern) {
    return withCounter(expressions.expand(pattern), counter);
  };
  const std::string start = std::string(nameOf(type)) + " " + counter + " = " + part(header.start);
  const std::string test = part(header.test), step = part(header.step);

  dropExit(inner, "break;");
  dropExit(inner, "continue;");
  if (draft_.has(Feature::Jumps)) inner.exits.insert(inner.exits.end(), 2, exitOf(inner, "break;"));
  // The other forms run once whatever the test says, and a `continue` would miss their step or their test.
  const unsigned form = random_.below(10);
  const bool plain = form > 1;
  if (plain && draft_.has(Feature::Jumps)) inner.exits.push_back(exitOf(inner, "continue;"));
  draft_.variables.push_back({.name = counter,
                              .slot = {{type}},
                              .uniform = inner.converged,
                              .bound = plain ? header.bound : kSmall});
  const auto beginBody = [&](unsigned own) {
    if (!header.uniform && draft_.has(Feature::LoopNests))
      loopWith(kLoops[random_.below(kShortUniformLoops)], inner, 1);
    body(inner, own);
  };
  if (plain) {
    open("for (" + start + "; " + test + "; " + step + ")");
    beginBody(size);
    close();
  } else if (form == 0 || header.step == "--@") {
    open("for (" + start + ";; " + step + ")");
    beginBody((size + 1) / 2);
    line("if (!(" + test + ")) break;");
    body(inner, size / 2);
    close();
  } else {
    line(start + ";");
    open("do");
    beginBody(size);
    line(step + ";");
    close(" while (" + test + ");");
  }
  draft_.variables.pop_back();
  return true;
}

bool Statements::choose(const Context& context, unsigned size) {
  Context inner = inside(context, Feature::BarriersInBranches);
  dropExit(inner, "break;");
  if (draft_.has(Feature::Jumps)) inner.exits.push_back(exitOf(inner, "break;"));
  Expressions expressions(draft_, inner.converged || random_.percent(20));
  open(expressions.expand("switch ({$e % {3;5;6};$e & {3;7};$e >> 30;$s % 5;n})"));
  unsigned label = random_.below(2);
  for (; size > 0; label += draft_.between(1, 2)) {
    const unsigned own = draft_.between(1, std::min(size, 3U));
    size -= own;
    if (random_.percent(20)) line("case " + std::to_string(label++) + ":");
    open(size == 0 && random_.percent(50) ? "default:" : "case " + std::to_string(label) + ":");
    body(inner, own);
    if (random_.percent(70)) line("break;");
    close();
  }
  close();
  return true;
}

bool Statements::jumpOver(const Context& context, unsigned size) {
  Context inner = inside(context, Feature::BarriersInBranches);
  const std::string label = draft_.freshName("after");
  inner.exits.insert(inner.exits.end(), 4, exitOf(inner, "goto " + label + ";"));
  open("");
  body(inner, size);
  close();
  if (mentions(text_, label)) line(label + ":;");
  return true;
}

}  // namespace clv::random
