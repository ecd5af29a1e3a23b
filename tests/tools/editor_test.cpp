// The `editor` command, as the workbench calls it. In each text, `|` is the cursor.
#include <gtest/gtest.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "analysis/editor/index.h"
#include "api/tools/tools.h"
#include "base/text.h"
#include "syntax/lexer.h"
#include "syntax/parse.h"

namespace sw {
namespace {

using Texts = std::map<std::string, std::string>;
using Words = std::vector<std::string>;

Json ask_editor(std::string_view question, Texts& files, Json request = Json::object()) {
  request.update({{"command", "editor"}, {"question", question}});
  for (auto& [path, text] : files) {
    const size_t cursor = text.find('|');
    if (cursor == std::string::npos) continue;
    const std::string before = text.erase(cursor, 1).substr(0, cursor);
    request.update({{"file", path},
                    {"line", 1 + std::ranges::count(before, '\n')},
                    {"column", cursor - (before.rfind('\n') + 1) + 1}});
  }
  request["files"] = files;
  return answer_request(request);
}

const std::string creatures = R"(
enum element(resisted = 0) { fire, cold(resisted = 1) }
enum mood { calm, angry }
## Doubles a blow.
const crit = 150% + 0.5
kind creature {
  input level: int in 1..20 = 1
  pool hp in 0..10
  stat aim(distance = 1, tag: element = fire) = level { far_off: -= distance }
  link friend: creature
}
kind chest { input gold = 0 }
event struck(amount = 0)
effect rage(power = 1) for creature { let doubled = 2 * power; aim += doubled }
fn edge(a: creature, slack = 0) = a.aim + slack
variant hard {}
)";

// Of the items, those in `among`, in their order.
Words offered(const std::string& more, const Words& among) {
  Texts files{{"pack.stat", creatures + more}};
  Json reply = ask_editor("completion", files);
  Words found;
  for (const Json& item : reply["items"]) {
    if (std::ranges::count(among, item["name"].get<std::string>()) > 0) found.push_back(item["name"]);
  }
  return found;
}

TEST(Editor, CompletesAHalfTypedLine) {
  struct Case {
    std::string text;
    Words wanted;
    Words unwanted;
  };
  const std::vector<Case> cases{
      {"fn f(c: creature) = c.|", {"aim", "level", "rage"}, {"gold", "crit", "c", "if"}},
      {"fn f(c: creature) = max(1, floor(c.friend.le|\nstat next = 1", {"level"}, {"gold"}},
      {"fn f(c: creature) = c.rage.|", {"doubled", "power", "stacks"}, {"level"}},
      {"fn f(c: creature) = c.hp.|", {"max"}, {"base"}},
      {"fn f(c: creature) = c.aim.before(|)", {"far_off"}, {"level"}},
      {"fn f(c: creature) = c.aim(tag = |", {"cold", "fire", "c", "angry"}, {}},
      {"fn f(c: creature) = edge(c, |", {"slack", "crit"}, {}},
      {"fn f(c: creature) = if c.|", {"level"}, {}},
      {"fn f(e: element) = e.|", {"resisted"}, {"fire"}},
      {"const k = element.|", {"cold", "fire"}, {"calm", "crit"}},
      {"fn f(m: mood) = match m { |", {"angry", "calm"}, {}},
      {"fn f(c: |", {"creature", "element", "int"}, {"crit"}},
      {"preset p = creature(level = 2, |", {"hp"}, {"gold"}},
      {"action a(c: creature) {\n  let before = 1\n  if be|\n  let later = 2\n}", {"before", "c", "edge"}, {"later"}},
      {"action a(c: creature) {\n  |\n}", {"c", "apply", "return", "while"}, {"lasts"}},
      {"action a(c: creature) { apply | }", {"rage"}, {"crit", "edge"}},
      {"action a(c: creature) { emit struck(|) on c }", {"amount"}, {}},
      {"effect e for creature {\n  |\n}", {"aim", "lasts", "on"}, {"gold", "return"}},
      {"effect e for creature { aim += 1 | }", {"into", "when"}, {"level"}},
      {"effect e for creature { aim += 1 into | }", {"percent"}, {"level"}},
      {"effect e for creature {\n  on |\n}", {"struck", "start"}, {"level"}},
      {"effect e for creature { on struck { hp -= | } }", {"amount", "level"}, {"gold"}},
      {"effect e { again | }", {"extend", "refresh"}, {}},
      {"ef|", {"effect", "stat"}, {"crit"}},
      {"variant easy { set | }", {"crit"}, {}},
      {"variant easy { const only_here = 1; set crit = on| }", {"only_here"}, {}},
      {"test \"t\" { let orc = creature(); expect orc.| }", {"level"}, {"gold"}},
      {"test \"t\" at +| { }", {"hard"}, {}},
      {"stat broken = (\nstat s = cr|", {"crit"}, {}},
      {"stat |", {}, {"crit", "level"}},
      {"stat s = 1 # cr|", {}, {"crit", "shown"}},
      {"stat s \"cr|\" = 1", {}, {"crit"}},
  };
  for (const Case& one : cases) {
    EXPECT_EQ(offered(one.text, one.wanted), one.wanted) << one.text;
    EXPECT_EQ(offered(one.text, one.unwanted), Words{}) << one.text;
  }
}

Json hovered(const std::string& more) {
  Texts files{{"pack.stat", creatures + more}};
  return ask_editor("hover", files)["item"];
}

TEST(Editor, HoverGivesTheDocTheTypeAndAConstantsValue) {
  const Json constant = hovered("stat broken = (1\nstat s = cr|it + nowhere");
  EXPECT_EQ(constant["doc"], "Doubles a blow.");
  EXPECT_EQ(constant["type"], "number");
  EXPECT_EQ(constant["value"], "2");
  EXPECT_EQ(hovered("variant easy { set cr|it = 3 }")["value"], "3");
  EXPECT_EQ(hovered("fn f(c: creature) = c.le|vel")["type"], "int in 1..20");
  EXPECT_EQ(hovered("const k = co|ld")["signature"], "element.cold(resisted = 1)");
  EXPECT_EQ(hovered("test \"t\" { let orc = creature(); expect or|c.level == 1 }")["type"], "creature");
  EXPECT_EQ(hovered("const k = cla|mp(1, 2, 3)")["signature"], "clamp(x, lo, hi)");
  EXPECT_EQ(hovered("stat half_typed = (cr|it +")["name"], "crit");
  EXPECT_EQ(hovered("const k = 1 # cr|it"), nullptr);
}

Words places(std::string_view question, Texts files) {
  Json reply = ask_editor(question, files);
  Words found;
  for (const Json& range : reply["ranges"])
    found.push_back(
        join(range["file"].get<std::string>(), ":", range["line"].get<int>(), ":", range["column"].get<int>()));
  return found;
}

const Texts with_sheets{{"game/pack.stat",
                         "use \"parts/base.stat\"\n"
                         "presets creature from \"monsters.csv\"\n"
                         "test \"t\" { expect giant_rat.max_hp == 8 }\n"},
                        {"game/parts/base.stat",
                         "enum element { fire, cold, cold_fire }\n"
                         "kind creature {\n"
                         "  input max_hp = 1\n"
                         "  input attacks: set of element = [fire]\n"
                         "  input resist(e: element) = 0\n"
                         "  input speed \"Pace\" = 1\n"
                         "}\n"},
                        {"game/monsters.csv",
                         "name,Max HP,attacks,Resist (fire),Pace\r\n"
                         "Giant Rat,8,\"Cold fire, Fire\",2,1\r\n"},
                        {"mod.stat", "use \"game/pack.stat\"\nset giant_rat.max_hp = 9\n"}};

Texts cursor_in(Texts files, const std::string& path, const std::string& word) {
  files[path].insert(files[path].find(word) + 1, "|");
  return files;
}

TEST(Editor, FollowsNamesAcrossFilesAndIntoSheets) {
  const auto definition = [](const std::string& path, const std::string& word) {
    return places("definition", cursor_in(with_sheets, path, word));
  };
  EXPECT_EQ(definition("game/pack.stat", "giant_rat"), Words{"game/monsters.csv:2:1"});
  EXPECT_EQ(definition("game/pack.stat", "monsters"), Words{"game/monsters.csv:1:1"});
  EXPECT_EQ(definition("game/monsters.csv", "Max HP"), Words{"game/parts/base.stat:3:9"});
  EXPECT_EQ(definition("game/monsters.csv", "Fire"), Words{"game/parts/base.stat:1:16"});
  EXPECT_EQ(places("references", cursor_in(with_sheets, "game/parts/base.stat", "max_hp")),
            (Words{"game/monsters.csv:1:6", "game/pack.stat:3:29", "game/parts/base.stat:3:9", "mod.stat:2:15"}));
  EXPECT_EQ(places("definition", {{"a.stat", "stat broken = (1\nstat b = bro|ken"}}), Words{"a.stat:1:6"});
}

TEST(Editor, CountsColumnsInUtf16) {
  // The face is two units, and the space of no width one, which loading drops.
  Texts files{
      {"a.stat", "\xEF\xBB\xBFinput a \"\xF0\x9F\x98\x80\xC3\xA9\" = 1;\xE2\x80\x8B input b = 2\r\nstat c = b"}};
  const Json range = ask_editor("definition", files, {{"file", "a.stat"}, {"line", 2}, {"column", 10}})["ranges"].at(0);
  EXPECT_EQ(range["column"], 27);
  EXPECT_EQ(ask_editor("hover", files, {{"file", "a.stat"}, {"line", 1}, {"column", 27}})["item"]["name"], "b");
  EXPECT_EQ(ask_editor("hover", files, {{"file", "a.stat"}, {"line", 1}, {"column", 26}})["item"], nullptr);
}

// The files afterwards, or under "refused" why not.
Texts renamed(Texts files, const std::string& name) {
  const Json reply = ask_editor("rename", files, {{"to", name}});
  if (reply["ok"] != true) return {{"refused", reply["diagnostics"][0]["message"]}};
  for (auto edit = reply["edits"].rbegin(); edit != reply["edits"].rend(); ++edit) {
    const Json& range = (*edit)["range"];
    std::string& text = files.at(range["file"]);
    size_t start = 0;
    for (int line = 1; line < range["line"]; ++line) start = text.find('\n', start) + 1;
    const size_t column = range["column"];
    text.replace(start + column - 1, range["end_column"].get<size_t>() - column, (*edit)["text"].get<std::string>());
  }
  return files;
}

TEST(Editor, RenamesInSheets) {
  const auto sheet_after = [](const std::string& path, const std::string& word, const std::string& name) {
    return renamed(cursor_in(with_sheets, path, word), name)["game/monsters.csv"];
  };
  EXPECT_EQ(sheet_after("mod.stat", "max_hp", "health"),
            "name,health,attacks,Resist (fire),Pace\r\nGiant Rat,8,\"Cold fire, Fire\",2,1\r\n");
  EXPECT_EQ(sheet_after("game/parts/base.stat", "fire", "flame"),
            "name,Max HP,attacks,Resist (flame),Pace\r\nGiant Rat,8,\"Cold fire, flame\",2,1\r\n");
  EXPECT_EQ(sheet_after("game/pack.stat", "giant_rat", "dire_rat"),
            "name,Max HP,attacks,Resist (fire),Pace\r\nDire rat,8,\"Cold fire, Fire\",2,1\r\n");
  EXPECT_EQ(sheet_after("game/parts/base.stat", "speed", "haste"), with_sheets.at("game/monsters.csv"));
  EXPECT_EQ(renamed(cursor_in(with_sheets, "game/monsters.csv", "Giant"), "bat")["mod.stat"],
            "use \"game/pack.stat\"\nset bat.max_hp = 9\n");
  EXPECT_NE(renamed(cursor_in(with_sheets, "mod.stat", "max_hp"), "label")["refused"], "");
}

TEST(Editor, RenamesOnlyWhatIsTheSameThing) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"kind a { input |x = 1 }; kind b { input x = 2 }; fn f(p: a, q: b) = p.x + q.x",
       "kind a { input z = 1 }; kind b { input x = 2 }; fn f(p: a, q: b) = p.z + q.x"},
      {"const |k = 1; stat s = k; revision r { replace stat s = 2 * k }; variant v { replace const k = 3 }",
       "const z = 1; stat s = z; revision r { replace stat s = 2 * z }; variant v { replace const z = 3 }"},
      {"input a = 1; stat s = a; revision r { rename a to |b; stat t = b }",
       "input a = 1; stat s = a; revision r { rename a to z; stat t = z }"},
      {"variant |v {}; variant w: v {}; test \"v\" at +v {}", "variant z {}; variant w: z {}; test \"v\" at +z {}"},
      {"pipeline p { up: += x }; kind a { input |x = 1; stat s = 1 using p }; kind b { input x = 1; stat s = 1 using p "
       "}",
       "pipeline p { up: += z }; kind a { input z = 1; stat s = 1 using p }; kind b { input z = 1; stat s = 1 using p "
       "}"},
      {"input |a = 1 # a\nstat s = a\nstat broken = (", "input z = 1 # a\nstat s = z\nstat broken = ("},
      {"input |amount = 1; layer l: flat { each amount }", "input z = 1; layer l: flat { each amount }"},
  };
  for (const auto& [before, after] : cases) EXPECT_EQ(renamed({{"a.stat", before}}, "z"), (Texts{{"a.stat", after}}));
}

TEST(Editor, RefusesARenameThatWouldClashOrCapture) {
  const std::vector<std::array<std::string, 3>> cases{
      {"input |a = 1; input b = 2", "b", "`b` is already declared"},
      {"const k = 1; fn f(|x) = x + k", "k", "this `k` would stand for something else"},
      {"const |k = 1; fn f(x) = x + k", "x", "this `k` would stand for something else"},
      {"fn |f(x) = x; stat s = f(1) + floor(2.5)", "floor", "this `floor` would stand for something else"},
      {"const |k = 1; action a(e: entity) { let t = now + k }", "now", "this `now` would stand for something else"},
      {"input |a = 1; variant v { input b = 1 }", "b", "already declared"},
      {"variant u { input |a = 1 }; variant v { input b = 1 }", "b", "already declared"},
      {"input |a = 1; stat s = (a + ", "b", "cannot tell what this `a` stands for"},
      {"input |a = 1; pipeline unused { up: += a }", "b", "nothing uses its formula"},
      {"input |a = 1", "when", "reserved word"},
      {"input |a = 1", "1st", "cannot be a name"},
      {"use phoenix; preset p = zme|ja", "b", "bundled pack"},
      {"stat s = flo|or(1)", "b", "nothing here that the rules declare"},
  };
  for (const auto& [text, name, why] : cases)
    EXPECT_NE(renamed({{"a.stat", text}}, name)["refused"].find(why), std::string::npos) << text;
  const Texts patterned{{"a.stat", "presets entity from \"a.csv\" { name from \"orc_{id}\" }\npreset p = orc|_1"},
                        {"a.csv", "id\n1\n"}};
  EXPECT_NE(renamed(patterned, "b")["refused"].find("pattern"), std::string::npos);
}

TEST(Editor, FindsProblemsInAVariantAndInThePackOfAPart) {
  Texts files{{"g/pack.stat", "use \"part.stat\"\nconst k = 1"},
              {"g/part.stat", "|stat s = k\nvariant v { set k = nowhere }"}};
  const Json problems = ask_editor("problems", files)["problems"];
  ASSERT_EQ(problems.size(), 1U);
  EXPECT_EQ(problems[0]["range"], Json::parse(R"({"file": "g/part.stat", "bundled": false, "line": 2, "column": 21,
                                                  "end_line": 2, "end_column": 28})"));
}

// A construct whose names the checker forgets to mention would be passed over by references and rename.
TEST(Editor, KnowsEveryNameInTheLanguagesTests) {
  const std::string language =
      " abstract action again always applied apply applying as at base batch before"
      " better bool by cancel change clamp clock const dated decimal decimals destroy dice each effect effects emit end"
      " entity enum event every excludes expect expire extend factor flat fn fold for forever from gives grid group"
      " holds hour hours ignore increased input insert int into keep key kind lasts layer least limits linear link"
      " lower many minute minutes most ms name number of on only order others override pace pack per percent phase"
      " pipeline pool preset presets priority raise reduced refresh refuse refused remove rename repeat replace "
      "replaces"
      " requires restart result return revision roll scale scaled scenario second seconds separate sequence set shift"
      " shown sideways skip slot start starts stat step steps strongest table test text times to trials turn turns"
      " unnamed up use uses using variant wait was whenever where while within bonus ";
  FolderLoader disk;
  PackFiles files(&disk);
  size_t names = 0;
  for (const char* folder : {"tests/language", "tests/acceptance"}) {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (entry.path().extension() != ".stat") continue;
      editor::Workspace workspace(files, {});
      editor::Index index(workspace);
      index.read_all({{{entry.path().generic_string()}}}, {""});
      std::set<editor::Span> known;
      for (const editor::Use& use : index.uses) known.insert(use.span);
      const std::vector<syntax::Token> tokens = syntax::parsed_tokens(workspace[0].source);
      for (size_t i = 1; i < tokens.size(); ++i) {
        const syntax::Token& token = tokens[i];
        const editor::Span span{0, token.place.begin, token.place.end};
        if (!syntax::is_name(token.text) || editor::built_in(token.text) || tokens[i - 1].is("was") ||
            tokens[i - 1].is("use") || language.find(join(" ", token.text, " ")) != std::string::npos)
          continue;
        // A table's columns, and the parameters of built-ins.
        if (Location(token.place).line_text.find(".csv\" (") != std::string::npos) continue;
        if (token.text.size() <= 2 && tokens[i + 1].is("=")) continue;
        ++names;
        if (!known.contains(span) && !index.declarations.contains(span))
          ADD_FAILURE() << Location(token.place).to_string() << ": " << token.text;
      }
    }
  }
  EXPECT_GT(names, 10'000U);
}

}  // namespace
}  // namespace sw
