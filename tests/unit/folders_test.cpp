// A mod reads nothing outside the folders that its host allows.
#include <filesystem>
#include <fstream>
#include <map>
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

TEST_F(Folders, AreOnlyTheEntrysOwnByDefault) {
  const auto by_default = [&](const std::string& mod) {
    std::ofstream(top / "mods/mine/pack.stat") << mod;
    return std::string(view(Rules::load((top / "mods/mine").generic_string()).about().report));
  };
  EXPECT_EQ(by_default(R"(use "../mine/part.stat")"), "");
  EXPECT_TRUE(contains(by_default(R"(use "../common.stat")"), "the option `folders`"));
  EXPECT_TRUE(contains(by_default(R"(presets entity from "../../outside.csv")"), "outside the folders"));

  std::error_code problem;
  fs::create_symlink("part.stat", top / "mods/mine/near.stat", problem);
  if (problem) GTEST_SKIP() << "this system does not let the test make links";
  fs::create_symlink("../common.stat", top / "mods/mine/far.stat");
  EXPECT_EQ(by_default(R"(use "near.stat")"), "");
  EXPECT_TRUE(contains(by_default(R"(use "far.stat")"), "outside the folders"));
}

// An archive that would give any file that it is asked for.
struct Archive {
  std::string report_on(const char* entry, std::vector<sw_string> folders = {}) {
    const auto read = [](void* user, sw_string path, bool, sw_string* bytes) {
      const auto& all = static_cast<Archive*>(user)->files;
      const auto found = all.find(std::string(view(path)));
      if (found != all.end()) *bytes = sw_str(found->second.c_str());
      return found != all.end();
    };
    const Rules rules =
        Rules::load(entry, {.folders = folders.data(), .folder_count = folders.size(), .read = read, .user = this});
    return std::string(view(rules.about().report));
  }

  std::map<std::string, std::string> files;
};

TEST(HostReader, IsAskedOnlyForTheEntrysFolderAndThoseNamed) {
  Archive archive{{{"mod/pack.stat", R"(use "../private/notes.stat")"}, {"private/notes.stat", "const secret = 1"}}};
  EXPECT_TRUE(contains(archive.report_on("mod"), "outside the folders"));
  EXPECT_TRUE(contains(archive.report_on("mod", {sw_str("priv")}), "outside the folders"));
  EXPECT_EQ(archive.report_on("mod", {sw_str("private")}), "");
}

TEST(HostReader, IsAskedForAPathWithTheRootThatItHas) {
  for (const std::string root : {"res://", "user://mods/", "file:///C:/", "https://example.com/", "rom:/", "C:/", "/",
                                 "//server/", "jar:file:///data/base.apk!/assets/"}) {
    Archive archive{{{root + "pack.stat", R"(use "./parts//../parts/a.stat")"},
                     {root + "parts/a.stat", "use \"" + root + "b.stat\""},
                     {root + "b.stat", R"(table t = steps from "parts/t.csv" (key, value))"},
                     {root + "parts/t.csv", "key,value\n1,42\n"}}};
    EXPECT_EQ(archive.report_on(root.c_str()), "") << root;
    archive.files[root + "b.stat"] = R"(use "../b.stat")";
    EXPECT_TRUE(contains(archive.report_on(root.c_str()), "outside the folders")) << root;
  }
}

TEST(HostReader, IsNotAskedForAnotherScheme) {
  Archive archive{{{"pack.stat", R"(use "user://notes.stat")"},
                   {"res://pack.stat", R"(use "user://notes.stat")"},
                   {"user://notes.stat", "const secret = 1"}}};
  EXPECT_TRUE(contains(archive.report_on("pack.stat"), "outside the folders"));
  EXPECT_TRUE(contains(archive.report_on("res://pack.stat"), "outside the folders"));
  EXPECT_EQ(archive.report_on("res://pack.stat", {sw_str("user://")}), "");
}

TEST(HostReader, KeepsAPackThatIsUsedByNameInsideItsFolder) {
  Archive archive{{{"game/pack.stat", "use mod"},
                   {"mod/pack.stat", R"(use "part.stat")"},
                   {"mod/part.stat", "const answer = 42"},
                   {"private/notes.stat", "const secret = 1"}}};
  EXPECT_EQ(archive.report_on("game"), "");
  archive.files["mod/part.stat"] = R"(use "../private/notes.stat")";
  EXPECT_TRUE(contains(archive.report_on("game"), "outside the folders"));
}

}  // namespace
}  // namespace unit
