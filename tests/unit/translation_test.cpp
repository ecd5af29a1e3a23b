// Rules that are loaded with a gettext catalogue.
#include "fixture.h"
#include "load/catalogue.h"
#include "rules/model/rules.h"

namespace unit {
namespace {

constexpr std::string_view armoury = R"(
pack armoury "Armoury"
enum element { fire, cold }
input strength = 10
input resist(e: element) = 0
pool hp in 0..20
kind knight { strength += 1 }
## Heavy.
effect maul "Maul" (icon: text = "Maul") {
  requires strength >= 15 else "Too heavy"
  strength += 2
}
effect light "Light" { every 2 seconds { hp -= 1 } }
effect feather "Light"
fn is_maul(icon: text) = icon == "Maul"
stat mauls = count(m in maul where is_maul(m.icon))
action rest(e: entity) { refuse "Not now" }
)";

constexpr std::string_view german = R"(
msgid ""
msgstr "Language: de\n"
msgctxt "pack"
msgid "Armoury"
msgstr "Zeughaus"
msgctxt "effect maul"
msgid "Maul"
msgstr "Hammer"
msgctxt "effect maul"
msgid "Heavy."
msgstr "Schwer."
msgctxt "effect light"
msgid "Light"
msgstr "Licht"
msgid "Light"
msgstr "Leicht"
msgctxt "stat resist"
msgid "Resist"
msgstr "Widerstand"
msgctxt "enum element.fire"
msgid "Fire"
msgstr "Feuer"
msgctxt "kind knight"
msgid "Knight"
msgstr "Ritter"
msgctxt "refusal"
msgid "Too heavy"
msgstr "Zu schwer"
msgctxt "refusal"
msgid "Not now"
msgstr "Nicht jetzt"
)";

Rules armoury_in(std::string_view catalogue) {
  return Rules::parse(armoury, {.translation = statwright::str(catalogue)});
}

// The maul's label, or the report of why there is none.
std::string maul_in(std::string_view catalogue) {
  const Rules rules = armoury_in(catalogue);
  return std::string(view(rules.ok() ? rules.describe(rules.effect("maul"))->label : rules.about().report));
}

TEST(Translation, ReachesLabelsDescriptionsAndReasons) {
  const Rules rules = armoury_in(german);
  ASSERT_TRUE(rules.ok()) << rules.about().report.data;
  EXPECT_EQ(view(rules.about().title), "Zeughaus");
  EXPECT_EQ(view(rules.describe(rules.effect("maul"))->doc), "Schwer.");
  EXPECT_EQ(view(rules.describe(rules.effect("light"))->label), "Licht");
  EXPECT_EQ(view(rules.describe(rules.effect("feather"))->label), "Leicht");
  EXPECT_EQ(view(rules.describe(rules.member("resist(fire)"))->label), "Widerstand (Feuer)");
  EXPECT_EQ(view(rules.describe(rules.member("resist(cold)"))->label), "Widerstand (Cold)");

  World world(rules);
  const Entity knight = *world.create(rules.kind("knight"));
  EXPECT_EQ(world.apply(knight, rules.effect("maul")).status, SW_REFUSED);
  EXPECT_TRUE(contains(view(world.error()->message), "Zu schwer"));
  EXPECT_EQ(world.call(rules.action("rest"), {rules.parameter(rules.action("rest"), "e")(knight)}).status, SW_REFUSED);
  EXPECT_TRUE(contains(view(world.error()->message), "Nicht jetzt"));
}

TEST(Translation, ReachesTooltips) {
  const Rules rules = armoury_in(std::string(german) + R"(
msgctxt "statwright"
msgid "Requires {}"
msgstr "Braucht {}"
msgid "Strength"
msgstr "Kraft")");
  World world(rules);
  std::string lines;
  const sw_line* tooltip = *world.tooltip(*world.create(rules.kind("knight")), rules.effect("maul"));
  for (const sw_line* line = tooltip->children; line; line = line->next)
    lines.append(view(line->text)).append("|").append(view(line->why_not)).append("\n");
  EXPECT_TRUE(contains(lines, "+2 Kraft|\n"));
  EXPECT_TRUE(contains(lines, "Braucht strength >= 15|Zu schwer\n"));
}

TEST(Translation, ChangesNoStateAndComesByHotReload) {
  const Rules english = armoury_in("");
  World world(english);
  const Entity knight = *world.create(english.kind("knight"), {english.member("strength")(20)});
  ASSERT_TRUE(world.apply(knight, english.effect("maul")).ok() && world.apply(knight, english.effect("light")).ok());
  world.advance(3);
  const uint64_t hash = *world.hash();
  const std::string save = *world.save();

  ASSERT_TRUE(world.reload(armoury_in(german)).ok());
  EXPECT_EQ(*world.hash(), hash);
  EXPECT_EQ(*world.save(), save);
  EXPECT_EQ(*world.get(knight, english.member("mauls")), 1);
  world.advance(1);
  EXPECT_EQ(*world.get(knight, english.member("hp")), 18);
}

TEST(Translation, FallsBackWhereItIsNotFinished) {
  EXPECT_EQ(maul_in("msgid \"Maul\"\nmsgstr \"\"\n"), "Maul");
  EXPECT_EQ(maul_in("#, fuzzy, no-c-format\n#| msgid \"Mail\"\nmsgid \"Maul\"\nmsgstr \"Post\"\n"), "Maul");
  EXPECT_EQ(maul_in("#~ msgid \"Maul\"\n#~ msgstr \"Alt\"\n"), "Maul");
  EXPECT_EQ(maul_in("#, fuzzy\n#~ msgid \"Axe\"\n#~ msgstr \"Axt\"\n\nmsgid \"Maul\"\nmsgstr \"Neu\"\n"), "Neu");
  EXPECT_EQ(maul_in("msgid \"Maul\"\nmsgstr \"Neu\"\n#, fuzzy\nmsgid \"Axe\"\nmsgstr \"Axt\"\n"), "Neu");
  EXPECT_TRUE(contains(view(armoury_in("msgctxt \"effect axe\"\nmsgid \"Axe\"\nmsgstr \"Axt\"").about().report),
                       "warning: the catalogue translates no label"));
}

TEST(Translation, ReadsFilesAsTheyAreSaved) {
  EXPECT_EQ(maul_in("\xEF\xBB\xBFmsgid \"\"\r\n\"Ma\"\r\n  \"ul\"\r\nmsgstr\t\"Schl\\303\\244gel\" # yes"), "Schlägel");
  EXPECT_EQ(maul_in("msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=ISO-8859-1\\n\"\n"
                    "msgid \"Maul\"\nmsgstr \"Schl\xE4gel\"\n"),
            "Schlägel");
  EXPECT_EQ(maul_in("msgid \"Maul\"\nmsgstr\u00A0\"Masse\u00A0!\u200B\"\n"), "Masse\u00A0!\u200B");
  std::string wide = "\xFF\xFE";
  for (const char c : std::string_view("msgid \"Maul\"\r\nmsgstr \"Schl\xE4gel\"")) wide += {c, '\0'};
  EXPECT_EQ(maul_in(wide), "Schlägel");
}

TEST(Translation, NamesTheLineOfAMistake) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"msgid \"Maul\"\nmsgstr \"Hammer\n", "2:8: error: this text has no closing quote"},
      {"msgid \"Maul\"\nmsgstr \"Der \"Hammer\"\"\n", "2:14: error: this follows the text's closing quote"},
      {"msgid \"Maul\"\nmsgstr “Hammer”\n", "2:1: error: `msgstr` needs a text"},
      {"msgid \"Maul\"\n\nmsgid \"Axe\"\nmsgstr \"\"\n", "3:1: error: expected `msgstr`"},
      {"msgid \"Maul\"\nmsgstr \"a\\q\"\n", "2:10: error: this `\\` starts no escape"},
      {"msgid \"Maul\"\nmsgstr \"\\344\"\n", "2:1: error: the escapes in this text do not make UTF-8"},
      {"msgid \"Maul\"\nmsgstr \"Schl\xE4gel\"\n", "2:13: error: this byte is not text in UTF-8"},
      {"\n<<<<<<< HEAD\n", "2:1: error: expected `msgid`"},
      {"msgid \"Maul\"\nmsgstr \"A\"\nmsgid \"Maul\"\nmsgstr \"B\"\n", "4:1: error: `Maul` has another translation"},
      {"msgctxt \"statwright\"\nmsgid \"needs {}\"\nmsgstr \"braucht\"\n",
       "3:1: error: this translation does not have"},
      {"msgid \"\"\nmsgstr \"\"\n\"Plural-Forms: nplurals=2; plural=n%3;\"", "3:2: error: this is no rule"},
      {"msgid \"a\"\nmsgid_plural \"b\"\nmsgstr[0] \"c\"\n", "3:1: error: the number of plural forms is 1 here, and 2"},
      {"\xDE\x12\x04\x95", "is a compiled .mo file"}};
  for (const auto& [catalogue, error] : cases) EXPECT_TRUE(contains(maul_in(catalogue), error));
}

TEST(Translation, AnyDamageLoadsOrNamesALine) {
  constexpr std::string_view marks = "\"\\\n#[]{}x0 \xC3";
  const std::string whole =
      std::string(german) + "msgid \"{} a\"\nmsgid_plural \"b\"\nmsgstr[0] \"\\x41\"\nmsgstr[1] \"{0}\"";
  size_t refused = 0;
  for (size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] = marks[at % marks.size()];
    for (const std::string& damaged : {whole.substr(0, at), changed}) {
      sw::Diagnostics diagnostics;
      if (sw::read_catalogue("de.po", damaged, diagnostics)) continue;
      ++refused;
      ASSERT_GT(diagnostics.sorted().at(0).location.line, 0U) << damaged;
    }
  }
  EXPECT_GT(refused, whole.size());
}

TEST(Translation, GivesTheEnginesPhrasesTheirOrderAndPluralForms) {
  sw::Rules rules;
  const auto left = [&](double turns) { return rules.say_counted("{} turn left", "{} turns left", turns); };
  EXPECT_EQ(left(1) + ", " + left(1.5), "1 turn left, 1.5 turns left");

  sw::Diagnostics diagnostics;
  rules.translation = sw::read_catalogue("ru.po", R"po(
msgid ""
msgstr "Plural-Forms: nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);\n"
msgctxt "statwright"
msgid "{} turn left"
msgid_plural "{} turns left"
msgstr[0] "{} ход"
msgstr[1] "{} хода"
msgstr[2] "{} ходов"
msgctxt "statwright"
msgid "{} on {}"
msgstr "{1}: {0}"
)po",
                                         diagnostics);
  ASSERT_NE(rules.translation, nullptr);
  std::string said;
  for (const double turns : {1.0, 2.0, 5.0, 11.0, 21.0, 112.0, 1.5}) said += left(turns) + "; ";
  EXPECT_EQ(said, "1 ход; 2 хода; 5 ходов; 11 ходов; 21 ход; 112 ходов; 1.5 хода; ");
  EXPECT_EQ(rules.say("{} on {}", "{0}", 2), "2: {0}");
}

}  // namespace
}  // namespace unit
