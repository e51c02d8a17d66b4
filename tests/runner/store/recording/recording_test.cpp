#include "runner/store/recording/recording.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <fstream>

#include "runner/base/digest.h"
#include "runner/base/process/scratch.h"
#include "runner/store/recording/layout.h"
#include "runner/store/recording/writer.h"

namespace clv::store {
namespace {

namespace fs = std::filesystem;
using recording::readPlainFile;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Pair;

// A copy of what the first release of the format wrote for tests/support/application.
class Recording : public testing::Test {
 protected:
  Recording() { restore(); }

  void restore() const {
    fs::remove_all(folder);
    fs::copy(CLVERDICT_FIXTURES "/recording_1", folder, fs::copy_options::recursive);
  }

  RecordedProgram programWith(const std::string& kernel) const {
    for (const std::string& id : programsOfRecording(folder))
      if (RecordedProgram program = readRecordedProgram(folder, id); program.kernels.contains(kernel))
        return program;
    throw std::logic_error("no kernel " + kernel);
  }

  RecordedLaunch launchOf(const std::string& kernel) const {
    return programWith(kernel).kernels[kernel].launches.at(0);
  }
  fs::path folderOf(const std::string& kernel) const {
    return folder / "programs" / programWith(kernel).id / kernel;
  }
  fs::path launchFileOf(const std::string& kernel) const {
    return folderOf(kernel) / recording::namesIn(folderOf(kernel)).back();
  }

  static void replace(const fs::path& file, const std::string& old, const std::string& with) {
    std::string text = readPlainFile(file);
    std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
    std::ofstream(file) << text.replace(text.find(old), old.size(), with);
  }

  // Of reading all of it.
  std::string complaint() const {
    try {
      for (const std::string& id : programsOfRecording(folder)) readRecordedProgram(folder, id);
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "none";
  }

  process::ScratchFolder scratch;
  const fs::path folder = fs::path(scratch.path()) / "moved";
};

TEST_F(Recording, ProgramsOfTheFirstFormatOpenWhole) {
  EXPECT_TRUE(isRecording(folder));
  EXPECT_FALSE(isRecording(scratch.path()));
  EXPECT_EQ(programsOfRecording(folder).size(), 7U);
  const RecordedProgram linked = programWith("linked");
  ASSERT_EQ(linked.units.size(), 2U);
  EXPECT_THAT(linked.units[0].headers, ElementsAre(Pair("twice.h", "uint twice(uint x);\n")));
  EXPECT_EQ(linked.units[1].source, "uint twice(uint x) { return x * TWO; }\n");
  EXPECT_EQ(linked.units[1].options, "-DTWO=2");
  EXPECT_EQ(linked.platform + " " + linked.driverVersion, "Oclgrind Oclgrind 21.10");
  const RecordedUnit included = programWith("included").units.at(0);
  EXPECT_EQ(included.directory, "/app");
  EXPECT_EQ(included.includes.at("/app/headers/inner/factor.h"), "#define FACTOR 5\n");
  EXPECT_THAT(programWith("paint").kernels["paint"].omissions, ElementsAre(HasSubstr("format")));
}

TEST_F(Recording, LaunchesOfTheFirstFormatOpenWhole) {
  const RecordedLaunch parts = launchOf("parts");
  EXPECT_TRUE(parts.launch.localIsNull);
  EXPECT_EQ(parts.launch.kernel, "parts");
  EXPECT_EQ(parts.launch.arguments.at(1).view, (View{0, 2048, 2048}));
  EXPECT_EQ(parts.memory.at(0).file, folder / "data" / hashOf(readPlainFile(parts.memory[0].file)));

  const Launch reverse = launchOf("reverse").launch;
  EXPECT_EQ(reverse.range, (NDRange{1, {64, 1, 1}, {16, 1, 1}, {32, 0, 0}}));
  EXPECT_EQ(reverse.arguments.at(2).kind, Argument::Kind::Local);
  EXPECT_EQ(reverse.arguments.at(2).number, 64U);
  EXPECT_THAT(reverse.arguments.at(3).value, ElementsAre(2, 0, 0, 0, 5, 0, 0, 0));

  const RecordedLaunch sample = launchOf("sample");
  EXPECT_EQ(
      sample.memory.at(0).image,
      (ImageDescription{ImageKind::Image2D, {ChannelOrder::RGBA, ChannelType::UnsignedInt8}, {8, 4, 1}}));
  EXPECT_EQ(sample.launch.arguments.at(1).number, sampler::kNearest | sampler::kClampToEdge);

  const std::vector<RecordedLaunch> varied = programWith("varied").kernels["varied"].launches;
  ASSERT_EQ(varied.size(), 3U);
  EXPECT_EQ(varied[1].launch.range.global[0], 32U);
  EXPECT_EQ(varied[2].launch.arguments.at(1).view, View::whole(0));
}

TEST_F(Recording, DamageToALaunchIsNamedWithItsFile) {
  struct Damage {
    std::string kernel, old, with, cause;
  };
  for (const Damage& damage : std::vector<Damage>{
           {"parts", R"("offset":2048)", R"("offset":2049)", "argument 1 lies outside"},
           {"parts", R"("offset":2048)", R"("offset":18446744073709551615)", "argument 1 lies outside"},
           {"parts", R"("memory":1)", R"("memory":2)", "argument 2 lies outside"},
           {"parts", R"("data":")", R"("data":"../)", "is not a hash"},
           {"parts", "[64]", "[0]", "range is empty"},
           {"parts", "[64]", "[-1]", "not a whole number"},
           {"parts", "[64]", "[1,1,1,1]", "one to three dimensions"},
           {"parts", "[64]", std::string(100'000, '['), "nested too deeply"},
           {"parts", R"("global")", R"("other")", "'global' not found"},
           {"parts", "}]}", "", "unexpected end"},
           {"reverse", "[16]", "[16,1]", "`local` has the wrong number"},
           {"reverse", "0200000005", "02000000z5", "not hexadecimal"},
           {"sample", "[8,4,1]", "[8,5,1]", "does not match its data"},
           {"sample", "[8,4,1]", "[8,2,2]", "does not match its data"},
           {"sample", "4277", "1", "unknown format"},
           {"sample", R"("sampler":18)", R"("sampler":0)", "no possible sampler"}}) {
    restore();
    const fs::path file = launchFileOf(damage.kernel);
    replace(file, damage.old, damage.with);
    EXPECT_THAT(complaint(), testing::AllOf(testing::StartsWith(file.string()), HasSubstr(damage.cause)));
  }
}

TEST_F(Recording, ALaterVersionIsRefused) {
  replace(folder / "recording.json", ":1", ":2");
  EXPECT_TRUE(isRecording(folder));
  EXPECT_THAT(complaint(), HasSubstr("version 2"));
}

TEST_F(Recording, DataMustBeThereAndWhole) {
  const fs::path memory = launchOf("parts").memory.at(0).file;
  fs::resize_file(memory, 100);
  EXPECT_THAT(complaint(), HasSubstr("it has 100 bytes"));
  fs::remove(memory);
  EXPECT_THAT(complaint(), HasSubstr("No such file"));
  restore();
  const fs::path source = folder / "data" / hashOf(programWith("parts").units.at(0).source);
  std::ofstream(source, std::ios::app) << ' ';
  EXPECT_THAT(complaint(), HasSubstr("do not match its name"));
}

TEST_F(Recording, NoLinkLeadsOutAndNoPipeBlocks) {
  const fs::path outside = fs::path(scratch.path()) / "outside";
  for (const fs::path& path : {fs::path(launchOf("parts").memory.at(0).file), folder / "data",
                               folderOf("parts"), folderOf("parts").parent_path(), launchFileOf("parts")}) {
    restore();
    fs::remove_all(outside);
    fs::rename(path, outside);
    fs::create_symlink(outside, path);
    EXPECT_THAT(complaint(), HasSubstr(path.string() + ": it is not a plain"));
    fs::remove(path);
    mkfifo(path.c_str(), 0600);
    EXPECT_THAT(complaint(), HasSubstr(path.string() + ": it is not a plain"));
  }
}

TEST_F(Recording, NamesAreChecked) {
  EXPECT_THROW(readRecordedProgram(folder, "../programs/" + programWith("parts").id), std::runtime_error);
  replace(folderOf("included").parent_path() / "program.json", "/app/headers/last.h", "/app/../../last.h");
  EXPECT_THAT(complaint(), HasSubstr("not absolute and normal"));
  restore();
  const fs::path kernel = folderOf("parts");
  fs::rename(kernel, kernel.parent_path() / "two words");
  EXPECT_THAT(complaint(), HasSubstr("not a kernel's"));
}

TEST_F(Recording, WhatACrashOrAFileManagerLeavesIsPassedOver) {
  fs::create_directory(folder / "programs/0123456789abcdef");
  std::ofstream(folder / ".draft-abcdef") << "{";
  std::ofstream(folder / "programs/.DS_Store") << "x";
  EXPECT_EQ(complaint(), "none");
  EXPECT_EQ(programsOfRecording(folder).size(), 7U);
}

TEST_F(Recording, OptionsAndPathsNeedNotBeUtf8) {
  const RecordedUnit unit{"\xff", "-I caf\xe9", "/caf\xe9", {{"/caf\xe9/\xc3\xa9.h", "x"}}};
  recording::Writer(folder).addProgram({.id = "0123456789abcdef", .units = {unit}});
  const RecordedUnit read = readRecordedProgram(folder, "0123456789abcdef").units.at(0);
  EXPECT_EQ(std::tie(read.source, read.options, read.directory),
            std::tie(unit.source, unit.options, unit.directory));
  EXPECT_THAT(read.includes, ElementsAre(Key("/caf\xe9/\xc3\xa9.h")));
}

}  // namespace
}  // namespace clv::store
