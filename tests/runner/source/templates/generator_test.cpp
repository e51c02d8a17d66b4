#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <set>

#include "reference/frontend/compile.h"
#include "reference/search/search.h"
#include "runner/model/wording.h"
#include "runner/source/batches.h"
#include "runner/source/directed.h"
#include "runner/source/inputs.h"
#include "runner/source/templates/template.h"

namespace clv::templates {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

std::vector<Instance> casesOf(std::string_view text) {
  return expandText(text, "t.cltmpl", [](const std::string&) { return true; });
}

TEST(Template, LoopsFiltersAndSubstitutes) {
  const std::vector<Instance> cases = casesOf(R"(%define types uchar ${double.vectors}
%# A comment.
%for name op in less <  more >
%for T in ${types}
%only ${T.lanes} in 1 \
    3
%when ${name} in more: %only ${T} not in u*
%case compare/${name}.${T}
${T.truth} ${kernel} = a ${op} b;
%when ${T.scalar} in uchar: limit = ${T.max};
%end
)");
  ASSERT_EQ(cases.size(), 3U);
  EXPECT_EQ(cases[0].source, "int test_less_uchar = a < b;\n  limit = 255u;\n");
  EXPECT_EQ(cases[2].id, "compare/more.double3");
  EXPECT_EQ(cases[2].subject(), "more");
  EXPECT_THAT(cases[2].features, ElementsAre("cl_khr_fp64"));
  EXPECT_THAT(cases[2].source, HasSubstr("cl_khr_fp64 : enable\nlong3 test_more_double3 = a > b;\n"));
}

TEST(Template, CalculatesWithSizesAndShapes) {
  const std::vector<Instance> cases = casesOf(R"(%for n shape T in 100 8x4 int3
%case a/b-c.${shape}
${kernel} ${shape.list} ${shape.x} ${shape.y} ${shape.z} ${n.size}
${ceil(n, shape.size) * T.lanes} ${-n + 2 * (n - 1) % 7 - 1} ${n / 8} ${min(n, 3) + max(n, 3)} ${log2(n)} ${log2(8)}
%end
)");
  EXPECT_EQ(cases.at(0).source, "test_b_c_8x4 8,4 8 4 1 100\n12 -99 12 103 7 3\n");
}

TEST(Template, RepeatsALineOfSource) {
  const std::vector<Instance> cases = casesOf(R"(%let n 4
%case a/b
%each l r in x "y + 1"  z 2: out[${round * n}] = ${l} ? 0 : ${r};
%when ${n} in 5: %each x in 1 2: never;
%end
)");
  EXPECT_EQ(cases.at(0).source, "  out[0] = x ? 0 : y + 1;\n  out[4] = z ? 0 : 2;\n");
}

TEST(Template, MakesEachOperandConstantOrNarrow) {
  const std::vector<Instance> cases = casesOf(R"(%overloads builtins
%only ${name}.${overload} in ldexp.float_int clamp.uint
%case a/${name}
%each call in ${constant_arguments} ${narrow_arguments}: (${call})
%end
)");
  for (const char* call : {"(a, (uint)0u, (uint)1u)", "(a, b, (uint)255u)", "(a, (uint)(b & (uint)255u), c)"})
    EXPECT_THAT(cases.at(0).source, HasSubstr(call));
  for (const char* call :
       {"((float)-0.00f, b)", "((float)0x1.555556p-2f, b)", "(a, (int)-1)", "(fabs(a), b)"})
    EXPECT_THAT(cases.at(1).source, HasSubstr(call));
}

TEST(Template, SplicesSnippets) {
  const std::vector<Instance> cases = casesOf(R"(%snippet ways
%for way in up down
%end
%snippet up
++${kernel};
%end
%snippet down
%let step 2
%use up
%end
%use ways
%let step 1
%case a/b.${way}
%use ${way}
%when ${way} in up: %use up
by ${step}
%end
)");
  ASSERT_EQ(cases.size(), 2U);
  EXPECT_EQ(cases[0].source, "++test_b_up;\n++test_b_up;\nby 1\n");
  EXPECT_EQ(cases[1].source, "++test_b_down;\nby 2\n");
  for (const std::string block : {"%use a\n%end\n", "%case a/b\n%use a\n%end\n"})
    EXPECT_THROW(casesOf("%snippet a\n%use a\n%end\n" + block), std::invalid_argument);
}

TEST(Template, IncludesOnlyFromItsOwnFolder) {
  const std::string folder = testing::TempDir(), name = "shared" + std::to_string(getpid()) + ".clinc";
  std::ofstream(folder + name) << "%include " << name << "\n%define n 3\n%snippet s\n${n} ${m}\n%end\n";
  const auto casesWith = [&](const std::string& included, const std::string& line) {
    return expandText("%include " + included + "\n" + line + "\n%case a/b\n%use s\n%end\n",
                      folder + "t.cltmpl", [](const std::string&) { return true; });
  };
  EXPECT_EQ(casesWith(name, "%let m 4").at(0).source, "3 4\n");
  EXPECT_THAT([&] { casesWith(name, ""); }, ThrowsMessage<std::invalid_argument>(HasSubstr(name + ":4: ")));
  for (const std::string& other : {"./" + name, std::string("absent.clinc"), std::string("t.cltmpl")}) {
    EXPECT_THAT([&] { casesWith(other, "%let m 4"); },
                ThrowsMessage<std::invalid_argument>(HasSubstr("t.cltmpl:1: ")));
  }
  std::remove((folder + name).c_str());
}

TEST(Template, AnErrorNamesItsLine) {
  for (const std::string line :
       {"%case ${nothing}", "%case ${int.colour}", "%case ${int", "%for a b in 1 2 3", "%only a",
        "%only x in 1", "%each x in 1: %let y 2", "%each x", "%overloads pipes", "%sometimes", "%use nothing",
        "%case ${x +}", "%case ${x x}", "%case ${(x}", "%case ${x / 0}", "%case ${int + 1}",
        "%case ${65536 * 65536}", "%case ${sin(x)}", "%case ${x.w}"}) {
    EXPECT_THAT([&] { casesOf("%let x 1\n" + line + "\n%end\n"); },
                ThrowsMessage<std::invalid_argument>(StartsWith("t.cltmpl:2: ")));
  }
  EXPECT_THROW(casesOf("%case a/b.c\n"), std::invalid_argument);
  EXPECT_EQ(casesOf("%let x x\n%only x in ${x}\n%case a/b.c\n%end\n").size(), 1U);
}

TEST(Cases, TakeTheirOwnDirectivesAndThenASideFiles) {
  const SideFile side("files *.cl\nvariant a -DA\nvariant b -DB\nlaunch global=8\n", "side");
  const auto variantsOf = [&](const std::string& source) {
    Case input{.id = "f", .file = "f.cl", .open = Case::Open{}};
    input.editProgram().source = source;
    const source::Variants variants(input, side.directivesFor("f.cl"));
    std::vector<Case> cases(variants.size());
    for (size_t i = 0; i < cases.size(); ++i) cases[i] = variants[i];
    return cases;
  };
  const std::vector<Case> variants =
      variantsOf("// clverdict: options -DOWN\n// clverdict: launch global=4\n");
  ASSERT_EQ(variants.size(), 2U);
  const Case second = clv::casesOf(variants[1], {"k"}).at(0);
  EXPECT_EQ(second.id, "f/k.b");
  EXPECT_THAT(second.program->options, ElementsAre("-DOWN", "-DB"));
  EXPECT_THAT(second.launches, ElementsAre(LaunchSpec{.global = {8}}));
  EXPECT_THAT(reasonOf(variantsOf("// clverdict: lunch\n").at(0).settled.value()), StartsWith("f.cl:1: "));
}

std::vector<Batch> corpus(const Selection& selection) {
  source::Inputs inputs({.roots = {{TEMPLATES, "templates"}}, .selection = selection});
  source::Batches batches(inputs);
  std::vector<Batch> all;
  while (auto batch = batches.next()) all.push_back(std::move(*batch));
  return all;
}

std::set<std::string> subjectsOf(const std::vector<Batch>& batches) {
  std::set<std::string> subjects;
  for (const Batch& batch : batches) {
    for (const Case& each : batch) subjects.insert(each.id.substr(0, each.id.find('.')));
  }
  return subjects;
}

TEST(Corpus, IdsAreDistinctAndAFilteredQuickRunTouchesEverySubject) {
  const std::vector<Batch> batches = corpus({});
  std::set<std::string> ids;
  for (const Batch& batch : batches) {
    for (const Case& each : batch) {
      ASSERT_FALSE(each.settled) << reasonOf(*each.settled);
      EXPECT_TRUE(ids.insert(each.id).second) << each.id;
    }
  }
  EXPECT_GE(ids.size(), 10000U);
  EXPECT_TRUE(ids.contains("math/hypot.float4"));
  EXPECT_EQ(subjectsOf(corpus({.filters = {"*"}, .quick = true})), subjectsOf(batches));
}

TEST(Corpus, QuickSpreadsOverTypesWidthsAndForms) {
  std::vector<std::string> ids;
  for (const Batch& batch : corpus({.quick = true})) {
    for (const Case& each : batch) ids.push_back(each.id);
  }
  for (const char* pattern : {"math/sin[.]float", "math/sin[.]float[0-9]+", "math/sin[.]double.*",
                              "math/sin[.]half.*", "integer/max[.]char", "integer/max[.]long.*",
                              "integer/max[.].*_.*", "work_item/get_local_size[.]beyond"})
    EXPECT_THAT(ids, testing::Contains(testing::MatchesRegex(pattern)));
  EXPECT_LT(std::ranges::count_if(ids, [](const std::string& id) { return id.starts_with("conversion/"); }),
            ids.size() / 10);
  for (const char* section : {"constant/", "narrow/", "control/"}) {
    EXPECT_THAT(std::ranges::count_if(ids, [&](const std::string& id) { return id.starts_with(section); }),
                testing::AllOf(testing::Gt(0), testing::Lt(10)));
  }
}

TEST(Corpus, AFilterSelectsByName) {
  const std::vector<Batch> batches = corpus({.filters = {"m*tgamma*"}});
  EXPECT_THAT(subjectsOf(batches), ElementsAre("math/tgamma"));
  EXPECT_EQ(batches.size(), 3U);  // half, float and double need different features
}

// Without a device, and within the smallest work-group limit that we know: one case
// of each subject compiles, is defined, and pins something.
TEST(Corpus, EachQuickCaseIsCheckable) {
  const Profile profile = everyFeatureProfile();
  for (const Batch& batch : corpus({.quick = true})) {
    frontend::CompileRequest shared{
        .path = "shared.cl", .options = batch.front().program->options, .profile = profile};
    for (const Case& each : batch) shared.source += each.program->source;
    const frontend::Compilation compiled = frontend::compile(shared);
    ASSERT_EQ(compiled.facts.status, frontend::SourceFacts::Status::Valid)
        << batch.front().id << compiled.facts.diagnostics;
    for (size_t i = 0; i < batch.size(); ++i) {
      const Case& each = batch[i];
      const Plan plan = search::findPlan({.program = compiled.program,
                                          .kernel = compiled.program.kernels.at(i),
                                          .profile = profile,
                                          .limits = {.maxGroupSize = 32, .subGroupSizes = {{32, 16}}},
                                          .specs = each.launches});
      if (plan.outlook == Plan::Outlook::Skip && each.id.starts_with("image/"))
        continue;  // an optional format
      EXPECT_EQ(plan.outlook, Plan::Outlook::Pass) << each.id << ": " << plan.reason;
    }
  }
}

}  // namespace
}  // namespace clv::templates
