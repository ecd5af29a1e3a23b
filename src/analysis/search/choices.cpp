#include "analysis/search/choices.h"

#include <algorithm>

#include "base/text.h"
#include "rules/model/describe.h"
#include "syntax/columns.h"
#include "syntax/spelling.h"

namespace sw::search {

namespace {

// Why `effect` cannot be put on the problem's entity with these arguments, or an empty string.
std::string obstacle(const Problem& problem, const Effect& effect, const Choice& given) {
  const Rules& rules = problem.rules();
  if (!rules.is_a(problem.kind, effect.bearer))
    return join(quote(effect.name), " is for ", describe_type(rules, {Type::Entity, effect.bearer}), ", not for ",
                describe_type(rules, {Type::Entity, problem.kind}));
  if (effect.source != no_id) return join(quote(effect.name), " needs a source, and `with` gives none");
  for (const Binding& binding : effect.bindings) {
    const bool is_given = given.argument(binding.field) != nullptr;
    const std::string name = quote(rules.fields[binding.field].name);
    if (is_given && !binding.stored) return join(quote(effect.name), " sets ", name, " itself");
    if (!is_given && !binding.formula) return join(quote(effect.name), " needs a value for ", name);
  }
  return {};
}

// Works out the arguments once. The text of `choice` becomes theirs, in brackets.
bool read_arguments(Problem& problem, Snippet& snippet, const Expr& apply, Choice& choice, Problems& problems) {
  Session& session = *problem.session;
  CallText written;
  for (const auto& [field, formula] : apply.arguments) {
    if (formula->does & (does::draw | does::write | does::wait))
      return problems.error("an argument of a choice cannot draw or create anything",
                            "write its value, or name it with --let", formula->place);
    Value value = formula->value;
    if (formula->node != Node::Constant) {
      const Chunk& code = snippet.lower_part(session.pack(), *formula);
      if (!session.check(session.world().run(code, session.values(), value), problems)) return false;
    }
    const Field* declared = field == stacks_field ? nullptr : &session.rules().fields[field];
    if (declared && !declared->domain.admit(value))
      return problems.error(describe_misfit(declared->name, declared->domain, value), {}, formula->place);
    choice.arguments.push_back({field, value});
    written.arguments.push_back(
        {declared ? declared->name : "stacks",
         formula->type.is_reference() ? formula->place.excerpt() : literal(session.rules(), formula->type, value)});
  }
  choice.text = written.text();
  return true;
}

bool add_choice(Problem& problem, Choice choice, Problems& problems) {
  if (problem.choices.size() == most_choices)
    return problems.error(join("there are more than ", most_choices, " effects to choose from"));
  for (Id earlier = 0; earlier < problem.choices.size(); ++earlier) {
    const Choice& other = problem.choices[earlier];
    if (other.effect == choice.effect && other.text == choice.text) choice.twin = earlier;
  }
  problem.choices.push_back(std::move(choice));
  return true;
}

bool add_family(Problem& problem, Snippet& snippet, const Expr& apply, Problems& problems) {
  const Rules& rules = problem.rules();
  Choice given;
  if (!read_arguments(problem, snippet, apply, given, problems)) return false;

  const size_t before = problem.choices.size();
  std::string excuse = join(quote(rules.effects[apply.id].name), " has no member that can be applied");
  for (const Id member : rules.family_members(apply.id)) {
    const Effect& effect = rules.effects[member];
    if (effect.display.hidden && !rules.effects[apply.id].display.hidden) continue;
    if (std::string why = obstacle(problem, effect, given); !why.empty()) {
      // Members for other kinds are no part of the question, but one that only lacks a value might have won.
      if (member != apply.id && rules.is_a(problem.kind, effect.bearer))
        problems.warning(join(why, ", so it is left out of ", quote(apply.place.excerpt())));
      excuse = std::move(why);
    } else if (!add_choice(problem, {effect.name + given.text, member, given.arguments}, problems)) {
      return false;
    }
  }
  return problem.choices.size() > before || problems.error(excuse, {}, apply.place);
}

// `2`, or as some programs write it, `2.0`.
bool is_count(std::string_view text) {
  const size_t end = std::min(text.find_first_not_of("0123456789"), text.size());
  return end > 0 && (end == text.size() || (text[end] == '.' && text.find_first_not_of('0', end + 1) == text.npos));
}

// By its name or its label, in any spelling.
Id effect_in_cell(const Rules& rules, const std::string& words) {
  if (const Id exact = rules.find(Sort::Effect, words); exact != no_id) return exact;
  for (auto [found, end] = rules.spellings.equal_range(syntax::any_spelling(words)); found != end; ++found) {
    if (found->second.sort == Sort::Effect) return found->second.id;
  }
  return no_id;
}

std::string parameter_for(const Rules& rules, Id effect, const std::string& heading) {
  std::string found = heading;
  for (const Binding& binding : effect == no_id ? std::span<const Binding>() : rules.effects[effect].bindings) {
    const Field& field = rules.fields[binding.field];
    if (field.name == heading) return heading;
    const std::string spelling = syntax::any_spelling(heading);
    if (syntax::any_spelling(field.name) == spelling || syntax::any_spelling(field.label) == spelling)
      found = field.name;
  }
  return found;
}

// A row as the `effect(parameter = cell)` that it stands for, so that its cells are read as a pack's are.
const syntax::Expr& row_as_call(const Rules& rules, syntax::Columns& columns, const std::vector<syntax::Cell>& row) {
  syntax::Store& store = *columns.store;
  const syntax::Cell& name = row[columns.sheet.column("name")];
  const Id effect = effect_in_cell(rules, name.text);
  const syntax::Expr& callee = store.exprs.emplace_back(
      syntax::Expr{.shape = syntax::Shape::Name,
                   .name = {effect == no_id ? name.text : rules.effects[effect].name, name.place},
                   .place = name.place});
  syntax::Expr call{.shape = syntax::Shape::Call, .items = {&callee}, .place = name.place};
  for (const syntax::Column& column : columns.list) {
    const syntax::Cell& cell = row[column.position];
    if (cell.text.empty()) continue;
    const std::string& parameter =
        store.texts.emplace_back(parameter_for(rules, effect, columns.sheet.header[column.position].text));
    const Id field = effect == no_id ? no_id : rules.find_field(effect, parameter);
    if (field < rules.fields.size() && rules.fields[field].names_member) {
      for (syntax::Column& each : columns.list) each.mostly_percent = false;
    }
    call.arguments.push_back({{parameter, cell.place}, columns.cell(column, cell)});
  }
  return call.arguments.empty() ? callee : store.exprs.emplace_back(std::move(call));
}

}  // namespace

bool read_choices(Problem& problem, const std::string& list, Problems& problems) {
  const auto snippet = problem.session->compile(list, "--choose", problems, SnippetRequest::Effects);
  return snippet && std::all_of(snippet->effects.begin(), snippet->effects.end(),
                                [&](const Expr* apply) { return add_family(problem, *snippet, *apply, problems); });
}

bool read_inventory(Problem& problem, const Source& source, Problems& problems) {
  static constexpr std::string_view wanted[] = {"name"};
  syntax::Store store;
  syntax::Columns columns{&store};
  const syntax::Sheet& sheet = columns.sheet;
  Diagnostics diagnostics;
  if (!syntax::read_sheet(source, {.wanted = wanted, .naming = 1}, columns.sheet, diagnostics))
    return problems.add(diagnostics.sorted());
  const size_t counts = sheet.column("count");
  for (size_t i = 0; i < sheet.header.size(); ++i) {
    if (sheet.holds_values[i] && i != counts) columns.add(i, {});
  }

  for (const std::vector<syntax::Cell>& row : sheet.rows) {
    const syntax::Cell& name = row[sheet.column("name")];
    if (name.text.empty()) diagnostics.error(name.place, "this cell must hold the name of one effect");
    const bool has_count = counts < row.size() && !row[counts].text.empty();
    const std::string count = has_count ? syntax::cell_formula(sheet, row[counts], diagnostics) : "1";
    if (!is_count(count)) diagnostics.error(row[counts].place, "a count must be a whole number, 0 or more");
    const double copies = std::min(parse_decimal(count).value_or(infinity), most_choices + 1.0);
    if (diagnostics.failed() || copies == 0) continue;
    const CompiledSnippet use =
        compile_snippet(problem.session->pack(), {.form = SnippetRequest::Effects,
                                                  .variables = problem.session->variables(),
                                                  .written = &row_as_call(problem.rules(), columns, row)});
    problems.add(use.diagnostics);
    if (!use.snippet) return false;
    Problems found;
    for (int copy = 0; copy < copies && !found.failed(); ++copy)
      add_family(problem, *use.snippet, *use.snippet->effects[0], found);
    for (Diagnostic diagnostic : found.list()) {
      if (diagnostic.location.line == 0) diagnostic.location = Location(name.place);
      problems.add(std::move(diagnostic));
    }
    if (found.failed()) return false;
  }
  problems.add(diagnostics.sorted());
  return !diagnostics.failed();
}

}  // namespace sw::search
