// Rules and sheets as editors and spreadsheets save them. docs/files.md makes these promises.
#include <vector>

#include "fixture.h"

namespace unit {
namespace {

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

// The samples hold only ASCII and é, which is 0xE9 both in Windows-1252 and in Unicode.
std::string in_windows_1252(const std::string& text) { return replaced(text, "\xC3\xA9", "\xE9"); }

std::string in_utf16(const std::string& text, bool big_endian) {
  std::string bytes;
  for (const char c : in_windows_1252(text)) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

std::vector<std::string> ways_to_save(const std::string& text) {
  const std::string windows = replaced(text, "\n", "\r\n");
  return {text,
          windows,
          replaced(text, "\n", "\r"),
          text.substr(0, text.size() - 1),
          "\xEF\xBB\xBF" + windows,
          "\xFF\xFE" + in_utf16(windows, false),
          "\xFE\xFF" + in_utf16(text, true),
          windows + "\x1A",
          replaced(text, " ", "\xC2\xA0")};
}

Rules with_sheet(const std::string& text, const std::string& sheet) {
  return Rules::load_from("a.stat", [&](std::string_view path, bool, std::string& bytes) {
    bytes = path == "a.stat" ? text : sheet;
    return true;
  });
}

double value_in(const Rules& rules, std::string_view preset, std::string_view member) {
  World world(rules);
  const auto value = world.get(*world.create(rules.preset(preset)), rules.member(member));
  EXPECT_TRUE(value.ok()) << rules.about().report.data;
  return *value;
}

std::string_view label_of(const Rules& rules, sw_sort sort, const char* name) {
  const sw_declaration* found = sw_describe(rules.get(), sw_find(rules.get(), sort, 0, sw_str(name)));
  return found ? view(found->label) : "";
}

const char* const sheet_of_presets = R"(
  input max_hp = 0; input crit = 0; input rare = false
  presets entity from "a.csv")";
const char* const sheet_of_effects = R"(
  input max_hp = 0; input crit = 0; input rare = false
  abstract effect item(Max_HP = 0, crit = 0, rare = false) { max_hp = Max_HP; crit = this.crit; rare = this.rare }
  effects item from "a.csv"
  preset wearer = entity with rat)";
const char* const sheet_of_a_table = R"(
  table crit_at = linear from "a.csv" (max_hp, crit)
  stat crit = crit_at(1234.5)
  preset rat = entity)";

// Each sheet gives the rat 1234.5 hit points and a critical chance of 15%, and makes it rare.
void expect_the_rat(const std::string& sheet) {
  SCOPED_TRACE(testing::PrintToString(sheet));
  for (const auto& [text, preset] : {std::pair(sheet_of_presets, "rat"), std::pair(sheet_of_effects, "wearer")}) {
    const Rules rules = with_sheet(text, sheet);
    EXPECT_EQ(value_in(rules, preset, "max_hp"), 1234.5);
    EXPECT_EQ(value_in(rules, preset, "crit"), 0.15);
    EXPECT_EQ(value_in(rules, preset, "rare"), 1);
  }
  EXPECT_EQ(value_in(with_sheet(sheet_of_a_table, sheet), "rat", "crit"), 0.15);
}

Rules with_cell(const std::string& cell, const std::string& separator = ",") {
  return with_sheet(sheet_of_presets, replaced("name|max_hp\nrat|", "|", separator) + '"' + cell + "\"\n");
}

TEST(SavedFiles, RulesReadTheSameHoweverSaved) {
  const std::string text =
      "# A test\ninput a \"Caf\xC3\xA9 au lait\" = 4\nstat b = 2 *\n\ta\npreset p = entity(a = 5)\n";
  for (const std::string& saved : ways_to_save(text)) {
    SCOPED_TRACE(testing::PrintToString(saved));
    const Rules rules = with_sheet(saved, "");
    EXPECT_EQ(value_in(rules, "p", "b"), 10);
    EXPECT_EQ(label_of(rules, SW_MEMBER, "a"), "Caf\xC3\xA9 au lait");
  }
}

TEST(SavedFiles, AnErrorKeepsItsLineAndColumn) {
  for (const std::string& saved : ways_to_save("# One\n\nstat a \"\xC3\xA9\" = b\n")) {
    const Rules rules = with_sheet(saved, "");
    ASSERT_FALSE(rules.ok());
    EXPECT_TRUE(contains(view(rules.about().report), "a.stat:3:14: "));
  }
}

TEST(SavedFiles, SheetsReadTheSameHoweverSaved) {
  for (const std::string& saved : ways_to_save("name,label,max_hp,crit,rare\nrat,P\xC3\xA9t rat,1234.5,0.15,true\n")) {
    expect_the_rat(saved);
    EXPECT_EQ(label_of(with_sheet(sheet_of_presets, saved), SW_PRESET, "rat"), "P\xC3\xA9t rat");
  }
}

std::string report_on(const std::string& text, const std::string& sheet) {
  return std::string(view(with_sheet(text, sheet).about().report));
}

TEST(SavedFiles, ACodePageIsNeverGuessed) {
  const std::string sheet = "name,label,max_hp\nrat,P\xC3\xA9t,3\n";
  for (const std::string& saved : {in_windows_1252(sheet), replaced(sheet, "P\xC3\xA9", "\xD0\x9A\xFF")}) {
    EXPECT_TRUE(contains(report_on(sheet_of_presets, saved), "a.csv:2:6: error: this byte is not text in UTF-8"));
    EXPECT_TRUE(contains(report_on(sheet_of_presets, saved), R"(`sheets in "windows-1252"`)"));
  }
  EXPECT_TRUE(contains(report_on(sheet_of_presets, in_utf16(sheet, false)), "a.csv:1:2: error: this byte"));
  EXPECT_TRUE(contains(report_on("input a \"\xE9\" = 1", ""), "a.stat:1:10: error: this byte"));
  EXPECT_TRUE(contains(report_on(R"(sheets in "gbk")", ""), "the only code page"));

  const std::string declared = std::string(sheet_of_presets) + "\nsheets in \"windows-1252\"";
  for (const std::string& saved : {in_windows_1252(sheet), "\xEF\xBB\xBF" + sheet, "\xFF\xFE" + in_utf16(sheet, false)})
    EXPECT_EQ(label_of(with_sheet(declared, saved), SW_PRESET, "rat"), "P\xC3\xA9t");
  EXPECT_TRUE(contains(report_on(declared, "name\n\x81\n"), "not text in Windows-1252"));
  EXPECT_FALSE(contains(report_on(declared, "name\n\x81\n"), "put the line"));
}

TEST(SavedFiles, OnlyNumbersThatAreReadSettleWhatAMarkMeans) {
  const Rules rules = with_sheet(R"(table t = steps from "a.csv" (level, mult); stat m = t(1); preset p = entity)",
                                 "level,mult,unlocks\n1,1.125,\"3,4\"\n");
  EXPECT_EQ(value_in(rules, "p", "m"), 1.125);
  EXPECT_TRUE(contains(report_on(sheet_of_presets, "name\tmax_hp\nrat\t1.200\n"), "`1.200` is ambiguous"));
}

TEST(SavedFiles, AMarkIsNeverTakenForThousandsOnDoubtfulEvidence) {
  for (const char* sheet :
       {"name,max_hp,crit\nrat,1.125,1\nbat,5,\"1,5\"\n", "name;max_hp;crit\nrat;1,125;1\nbat;5;0.5\n",
        "name;max_hp;crit\nrat;1.125 + 5;1,5\n", "name;max_hp\nrat;5 + 1.125\n"})
    EXPECT_TRUE(contains(report_on(sheet_of_presets, sheet), "125` is ambiguous")) << sheet;
  for (const char* sheet : {"name,max_hp\nrat,1.125 + 5\n", "name;max_hp;crit\nrat;1.1250 + 5;1,5\n"})
    EXPECT_EQ(value_in(with_sheet(sheet_of_presets, sheet), "rat", "max_hp"), 6.125) << sheet;
}

TEST(SavedFiles, ANumberThatACommaHasSplitIsRefused) {
  EXPECT_TRUE(contains(report_on(sheet_of_presets, "name,max_hp,crit\nrat,1,000\n"), "`1,000` is ambiguous"));
  for (const char* sheet : {"name,max_hp,notes\nrat,1,200\n", "name,max_hp,crit,notes\nrat,1,200,5\n",
                            "name,max_hp,crit,notes\nbat,3,1,\nrat,1,200,,\n"})
    EXPECT_TRUE(contains(report_on(sheet_of_presets, sheet), "`1,200` is ambiguous")) << sheet;
  for (const char* sheet :
       {"name,max_hp,crit\nrat,1,200\n", "name,max_hp,notes\nrat,1, 200\n", "name,max_hp,notes\nrat,1,200 years old\n",
        "name,max_hp,notes\nrat,1,2024\n", "name,max_hp,notes\nrat,1,1.2\n"})
    EXPECT_EQ(value_in(with_sheet(sheet_of_presets, sheet), "rat", "max_hp"), 1) << sheet;
}

TEST(SavedFiles, ARowThatSumsUpIsRefused) {
  const std::string rows = "name,max_hp,crit\nrat,1,2\nbat,3,4\ncat,5,6\n";
  for (const char* last : {"Total,9,12\n", "TOTAL,,\nAverage,3,4\n", "Yhteensa,9,12\n", "Subtotal,9,12\ndog,1,1\n",
                           "Total_hp,9,\n", "All,9,\n"})
    EXPECT_TRUE(contains(report_on(sheet_of_presets, rows + last), "a.csv:5:1: error: the row")) << last;
  EXPECT_EQ(report_on(sheet_of_presets, rows + "king,9,13\n"), "");
  EXPECT_EQ(report_on(sheet_of_presets, "name,max_hp,crit\nrat,10,5\nbat,20,10\ncat,30,15\ndog,60,30\n"), "");
}

TEST(SavedFiles, SheetsReadTheSameHoweverLaidOut) {
  for (const char* sheet : {
           "name;max_hp;crit;rare\nrat;1234,5;0,15;TRUE\n",
           "sep=;\nname;max_hp;crit;rare\nrat;1.234,5;15 %;True\n",
           "name\tmax_hp\tcrit\trare\nrat\t1 234,5\t15%\tTRUE\n",
           "\"name\",\"max_hp\",\"crit\",\"rare\"\n\"rat\",\"1,234.5\",\".15\",\"true\"\n",
           "name,max_hp,crit,rare\nrat,\"1234,5\",\"0,15\",true\n",
           " Rare , NAME , Max HP , Crit\n true , rat , +1.2345E+03 , 15.00%\n",
           "Monsters; all of them,,,,,\n,,,,,\n\nname,max-hp,crit,rare,,\n,,,,,\nrat,1234.5,0.15,true,,\n\n,,,,,\n",
           ",name,max_hp,crit,rare\n,rat,(2469 / 2),2 \xC3\x97 7.5%,true\n",
           "name,notes,max_hp,crit,rare\nrat,\"Small, \"\"cute\"\";\nbites 1,5\",1234.5,0.15,true\n",
       }) {
    expect_the_rat(sheet);
  }
}

TEST(SavedFiles, OtherCellsSettleWhatAMarkMeans) {
  const auto max_hp = [](const char* sheet) { return value_in(with_sheet(sheet_of_presets, sheet), "rat", "max_hp"); };
  EXPECT_EQ(max_hp("name,max_hp,crit\nrat,\"1,234\",0.5\n"), 1234);
  EXPECT_EQ(max_hp("name;max_hp;crit\nrat;1,234;0,5\n"), 1.234);
  EXPECT_EQ(max_hp("name;max_hp;crit\nrat;1.234;0,5\n"), 1234);
  EXPECT_EQ(max_hp("name,max_hp\nrat,1.234\n"), 1.234);
  EXPECT_EQ(max_hp("name,max_hp\nrat,\"1,234,567\"\n"), 1234567);
  EXPECT_EQ(max_hp("name;max_hp\nrat;\xE2\x88\x92"
                   "2,5\n"),
            -2.5);
}

TEST(SavedFiles, ACellWithTwoMeaningsIsRefused) {
  for (const char* cell : {"1,234", "(2)", "(1,234.5)", "1-6", "10% - 20%", "2024-01-05", "1/5/2024"}) {
    const Rules rules = with_cell(cell);
    EXPECT_FALSE(rules.ok()) << cell;
    EXPECT_TRUE(contains(view(rules.about().report), "a.csv:2:6: error: `" + std::string(cell) + "` is ambiguous"));
  }
  EXPECT_TRUE(contains(view(with_cell("1.234", ";").about().report), "`1.234` is ambiguous"));
  EXPECT_EQ(value_in(with_cell("1/4"), "rat", "max_hp"), 0.25);
  EXPECT_EQ(value_in(with_cell("1e-2"), "rat", "max_hp"), 0.01);
}

TEST(SavedFiles, ACellThatIsNoValueIsRefusedWhereItStands) {
  for (const char* cell :
       {"#DIV/0!", "=B1*2", "N/A", "NaN", "-", "2-", "$5", "5 kg", "1,2,3", "1\342\200\2236", "\x1B[2J"}) {
    const Rules rules = with_cell(cell);
    EXPECT_FALSE(rules.ok()) << cell;
    EXPECT_TRUE(contains(view(rules.about().report), "a.csv:2:"));
  }
  EXPECT_FALSE(contains(view(with_cell("=\x1B[2J").about().report), "\x1B"));
  EXPECT_TRUE(contains(view(with_sheet(sheet_of_presets, "PK\x03\x04").about().report), R"(save it as "CSV UTF-8")"));
}

}  // namespace
}  // namespace unit
