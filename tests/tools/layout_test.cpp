// The formatter on every rules file of the project, each with its white space and comments scrambled.
#include "report/layout.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <sstream>
#include <statwright/statwright.hpp>

#include "load/pack.h"
#include "syntax/lexer.h"
#include "syntax/parse.h"

namespace sw {
namespace {

std::string formatted(const std::string& text) {
  Problems problems;
  const std::optional<std::string> out = laid_out("rules.stat", text, problems);
  EXPECT_TRUE(out) << render(problems.list().at(0));
  return out.value_or("");
}

struct Scrambled {
  std::string text;
  std::string tidy_twin;  // The same lines and comments, with one space wherever there is any.
};

// Spaces go anywhere but before a bracket, where one can tell a phase's name from a call.
Scrambled scrambled(const std::string& text, std::mt19937_64& bits) {
  const Source source({}, text);
  Scrambled out;
  uint32_t done = 0;
  for (const syntax::Token& token : syntax::parsed_tokens(source)) {
    std::string gap = text.substr(done, token.place.begin - done);
    if (gap.starts_with('\n') && bits() % 8 == 0) gap = "# remark " + std::to_string(done) + " \"(" + gap;
    if (gap.ends_with('\n') && bits() % 8 == 0) gap += "\n  # a line of its own\n\n\n";
    const bool may_grow = !gap.empty() || (!token.is("(") && token.kind != syntax::Token::Number);
    const std::string spaces = may_grow ? std::string(bits() % 4, bits() % 5 ? ' ' : '\t') : "";
    out.text += gap + spaces + std::string(token.place.text());
    out.tidy_twin += gap + std::string(token.place.text());
    done = token.place.end;
  }
  return out;
}

std::vector<std::string> comments_in(const std::string& text) {
  const Source source({}, text);
  std::vector<std::string> comments;
  uint32_t done = 0;
  for (const syntax::Token& token : syntax::parsed_tokens(source)) {
    std::istringstream gap(text.substr(done, token.place.begin - done));
    for (std::string line; std::getline(gap >> std::ws, line);)
      comments.push_back(line.substr(0, line.find_last_not_of(" \t") + 1) + " before " + std::string(token.text));
    done = token.place.end;
  }
  return comments;
}

// Every node of the syntax tree, with all but its place.
std::string syntax_of(const std::string& text) {
  const Source source({}, text);
  syntax::Store store;
  Diagnostics diagnostics;
  syntax::parse_file(source, store, diagnostics);
  std::ostringstream out;
  out << std::hexfloat << diagnostics.sorted().size() << '\n';
  for (const syntax::Expr& expr : store.exprs) {
    out << int{static_cast<uint8_t>(expr.shape)} << ' ' << static_cast<int>(expr.op) << ' ' << expr.number << ' '
        << expr.name.text << ' ' << expr.items.size() << ' ' << expr.arguments.size() << ' ' << expr.depth << '\n';
  }
  for (const syntax::Stmt& stmt : store.stmts) out << int{stmt.verb} << ' ' << stmt.body.size() << stmt.text << '\n';
  for (const syntax::Decl& decl : store.decls)
    out << decl.keyword.text << decl.name.text << decl.label << decl.doc << '\n';
  return out.str();
}

TEST(Layout, KeepsCommentsAndMeaningAndSettlesAtOnce) {
  std::mt19937_64 bits(1);
  std::set<std::filesystem::path> paths;
  for (const char* folder : {"packs", "examples", "docs/recipes", "tests/language", "tests/acceptance"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.path().extension() == ".stat") paths.insert(entry.path());
    }
  }
  ASSERT_GT(paths.size(), 100U);
  for (const std::filesystem::path& path : paths) {
    SCOPED_TRACE(path.string());
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    const Scrambled before = scrambled(text.str(), bits);
    const std::string after = formatted(before.text);
    ASSERT_EQ(comments_in(after), comments_in(before.text));
    ASSERT_EQ(syntax_of(after), syntax_of(before.text));
    ASSERT_EQ(formatted(after), after);
    ASSERT_EQ(formatted(before.tidy_twin), after);
  }
}

// The handlers come in the other order after the save, so only their headings can match them.
TEST(Layout, ChangesNothingThatASaveMatches) {
  const std::string inputs = "input slow=0;input quick=0;input seen=0;input pause=4\n";
  const std::vector<std::string> handlers{"every max(pause,2)*2+-1{slow+=1}\n", "every(pause-1)seconds{quick+=1}\n",
                                          "on change match pause{4:slow;else:0}{seen+=100}\n",
                                          "on change(quick>0){seen+=1}\n"};
  std::mt19937_64 bits(2);
  for (int round = 0; round < 20; ++round) {
    const std::string forwards = inputs + handlers[0] + handlers[1] + handlers[2] + handlers[3];
    const std::string backwards = inputs + handlers[3] + handlers[2] + handlers[1] + handlers[0];
    const auto old_rules = statwright::Rules::parse(scrambled(forwards, bits).text);
    ASSERT_TRUE(old_rules.ok()) << old_rules.about().report.data;
    statwright::World old_world(old_rules);
    ASSERT_TRUE(old_world.create(old_rules.kind("entity")).ok());
    old_world.advance(4);
    const auto rules = statwright::Rules::parse(formatted(scrambled(backwards, bits).text));
    statwright::World world(rules);
    ASSERT_TRUE(world.load(*old_world.save()).ok());
    world.advance(2.5);
    const auto read = [&](const char* name) { return *world.get(world.entities().value.at(0), rules.member(name)); };
    // By 6.5 seconds the quick one has come at 3 and 6, and the slow one is due at 7.
    EXPECT_EQ(read("quick"), 2);
    EXPECT_EQ(read("slow"), 0);
    EXPECT_EQ(read("seen"), 1);
  }
}

TEST(Layout, KeepsAFilesEncodingAndLineEnds) {
  using namespace std::string_literals;
  EXPECT_EQ(formatted("\xEF\xBB\xBFinput a=1\r\ninput b=2"), "\xEF\xBB\xBFinput a = 1\r\ninput b = 2\r\n");
  EXPECT_EQ(formatted("\xFF\xFE#\0\x3D\xD8\x00\xDE \0\r\0\n\0"s), "\xFF\xFE#\0\x3D\xD8\x00\xDE\r\0\n\0"s);
  EXPECT_EQ(formatted("\xFE\xFF\0#\0 \0\r\0\n"s), "\xFE\xFF\0#\0\r\0\n"s);
  EXPECT_EQ(formatted(""), "");
}

}  // namespace
}  // namespace sw
