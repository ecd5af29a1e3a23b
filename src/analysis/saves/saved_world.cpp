#include "analysis/saves/saved_world.h"

#include <set>
#include <utility>

#include "analysis/setup/typed_text.h"
#include "runtime/saves/image.h"

namespace sw {
namespace {

struct SaveHeading {
  const SaveFile* file;
  bool whole_world;
  uint64_t fingerprint;
};

bool load_save(World& world, const SaveHeading& save, bool drop_misfits, Problems& problems) {
  const SaveFile& file = *save.file;
  std::vector<std::string> dropped;
  Value entity = none;
  const Status status = save.whole_world ? world.load(file.bytes, {drop_misfits}, dropped)
                                         : world.load_entity(file.bytes, {drop_misfits}, entity, dropped);
  if (status == Status::Ok) {
    // Whoever changes a constant for one question knows that the rules are not the save's.
    if (save.fingerprint != 0 && save.fingerprint != world.rules().fingerprint && !world.pack().amendments) {
      problems.warning(join(quote(file.name), " was saved under other rules, so its game may show other numbers"),
                       "is a `@revision` or `+variant` missing, or is it from another version of Statwright?");
    }
    for (const std::string& misfit : dropped) problems.warning(join("in ", quote(file.name), ", ", misfit));
    return true;
  }
  Diagnostic error = world.error();
  error.message = join("cannot load ", quote(file.name), ": ", error.message);
  if (!dropped.empty() && !drop_misfits)
    error.hint = "give the rules that it was saved under, or pass `--drop-misfits` to go on without these";
  return problems.add(std::move(error));
}

}  // namespace

std::string saved_name(std::string_view kind, size_t number) { return join(kind, "_", number); }

bool SavedWorld::load(World& world, const Saves& saves, uint64_t seed, Problems& problems) {
  if (saves.files.empty()) return true;
  std::vector<SaveHeading> headings;
  for (const SaveFile& file : saves.files) {
    Image image;
    if (const std::string problem = read_image(file.bytes, image); !problem.empty())
      return problems.error(join("cannot load ", quote(file.name), ": ", problem));
    if (image.whole_world && std::exchange(has_world, true))
      return problems.wrong_call("only one `--save` can be of a whole world", "`statwright compare` takes two");
    // A world takes the place of all that is there, so it goes first.
    headings.insert(image.whole_world ? headings.begin() : headings.end(),
                    {&file, image.whole_world, image.fingerprint});
  }
  for (const SaveHeading& save : headings) {
    if (!load_save(world, save, saves.drop_misfits, problems)) return false;
  }
  std::vector<Value> all;
  if ((saves.reseed && world.reseed(seed) != Status::Ok) || world.list_entities(all) != Status::Ok)
    return problems.add(world.error());

  const Rules& rules = world.rules();
  std::set<std::string_view> members;
  for (const Member& member : rules.members) members.insert(member.name);
  std::vector<size_t> counts(rules.kinds.size());
  for (const Value entity : all) {
    const Id kind = world.kind_of(entity);
    std::string name = saved_name(rules.kinds[kind].name, ++counts[kind]);
    while (rules.type_names.contains(name) || rules.value_names.contains(name) ||
           rules.enum_member_names.contains(name) || members.contains(name))
      name += '_';
    entities.push_back({std::move(name), entity, kind});
  }
  return true;
}

std::string SavedWorld::implied_by(const Rules& rules, const std::string& who) const {
  if (who.empty()) return !has_world && entities.size() == 1 ? entities[0].name : "";
  const Id kind = rules.find(Sort::Kind, who);
  if (std::ranges::count(entities, kind, &Entity::kind) != 1) return {};
  return std::ranges::find(entities, kind, &Entity::kind)->name;
}

void SavedWorld::bind(std::span<const std::string> texts, std::vector<SnippetRequest::Variable>& variables,
                      std::vector<Value>& values) const {
  if (entities.empty()) return;
  std::set<std::string> words;
  for (const std::string& text : texts)
    respell(text, [&](std::string_view word) -> std::string_view { return *words.emplace(word).first; });
  for (const Entity& entity : entities) {
    if (!words.contains(entity.name)) continue;
    variables.push_back({entity.name, {Type::Entity, entity.kind}});
    values.push_back(entity.value);
  }
}

std::string SavedWorld::names_of_kind(Id kind) const {
  std::vector<std::string_view> names;
  for (const Entity& entity : entities) {
    if (entity.kind == kind) names.emplace_back(entity.name);
  }
  return names.size() > 2 ? join(quote(names.front()), " to ", quote(names.back())) : list_names(names, "and");
}

bool SavedWorld::check_creations(const Rules& rules, const Snippet& snippet, Problems& problems) const {
  for (const Expr& expr : snippet.tree.exprs) {
    if (entities.empty() || expr.node != Node::Create || expr.preset != no_id) continue;
    const std::string& kind = rules.kinds[expr.id].name;
    const std::string_view text = expr.place.text();
    if ((text != kind && !text.starts_with(kind + " with")) || names_of_kind(expr.id).empty()) continue;
    return problems.error(join(quote(kind), " would be a new entity, and not one from the save"),
                          join("the save has ", names_of_kind(expr.id), "; for a new one, write `", kind, "()`"),
                          expr.place);
  }
  return true;
}

std::string SavedWorld::hint_for(const Rules& rules, std::string_view word) const {
  const size_t mark = word.find_last_not_of("0123456789");
  if (entities.empty() || mark + 1 >= word.size() || mark == std::string_view::npos || word[mark] != '_') return {};
  const Id kind = rules.find(Sort::Kind, word.substr(0, mark));
  if (kind == no_id || std::ranges::count(entities, word, &Entity::name) > 0) return {};
  const std::string names = names_of_kind(kind);
  return "the save has " + (names.empty() ? "no " + quote(rules.kinds[kind].name) : names);
}

void SavedWorld::report(const Rules& rules, std::span<const Diagnostic> diagnostics, Problems& problems) const {
  for (Diagnostic diagnostic : diagnostics) {
    const std::string_view quoted = std::string_view(diagnostic.message).substr(diagnostic.message.find('`') + 1);
    const std::string hint = hint_for(rules, quoted.substr(0, quoted.find('`')));
    if (!hint.empty()) diagnostic.hint = hint;
    problems.add(std::move(diagnostic));
  }
}

}  // namespace sw
