// A bundle, and a translation, must play exactly as their source does. Each pack's own tests are the play.
#include <gtest/gtest.h>

#include <filesystem>

#include "analysis/bundler.h"
#include "analysis/session.h"
#include "load/pack_texts.h"
#include "rules/model/translation.h"

namespace sw {
namespace {

std::vector<std::string> shipped_packs() {
  std::vector<std::string> names = PackFiles().bundled_names();
  names.emplace_back("examples/pokemon");
  for (const char* folder : {"docs/recipes", "tests/acceptance"}) {
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      if (file.path().extension() == ".stat") names.push_back(file.path().generic_string());
    }
  }
  return names;
}

std::vector<Selection> selections_of(const Pack& pack) {
  std::vector<Selection> all{{}};
  if (!pack.revisions.empty()) all.push_back({"base"});
  for (const Revision& revision : pack.revisions) all.push_back({revision.name});
  for (const Variant& variant : pack.variants) all.push_back({{}, {variant.name}});
  return all;
}

std::shared_ptr<const Translation> bracketed(const Pack& pack) {
  auto translation = std::make_shared<Translation>();
  for (const PackText& text : list_texts(pack))
    translation->entries[{text.context, text.words}] = {join("[", text.words, "]")};
  return translation;
}

// With their lines, which a bundle keeps.
std::vector<std::string> texts_of(const Pack& pack, std::string_view before = "", std::string_view after = "") {
  std::vector<std::string> lines;
  for (const PackText& text : list_texts(pack))
    lines.push_back(join(text.context, " ", Location(text.place).line, " ", before, text.words, after));
  return lines;
}

struct Played {
  uint64_t hash = 0;
  std::string save;
};

Played state_of(World& world) {
  Played played;
  EXPECT_TRUE(world.hash(played.hash) == Status::Ok && world.save(played.save) == Status::Ok);
  return played;
}

Played play_test(const std::shared_ptr<const Pack>& pack, const Snippet& test) {
  Problems problems;
  const std::unique_ptr<Session> session = Session::open(pack, {}, problems);
  Value ignored = 0;
  EXPECT_TRUE(session->evaluate(test, ignored, problems)) << render(problems.list().front());
  return state_of(session->world());
}

Played after_loading(const std::shared_ptr<const Pack>& pack, const std::string& save) {
  const std::unique_ptr<World> world = World::make(pack);
  std::vector<std::string> dropped;
  EXPECT_EQ(world->load(save, {}, dropped), Status::Ok) << world->error().message;
  return state_of(*world);
}

// Gives whether it ran. Tests that ask for odds are slow, and leave nothing more in the world.
bool expect_same_play(const std::shared_ptr<const Pack>& source, const std::shared_ptr<const Pack>& shipped,
                      const Test& test) {
  SCOPED_TRACE(test.name);
  const std::shared_ptr<Snippet> original = compile_test(*source, test).snippet;
  if (std::ranges::count(original->tree.exprs, Node::Mean, &Expr::node) > 0) return false;
  const std::shared_ptr<Snippet> again = compile_test(*shipped, test).snippet;
  if (!again) return ADD_FAILURE() << "it does not compile", false;
  const Played expected = play_test(source, *original);
  const Played found = play_test(shipped, *again);
  EXPECT_EQ(found.hash, expected.hash);
  EXPECT_TRUE(found.save == expected.save);
  EXPECT_EQ(after_loading(shipped, expected.save).hash, after_loading(source, found.save).hash);
  return true;
}

TEST(Shipping, ATranslatedBundlePlaysAsItsSourceDoes) {
  size_t played = 0;
  for (const std::string& name : shipped_packs()) {
    FolderLoader disk;
    PackFiles files(&disk);
    Problems problems;
    const PackAddress address = files.locate(name, problems).value();
    const std::optional<Bundled> bundled = bundle_pack(files, address, problems);
    ASSERT_TRUE(bundled) << name << render(problems.list().front());
    const std::shared_ptr<const Pack> latest = files.open(address, problems);
    std::vector<Selection> selections = selections_of(*latest);
    for (const sw::Test& test : latest->tests) {
      if (test.at && std::ranges::count(selections, *test.at) == 0) selections.push_back(*test.at);
    }
    for (const Selection& selection : selections) {
      SCOPED_TRACE(name + selection.to_string());
      const std::shared_ptr<const Pack> source = files.open({address.entry, selection}, problems);
      ASSERT_TRUE(source);
      const std::shared_ptr<const Pack> shipped =
          load_text(bundled->text, "game.stat", selection, nullptr, bracketed(*source)).pack;
      ASSERT_TRUE(shipped);
      EXPECT_TRUE(shipped->tests.empty());
      EXPECT_EQ(shipped->rules.fingerprint, source->rules.fingerprint);
      EXPECT_EQ(texts_of(*shipped), texts_of(*source, "[", "]"));
      for (const sw::Test& test : source->tests)
        played += test.at.value_or(Selection()) == selection && expect_same_play(source, shipped, test);
    }
  }
  EXPECT_GT(played, 200U);
}

}  // namespace
}  // namespace sw
