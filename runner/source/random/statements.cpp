// The statements that hold no others.
#include "runner/source/random/statements.h"

#include <algorithm>

#include "runner/base/text.h"
#include "runner/source/random/expressions.h"

namespace clv::random {
namespace {

constexpr unsigned kMostDepth = 4;

std::string addressOf(const std::string& lvalue) {
  return lvalue.starts_with("(*") ? lvalue.substr(2, lvalue.size() - 3) : "&" + lvalue;
}

// Most of them keep something of the old value, so that no earlier statement is dead.
std::string_view updatesOf(ValueType type) {
  if (isFloat(type.scalar)) return "{ += ; -= ; = }";
  const bool wraps = !isSignedInt(type.scalar) || (type.lanes == 1 && bitsOf(type.scalar) < 32);
  return wraps ? "{ += ; += ; -= ; ^= ; ^= ; = ; |= }" : "{ ^= ; ^= ; ^= ; = ; |= }";
}

}  // namespace

void Statements::line(const std::string& text) { text_ += std::string(2 * indent_, ' ') + text + "\n"; }

void Statements::open(const std::string& header) {
  line(header.empty() ? "{" : header + " {");
  ++indent_;
}

void Statements::close(const std::string& trailer) {
  --indent_;
  line("}" + trailer);
}

void Statements::sequence(const Context& context, unsigned size) {
  struct Kind {
    bool (Statements::*write)(const Context&, unsigned);
    unsigned weight;
    Feature feature;
    bool nests = false;
  };
  using enum Feature;
  static constexpr Kind kKinds[] = {{&Statements::assign, 24, Always},
                                    {&Statements::copy, 4, Always},
                                    {&Statements::introduce, 3, Always},
                                    {&Statements::point, 5, Pointers},
                                    {&Statements::call, 10, Helpers},
                                    {&Statements::synchronise, 14, Barriers},
                                    {&Statements::collect, 10, Barriers},
                                    {&Statements::updateAtomically, 5, Atomics},
                                    {&Statements::compareAndExchange, 8, Exchanges},
                                    {&Statements::chooseImage, 8, Images},
                                    {&Statements::leave, 10, Always},
                                    {&Statements::branch, 14, Branches, true},
                                    {&Statements::branchNever, 8, DeadCode, true},
                                    {&Statements::loop, 14, Loops, true},
                                    {&Statements::choose, 8, Switches, true},
                                    {&Statements::jumpOver, 6, Gotos, true}};
  while (size > 0) {
    std::vector<const Kind*> choices;
    for (const Kind& kind : kKinds) {
      if (draft_.has(kind.feature) && (!kind.nests || (size > 1 && context.depth < kMostDepth)))
        choices.insert(choices.end(), kind.weight, &kind);
    }
    const Kind& kind = *random_.pick(choices);
    const unsigned inner = kind.nests ? draft_.between(1, size - 1) : 0;
    if ((this->*kind.write)(context, inner)) size -= inner + 1;
  }
}

void Statements::declare(const Variable& variable) {
  Expressions expressions(draft_, variable.uniform);
  const Slot& slot = variable.slot;
  const bool plain = slot.count == 0 && !slot.aggregate;
  line(draft_.declare(slot, variable.name) + " = " +
       (plain ? bare(expressions.value(slot.value, draft_.between(0, 1))) : expressions.initialiser(slot)) +
       ";");
  draft_.variables.push_back(variable);
}

void Statements::barrier(bool changesPhase) {
  const std::vector<Tile>& tiles = draft_.tiles;
  const bool global = std::any_of(tiles.begin(), tiles.end(), [](const Tile& tile) { return tile.isGlobal; });
  line(global ? "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);" : "barrier(CLK_LOCAL_MEM_FENCE);");
  if (changesPhase && !tiles.empty()) draft_.phase = !draft_.phase;
}

void Statements::reachPhase(bool phase) {
  if (draft_.phase != phase) barrier(true);
}

std::optional<Variable> Statements::target(const Context& context) {
  std::vector<Variable> choices;
  for (const Variable& variable : draft_.variables) {
    if (variable.writable && (context.converged || !variable.uniform)) choices.push_back(variable);
  }
  for (const Tile& tile : draft_.tiles) {
    if (tile.writingPhase == draft_.phase && tile.atomic.empty())
      choices.insert(choices.end(), 2, {tile.name + "[" + tile.own + "]", tile.element});
  }
  return choices.empty() ? std::nullopt : std::optional(random_.pick(choices));
}

std::optional<std::string> Statements::lvalueOf(const Slot& slot, bool toWrite, bool toPointAt) {
  std::vector<std::string> choices;
  const auto consider = [&](const std::string& text, const Slot& type) {
    if (type == slot) choices.push_back(text);
    if (type.count > 0 && Slot{type.value, type.aggregate} == slot)
      choices.push_back(text + "[" + Expressions(draft_, false).index(type.count) + "]");
  };
  for (const Variable& variable : draft_.variables) {
    if ((toWrite && (!variable.writable || variable.uniform)) || (toPointAt && !variable.addressable))
      continue;
    consider(wholeOf(variable), variable.slot);
    if (!variable.slot.aggregate || variable.slot.count > 0) continue;
    // Only an access through the union itself may reinterpret its bytes.
    const Aggregate& aggregate = draft_.aggregates[*variable.slot.aggregate];
    for (size_t i = 0; i < aggregate.members.size() && !aggregate.isUnion; ++i)
      consider(variable.name + (variable.isPointer ? "->" : ".") + memberName(i), aggregate.members[i]);
  }
  return choices.empty() ? std::nullopt : std::optional(random_.pick(choices));
}

bool Statements::assign(const Context& context, unsigned /*size*/) {
  const std::optional<Variable> variable = target(context);
  if (!variable) return false;
  const Place place = Expressions(draft_, variable->uniform).placeIn(*variable);
  Expressions expressions(draft_, variable->uniform || random_.percent(15));
  const std::string update = expressions.expand(updatesOf(place.type));
  line(bare(place.text) + update + bare(expressions.value(place.type, random_.pick({0, 1, 1, 2, 2, 3}))) +
       ";");
  return true;
}

bool Statements::copy(const Context& context, unsigned /*size*/) {
  const std::optional<Variable> variable = target(context);
  if (!variable || !variable->slot.aggregate) return false;
  const Slot slot{{}, variable->slot.aggregate};
  std::string to = bare(wholeOf(*variable));
  if (variable->slot.count > 0) to += "[" + Expressions(draft_, false).index(variable->slot.count) + "]";
  std::optional<std::string> from = lvalueOf(slot, false, false);
  for (const Tile& tile : draft_.tiles) {
    if (tile.element == slot && tile.writingPhase != draft_.phase) from = tile.name + "[(lid + 1) % size]";
  }
  if (!from || bare(*from) == to) {
    from = "(" + draft_.typeOf(slot) + ")" + Expressions(draft_, false).initialiser(slot);
  } else if (random_.percent(30)) {
    from = Expressions(draft_, false).condition(1) + " ? " + *from + " : " + to;
  }
  line(to + " = " + bare(*from) + ";");
  return true;
}

bool Statements::introduce(const Context& context, unsigned /*size*/) {
  const Slot slot = draft_.anySlot();
  declare({.name = draft_.freshName("t"), .slot = slot, .writable = true, .addressable = true});
  return assign(context, 0);
}

bool Statements::point(const Context& context, unsigned /*size*/) {
  Slot slot = draft_.anySlot();
  slot.count = 0;
  const std::optional<std::string> first = lvalueOf(slot, true, true), second = lvalueOf(slot, true, true);
  if (!first) return false;
  const std::string type = draft_.typeOf(slot) + "*", name = draft_.freshName("q");
  const std::string cast = draft_.has(Feature::GenericPointers) ? "(" + type + ")" : "";
  std::string address = addressOf(*first);
  if (first != second) {
    address =
        Expressions(draft_, false).condition(1) + " ? " + cast + address + " : " + cast + addressOf(*second);
  }
  line(type + " " + name + " = " + address + ";");
  draft_.variables.push_back(
      {.name = name, .slot = slot, .writable = true, .addressable = true, .isPointer = true});
  return assign(context, 0);
}

bool Statements::call(const Context& context, unsigned /*size*/) {
  if (draft_.helpers.empty()) return false;
  const Helper helper = random_.pick(draft_.helpers);
  if (helper.synchronises && !context.mayWait) return false;
  if (helper.synchronises) reachPhase(false);
  std::vector<std::string> arguments;
  for (const Variable& parameter : helper.parameters) {
    const Slot& slot = parameter.slot;
    if (!parameter.isPointer && !slot.aggregate) {
      arguments.push_back(bare(Expressions(draft_, false).value(slot.value, 1)));
      continue;
    }
    std::optional<std::string> lvalue = lvalueOf(slot, parameter.isPointer, parameter.isPointer);
    if (!lvalue) {
      lvalue = draft_.freshName("t");
      declare({.name = *lvalue, .slot = slot, .writable = true, .addressable = true});
    }
    arguments.push_back(parameter.isPointer && slot.count == 0 ? addressOf(*lvalue) : bare(*lvalue));
  }
  arguments.insert(arguments.end(), helper.ambient.begin(), helper.ambient.end());
  const std::string called = helper.name + "(" + text::join(arguments, ", ") + ");";
  // An index on the left might be read before or after the call.
  const std::optional<std::string> result = lvalueOf(helper.result, true, false);
  if (result && result->find('[') == std::string::npos) {
    line(bare(*result) + " = " + called);
    return true;
  }
  const Variable fresh{.name = draft_.freshName("t"), .slot = helper.result};
  line(draft_.declare(fresh.slot, fresh.name) + " = " + called);
  draft_.variables.insert(draft_.variables.end(), 4, fresh);
  return assign(context, 0);
}

bool Statements::synchronise(const Context& context, unsigned /*size*/) {
  if (!context.mayWait || text_.ends_with("FENCE);\n")) return false;
  barrier(random_.percent(85));
  return true;
}

bool Statements::collect(const Context& context, unsigned /*size*/) {
  const bool ofSubGroup = draft_.has(Feature::SubGroups);
  if (!context.mayWait || (!ofSubGroup && !draft_.has(Feature::GroupFunctions))) return false;
  const Variable fresh{.name = draft_.freshName("t"), .slot = {{Scalar::U32}}};
  line("uint " + fresh.name + (ofSubGroup ? " = sub" : " = work") +
       Expressions(draft_, false)
           .expand("_group_{{reduce;scan_inclusive;scan_exclusive}_{add;min;max}($e);broadcast($e, 0);"
                   "{any;all}($c ? 1 : 0) != 0}") +
       ";");
  draft_.variables.insert(draft_.variables.end(), 6, fresh);
  return assign(context, 0);
}

bool Statements::updateAtomically(const Context& /*context*/, unsigned /*size*/) {
  // Each total has one operation, so that the order does not matter.
  std::string pattern =
      "atomic_{add(&totals[0], $e);xor(&totals[1], $e);max(&totals[2], $e);inc(&totals[3 + $l % 4])}";
  for (const Tile& tile : draft_.tiles) {
    if (!tile.atomic.empty() && tile.writingPhase == draft_.phase)
      pattern = tile.atomic + "(&" + tile.name + "[{0;lid / 2;$l % size}], $e)";
  }
  line(Expressions(draft_, false).expand(pattern) + ";");
  return true;
}

// It only adds, so that the order does not matter. Nothing else reads the cells.
bool Statements::compareAndExchange(const Context& context, unsigned /*size*/) {
  Expressions expressions(draft_, false);
  // Work-items that share a cell retry for each other, which takes long inside loops.
  const std::string cell = expressions.expand(context.rounds > 1 ? "own[gid]" : "{own[gid];shared[group]}");
  open("");
  line(expressions.expand("uint amount = $e, seen = 0, guess;"));
  const std::string exchange = "atomic_cmpxchg(&" + cell + ", guess, guess + amount)";
  if (random_.percent(50)) {
    line("do { guess = seen; seen = " + exchange + "; } while (seen != guess);");
  } else {
    line("for (guess = 0; (seen = " + exchange + ") != guess;) guess = seen;");
  }
  close();
  return true;
}

// Each call names its image, and an optimiser that merges them must choose among images.
bool Statements::chooseImage(const Context& context, unsigned /*size*/) {
  const Variable fresh{.name = draft_.freshName("t"), .slot = {{Scalar::U32, 4}}};
  Expressions expressions(draft_, random_.percent(40));
  const std::string rest = expressions.expand(", {edge;border}, (int2)($s, $s)); break;", {}, 0);
  line("uint4 " + fresh.name + ";");
  open(expressions.expand("switch ({$e % 4;$s & 3;n})"));
  for (const char* label : {"case 0: ", "case 1: ", "default: "})
    line(label + fresh.name + expressions.expand(" = read_imageui(image{0;1;2}").append(rest));
  close();
  draft_.variables.insert(draft_.variables.end(), 6, fresh);
  return assign(context, 0);
}

}  // namespace clv::random
