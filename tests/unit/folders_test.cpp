// A mod reads nothing outside the folders that its host allows.
#include <filesystem>
#include <fstream>
#include <random>

#include "fixture.h"

namespace unit {
namespace {

namespace fs = std::filesystem;

class Folders : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* file : {"mods/common.stat", "mods/mine/part.stat", "mods_private/pack.stat", "outside.stat"}) {
      fs::create_directories((top / file).parent_path());
      std::ofstream(top / file) << "const answer = 42\n";
    }
    std::ofstream(top / "outside.csv") << "key,value\n1,42\n";
  }
  void TearDown() override { fs::remove_all(top); }

  // Empty if the mod loads.
  std::string report_on(const std::string& mod) {
    std::ofstream(top / "mods/mine/pack.stat") << mod;
    const std::string allowed = (top / "mods").generic_string();
    const sw_string folder = sw_str(allowed.c_str());
    const Rules rules = Rules::load(allowed + "/mine", {.folders = &folder, .folder_count = 1});
    return std::string(view(rules.about().report));
  }

  testing::AssertionResult keeps_out(const std::string& mod) { return contains(report_on(mod), "outside the folders"); }

  const fs::path top = fs::temp_directory_path() / ("statwright-" + std::to_string(std::random_device()()));
};

TEST_F(Folders, LetAModReadInside) {
  EXPECT_EQ(report_on("use \"part.stat\"\nstat a = answer"), "");
  EXPECT_EQ(report_on("use \"../common.stat\"\nstat a = answer"), "");
  EXPECT_EQ(report_on("use \"../../mods/common.stat\"\nstat a = answer"), "");
}

TEST_F(Folders, KeepOutEverySpellingOfAPath) {
  EXPECT_TRUE(keeps_out(R"(use "../../outside.stat")"));
  EXPECT_TRUE(keeps_out(R"(use "..\\..\\outside.stat")"));
  EXPECT_TRUE(keeps_out(R"(use "missing/../../.././outside.stat")"));
  EXPECT_TRUE(keeps_out(R"(use "../../mods_private/pack.stat")"));
  EXPECT_TRUE(keeps_out("use \"" + (top / "outside.stat").generic_string() + "\""));
  EXPECT_TRUE(keeps_out(R"(table t = steps from "../../outside.csv" (key, value))"));
  EXPECT_TRUE(keeps_out(R"(presets entity from "../../outside.csv")"));
}

TEST_F(Folders, DoNotTellWhatExistsOutside) { EXPECT_TRUE(keeps_out(R"(use "../../missing.stat")")); }

TEST_F(Folders, KeepOutLinksThatLeadOutside) {
  std::error_code problem;
  fs::create_symlink(top / "outside.stat", top / "mods/mine/link.stat", problem);
  if (problem) GTEST_SKIP() << "this system does not let the test make links";
  fs::create_directory_symlink(top / "mods_private", top / "mods/linked");
  EXPECT_TRUE(keeps_out(R"(use "link.stat")"));
  EXPECT_TRUE(keeps_out(R"(use "../linked/pack.stat")"));
  EXPECT_TRUE(contains(report_on("use linked"), "there is no pack named `linked`"));
}

TEST_F(Folders, ReadOnlyOrdinaryFiles) { EXPECT_TRUE(contains(report_on(R"(use "..")"), "not an ordinary file")); }

}  // namespace
}  // namespace unit
