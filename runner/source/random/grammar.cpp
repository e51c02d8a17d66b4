// Why the kernels are defined: signed operands are scaled before they can overflow, indices and divisors are
// masked, and only uniform values steer the way to a barrier. Between two barriers a shared array is either
// read, or written by each work-item in its own element. productions.cpp has the forms of expression.
#include "runner/source/random/grammar.h"

#include <algorithm>
#include <array>

#include "runner/base/text.h"
#include "runner/source/random/expressions.h"
#include "runner/source/random/statements.h"

namespace clv::random {
namespace {

using enum Feature;
using std::to_string;

// A name that every function may use. It is declared only where it is used.
struct Ambient {
  std::string name, declaration;
  std::string contents;  // of a kernel's argument, as a directive's pattern
};

class KernelWriter {
 public:
  explicit KernelWriter(uint64_t seed) : draft_(seed), random_(draft_.random) {}

  std::string write() {
    chooseRange();
    defineIds();
    if (draft_.has(Images)) defineImages();
    if (draft_.has(Unions)) defineUnion();
    for (unsigned left = draft_.has(Structs) ? draft_.between(1, 2) : 0; left > 0; --left) defineStruct();
    if (draft_.has(Tables)) defineTable();
    for (unsigned left = draft_.has(SharedMemory) ? draft_.between(1, 2) : 0; left > 0; --left) chooseTile();
    for (unsigned left = draft_.has(Helpers) ? draft_.between(1, 2) : 0; left > 0; --left) defineHelper();
    defineKernel();
    const bool exact = draft_.has(Floats) && !draft_.has(InexactFloats);
    const bool subGroups = definitions_.find("sub_group_") != std::string::npos;
    return directives() + (draft_.has(Doubles) ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "") +
           (draft_.has(Halves) ? "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" : "") +
           (subGroups ? "#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n" : "") +
           (exact ? "#pragma OPENCL FP_CONTRACT OFF\n" : "") + definitions_;
  }

 private:
  std::string expand(std::string_view pattern) { return Expressions(draft_, false).expand(pattern); }
  unsigned groupSize() const { return local_[0] * local_[1] * local_[2]; }

  // Some devices allow a kernel no more than 32 work-items in a group.
  void chooseRange() {
    dimensions_ = draft_.has(SubGroups) || draft_.has(GroupFunctions) ? 1 : random_.pick({1, 1, 1, 2, 2, 3});
    const unsigned most = draft_.has(LargeGroups) ? 96 : 32, least = draft_.has(LargeGroups) ? 33 : 1;
    do {
      local_[0] = random_.percent(50) ? random_.pick({4, 8, 8, 16, 16, 32, 64}) : draft_.between(1, most);
      for (unsigned d = 1; d < dimensions_; ++d) local_[d] = draft_.between(1, 4);
    } while (groupSize() > most || groupSize() < least);
    groups_[random_.below(dimensions_)] = draft_.between(1, 3);
    for (unsigned d = 0; d < dimensions_ && draft_.has(Offsets); ++d) offset_[d] = random_.below(9);
  }

  // Row by row.
  std::string linear(const std::string& id, const std::string& size, bool fromOffset = false) const {
    std::string text;
    for (unsigned d = dimensions_; d-- > 0;) {
      const std::string of = "(" + to_string(d) + ")";
      if (d == 0 && dimensions_ == 3) text.insert(0, "(") += ")";
      if (!text.empty()) text.append(" * ").append(size).append(of).append(" + ");
      text += id + of;
      if (fromOffset) text += " - get_global_offset" + of;
      if (fromOffset && d > 0 && d + 1 == dimensions_) text.insert(0, "(") += ")";
    }
    return text;
  }

  void defineIds() {
    const Slot slot{{random_.pick({Scalar::I32, Scalar::I32, Scalar::U32, Scalar::U32, Scalar::U64})}};
    std::vector<std::string> sizes;
    for (unsigned d = 0; d < dimensions_; ++d) sizes.push_back("get_local_size(" + to_string(d) + ")");
    const auto define = [&](const std::string& name, const std::string& value, bool uniform) {
      ids_.push_back({name, draft_.declare(slot, name) + " = " + value + ";"});
      draft_.variables.push_back({.name = name, .slot = slot, .uniform = uniform, .bound = kSmall});
    };
    define("group", linear("get_group_id", "get_num_groups"), true);
    define("size", text::join(sizes, " * "), true);
    define("gid", linear("get_global_id", "get_global_size", draft_.has(Offsets)), false);
    define("lid", linear("get_local_id", "get_local_size"), false);

    const std::string space = random_.percent(10) ? "constant " : "global const ";
    arguments_ = {{"in", space + std::string(nameOf(draft_.scalars.front())) + "* in",
                   "{bits=0,1;bits=0,2;range=0,9;range=-100,100;edges}"},
                  {"reals", space + "float* reals", "{range=-4,4;whole=-8,8;range=0,100}"},
                  {"totals", "global uint* totals", "range=0,9"},
                  {"own", "global uint* own", "range=0,9"},
                  {"shared", "global uint* shared", "range=0,9"},
                  {"n", "int n", "values={0;1;2;3;3;4;5;" + to_string(kMostRounds) + "}"},
                  {"m", "uint m", "values={0;5;250;65530;0x7ffffffd;0xfffffffb;0x9e3779b9}"},
                  {"p", "int p",
                   "values={-1;0;1;3;6;" + to_string(local_[0] - 1) + ";" +
                       to_string(local_[0] * groups_[0] - 1) + "}"}};
    draft_.variables.push_back({.name = "m", .slot = {{Scalar::U32}}, .uniform = true});
    draft_.variables.push_back(
        {.name = "n", .slot = {{Scalar::I32}}, .uniform = true, .bound = kMostRounds + 1});
  }

  // Integer texels and these samplers give exact results, wherever the coordinates fall.
  void defineImages() {
    const std::string nearest = " = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP";
    definitions_ += "constant sampler_t edge" + nearest + "_TO_EDGE;\n";
    definitions_ += "constant sampler_t border" + nearest + ";\n";
    for (const std::string name : {"image0", "image1", "image2"}) {
      arguments_.push_back({name, "read_only image2d_t " + name,
                            expand("format=rgba,unsigned_int{8;16;32} size={7;16},{5;8} bits=0,1")});
    }
  }

  void declareResultImage() {
    const unsigned workItems = groupSize() * groups_[0] * groups_[1] * groups_[2];
    arguments_.push_back({"image_out", "write_only image2d_t image_out",
                          "format=rgba,unsigned_int32 size=" + to_string(workItems) + ",1"});
    stores_.push_back(Expressions(draft_, false)
                          .expand("write_imageui(image_out, (int2)((int)gid, 0), $e);", {Scalar::U32, 4}));
  }

  void defineAggregate(const Aggregate& aggregate) {
    definitions_ += aggregate.isUnion ? "typedef union {" : "typedef struct {";
    for (size_t i = 0; i < aggregate.members.size(); ++i)
      definitions_ += " " + draft_.declare(aggregate.members[i], memberName(i)) + ";";
    definitions_ += " } " + aggregate.name + ";\n";
    draft_.aggregates.push_back(aggregate);
  }

  void defineUnion() {
    using enum Scalar;
    Aggregate aggregate{draft_.freshName("U"), true};
    const unsigned bytes = random_.pick({4, 8, 8, 16});
    for (unsigned left = draft_.between(2, 3); left > 0;) {
      const Scalar scalar = random_.pick({I8, U8, I16, U16, I32, U32, U64});
      const auto count = static_cast<uint8_t>(bytes / bytesOf(scalar));
      if (count == 0) continue;
      const bool array = count > 1 && (!draft_.has(Vectors) || random_.percent(50));
      aggregate.members.push_back(array ? Slot{{scalar}, {}, count} : Slot{{scalar, count}});
      --left;
    }
    defineAggregate(aggregate);
  }

  void defineStruct() {
    Aggregate aggregate{draft_.freshName("S")};
    for (unsigned left = draft_.between(2, 4); left > 0; --left) {
      Slot member = draft_.anySlot();
      if (member.aggregate) member.count = 0;
      aggregate.members.push_back(member);
    }
    defineAggregate(aggregate);
  }

  void defineTable() {
    Variable table{.name = "table", .slot = draft_.anySlot(), .uniform = true};
    table.slot.count = draft_.between(2, 4);
    definitions_ += "constant " + draft_.declare(table.slot, table.name) + " = " +
                    Expressions(draft_, true).initialiser(table.slot, true) + ";\n";
    draft_.variables.insert(draft_.variables.begin(), 3, table);
  }

  void chooseTile() {
    Tile tile{.name = draft_.freshName("tile"),
              .element = {draft_.anyValue()},
              .isGlobal = random_.percent(20),
              .writingPhase = !tiles_.empty() && random_.percent(70),
              .own = expand("{lid;lid;lid;size - 1 - lid}")};
    if (!draft_.aggregates.empty() && random_.percent(30)) tile.element = {{}, 0};
    if (draft_.has(Atomics) && random_.percent(60)) {
      tile.element = {{Scalar::U32}};
      tile.atomic = expand("atomic_{add;xor;max;min;or}");
    }
    tiles_.push_back(tile);
  }

  std::string pointerTo(const Tile& tile) const {
    return (tile.isGlobal ? "global " : "local ") + draft_.typeOf(tile.element) + "* " + tile.name;
  }

  std::string withIds(const std::string& body) const {
    std::string text;
    for (const Ambient& id : ids_) text += mentions(body, id.name) ? "  " + id.declaration + "\n" : "";
    return text + body;
  }

  void defineHelper() {
    const std::vector<Variable> outside = draft_.variables;
    Helper helper{.name = draft_.freshName("f"), .synchronises = draft_.has(Barriers) && random_.percent(60)};
    std::vector<std::string> parameters;
    for (unsigned left = draft_.between(1, 3); left > 0; --left) {
      Variable parameter{.name = draft_.freshName("x"), .slot = draft_.anySlot(), .writable = true};
      // The first is also the result.
      if (helper.parameters.empty() || !draft_.has(Pointers)) parameter.slot.count = 0;
      parameter.addressable = true;
      parameter.isPointer = parameter.slot.count > 0 || (draft_.has(Pointers) && random_.percent(50));
      parameters.push_back(draft_.typeOf(parameter.slot) + (parameter.isPointer ? "* " : " ") +
                           parameter.name);
      helper.parameters.push_back(parameter);
      draft_.variables.push_back(parameter);
    }
    helper.result = helper.parameters.front().slot;
    const std::string leaving = "return " + bare(wholeOf(helper.parameters.front())) + ";";
    Context context{
        .converged = helper.synchronises, .mayWait = helper.synchronises, .depth = 1, .rounds = 8};
    if (draft_.has(Returns)) context.exits = {{leaving, helper.synchronises, false}};
    if (helper.synchronises) draft_.tiles = tiles_;
    Statements body(draft_);
    body.sequence(context, draft_.between(1, 4));
    if (helper.synchronises) body.barrier(true);
    body.sequence(context, draft_.between(1, 3));
    body.reachPhase(false);
    body.line(leaving);

    std::vector<Ambient> ambient = arguments_;
    for (const Tile& tile : tiles_) ambient.push_back({tile.name, pointerTo(tile)});
    for (const Ambient& each : ambient) {
      if (!mentions(body.text(), each.name)) continue;
      helper.ambient.push_back(each.name);
      parameters.push_back(each.declaration);
    }
    definitions_ += (draft_.has(NoInline) ? "__attribute__((noinline)) " : "") +
                    draft_.typeOf(helper.result) + " " + helper.name + "(" + text::join(parameters, ", ") +
                    ") {\n" + withIds(body.text()) + "}\n";
    draft_.helpers.push_back(helper);
    draft_.variables = outside;
    draft_.tiles.clear();
  }

  // Drivers turn such tests into the bounds of their loops over work-items.
  std::string guard(bool uniform) {
    if (uniform) return expand("{group == {1;n};n == {0;1};p < 0}");
    const std::string test = "{$d {>;>=;>=;<;<=;==} {p;p;n;3;(uint)p;(long)p;p - n};{p;n} {<;<=;>} $d}";
    return expand("{" + test + ";" + test + ";" + test + " {||;||;&&} " + test + "}");
  }

  // Each result has a buffer of its own, so that a wrong value names its variable.
  void declareResult(Statements& body) {
    Variable variable{.name = draft_.freshName("v"), .slot = draft_.anySlot(), .writable = true};
    const Slot& slot = variable.slot;
    const std::string buffer = variable.name + "_out", type = draft_.typeOf(slot);
    arguments_.push_back({buffer, "global " + type + "* " + buffer, "whole=1,99"});
    if (slot.count == 0 && random_.percent(20)) {
      variable.name = buffer + "[gid]";
      variable.addressable = draft_.has(GenericPointers);
      draft_.variables.push_back(variable);
      return;
    }
    variable.uniform = slot.count == 0 && !slot.aggregate && !stores_.empty() && random_.percent(25);
    variable.addressable = !variable.uniform;
    if (slot.count == 0 && random_.percent(12)) {
      arguments_.push_back({variable.name, type + " " + variable.name, "whole=0,100"});
      draft_.variables.push_back(variable);
    } else {
      body.declare(variable);
    }
    const std::string count = to_string(slot.count);
    stores_.push_back(slot.count == 0 ? buffer + "[gid] = " + variable.name + ";"
                                      : "for (int j = 0; j < " + count + "; ++j) " + buffer + "[gid * " +
                                            count + " + j] = " + variable.name + "[j];");
  }

  void fillTiles(Statements& body) {
    for (const Tile& tile : tiles_) {
      const std::string first = Expressions(draft_, false).initialiser(tile.element);
      const std::string cast = tile.element.aggregate ? "(" + draft_.typeOf(tile.element) + ")" : "";
      body.line(text::join({tile.name, "[", tile.own, "] = ", cast, first, ";"}, ""));
    }
    draft_.tiles = tiles_;
    if (!tiles_.empty()) body.barrier(random_.percent(70));
  }

  void declareTiles(Statements& body) {
    for (const Tile& tile : tiles_) {
      if (tile.isGlobal) {
        arguments_.push_back({tile.name, pointerTo(tile), "whole=1,99"});
        body.line(tile.name + " += group * size;");
      } else if (random_.percent(25)) {
        arguments_.push_back({tile.name, pointerTo(tile), "count=" + to_string(groupSize())});
      } else {
        body.line("local " +
                  draft_.declare({tile.element.value, tile.element.aggregate, groupSize()}, tile.name) + ";");
      }
    }
  }

  void defineKernel() {
    const bool barriers = draft_.has(Barriers), guarded = draft_.has(Guards);
    const bool wrapped = guarded && !barriers && random_.percent(40);
    Statements body(draft_);
    declareTiles(body);
    if (wrapped) {
      body.open("if (!(" + guard(false) + "))");
    } else if (guarded && (!barriers || random_.percent(30))) {
      body.line("if (" + guard(barriers) + ") return;");
    }
    for (unsigned left = draft_.between(2, 4); left > 0 || stores_.empty(); left -= left > 0 ? 1 : 0)
      declareResult(body);
    if (draft_.has(Images) && random_.percent(40)) declareResultImage();
    fillTiles(body);

    // Without barriers, no harm comes of a "uniform" variable that is not.
    Context context{.converged = true, .mayWait = barriers};
    if (draft_.has(Returns)) context.exits = {{"{ " + stores_.front() + " return; }", barriers}};
    body.sequence(context, draft_.between(4, 16));
    if (barriers) {
      if (!mentions(body.text(), "barrier") || random_.percent(30)) body.barrier(true);
      if (guarded) body.line("if (" + guard(false) + ") return;");
      for (Exit& exit : context.exits) exit.together = false;
      body.sequence({.exits = context.exits}, draft_.between(1, 3));
    }
    for (const std::string& store : stores_) body.line(store);
    if (wrapped) body.close();

    std::erase_if(arguments_, [&](const Ambient& argument) { return !mentions(body.text(), argument.name); });
    std::vector<std::string> parameters;
    parameters.reserve(arguments_.size());
    for (const Ambient& argument : arguments_) parameters.push_back(argument.declaration);
    if (random_.percent(10)) {
      definitions_ += "__attribute__((reqd_work_group_size(" + to_string(local_[0]) + ", " +
                      to_string(local_[1]) + ", " + to_string(local_[2]) + ")))\n";
    }
    definitions_ += "kernel void k(" + text::join(parameters, ", ") + ") {\n" + withIds(body.text()) + "}\n";
  }

  std::string listed(const std::array<unsigned, 3>& sizes,
                     const std::array<unsigned, 3>& times = {1, 1, 1}) const {
    std::vector<std::string> numbers;
    for (unsigned d = 0; d < dimensions_; ++d) numbers.push_back(to_string(sizes[d] * times[d]));
    return text::join(numbers, ",");
  }

  // The launches share their range, since some drivers compile anew for each.
  std::string directives() {
    constexpr int kLaunches = 4;
    std::string text;
    const auto add = [&](const std::string& directive) { text += "// clverdict: " + directive + "\n"; };
    if (random_.percent(6)) add("options -cl-opt-disable");
    if (draft_.has(RelaxedMath)) add("options -cl-fast-relaxed-math");
    if (draft_.has(Images)) add("requires __opencl_c_images");
    if (draft_.has(Halves)) add("requires cl_khr_fp16");
    if (draft_.has(Doubles)) add("requires cl_khr_fp64");
    if (draft_.has(GenericPointers)) add("requires CL2.0 __opencl_c_generic_address_space");
    if (draft_.has(GroupFunctions)) add("requires CL2.0 __opencl_c_work_group_collective_functions");
    if (draft_.has(SubGroups)) add("requires CL2.0 cl_khr_subgroups");
    for (int launch = 0; launch < kLaunches; ++launch) {
      add("launch global=" + listed(local_, groups_) + " local=" + listed(local_) +
          (draft_.has(Offsets) ? " offset=" + listed(offset_) : ""));
      for (const Ambient& argument : arguments_)
        add("arg " + argument.name + " " + expand(argument.contents));
    }
    return text;
  }

  Draft draft_;
  search::Random& random_;
  unsigned dimensions_ = 1;
  std::array<unsigned, 3> local_{1, 1, 1}, groups_{1, 1, 1}, offset_{};
  std::vector<Ambient> ids_, arguments_;
  std::vector<Tile> tiles_;
  std::vector<std::string> stores_;  // of the results
  std::string definitions_;
};

}  // namespace

std::string writeKernel(uint64_t seed) { return KernelWriter(seed).write(); }

}  // namespace clv::random
