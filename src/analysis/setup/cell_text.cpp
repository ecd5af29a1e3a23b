#include "analysis/setup/cell_text.h"

#include "analysis/setup/typed_text.h"
#include "base/text.h"
#include "load/snippet.h"
#include "rules/model/constants.h"
#include "syntax/columns.h"
#include "syntax/lexer.h"

namespace sw {
namespace {

// The one cell of a sheet that has no others.
const syntax::Expr* parse_lone_cell(Place text, syntax::Store& store, Diagnostics&) {
  const auto columns = std::make_shared<syntax::Columns>();
  store.sheets.push_back(columns);
  columns->store = &store;
  columns->sheet.rows = {{{std::string(text.text()), text}}};
  return columns->cell(columns->add(0, {}), columns->sheet.rows[0][0]);
}

// Nothing unless it is a constant or a preset.
std::optional<std::string> plain_value(const Pack& pack, const syntax::Expr& written, Type type, Problems& problems) {
  const CompiledSnippet compiled = compile_snippet(pack, {.expected = type, .written = &written});
  if (!problems.add(compiled.diagnostics)) return std::nullopt;
  const Expr& formula = *compiled.snippet->formula;
  if (formula.node == Node::Create && formula.preset != no_id) return pack.rules.presets[formula.preset].name;
  const std::optional<Value> value = constant_value(pack.rules, formula);
  if (value && type.is_reference()) return "none";
  return value ? std::optional(change_literal(pack.rules, type, *value)) : std::nullopt;
}

}  // namespace

std::optional<std::string> cell_as_formula(const Pack& pack, const std::string& text, Type type, Problems& why) {
  TypedTexts texts;
  Problems as_formula;
  const auto formula = texts.parse(syntax::parse_formula, text, "", as_formula);
  if (type.tag == Type::Text) {
    const bool is_text = formula && compile_snippet(pack, {.expected = type, .written = *formula}).snippet;
    return is_text ? text : text_literal(text);
  }
  const auto cell = texts.parse(parse_lone_cell, text, "", why);
  const std::optional<std::string> meant = cell ? plain_value(pack, **cell, type, why) : std::nullopt;
  // Of a mistake in a formula, or one that is no constant, the loader is the judge.
  const std::optional<std::string> plain = formula ? plain_value(pack, **formula, type, as_formula) : std::nullopt;
  return formula && meant == plain ? text : meant;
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
