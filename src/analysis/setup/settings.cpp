#include "analysis/setup/settings.h"

#include <mutex>

#include "analysis/setup/cell_text.h"
#include "analysis/setup/typed_text.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "load/snippet.h"
#include "rules/model/constants.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

std::vector<syntax::Decl*> parse_changes(Place text, syntax::Store& store, Diagnostics& diagnostics) {
  return syntax::parse_file(*text.source, store, diagnostics);
}

// A line that sets what has this name. Null unless the text is a name and no more.
const syntax::Edit* read_target(const std::string& name, TypedTexts& texts) {
  Problems ignored;
  const auto lines = texts.parse(parse_changes, join("set ", name, " = 0"), "", ignored);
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
  return {.identity = named.name, .title = named.title(), .domain = domain, .display = named.display};
}

// `sort` keeps apart owners that share a name.
std::optional<Tunable> owned_by(std::string_view sort, const Named& owner, std::optional<Tunable> tunable) {
  if (!tunable) return tunable;
  tunable->identity = join(sort, " ", owner.name, ".", tunable->identity);
  if (sort != "kind") tunable->title = join(owner.title(), ": ", in_sentence(tunable->title));
  return tunable;
}

void take_formula(const Rules& rules, const Expr* formula, Tunable& tunable) {
  tunable.formula = formula;
  tunable.value = formula ? constant_value(rules, *formula).value_or(nothing) : nothing;
}

std::optional<Tunable> member_tunable(const Rules& rules, Id kind, const syntax::Edit& edit) {
  CallText cell = edit.cell ? CallText::of(*edit.cell) : CallText();
  for (CallText::Argument& index : cell.arguments) index.value.erase(0, index.value.rfind('.') + 1);  // `element.fire`
  const Id id =
      edit.cell ? rules.find_saved_member(kind, cell.text()) : input_or_slot(rules, kind, edit.path.back().text);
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
  return form == Form::Input || form == Form::Slot ? owned_by("kind", rules.kinds[kind], tunable) : std::nullopt;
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

// Only the syntax keeps what a field is for the members that do not give it.
Value field_default(const Pack& pack, const Enum& of, const Attribute& field) {
  const auto declares_it = [&](const syntax::Decl& decl) {
    return decl.as<syntax::Enum>() && !decl.removed && decl.name.text == of.name;
  };
  const auto& fields = std::ranges::find_if(pack.syntax->decls, declares_it)->as<syntax::Enum>()->fields;
  const auto written = std::ranges::find_if(fields, [&](const auto& one) { return one.answers_to(field.name); });
  if (written == fields.end() || !written->initial) return nothing;
  const auto snippet = compile_snippet(pack, {.expected = field.domain.type, .written = written->initial}).snippet;
  return snippet ? constant_value(pack.rules, *snippet->formula).value_or(nothing) : nothing;
}

// `move.ember.power`, or the default `move.power`.
std::optional<Tunable> enum_tunable(const Pack& pack, const syntax::Edit& edit) {
  const Rules& rules = pack.rules;
  const Id of = rules.find(Sort::Enum, edit.path[0].text);
  const Id id = of == no_id || edit.cell ? no_id : rules.find_attribute(of, edit.path.back().text);
  if (id == no_id || edit.path.size() > 3) return std::nullopt;
  const Attribute& field = rules.attributes[id];
  Tunable tunable = tunable_of(field, field.domain);
  if (edit.path.size() == 2) {
    tunable.value = field_default(pack, rules.enums[of], field);
    return owned_by("enum", rules.enums[of], tunable);
  }
  const std::optional<Value> member = parse_index(rules, {Type::Enum, of}, edit.path[1].text);
  if (!member) return std::nullopt;
  tunable.value = field.values[as_mask(*member)];
  return owned_by("member of " + rules.enums[of].name, rules.enums[of].members[as_mask(*member)], tunable);
}

std::optional<Tunable> owned_tunable(const Pack& pack, const syntax::Edit& edit) {
  const Rules& rules = pack.rules;
  const std::string_view owner = edit.path[0].text;
  const auto named = [&](Sort sort, std::string_view word) {
    return edit.path.size() == 2 && (!edit.keyword || edit.keyword.text == word) ? rules.find(sort, owner) : no_id;
  };
  const Id kind = owner == "world" ? world_kind : named(Sort::Kind, "kind");
  const Id preset = named(Sort::Preset, "preset");
  const Id effect = named(Sort::Effect, "effect");
  if (kind != no_id) return preset == no_id ? default_tunable(rules, kind, edit) : std::nullopt;
  if (preset != no_id) return owned_by("preset", rules.presets[preset], preset_tunable(rules, preset, edit));
  if (effect != no_id) return owned_by("effect", rules.effects[effect], effect_tunable(rules, effect, edit));
  return enum_tunable(pack, edit);
}

std::optional<Tunable> tunable_named_by(const Pack& pack, const syntax::Edit& edit) {
  const Rules& rules = pack.rules;
  if (edit.path.size() > 1) return owned_tunable(pack, edit);
  if (const Id id = edit.cell ? no_id : rules.find(Sort::Constant, edit.path[0].text); id != no_id) {
    Tunable tunable = tunable_of(rules.constants[id], {rules.constants[id].type});
    tunable.value = rules.constants[id].value;
    tunable.formula = rules.constants[id].formula;
    return tunable;
  }
  const Id owner = implied_owner(rules, edit);
  return default_tunable(rules, owner == no_id ? root_kind : owner, edit);
}

// Neither can a revision, but by replacing the whole table.
bool refuse_table_cell(const Rules& rules, const syntax::Edit& edit, const std::string& flag, Problems& problems) {
  if (edit.path.size() > 1 || rules.find(Sort::Table, edit.path[0].text) == no_id) return false;
  problems.wrong_call(
      join(flag, " cannot change ", quote(target_of(rules, edit)), ": `set` does not reach into a table"),
      "write the name of a `const` in that cell of the table or its sheet, and change the constant");
  return true;
}

std::optional<SetLine> read_setting(const Pack& pack, const std::string& text, Problems& problems) {
  const size_t sign = std::min(text.find('='), text.size());
  const size_t start = text.find_first_not_of(" \t", sign + 1);
  TypedTexts texts;
  const syntax::Edit* edit = start != std::string::npos ? read_target(text.substr(0, sign), texts) : nullptr;
  if (!edit) {
    problems.wrong_call(join("--set needs one name and one value, not ", quote(text)),
                        "write it like --set crit=1.5 or --set rat.max_hp=9");
    return std::nullopt;
  }
  const std::string typed = text.substr(start, text.find_last_not_of(" \t") + 1 - start);
  const std::string target = target_of(pack.rules, *edit);
  const std::optional<Tunable> tunable = tunable_named_by(pack, *edit);
  if (!tunable && refuse_table_cell(pack.rules, *edit, "--set", problems)) return std::nullopt;
  Problems why;
  const auto value = cell_as_formula(pack, typed, tunable ? tunable->domain.type : Type{}, why);
  if (value) return SetLine{tunable ? tunable->identity : target, join("set ", target, " = ", *value, "\n")};
  // Without its type the value cannot be judged, so a mistake in the name comes first.
  if (!tunable && !find_tunable(pack, target, "--set", problems)) return std::nullopt;
  const auto cause = std::ranges::find(why.list(), Severity::Error, &Diagnostic::severity);
  const bool has_cause = cause != why.list().end();
  problems.wrong_call(join("--set ", target, " cannot read ", quote(typed), has_cause ? ": " + cause->message : ""),
                      has_cause ? cause->hint : "");
  return std::nullopt;
}

}  // namespace

std::string Tunable::line(const Rules& rules, Value to) const {
  return join("set ", target, " = ", change_literal(rules, domain.type, to), "\n");
}

std::optional<Tunable> find_tunable(const Pack& pack, const std::string& name, const std::string& flag,
                                    Problems& problems) {
  TypedTexts texts;
  const syntax::Edit* edit = read_target(name, texts);
  std::optional<Tunable> tunable = edit ? tunable_named_by(pack, *edit) : std::nullopt;
  if (tunable) {
    tunable->target = target_of(pack.rules, *edit);
    return tunable;
  }
  if (edit && refuse_table_cell(pack.rules, *edit, flag, problems)) return std::nullopt;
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

std::optional<std::vector<SetLine>> read_settings(const Pack& pack, std::span<const std::string> texts,
                                                  Problems& problems) {
  std::vector<SetLine> settings;
  for (const std::string& text : texts) {
    std::optional<SetLine> setting = read_setting(pack, text, problems);
    if (!setting) return std::nullopt;
    settings.push_back(std::move(*setting));
  }
  return settings;
}

std::string lines_of(std::span<const SetLine> settings) {
  std::string lines;
  for (const SetLine& setting : settings) lines += setting.line;
  return lines;
}

std::string revision_text(const Pack& pack, std::string_view lines) {
  if (lines.empty()) return "";
  std::string name = "tuning";
  for (int n = 2; find_named(pack.revisions, name) != no_id || find_named(pack.variants, name) != no_id; ++n)
    name = join("tuning_", n);
  const std::vector<std::string>& variants = pack.selection.variants;
  std::string text = variants.empty() ? join("revision ", name) : join("variant ", name, ": ", comma_list(variants));
  text += " {\n";
  for (const char c : lines) text += join(text.ends_with('\n') ? "  " : "", std::string_view(&c, 1));
  return text + "}\n";
}

std::shared_ptr<const Pack> with_settings(std::shared_ptr<const Pack> pack, std::span<const std::string> settings,
                                          Problems& problems) {
  if (!pack || settings.empty()) return pack;
  const std::optional<std::vector<SetLine>> read = read_settings(*pack, settings, problems);
  const Loaded amended = read ? amend_remembered(pack, "--set", lines_of(*read)) : Loaded();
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

}  // namespace sw
