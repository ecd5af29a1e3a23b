#include "analysis/search/choices.h"

#include <algorithm>

#include "base/text.h"
#include "rules/model/describe.h"
#include "syntax/lexer.h"
#include "syntax/sheet.h"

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

// Errors in the text that a row was turned into are shown at the row.
bool read_row(Problem& problem, const std::string& text, const Place& row, Problems& problems) {
  Problems found;
  const bool read = read_choices(problem, text, found);
  for (Diagnostic diagnostic : found.list()) {
    diagnostic.location = Location(row);
    problems.add(std::move(diagnostic));
  }
  return read;
}

}  // namespace

bool read_choices(Problem& problem, const std::string& list, Problems& problems) {
  const auto snippet = problem.session->compile(list, "--choose", problems, SnippetRequest::Effects);
  return snippet && std::all_of(snippet->effects.begin(), snippet->effects.end(),
                                [&](const Expr* apply) { return add_family(problem, *snippet, *apply, problems); });
}

// `2`, or as some programs write it, `2.0`.
bool is_count(std::string_view text) {
  const size_t end = std::min(text.find_first_not_of("0123456789"), text.size());
  return end > 0 && (end == text.size() || (text[end] == '.' && text.find_first_not_of('0', end + 1) == text.npos));
}

bool read_inventory(Problem& problem, const Source& source, Problems& problems) {
  static constexpr std::string_view wanted[] = {"name"};
  syntax::Sheet sheet;
  Diagnostics diagnostics;
  if (!syntax::read_sheet(source, {wanted}, sheet, diagnostics)) return problems.add(diagnostics.sorted());

  for (const std::vector<syntax::Cell>& row : sheet.rows) {
    const syntax::Cell& name = row[sheet.column("name")];
    if (!syntax::is_name(name.text)) {
      diagnostics.error(name.place, "this cell must hold the name of one effect",
                        "its parameters have columns of their own");
      continue;
    }
    CallText call{name.text};
    double count = 1;
    for (size_t column = 0; column < row.size(); ++column) {
      const std::string& heading = sheet.header[column].text;
      if (row[column].text.empty() || heading == "name" || heading == "label" || heading == "notes") continue;
      const std::string formula = syntax::cell_formula(sheet, row[column], diagnostics);
      if (heading != "count") {
        call.arguments.push_back({heading, formula});
      } else if (!is_count(formula)) {
        diagnostics.error(row[column].place, "a count must be a whole number, 0 or more");
      } else {
        count = std::min(parse_decimal(formula).value_or(infinity), most_choices + 1.0);
      }
    }
    if (diagnostics.failed()) continue;
    for (int copy = 0; copy < count; ++copy) {
      if (!read_row(problem, call.text(), name.place.to(row.back().place), problems)) return false;
    }
  }
  problems.add(diagnostics.sorted());
  return !diagnostics.failed();
}

}  // namespace sw::search
