// Each kind of undefined behaviour, beside the nearest kernel that is defined.
#include "tests/reference/machine/harness.h"

namespace clv::machine {
namespace {

struct Pair {
  std::string problem, undefined, defined;
  Shape shape;
  std::string prelude;
};

void check(const std::vector<Pair>& pairs) {
  for (const Pair& pair : pairs) {
    EXPECT_EQ(KernelRun(pair.undefined, pair.shape, pair.prelude).outcome(), pair.problem) << pair.undefined;
    EXPECT_EQ(KernelRun(pair.defined, pair.shape, pair.prelude).outcome(), "defined") << pair.defined;
  }
}

const std::string kLocalFence = "barrier(CLK_LOCAL_MEM_FENCE);",
                  kGlobalFence = "barrier(CLK_GLOBAL_MEM_FENCE);";

TEST(Undefined, AliasingThroughAStructsAssignmentButNotThroughAUnion) {
  const std::string types = "struct P { int x, y; }; struct Q { float u, v; }; union U { int i; float f; };";
  check({{"type-based aliasing",
          "struct Q t = {1, 2}; out[0] = 1; *(global struct Q*)out = t;",
          "struct P t = {1, 2}; out[0] = 1; *(global struct P*)out = t; out[2] = out[0];",
          {},
          types},
         {"type-based aliasing",
          "union U u; int* i = &u.i; float* f = &u.f; *i = 0; fout[0] = *f;",
          "union U u; int* i = &u.i; float* f = &u.f; *i = 0; out[0] = u.i; u.f = 0; fout[0] = *f;",
          {},
          types}});
}

TEST(Undefined, IsNotTheOrderOfTwoAtomicsInOneExpression) {
  EXPECT_EQ(KernelRun("out[1] = atomic_inc(out) + atomic_inc(out);").outcome(), "undecided");
}

TEST(Undefined, AnUnsetArgumentOfABuiltinThatIsNoCallHere) {
  for (const std::string call :
       {"vstore2(v, 0, out);", "atomic_add(out, v.x);", "fout[0] = convert_float2(v).x;"})
    check({{"undefined value", "int2 v;" + call, "int2 v; v.x = 1;" + call}});
}

TEST(Undefined, Accesses) {
  check({
      {"out of bounds", "out[in[0] - 1] = 1;", "out[in[1] - 1] = 1;"},
      {"out of bounds", "out[1024] = 1;", "out[1023] = 1;"},
      {"out of bounds", "out[(long)in[1] << 40] = 1;", "out[(long)in[0] << 40] = 1;"},
      {"out of bounds", "int a[2][2] = {0}; out[0] = a[0][in[2]];",
       "int a[2][2] = {0}; out[0] = a[1][in[1]];"},
      {"out of bounds",
       "S s = {0}; out[0] = s.a[in[2]];",
       "S s = {0}; out[0] = s.a[in[1]];",
       {},
       "typedef struct { int a[2], b; } S;"},
      {"misaligned access", "*(global int4*)(out + in[1]) = 1;", "vstore4((int4)1, 0, out + in[1]);"},
      {"invalid pointer", "global int* p = in[0] ? out : 0; *p = 1;",
       "global int* p = in[1] ? out : 0; *p = 1;"},
      {"dead variable", "int* p; { int a = 1; p = &a; } out[0] = *p;",
       "int* p; int a = 1; { p = &a; } out[0] = *p;"},
      {"type-based aliasing", "fout[0] = 1; out[0] = *(global int*)fout;",
       "fout[0] = 1; out[0] = *(global char*)fout;"},
      {"type-based aliasing", "*(global int*)fout = 1; fout[0] = 1;",
       "*(global int*)fout = 1;" + kGlobalFence + "fout[0] = 1;"},
      {"undefined operation", "out[0] = *(global const bool*)(in + 2);",
       "out[0] = *(global const bool*)(in + 1);"},
      {"undefined value", "int a[2]; for (int* p = a + 1; p >= a; --p) *p = 0;",
       "int a[2]; for (int* p = a; p < a + 2; ++p) *p = 0;"},
      {"broken restrict",
       "f(out, out);",
       "f(out, out + 1);",
       {},
       "void f(global int* restrict a, global int* b) { *a = 1; *a += *b; }"},
  });
}

TEST(Undefined, Aliasing) {
  const std::string types =
      "struct P { int x, y; }; struct Q { int u, v; }; struct R { float f; struct P p; };";
  const std::string store = "global struct P* p = (global struct P*)out; p->y = 1;";
  const std::string asFloat = "*(global float*)out = 1;";
  check({
      {"type-based aliasing",
       store + "out[4] = ((global struct Q*)out)->v;",
       store + "out[4] = out[1];",
       {},
       types},
      {"type-based aliasing",
       store + "out[4] = ((global struct P*)(out + 1))->x;",
       "global struct R* r = (global struct R*)out; r->p.y = 1; global struct P* p = &r->p; out[4] = p->y;",
       {},
       types},
      {"type-based aliasing", asFloat + "*(global int2*)out += 0; out[4] = out[0];",
       asFloat + "*(global int2*)out = 5; out[4] = out[0];"},
      {"type-based aliasing",
       asFloat + "for (int i = 0; i < 4; ++i) ((global char*)out)[i] |= 0; out[4] = out[0];",
       asFloat + "for (int i = 0; i < 4; ++i) ((global char*)out)[i] = 7; out[4] = out[0];"},
  });
}

TEST(Undefined, RestrictVariables) {
  check({
      {"broken restrict", "global int *restrict p = out, *restrict q = out + in[0]; *p = 1; *q = 2;",
       "global int *restrict p = out, *restrict q = out + in[1]; *p = 1; *q = 2;"},
      {"broken restrict", "global int* restrict p = out; *p = 1; out[1] = out[0];",
       "{ global int* restrict p = out; *p = 1; } out[1] = out[0];"},
      {"broken restrict", "global int* restrict p; p = out; p++; *p = 1; out[2] = out[1];",
       "for (int i = 0; i < 3; ++i) { out[0] += 1; global int* restrict p = out + 1; global int* q = p++; *q "
       "+= *p; }"},
  });
}

TEST(Undefined, Promises) {
  const std::string fourInts = "int f(global const int p[static 4]) { return p ? *p : 9; }";
  check({
      {"invalid pointer", "out[0] = f(in[0] ? in : 0);", "out[0] = f(in[1] ? in : 0);", {}, fourInts},
      {"out of bounds", "out[0] = f(in + 1021);", "out[0] = f(in + 1020);", {}, fourInts},
      {"broken promise",
       "out[0] = reads(in);",
       "out[0] = own(2);",
       {},
       "void set(int* p) { *p = 1; } __attribute__((const)) int reads(global const int* p) { return *p; }"
       "__attribute__((const)) int own(int i) { int a[3] = {0}; set(a + i); return a[2]; }"},
      {"broken promise",
       "int x = 0; out[0] = writes(&x);",
       "int x = 0; out[0] = reads(&x);",
       {},
       "__attribute__((pure)) int writes(int* p) { return ++*p; } __attribute__((pure)) int reads(int* p) { "
       "return *p; }"},
      {"write to a constant", "const int c = in[1]; *(int*)&c = 2; out[0] = c;",
       "int c = in[1]; *(int*)&c = 2; out[0] = c;"},
      {"write to a constant", "const int c[2] = {in[1], in[2]}; ((int*)c)[in[0]] = 2;",
       "for (int i = 0; i < 2; ++i) { const int c[2] = {i, in[2]}; out[i] = ((int*)c)[i]; }"},
  });
}

TEST(Undefined, Pointers) {
  check({
      {"misaligned access", "out[0] = (global int*)((global char*)out + in[6]) - out;",
       "out[0] = (global int*)((global char*)out + in[8]) - out;"},
      {"out of bounds", "global int* p = out - in[1]; p[1] = 1;", "global int* p = out - in[1]; out[0] = 1;"},
      {"out of bounds", "int a[2], *p = a + in[3]; p[-2] = 1;", "int a[2], *p = a + in[2]; p[-2] = 1;"},
      {"dead variable", "int* p; for (int i = 0; i < 2; ++i) { int a = i; if (i) out[0] = *p; p = &a; }",
       "int* p; for (int i = 0; i < 2; ++i) { int a = i; p = &a; if (i) out[0] = *p; }"},
  });
}

TEST(Undefined, OrderOfEvaluation) {
  const std::string next = "int next(int* s) { int own[1] = {*s}; return *s = own[0] + 1; }";
  const std::string pointers = "int a[2] = {1, 2}, *p = a, *q = a + ";
  check({
      {"undefined operation", "out[2] = out[0]++ + out[in[0]];", "out[2] = out[0]++ + out[in[1]];"},
      {"undefined operation", "out[0] = out[in[0]]++;", "for (int i = 0; i < 2; ++i) out[i] = out[1 - i]++;"},
      {"undefined operation", "out[2] = (out[0] = 1) + out[0];",
       "out[2] = ((out[0] = 1, out[0]) && out[0]++) + in[0];"},
      {"undecided",
       pointers + "in[0]; out[0] = next(p) - next(q);",
       pointers + "in[1]; out[0] = next(p) - next(q);",
       {},
       next},
  });
}

TEST(Undefined, UnsequencedUsesOfAVariable) {
  const auto pair = [](const std::string& undefined, const std::string& defined) {
    const std::string start = "int i = in[1], j = 0, *p = &j, *q = &j; ";
    return Pair{"undefined operation", start + undefined, start + defined};
  };
  check({
      pair("out[0] = i++ + i++;", "out[0] = i++ + j++;"),
      pair("out[i] = i++;", "out[j] = i++;"),
      pair("i = i++;", "i = (i++, 1);"),
      pair("i = (0, i++);", "i = i++ && 1;"),
      pair("i = in[1] ? i++ : 0;", "i = i++ ? 2 : 3;"),
      pair("i = (i = 1) + 1;", "i = abs(i = 1) + 1;"),
      pair("i ^= j ^= i ^= j;", "i ^= j, j ^= i, i ^= j;"),
      pair("*p ^= *q ^= 1;", "out[in[1]] = out[1] = *p = *q = 1;"),
      pair("out[0] = (in[1] ? i++ : 0) + i;", "out[0] = (in[0] ? i++ : 0) + i;"),
      pair("long sum = *p + (*q)++;", "long sum = *p + i++;"),
      pair("out[0] = (*(i ? p : q))++ + *(i ? q : p);", "out[0] = (*(i ? p : q))++ + *(i ? &i : p);"),
      pair("out[0] = ((global char*)out)[5]++ + out[1];", "out[0] = ((global char*)out)[8]++ + out[1];"),
      pair("out[1] = out[out[0]++];", "out[2] = out[out[1]++];"),
  });
  EXPECT_EQ(KernelRun("int i = 0, a[2] = {i++, i++}; out[0] = a[0];").outcome(), "undecided");
}

TEST(Undefined, UnsequencedUsesOfLanes) {
  const auto pair = [](const std::string& undefined, const std::string& defined) {
    const std::string start = "int4 v = in[1]; int3 w = 0; global int4* p = (global int4*)fout; ";
    return Pair{"undefined operation", start + undefined, start + defined};
  };
  check({
      pair("out[0] = v.x++ + v.x++;", "out[0] = v.x++ + v.y++;"),
      pair("out[0] = v.s2++ + v.hi.x;", "out[0] = v.s2++ + (v.hi).y + v.lo.x;"),
      pair("*p = v.x++ + v;", "p->xy = v.x++ + v.zw;"),
      pair("v.x = v.x++;", "v.x = v.y++; v.x = v.y = v.z; v.xy = v.yx; v += v.x;"),
      pair("out[0] = w.z++ + w.z;", "out[0] = w.z++ + w.y;"),
      pair("out[0] = p->x++ + p[in[0]].x;", "out[0] = p->x++ + p[in[0]].y + (*p).z++ + p[in[1]].x;"),
      pair("out[0] = p->y++ + ((global int*)p)[1];", "out[0] = p->y++ + ((global int*)p)[0];"),
      pair("v = v > 0 ? v++ : 0;", "v = in[1] ? v + 1 : v++;"),
  });
  EXPECT_EQ(KernelRun("int2 v = 1; out[0] = v[in[0]]++ + v[in[1]]++;").outcome(), "undecided");
}

TEST(Undefined, UnsequencedUsesWithinAMacro) {
  const auto pair = [](const std::string& undefined, const std::string& defined) {
    const std::string start = "int i = in[1], a[4] = {0}, *p = a, *q = a; int2 v = 0; ";
    return Pair{"undefined operation",
                start + undefined,
                start + defined,
                {},
                "#define TWICE(a) ((a) + (a))\n#define MAX(a, b) ((a) > (b) ? (a) : (b))\n"
                "#define ADD(a, b) a + b\n#define WHEN(c, a) (c ? a : 0)\n#define ALL(...) __VA_ARGS__\n"};
  };
  check({
      pair("out[0] = TWICE(i++);", "out[0] = MAX(i++, 0);"),
      pair("out[0] = TWICE(a[i++ & 3]);", "out[0] = MAX(a[i++ & 3], -1);"),
      pair("out[0] = TWICE((*p)++);", "out[0] = MAX((*p)++, -1) + q[1];"),
      pair("out[0] = ADD(p[0]++, q[in[0]]);", "out[0] = ADD(p[0]++, q[in[1]]);"),
      pair("out[0] = TWICE(v.x++);", "out[0] = ADD(v.x++, v.y++);"),
      pair("out[0] = WHEN(in[1], TWICE(i++));", "out[0] = WHEN(in[0], TWICE(i++));"),
      pair("ALL(p[0]++; out[0] = p[0]++ + q[0];)",
           "ALL(out[0] = p[0]++ + q[1]; out[1] = q[0]++ + p[1]; int r = p[0];)"),
      pair("out[0] = TWICE(({ i++; }));", "out[0] = ({ i++; i++; }) + ({ int t = a[0]; t++; t; });"),
  });
}

TEST(Undefined, IsNotAnOverflowThatAMacroNeverReaches) {
  EXPECT_EQ(KernelRun("out[0] = GUARDED(in[0]);", {}, "#define GUARDED(c) (c ? INT_MAX + 1 : 0)\n").outcome(),
            "undecided");
}

TEST(Undefined, IsNotTheAssignmentOfAStructThatItsOwnIndexReads) {
  const std::string start = "struct S { int k, m; } a[2] = {0}, b = {0}; int n[1] = {0}; ";
  for (const char* body :
       {"a[a[0].k] = a[++n[0]];", "a[a[0].k] = b = a[++n[0]];", "out[0] = (b = a[n[0]++]).k + a[1].m;",
        "out[0] = (n[0]++ ? a[0] : b).k + a[1].m;", "out[0] = (struct S){n[0]++, 2}.k + b.k;"})
    EXPECT_EQ(KernelRun(start + body).outcome(), "defined") << body;
}

TEST(Undefined, WritesToConstParametersAndMembers) {
  const auto pair = [](const std::string& undefined, const std::string& defined) {
    return Pair{
        "write to a constant",
        undefined,
        defined,
        {},
        "#define ALL(...) __VA_ARGS__\n"
        "typedef struct { int n; const int m; } S; typedef struct { S s[2]; const char c[2]; int n; } T;"
        "typedef struct { int a, b; } P; S shared = {1, 2};"
        "int set(const int p, int q, int i) { *(i ? (int*)&p : &q) = 5; return p + q; }"
        "int setS(S s, int i) { ((int*)&s)[i] = 5; return s.n + s.m; }"
        "int setP(const P p, int i) { if (i) ((P*)&p)->b = 5; return p.b; }"
        "S make(int i) { S s = {i, i}; return s; } P makeP(int i) { const P p = {i, i}; return p; }"};
  };
  check({
      pair("out[0] = set(1, 2, in[1]);", "for (int i = 0; i < 2; ++i) out[i] = set(i, 2, in[0]);"),
      pair("S s = {1, 2}; out[0] = setS(s, in[1]);",
           "S s = {1, 2}; for (int i = 0; i < 2; ++i) out[i] = setS(s, in[0]);"),
      pair("P p = {1, 2}; out[0] = setP(p, in[1]);", "P p = makeP(1); out[0] = setP(p, in[0]); p.b = 3;"),
      pair("S s = {in[1], 3}; *(int*)&s.m = 5;",
           "S s = {in[1], 3}, t = s, u = make(2); s.n = t.n = u.n = 5;"),
      pair("S a[3] = {0}; *(int*)&a[in[2]].m = 5;", "S a[3] = {make(1), make(2)}; a[in[2]].n = 5;"),
      pair("T t = {0}; *(int*)&t.s[in[1]].m = 5;", "T t = {0}; t.s[in[1]].n = t.n = 5;"),
      pair("T t = {0}; ((char*)t.c)[1] = 5;", "union { const int c; int n; } u = {1}; u.n = 2;"),
      pair("S s = {1, 2}; *(P*)&s = makeP(1);", "for (int i = 0; i < 2; ++i) { S s = make(i); s.n++; }"),
      pair("ALL(const int c = in[1]; *(int*)&c = 5;)",
           "ALL(const int c = in[1], d[2] = {c, *&c}; out[0] = d[1];)"),
      pair("const int c; *(int*)&c = 5;", "S s = {1, 2}, *p = &s, t = {p->n++, 2};"),
      pair("int i = 0; again:; const int c = i; *(int*)&c = 5;",
           "int i = 0; again:; const int c[1] = {i}; if (++i < 3) goto again;"),
      pair("*(global int*)&shared.m = 5;", "shared.n = 5;"),
      pair("local S s[2]; *(local int*)&s[1].m = 5;", "local S s[2]; s[1].n = 5;"),
  });
}

TEST(Undefined, IsNotDecidedByOneSideOfAChoiceBetweenARestrictPointerAndAnother) {
  const std::string start = kUndecided + "global int* restrict p = out;";
  const auto check = [&](const std::string& choice) {
    EXPECT_EQ(KernelRun(start + "*p = 1; fout[0] = *" + choice + ";").outcome(), "undecided") << choice;
    EXPECT_EQ(KernelRun(start + "fout[0] = *" + choice + "; *out = 1;").outcome(), "undecided") << choice;
    EXPECT_EQ(KernelRun(start + "fout[0] = *p + *" + choice + "; " + choice + "[1] = 1;").outcome(),
              "defined")
        << choice;
  };
  check("(u == 1 ? p : out)");
  check("(u == 1 ? out : p)");
  // Each side is valid: `p` reaches only the first element, and `out` the second.
  EXPECT_NE(KernelRun(start + "fout[0] = *(u == 1 ? p : out + 1); out[1] = 1;").outcome(), "broken restrict");
  EXPECT_NE(KernelRun(start + "fout[0] = *(u == 1 ? out + 1 : p); out[1] = *p = 1;").outcome(),
            "broken restrict");
}

TEST(Undefined, WaitingForDifferentEvents) {
  check({{"divergent barrier",
          "local int t[2]; event_t e[2]; for (int i = 0; i < 2; ++i) e[i] = async_work_group_copy(t + i, in, "
          "1, 0); wait_group_events(1, e + l);",
          "local int t[2]; event_t e[2]; for (int i = 0; i < 2; ++i) e[i] = async_work_group_copy(t + i, in, "
          "1, 0); wait_group_events(2, e);",
          {2, 2}}});
}

TEST(Undefined, Arithmetic) {
  check({
      {"signed overflow", "out[0] = INT_MAX + in[1];", "out[0] = (uint)INT_MAX + in[1];"},
      {"unspecified division", "out[0] = 1 / in[0];", "out[0] = 1 / in[1];"},
      {"unspecified division", "out[0] = INT_MIN % -in[1];", "out[0] = INT_MIN % -in[2];"},
      {"undefined value", "int x; if (x) out[0] = 1;", "int x; out[0] = x;"},
      {"undefined value", "local int t[1]; out[t[0]] = 1;", "local int t[1]; t[0] = 0; out[t[0]] = 1;"},
      {"undefined value", "out[(int)(fin[0] * 1e20f)] = 1;", "out[0] = (int)(fin[0] * 1e20f);"},
      {"missing return value",
       "out[0] = f(in[0]);",
       "f(in[0]); out[0] = f(in[1]);",
       {},
       "int f(int x) { if (x) return 1; }"},
      {"undecided", "out[0] = sizeof(bool);", "out[0] = sizeof(char);"},
      {"step budget spent", "while (in[1]) out[0] = 1;", "while (in[0]) out[0] = 1;"},
  });
}

TEST(Undefined, Races) {
  const std::string share = "local int t[4]; t[l] = 1;", use = "out[g] = t[(l + 1) % 4];";
  const std::string copy = "local int t[4]; event_t e = async_work_group_copy(t, in, 4, 0);";
  const std::string wait = "wait_group_events(1, &e);";
  check({
      {"data race", "out[0] = 1;", "out[g] = 1;", {2, 2}},
      {"data race", "out[g] = out[g + 1];", "out[g] = out[g + 2];", {2, 1}},
      {"data race", share + kGlobalFence + use, share + kLocalFence + use, {8, 4}},
      {"data race",
       "out[g] = 1;" + kGlobalFence + "fout[g] = out[g ^ 2];",
       "out[g] = 1;" + kGlobalFence + "fout[g] = out[g ^ 1];",
       {4, 2}},
      // The last work-item to read is also the one that writes.
      {"data race",
       "int x = out[0]; if (l == 3) out[0] = x;",
       "int x = out[0];" + kGlobalFence + "if (l == 3) out[0] = x;",
       {4, 4}},
      {"data race", "((global short*)out)[g / 2] = 1;", "((global char*)out)[g] = 1;", {4, 4}},
      {"data race", "if (g == 0) out[1] = out[0]; else atomic_inc(out);", "atomic_inc(out);", {4, 4}},
      {"data race", copy + "out[g] = t[l];" + wait, copy + wait + "out[g] = t[l];", {4, 4}},
      {"data race",
       share + "sub_group_barrier(CLK_LOCAL_MEM_FENCE); out[g] = t[l ^ 2];",
       share + "sub_group_barrier(CLK_LOCAL_MEM_FENCE); out[g] = t[l ^ 1];",
       {4, 4, 2}},
      {"data race",
       "atomic_fetch_add_explicit((global atomic_int*)out, 1, memory_order_relaxed, "
       "memory_scope_work_group);",
       "atomic_fetch_add_explicit((global atomic_int*)out, 1, memory_order_relaxed, memory_scope_device);",
       {4, 2}},
  });
}

TEST(Undefined, Barriers) {
  check({
      {"divergent barrier", "if (l == 0) return;" + kLocalFence, "if (g < 2) return;" + kLocalFence, {4, 2}},
      {"divergent barrier",
       "if (l) " + kLocalFence + " else " + kLocalFence,
       "if (g / 2) " + kLocalFence + " else " + kLocalFence,
       {4, 2}},
      {"divergent barrier",
       "for (int i = 0; i < 2; ++i) if (i == l) " + kLocalFence,
       "for (int i = 0; i <= l; ++i) if (i == 0) " + kLocalFence,
       {2, 2}},
      {"divergent barrier", "if (l) f(); else f();", "f(); f();", {2, 2}, "void f() { " + kLocalFence + " }"},
      {"undefined operation",
       "local int t[4]; async_work_group_copy(t, in, 4, 0);",
       "local int t[4]; event_t e = async_work_group_copy(t, in, 4, 0); wait_group_events(1, &e);",
       {2, 2}},
  });
}

TEST(Undefined, ARaceNamesBothAccessesAndBothWorkItems) {
  const KernelRun run("out[g] = 1;\nfout[g] = out[0];", {2, 2});
  const Finding& finding = run.execution.finding.value();
  EXPECT_EQ(finding.message, "read of 4 bytes at offset 0 of `out` conflicts with another work-item's write");
  EXPECT_EQ(run.lineOf(finding.location), 3U);
  EXPECT_EQ(finding.workItem, (GlobalId{1, 0, 0}));
  EXPECT_EQ(run.lineOf(finding.note.value().location), 2U);
  EXPECT_EQ(finding.note.value().workItem, (GlobalId{0, 0, 0}));
}

}  // namespace
}  // namespace clv::machine
