// The instructions, variables and signatures that a source becomes.
#include <gmock/gmock.h>

#include <algorithm>

#include "reference/numeric/float_set.h"
#include "reference/program/pointer.h"
#include "tests/reference/frontend/sources.h"

namespace clv::frontend {
namespace {

using ir::Instruction;
using ir::Op;
using testing::ElementsAre;
using testing::HasSubstr;

class Lowered {
 public:
  explicit Lowered(const std::string& source, const Profile& profile = everyFeatureProfile(),
                   const MacroValues& macros = {}) {
    Compilation compilation = compileSource(source, {}, profile, macros);
    EXPECT_EQ(compilation.facts.status, SourceFacts::Status::Valid) << compilation.facts.diagnostics;
    program = std::move(compilation.program);
  }

  const ir::Function& kernel() const { return program.functions.at(program.kernels.at(0).function); }

  std::vector<Instruction> all(Op op) const {
    std::vector<Instruction> found;
    for (const ir::Function& function : program.functions) {
      for (const Instruction& instruction : function.code) {
        if (instruction.op == op) found.push_back(instruction);
      }
    }
    return found;
  }
  Instruction only(Op op) const {
    EXPECT_EQ(all(op).size(), 1U);
    return all(op).at(0);
  }
  template <typename Field>
  std::vector<Field> each(Op op, Field Instruction::*field) const {
    std::vector<Field> values;
    for (const Instruction& instruction : all(op)) values.push_back(instruction.*field);
    return values;
  }

  const Lane& constant(ir::Operand operand) const { return program.constants.at(operand ^ ir::kConstantBit); }
  uint32_t line(LocationId location) const { return program.locations.at(location).line; }
  const Lane* voidBy(Cause cause) const {
    const auto found = std::find_if(program.constants.begin(), program.constants.end(),
                                    [&](const Lane& lane) { return lane.isVoid() && lane.cause == cause; });
    return found == program.constants.end() ? nullptr : &*found;
  }

  ir::Program program;
};

TEST(Voids, AnUninitialisedVariableSurvivesPromotion) {
  // LLVM would fold the merge of no value and 7 to 7.
  const Lowered lowered(kernelWith("\nint x;\nif (i[0]) x = 7;\ni[1] = x;"));
  ASSERT_NE(lowered.voidBy(Cause::Uninitialised), nullptr);
  EXPECT_EQ(lowered.line(lowered.voidBy(Cause::Uninitialised)->origin), 3U);
  EXPECT_EQ(lowered.only(Op::Store).b & ir::kConstantBit, 0U);
  EXPECT_TRUE(lowered.kernel().variables.empty());
  EXPECT_EQ(Lowered(kernelWith("int x; x = 7; i[1] = x;")).voidBy(Cause::Uninitialised), nullptr);
}

TEST(Voids, ALoopsVariableForgetsTheLastIteration) {
  const Lowered lowered(kernelWith("for (int j = 0; j < 2; ++j) { int x; i[j] = x; x = j; }"));
  EXPECT_EQ(lowered.constant(lowered.only(Op::Store).b).cause, Cause::Uninitialised);
}

TEST(Voids, EachHasItsCause) {
  EXPECT_NE(Lowered("int g(int x) { if (x) return 1; }" + kernelWith("i[0] = g(i[0]);"))
                .voidBy(Cause::MissingReturn),
            nullptr);
  EXPECT_NE(Lowered(kernelWith("int x = 1; if (i[0]) x = 1 / 0; i[0] = x;")).voidBy(Cause::UndefinedConstant),
            nullptr);

  const Lowered padded("kernel void k(global float3* v) { v[0] = v[1]; }");
  EXPECT_EQ(padded.only(Op::Store).type, (ValueType{Scalar::F32, 4}));
  EXPECT_EQ(padded.constant(padded.kernel().lists.at(padded.only(Op::Gather).detail).at(3)).cause,
            Cause::Padding);
}

TEST(Constants, ANanMayHaveAnyBits) {
  const Lowered lowered(kernelWith("f[0] = NAN;"));
  const Lane& stored = lowered.constant(lowered.only(Op::Store).b);
  EXPECT_EQ(stored.kind, Kind::Floats);
  EXPECT_EQ(floatsOf(kF32, stored), FloatSet{.nan = true});
}

TEST(Constants, VariablesHaveTheirSpaceAndContents) {
  const Lowered lowered(
      "constant short table[3] = {0, 5, 6}; constant short* constant last = table + 2;" +
      kernelWith("local int tile[8]; constant short* constant* p = &last; tile[i[0]] = **p;"));
  const std::vector<ir::Variable>& variables = lowered.program.variables;
  ASSERT_EQ(variables.size(), 3U);
  const Lane& pointer = variables[0].initial.at(0).value;
  EXPECT_EQ(ir::pointerOf(pointer).offset, 4);
  const ir::Variable& table = variables.at(ir::objectOf(pointer));
  EXPECT_TRUE(table.readOnly);
  ASSERT_EQ(table.initial.size(), 2U);
  EXPECT_EQ(table.initial[1].offset, 4U);
  EXPECT_EQ(table.initial[1].value, Lane::exact(6));
  EXPECT_EQ(variables[2].name, "tile");
  EXPECT_EQ(variables[2].space, ir::Space::Local);
  EXPECT_EQ(variables[2].size, 32U);
}

// The body is on line 3.
std::string withCounter(const std::string& body) {
  return "int next(int* s) { return ++*s; } int peek(int* s) { return *s; }"
         "typedef struct { int a, b; } S; int bump(S* s) { return next(&s->a); }" +
         kernelWith("int x = 0; S s = {1, 2};\n" + body + "\ni[2] = x;");
}

TEST(Undefined, WhatClangHidesIsMarkedOnItsLine) {
  for (const auto& [body, message] : std::vector<std::pair<std::string, std::string>>{
           {"i[0] = INT_MAX + 1;", "overflow"},
           {"i[0] = sizeof(bool);", "implementation-defined"},
           {"i[0] = as_int(NAN);", "bits of a NaN"},
           {"i[0] = next(&x) - next(&x);", "order of two uses of 'x'"},
           {"x += next(&x);", "order"},
           {"i[0] = (int2)(x, next(&x)).y;", "order"},
           {"i[0] = bump(&s) * s.a;", "order"},
           {"i[0] = atomic_inc(i + 1) - atomic_inc(i + 1);", "order"},
           {"i[0] = __TIMESTAMP__[x];", "implementation-defined"},
           {"i[0] = __FILE_NAME__[x];", "implementation-defined"},
       }) {
    const Lowered lowered(withCounter(body));
    const bool undefined = message == "overflow";
    const Instruction marker = lowered.only(undefined ? Op::Undefined : Op::Unspecified);
    EXPECT_THAT(lowered.program.messages.at(marker.detail), HasSubstr(message));
    EXPECT_EQ(lowered.line(marker.location), 3U) << body;
  }
}

TEST(Undefined, AConstCompoundLiteralIsUnmodelledOnceItsAddressIsTaken) {
  const auto unmodelledIn = [](const std::string& body) {
    return compile({"test.cl", withCounter(body), {}, everyFeatureProfile()}).facts.unmodelled;
  };
  EXPECT_THAT(unmodelledIn("*(int*)&(const S){1, 2}.b = 3;"), HasSubstr("compound literal"));
  EXPECT_EQ(unmodelledIn("x = (const S){1, 2}.b + bump(&(S){1, 2});"), "");
}

TEST(Undefined, OrderedOrIndependentOperandsAreNot) {
  for (const std::string body :
       {"x = next(&x);", "i[0] = next(&x) && next(&x);", "i[0] = peek(&x) + peek(&x);",
        "i[0] = bump(&s) * s.b;", "i[atomic_inc(i)] = 1;", "i[0] = (next(&x), x);"}) {
    const Lowered lowered(withCounter(body));
    EXPECT_TRUE(lowered.all(Op::Undefined).empty() && lowered.all(Op::Unspecified).empty()) << body;
  }
}

TEST(Arithmetic, OnlyThePragmaForbidsContraction) {
  const auto flagsAfter = [](const std::string& pragmas) {
    return Lowered(pragmas + "\n" + kernelWith("float p = f[0] * f[1]; f[2] = p + f[3] * f[4];"))
        .each(Op::FloatBinary, &Instruction::flags);
  };
  const uint8_t off = ir::kNoContraction;
  EXPECT_THAT(flagsAfter(""), ElementsAre(0, 0, 0));
  EXPECT_THAT(flagsAfter("#pragma OPENCL FP_CONTRACT OFF"), ElementsAre(off, off, off));
  EXPECT_THAT(flagsAfter("#pragma OPENCL FP_CONTRACT OFF\n#pragma OPENCL FP_CONTRACT ON"),
              ElementsAre(0, 0, 0));
  EXPECT_THAT(flagsAfter("#pragma STDC FP_CONTRACT OFF"), ElementsAre(0, 0, 0));
}

TEST(Arithmetic, SignedOverflowIsFlagged) {
  EXPECT_THAT(
      Lowered(kernelWith("i[0] = i[1] + 1; i[2] = i[3] + 1u;")).each(Op::IntBinary, &Instruction::flags),
      ElementsAre(ir::kNoSignedWrap, 0));
}

TEST(Vectors, AConditionalIsASelectOfFloats) {
  const Lowered lowered(kernelWith("vstore4(vload4(0, i) ? vload4(0, f) : 2.0f, 0, f);"));
  EXPECT_EQ(lowered.only(Op::Select).type, (ValueType{Scalar::F32, 4}));
  EXPECT_EQ(lowered.only(Op::Select).from, (ValueType{Scalar::Bool, 4}));
}

TEST(Vectors, ALiteralIsOneGatherAndAsTypeARepack) {
  const Lowered lowered(kernelWith("vstore2(as_int2((short4)(i[0], i[1], 3, i[0])), 0, i);"));
  EXPECT_EQ(lowered.only(Op::Gather).type.lanes, 4);
  EXPECT_EQ(lowered.only(Op::Repack).type, (ValueType{Scalar::U32, 2}));
}

TEST(Memory, PointersAreConfinedToArraysAndLaterMembers) {
  const auto reaches = [](const std::string& access) {
    std::vector<ir::Operand> bytes =
        Lowered(
            "typedef struct { int first; short row[6]; long last; } S; kernel void k(global S* s, int n) {" +
            access + " = 1; }")
            .each(Op::Offset, &Instruction::c);
    std::erase(bytes, 0);
    return std::set(bytes.begin(), bytes.end());
  };
  EXPECT_THAT(reaches("s[n].first"), ElementsAre());
  EXPECT_THAT(reaches("s[n].row[n]"), ElementsAre(12));
  EXPECT_THAT(reaches("s[n].last"), ElementsAre(8));
}

TEST(Memory, AliasClassesFollowTheAccessedType) {
  const Lowered lowered(
      kernelWith("i[0] = 1; f[0] = 1; *(global uint*)f = 1; *(global char*)i = 1;"
                 "*(global int2*)i = 1; ((global union { int a; float b; }*)i)->b = 1;"));
  std::vector<std::string> names;
  for (const Instruction& store : lowered.all(Op::Store))
    names.push_back(lowered.program.aliasClasses.at(store.variant).name);
  EXPECT_THAT(names, ElementsAre("int", "float", "int", "char", "char", "char"));
}

TEST(Memory, TheCalleeCopiesAStruct) {
  const Lowered lowered(
      "typedef struct { int a[3]; } S; int g(S s) { return ++s.a[0]; }"
      "kernel void k(S s, global int* restrict i) { *i = g(s); }");
  EXPECT_EQ(lowered.constant(lowered.only(Op::Copy).c).bits, 12U);
  EXPECT_TRUE(lowered.kernel().variables.empty());
  EXPECT_TRUE(lowered.kernel().parameters.at(1).isRestrict);
}

TEST(Control, LeavingAScopeNeedsNoSwitchAndEndsItsVariables) {
  const Lowered lowered(
      kernelWith("for (int j = 0; j < 9; ++j) { int a[2] = {j, j};"
                 "if (a[i[0]]) break; if (i[1]) continue; if (i[2]) return; i[3] = j; } i[4] = 1;"));
  EXPECT_TRUE(lowered.all(Op::Switch).empty());
  EXPECT_EQ(lowered.all(Op::StartVariable).size(), 1U);
  EXPECT_EQ(lowered.all(Op::EndVariable).size(), 4U);
  for (const ir::Block& block : lowered.kernel().blocks) EXPECT_TRUE(block.countsForCoverage);
}

TEST(Control, JoinsDisregardUnreachable) {
  const Lowered lowered(
      kernelWith("if (i[0]) { if (i[1]) __builtin_unreachable(); i[2] = 1; } else i[3] = 1;\n"
                 "i[4] = 1;\nif (i[5]) i[6] = 1;"));
  const ir::Function& kernel = lowered.kernel();
  EXPECT_EQ(lowered.line(kernel.code.at(kernel.blocks.at(kernel.blocks[0].join).start).location), 3U);
  EXPECT_EQ(std::count_if(kernel.blocks.begin(), kernel.blocks.end(),
                          [](const ir::Block& block) { return !block.countsForCoverage; }),
            1);
  EXPECT_EQ(kernel.blocks.back().join, ir::kNoBlock);
}

TEST(Builtins, ASecondResultIsStoredThroughItsPointer) {
  const Lowered lowered(kernelWith("f[0] = frexp(f[1], i);"));
  EXPECT_EQ(lowered.program.builtinCalls.at(0).signature,
            (builtins::Signature{{Scalar::F32}, {{Scalar::F32}}, ValueType{Scalar::I32}}));
  EXPECT_EQ(lowered.all(Op::Store).at(0).b, lowered.only(Op::Builtin).b);
}

TEST(Builtins, VectorAccessesHaveTheirStrideAlignmentAndRounding) {
  const Lowered lowered(kernelWith("vstorea_half3_rtz(vload3(i[0], f), i[0], (global half*)i);"));
  EXPECT_THAT(lowered.each(Op::Offset, &Instruction::detail), ElementsAre(12, 8));
  EXPECT_EQ(lowered.all(Op::Load).at(1).type, (ValueType{Scalar::F32, 3}));
  EXPECT_EQ(lowered.all(Op::Load).at(1).detail, 4U);
  EXPECT_EQ(lowered.only(Op::Convert).variant, 1 + static_cast<int>(Rounding::TowardZero));
  EXPECT_EQ(lowered.only(Op::Convert).flags, ir::kKeepsSubnormals);
  EXPECT_EQ(lowered.only(Op::Store).detail, 8U);
}

TEST(Builtins, AtomicsKeepTheirSignOrderAndScope) {
  const Lowered lowered(
      kernelWith("global atomic_int* a = (global atomic_int*)i; int old = atomic_min((global uint*)i, 1u); "
                 "atomic_cmpxchg(i, 2, 3);"
                 "atomic_fetch_add_explicit(a, 1, memory_order_relaxed, memory_scope_work_group); "
                 "atomic_compare_exchange_weak(a, &old, 1);"));
  const std::vector<Instruction> atomics = lowered.all(Op::Atomic);
  EXPECT_THAT(lowered.each(Op::Atomic, &Instruction::flags),
              ElementsAre(ir::kResultUsed, 0, 0,
                          ir::kResultUsed | ir::kTellsSuccess | ir::kWeak | ir::kOrdersMemory));
  EXPECT_EQ(atomics.at(0).type.scalar, Scalar::U32);
  EXPECT_EQ(atomics.at(1).type.scalar, Scalar::I32);
  EXPECT_EQ(lowered.constant(atomics.at(1).b).bits, 3U);
  EXPECT_EQ(lowered.constant(atomics.at(1).c).bits, 2U);
  EXPECT_EQ(lowered.constant(atomics.at(2).detail).bits, 1U);
  EXPECT_EQ(lowered.kernel().registers.at(atomics.at(3).result + 1), Scalar::Bool);
}

TEST(Builtins, AStrideAppliesToTheGlobalSide) {
  const Lowered lowered(
      kernelWith("local float t[4]; async_work_group_strided_copy(t, f, 4, 7, 0);"
                 "async_work_group_strided_copy(f, t, 4, 7, 0);"));
  std::vector<uint64_t> strides;
  for (const Instruction& copy : lowered.all(Op::AsyncCopy)) {
    for (size_t i : {3, 4})
      strides.push_back(lowered.constant(lowered.kernel().lists.at(copy.detail).at(i)).bits);
  }
  EXPECT_THAT(strides, ElementsAre(1, 7, 7, 1));
}

TEST(Builtins, ABarrierOfNarrowScopeOrdersNothing) {
  const Lowered lowered(
      kernelWith("work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);"
                 "work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_sub_group);"));
  EXPECT_EQ(lowered.constant(lowered.all(Op::Barrier).at(0).a).bits, ir::kGlobalFence);
  EXPECT_EQ(lowered.constant(lowered.all(Op::Barrier).at(1).a).bits, 0U);
}

TEST(Builtins, ASamplerIsAnInteger) {
  const Lowered lowered(
      "constant sampler_t s = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;"
      "kernel void k(read_only image2d_t m, global float4* f) { *f = read_imagef(m, s, f->xy); }");
  EXPECT_EQ(lowered.constant(lowered.only(Op::ImageRead).c).bits, sampler::kClamp | sampler::kLinear);
  EXPECT_EQ(lowered.only(Op::ImageRead).from, (ValueType{Scalar::F32, 2}));
}

// The samplers are NVIDIA's.
MacroValues otherConstants() {
  return {{"(CLK_NORMALIZED_COORDS_FALSE)", "0"},
          {"(CLK_NORMALIZED_COORDS_TRUE)", "8"},
          {"(CLK_ADDRESS_NONE)", "0"},
          {"(CLK_ADDRESS_CLAMP)", "1"},
          {"(CLK_ADDRESS_CLAMP_TO_EDGE)", "2"},
          {"(CLK_ADDRESS_REPEAT)", "3"},
          {"(CLK_ADDRESS_MIRRORED_REPEAT)", "4"},
          {"(CLK_FILTER_NEAREST)", "0"},
          {"(CLK_FILTER_LINEAR)", "16"},
          {"(CLK_LOCAL_MEM_FENCE)", "2"},
          {"(CLK_GLOBAL_MEM_FENCE)", "1"},
          {"(CLK_R)", "70"},
          {"(CLK_RGBA)", "71"}};
}

std::string readingThrough(const std::string& sampler) {
  return "constant sampler_t s = " + sampler + ";\n" +
         "kernel void k(read_only image2d_t m, global float4* f) { *f = read_imagef(m, s, f->xy); }";
}

TEST(DeviceConstants, ASamplerMeansWhatItDoesToTheDevice) {
  using namespace sampler;
  for (const auto& [spelling, bits] : std::vector<std::pair<std::string, uint32_t>>{
           {"CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST", kClamp | kNearest},
           {"CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR",
            kNormalised | kRepeat | kLinear},
           {"0 | 2 | 0x10", kClampToEdge | kLinear},
           {"1 | CLK_FILTER_NEAREST", kClamp | kNearest},
       }) {
    const Lowered lowered(readingThrough(spelling), everyFeatureProfile(), otherConstants());
    EXPECT_EQ(lowered.constant(lowered.only(Op::ImageRead).c).bits, bits) << spelling;
  }
}

TEST(DeviceConstants, AValueThatIsNoSamplerNeedsAnotherDevice) {
  for (const std::string& source :
       {readingThrough("0x22"), "constant sampler_t s = 0x22;" + kernelWith("")}) {
    EXPECT_THAT(compileSource(source).facts.macrosToProbe, testing::Contains("(CLK_FILTER_LINEAR)"));
    const SourceFacts facts = compileSource(source, {}, everyFeatureProfile(), otherConstants()).facts;
    EXPECT_EQ(facts.status, SourceFacts::Status::NeedsFeature);
    EXPECT_THAT(facts.reason, HasSubstr("line 1: no sampler has the value 34"));
  }
}

TEST(DeviceConstants, AValueThatIsNoSamplerMayBeRefused) {
  const auto objectionTo = [](const std::string& value) {
    return compileSource("constant sampler_t s = " + value + ";" + kernelWith("")).facts.notPortable;
  };
  for (const char* value : {"7", "0x30", "0x1A", "0x110"})
    EXPECT_THAT(objectionTo(value), HasSubstr("no sampler has the value")) << value;
  for (const char* value : {"0x10", "0x29"}) EXPECT_EQ(objectionTo(value), "") << value;
}

TEST(DeviceConstants, FenceFlagsAreTranslated) {
  const std::string source = kernelWith("barrier(CLK_LOCAL_MEM_FENCE); barrier(1); barrier(3); barrier(4);");
  EXPECT_THAT(compileSource(kernelWith("barrier(1);")).facts.macrosToProbe,
              ElementsAre("(CLK_GLOBAL_MEM_FENCE)", "(CLK_LOCAL_MEM_FENCE)"));
  const Lowered lowered(source, everyFeatureProfile(), otherConstants());
  std::vector<uint64_t> flags;
  for (const Instruction& barrier : lowered.all(Op::Barrier))
    flags.push_back(lowered.constant(barrier.a).bits);
  EXPECT_THAT(flags, ElementsAre(ir::kLocalFence, ir::kGlobalFence, ir::kLocalFence | ir::kGlobalFence,
                                 testing::Gt(ir::kLocalFence | ir::kGlobalFence | ir::kImageFence)));
}

TEST(DeviceConstants, AQueryGivesTheDevicesValue) {
  const Lowered lowered(
      "kernel void k(read_only image2d_t m, global int* i) { *i = get_image_channel_order(m); }",
      everyFeatureProfile(), otherConstants());
  const Instruction last = lowered.all(Op::Select).at(1);
  EXPECT_EQ(lowered.constant(last.b).bits, 71U);
  EXPECT_EQ(lowered.only(Op::Store).b, last.result);
}

TEST(DeviceConstants, AnEnumeratorIsNoMacro) {
  MacroValues macros = otherConstants();
  macros["CLK_FILTER_LINEAR"] = std::nullopt;
  const std::string source =
      "#ifndef CLK_FILTER_LINEAR\n" + kernelWith("i[0] = CLK_FILTER_LINEAR;") + "#endif\n";
  const Lowered lowered(source, everyFeatureProfile(), macros);
  EXPECT_EQ(lowered.constant(lowered.only(Op::Store).b).bits, 16U);
}

TEST(DeviceConstants, ANumeralIsNoMemoryScope) {
  const auto barrierAt = [](const std::string& scope) {
    return Lowered(kernelWith("work_group_barrier(CLK_LOCAL_MEM_FENCE, " + scope + ");"))
        .all(Op::Unspecified);
  };
  EXPECT_EQ(barrierAt("1").size(), 1U);
  EXPECT_EQ(barrierAt("memory_scope_work_group").size(), 0U);
}

TEST(DeviceConstants, AnIntegerIsNoSampler) {
  const auto unspecifiedWith = [](const std::string& sampler) {
    return Lowered(
               "constant sampler_t outer = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP;"
               "kernel void k(read_only image2d_t image, sampler_t given, global float4* out) {"
               "  const sampler_t inner = CLK_FILTER_NEAREST;"
               "  *out = read_imagef(image, " +
               sampler + ", (int2)0); }")
        .all(Op::Unspecified)
        .size();
  };
  EXPECT_EQ(unspecifiedWith("CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP"), 1U);
  for (const char* sampler : {"outer", "(outer)", "inner", "given"})
    EXPECT_EQ(unspecifiedWith(sampler), 0U) << sampler;
}

TEST(Unsupported, EmptyAssemblyIsNot) {
  EXPECT_EQ(Lowered(kernelWith("__asm__ volatile(\"\" ::: \"memory\");")).all(Op::Unsupported).size(), 0U);
}

TEST(Unsupported, NamesWhatItStandsFor) {
  for (const auto& [source, message] : std::vector<std::pair<std::string, std::string>>{
           {kernelWith("__asm__(\"nop\");"), "inline assembly"},
           {kernelWith("__asm__(\"\" : \"=r\"(i[0]));"), "inline assembly"},
           {kernelWith("long long wide = i[0]; i[1] = wide * wide >> 64;"), "i128"},
           {"kernel void k(read_only pipe int p, global int* i) { read_pipe(p, i); }", "read_pipe"},
       }) {
    const Lowered lowered(source);
    EXPECT_THAT(lowered.program.messages.at(lowered.all(Op::Unsupported).at(0).detail), HasSubstr(message));
  }
}

TEST(Signatures, LayoutsAreFlattened) {
  const ir::Kernel kernel =
      Lowered(
          "typedef struct { char tag; float3 at[2]; union { short s; uint w[2]; } u; } Cell;"
          "__attribute__((reqd_work_group_size(4, 2, 1))) kernel void k(const global Cell* cells, Cell one,"
          "local void* scratch, ushort3 v, write_only image2d_array_t image, sampler_t s,"
          "constant uchar (*rows)[6]) {}")
          .program.kernels.at(0);
  using enum ir::ParameterKind;
  std::vector<ir::ParameterKind> kinds;
  kinds.reserve(kernel.parameters.size());
  for (const ir::Parameter& parameter : kernel.parameters) kinds.push_back(parameter.kind);
  ASSERT_THAT(kinds, ElementsAre(Buffer, Struct, Buffer, Value, Image, Sampler, Buffer));
  EXPECT_EQ(kernel.parameters[0].layout, (ir::Layout{"Cell",
                                                     64,
                                                     16,
                                                     {{0, Scalar::I8, 1, ".tag"},
                                                      {16, Scalar::F32, 3, ".at[0]"},
                                                      {32, Scalar::F32, 3, ".at[1]"},
                                                      {48, Scalar::U32, 2, ".u.w"}}}));
  EXPECT_TRUE(kernel.parameters[0].isConst);
  EXPECT_EQ(kernel.parameters[1].layout, kernel.parameters[0].layout);
  EXPECT_EQ(kernel.parameters[2].space, ir::Space::Local);
  EXPECT_EQ(kernel.parameters[2].layout, (ir::Layout{"void", 1, 1, {{0, Scalar::U8, 1}}}));
  EXPECT_EQ(kernel.parameters[3].layout, (ir::Layout{"ushort3", 8, 8, {{0, Scalar::U16, 3}}}));
  EXPECT_EQ(kernel.parameters[4].imageKind, ImageKind::Image2DArray);
  EXPECT_EQ(kernel.parameters[4].imageAccess, ir::ImageAccess::Write);
  EXPECT_EQ(kernel.parameters[6].layout, (ir::Layout{"uchar[6]", 6, 1, {{0, Scalar::U8, 6}}}));
  EXPECT_EQ(kernel.requiredGroupSize, (std::array<uint64_t, 3>{4, 2, 1}));
}

TEST(Signatures, AddressesFollowTheDevice) {
  Profile narrow;
  narrow.addressBits = 32;
  const Lowered lowered(kernelWith("i[get_global_id(0)] = 1;"), narrow);
  EXPECT_EQ(lowered.only(Op::Query).type.scalar, Scalar::U32);
  EXPECT_EQ(lowered.kernel().parameters.at(0).type.scalar, Scalar::U32);
}

}  // namespace
}  // namespace clv::frontend
