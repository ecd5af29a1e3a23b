#include "analysis/setup/settings.h"

#include <mutex>

#include "analysis/setup/typed_text.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "rules/model/constants.h"

namespace sw {
namespace {

std::vector<syntax::Decl*> parse_changes(Place text, syntax::Store& store, Diagnostics& diagnostics) {
  return syntax::parse_file(*text.source, store, diagnostics);
}

// Null unless the text is one `set` line and no more.
const syntax::Edit* read_set_line(const std::string& line, TypedTexts& texts, Problems& problems) {
  const auto lines = texts.parse(parse_changes, line, "--set", problems);
  return lines && lines->size() == 1 ? lines->front()->as<syntax::Edit>() : nullptr;
}

Id input_or_slot(const Rules& rules, Id kind, std::string_view name) {
  const Id member = rules.find_member(kind, name);
  return member != no_id ? member : rules.find_member(kind, name, true);
}

// The one kind that declares a member with this bare name, if nothing at the top level has the name.
Id implied_owner(const Rules& rules, const syntax::Edit& edit) {
  const std::string_view name = edit.path[0].text;
  if (edit.path.size() > 1 || rules.value_names.contains(name)) return no_id;
  const auto is_it = [&](const Member& member) { return member.answers_to(name); };
  if (std::ranges::count_if(rules.members, is_it) != 1) return no_id;
  const Id kind = std::ranges::find_if(rules.members, is_it)->kind;
  return kind == root_kind ? no_id : kind;
}

// What follows `set`, up to the `=`.
std::string target_of(const Rules& rules, const syntax::Edit& edit) {
  std::string path;
  for (const syntax::Name& name : edit.path) path += join(path.empty() ? "" : ".", name.text);
  if (edit.cell) path += edit.cell->place.excerpt().substr(edit.path.back().place.text().size());
  if (const Id owner = implied_owner(rules, edit); owner != no_id) {
    const std::string& kind = rules.kinds[owner].name;
    return join(rules.value_names.contains(kind) ? "kind " : "", kind, ".", path);
  }
  return edit.keyword ? join(edit.keyword.text, " ", path) : path;
}

Tunable tunable_of(const Named& named, const Domain& domain) {
  return {.title = named.title(), .domain = domain, .display = named.display};
}

void take_formula(const Rules& rules, const Expr* formula, Tunable& tunable) {
  tunable.formula = formula;
  tunable.value = formula ? constant_value(rules, *formula).value_or(nothing) : nothing;
}

std::optional<Tunable> member_tunable(const Rules& rules, Id kind, const syntax::Edit& edit) {
  const Id id = edit.cell ? rules.find_saved_member(kind, CallText::of(*edit.cell).text())
                          : input_or_slot(rules, kind, edit.path.back().text);
  if (id == no_id) return std::nullopt;
  const Definition& definition = rules.definition(kind, id);
  if (!definition.stored() && definition.form != Form::Slot) return std::nullopt;
  Tunable tunable = tunable_of(rules.member(id), definition.domain);
  tunable.member = id;
  if (definition.form == Form::Slot) tunable.domain = {number_type, true, 0};
  if (edit.cell && !definition.cell_defaults.empty()) {
    tunable.value = definition.cell_defaults[id - rules.members[definition.member].first_cell];
  } else {
    take_formula(rules, definition.base, tunable);
  }
  return tunable;
}

std::optional<Tunable> default_tunable(const Rules& rules, Id kind, const syntax::Edit& edit) {
  std::optional<Tunable> tunable = member_tunable(rules, kind, edit);
  const Form form = tunable ? rules.definition(kind, tunable->member).form : Form::Stat;
  return form == Form::Input || form == Form::Slot ? tunable : std::nullopt;
}

std::optional<Tunable> preset_tunable(const Rules& rules, Id preset, const syntax::Edit& edit) {
  const Expr& creation = *rules.presets[preset].creation;
  std::optional<Tunable> tunable = member_tunable(rules, creation.id, edit);
  if (!tunable || !rules.definition(creation.id, tunable->member).stored()) return std::nullopt;
  tunable->preset = preset;
  // A value for one cell comes after one for them all.
  for (const auto& [member, formula] : creation.arguments) {
    if (member == tunable->member || member == rules.whole_member(tunable->member))
      take_formula(rules, formula, *tunable);
  }
  return tunable;
}

std::optional<Tunable> effect_tunable(const Rules& rules, Id effect, const syntax::Edit& edit) {
  const Id field = edit.cell ? no_id : rules.find_field(effect, edit.path[1].text);
  if (field >= rules.fields.size()) return std::nullopt;
  Tunable tunable = tunable_of(rules.fields[field], rules.fields[field].domain);
  take_formula(rules, rules.effects[effect].binding(field)->formula, tunable);
  return tunable;
}

std::optional<Tunable> enum_tunable(const Rules& rules, const syntax::Edit& edit) {
  const Id of = rules.find(Sort::Enum, edit.path[0].text);
  const Id member = of == no_id ? no_id : find_named(rules.enums[of].members, edit.path[1].text);
  const Id field = member == no_id ? no_id : rules.find_attribute(of, edit.path[2].text);
  if (field == no_id) return std::nullopt;
  Tunable tunable = tunable_of(rules.attributes[field], rules.attributes[field].domain);
  tunable.value = rules.attributes[field].values[member];
  tunable.title = join(rules.enums[of].members[member].title(), ": ", in_sentence(tunable.title));
  return tunable;
}

std::optional<Tunable> owned_tunable(const Rules& rules, const syntax::Edit& edit) {
  const std::string_view owner = edit.path[0].text;
  const auto named = [&](Sort sort, std::string_view word) {
    return !edit.keyword || edit.keyword.text == word ? rules.find(sort, owner) : no_id;
  };
  const auto of = [](const Named& whose, std::optional<Tunable> tunable) {
    if (tunable) tunable->title = join(whose.title(), ": ", in_sentence(tunable->title));
    return tunable;
  };
  const Id kind = owner == "world" ? world_kind : named(Sort::Kind, "kind");
  const Id preset = named(Sort::Preset, "preset");
  const Id effect = named(Sort::Effect, "effect");
  if (kind != no_id) return preset == no_id ? default_tunable(rules, kind, edit) : std::nullopt;
  if (preset != no_id) return of(rules.presets[preset], preset_tunable(rules, preset, edit));
  return effect != no_id ? of(rules.effects[effect], effect_tunable(rules, effect, edit)) : std::nullopt;
}

std::optional<Tunable> tunable_named_by(const Rules& rules, const syntax::Edit& edit) {
  if (edit.path.size() > 1) return edit.path.size() == 2 ? owned_tunable(rules, edit) : enum_tunable(rules, edit);
  if (const Id id = edit.cell ? no_id : rules.find(Sort::Constant, edit.path[0].text); id != no_id) {
    Tunable tunable = tunable_of(rules.constants[id], {rules.constants[id].type});
    tunable.value = rules.constants[id].value;
    tunable.formula = rules.constants[id].formula;
    return tunable;
  }
  const Id owner = implied_owner(rules, edit);
  return default_tunable(rules, owner == no_id ? root_kind : owner, edit);
}

}  // namespace

std::string Tunable::line(const Rules& rules, Value to) const {
  return join("set ", target, " = ", change_literal(rules, domain.type, to), "\n");
}

std::optional<Tunable> find_tunable(const Pack& pack, const std::string& name, const std::string& flag,
                                    Problems& problems) {
  TypedTexts texts;
  Problems ignored;
  const syntax::Edit* edit = read_set_line(join("set ", name, " = 0"), texts, ignored);
  std::optional<Tunable> tunable = edit ? tunable_named_by(pack.rules, *edit) : std::nullopt;
  if (tunable) {
    tunable->target = target_of(pack.rules, *edit);
    return tunable;
  }
  // The loader knows best why not, and what may have been meant.
  const Loaded tried = edit ? amend(pack, flag, join("set ", target_of(pack.rules, *edit), " = 0")) : Loaded();
  const auto why = std::ranges::find(tried.diagnostics, Severity::Error, &Diagnostic::severity);
  if (why != tried.diagnostics.end()) {
    problems.wrong_call(join(flag, " ", name, ": ", why->message), why->hint);
  } else {
    problems.wrong_call(join(flag, " cannot change ", quote(name)),
                        "name a constant, an input, or one value, such as `rat.max_hp` or `move.ember.power`");
  }
  return std::nullopt;
}

std::optional<std::string> setting_lines(const Rules& rules, std::span<const std::string> settings,
                                         Problems& problems) {
  std::string lines;
  for (const std::string& text : settings) {
    TypedTexts texts;
    Problems found;
    const syntax::Edit* edit = read_set_line("set " + text, texts, found);
    if (!edit) {
      problems.wrong_call(join("--set needs one name and one value, not ", quote(text)),
                          "write it like --set crit=1.5 or --set rat.max_hp=9");
      return std::nullopt;
    }
    const std::string_view line = edit->value->place.source->text();
    const std::string_view value = line.substr(line.rfind('=', edit->value->place.begin) + 1);
    lines += join("set ", target_of(rules, *edit), " = ", value.substr(value.find_first_not_of(' ')), "\n");
  }
  return lines;
}

std::shared_ptr<const Pack> with_settings(std::shared_ptr<const Pack> pack, std::span<const std::string> settings,
                                          Problems& problems) {
  if (!pack || settings.empty()) return pack;
  const std::optional<std::string> lines = setting_lines(pack->rules, settings, problems);
  const Loaded amended = lines ? amend_remembered(pack, "--set", *lines) : Loaded();
  problems.add(amended.diagnostics);
  return amended.pack;
}

Loaded amend_remembered(const std::shared_ptr<const Pack>& pack, const std::string& flag, const std::string& changes) {
  struct Remembered {
    std::shared_ptr<const Pack> pack;
    std::string changes;
    Loaded amended;
  };
  constexpr size_t most = 8;
  static std::mutex mutex;
  static std::deque<Remembered> recent;
  std::unique_lock lock(mutex);
  for (const Remembered& known : recent) {
    if (known.pack == pack && known.changes == flag + changes) return known.amended;
  }
  lock.unlock();
  Loaded amended = amend(*pack, flag, changes);
  lock.lock();
  recent.push_front({pack, flag + changes, amended});
  if (recent.size() > most) recent.pop_back();
  return amended;
}

std::string change_literal(const Rules& rules, Type type, Value value) {
  if ((type.tag != Type::Enum && type.tag != Type::Set) || value == no_choice) return literal(rules, type, value);
  const Enum& of = rules.enums[type.of];
  const auto member = [&](size_t position) { return join(of.name, ".", of.members[position].name); };
  if (type.tag == Type::Enum) return member(as_mask(value));
  std::string text = join("[", member(0), "] - [", member(0), "]");
  for (uint64_t mask = as_mask(value); mask != 0; mask &= mask - 1)
    text += join(" + [", member(std::countr_zero(mask)), "]");
  return text;
}

}  // namespace sw
