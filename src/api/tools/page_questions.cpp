#include "api/tools/page_questions.h"

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "api/tools/refresh.h"
#include "base/text.h"
#include "report/formats/escape.h"
#include "report/sweep/table_layout.h"

namespace sw {
namespace {

void run_value(Call& call) {
  TableRequest request{.sweep = {call.setup(), {}, {call.text("value")}}, .marks_assumptions = !call.flag("bare")};
  if (call.has("infinite")) request.infinite = call.number("infinite");
  const std::shared_ptr<const Pack> pack = call.problems.failed() ? nullptr : call.open_pack();
  const auto table = pack ? lay_out_table(pack, request, call.progress, call.problems) : std::nullopt;
  if (table) call.print(render_line({table->cell(0, table->columns[0])}, call.format()));
}

// "evasion" or "hero.evasion". Without a kind, all that have it must agree on what is asked for.
template <typename Write>
void write_about_member(Call& call, const Rules& rules, const std::string& path, const Write& write) {
  const size_t dot = path.find('.');
  const std::string name = path.substr(dot + 1);
  Suggestion suggestion(path);
  std::map<std::string, std::string> texts;  // Each to the first kind that gives it.
  for (Id kind = 0; kind < rules.kinds.size(); ++kind) {
    const std::string& owner = rules.kinds[kind].name;
    for (const Definition* definition : rules.kinds[kind].definitions) {
      const Member& member = rules.members[definition->member];
      suggestion.consider(dot == std::string::npos ? member.name : join(owner, ".", member.name));
      const bool is_meant = dot == std::string::npos ? !rules.kinds[kind].display.hidden : owner == path.substr(0, dot);
      if (is_meant && member.answers_to(name) && has_steps(definition->form))
        texts.try_emplace(write(kind, *definition), join(owner, ".", name));
    }
  }
  if (texts.size() == 1) return call.print(texts.begin()->first);
  std::vector<std::string_view> choices;
  choices.reserve(texts.size());
  for (const auto& [text, choice] : texts) choices.push_back(choice);
  if (texts.empty()) call.problems.error(join("there is no stat ", quote(path)), suggestion.hint());
  if (!texts.empty())
    call.problems.error(join(quote(path), " differs from kind to kind"), "write " + list_names(choices));
}

void run_formula(Call& call) {
  const std::shared_ptr<const Pack> pack = call.open_pack();
  if (!pack) return;
  const Reference reference = open_reference(call, pack);
  const auto write = [&](Line line) {
    drop_links(line);
    const bool is_dollar_math = call.format() == "markdown" && line[0].look == Span::Math;
    return is_dollar_math ? join("$`", line[0].detail, "`$") : render_line(line, call.format());
  };
  const bool typeset = call.flag("math");
  const Rules& rules = pack->rules;
  if (const Id function = rules.find(Sort::Function, call.text("formula")); function != no_id)
    return call.print(write(reference.formula(*rules.functions[function].body, typeset)));
  if (const Id layer = rules.find(Sort::Layer, call.text("formula")); layer != no_id && rules.layers[layer].each)
    return call.print(write(reference.formula(*rules.layers[layer].each, typeset)));
  write_about_member(call, rules, call.text("formula"), [&](Id kind, const Definition& definition) {
    return write(reference.formula(kind, definition.member, typeset));
  });
}

void run_modifiers(Call& call) {
  const std::shared_ptr<const Pack> pack = call.open_pack();
  if (!pack) return;
  Reference reference = open_reference(call, pack);
  const Publisher publisher(reference, wiki_options(call));
  write_about_member(call, pack->rules, call.text("modifiers"), [&](Id kind, const Definition& definition) {
    Document part = reference.modifiers(kind, definition.member);
    if (part.pieces.empty()) part.paragraph({pack->rules.say("Nothing modifies it.")});
    return publisher.part(std::move(part), call.format(), call.flag("links"));
  });
}

void run_infobox(Call& call) {
  const std::shared_ptr<const Pack> pack = call.open_pack();
  if (!pack) return;
  Reference reference = open_reference(call, pack);
  Publisher publisher(reference, wiki_options(call));
  const std::string name = call.text("infobox");
  Suggestion suggestion(name);
  for (const Page& page : reference.pages()) {
    if (page.sort != "effect" && page.sort != "preset") continue;
    const Named& named = page.sort == "effect" ? static_cast<const Named&>(pack->rules.effects[page.subjects[0]])
                                               : pack->rules.presets[page.subjects[0]];
    if (named.answers_to(name)) return call.print(publisher.infobox(page, call.format(), call.flag("links")));
    suggestion.consider(named.name);
  }
  call.problems.error(join("there is no effect or preset ", quote(name)), suggestion.hint());
}

struct QuestionSort {
  std::string_view word;
  std::string_view subject;  // The option that takes what follows the word.
  Command command;
  bool is_block = true;
};

std::vector<QuestionSort> question_sorts() {
  const auto named = [](std::string_view name) { return *std::ranges::find(commands(), name, &Command::name); };
  const auto asking = [](std::string_view word, void (*run)(Call&), std::vector<Option> more, bool is_block) {
    more.push_back(options::set);
    more.push_back({word, Option::Text, {}, {}, Option::Argument});
    return QuestionSort{word, word, {.options = std::move(more), .run = run}, is_block};
  };
  constexpr Option links{"links", Option::Flag};
  Command chart = named("table");
  chart.options.push_back({"file", Option::Text, {}, "name the picture, as in `file: health.svg`", Option::Required});
  return {asking("value", run_value,
                 {options::optional_who,
                  options::let,
                  options::statements,
                  options::after,
                  {"infinite", Option::Number},
                  {"bare", Option::Flag}},
                 false),
          asking("formula", run_formula, {{"math", Option::Flag}}, false),
          asking("modifiers", run_modifiers, {links}, true),
          asking("infobox", run_infobox, {links}, true),
          {"table", "who", named("table")},
          {"chart", "who", std::move(chart)},
          {"explain", "stat", named("explain")},
          {"show", "who", named("show")},
          {"history", "rules", named("history")}};
}

// A page chooses a revision or a variant of the pack that it is refreshed from, and never other files.
bool choose_rules(Json& request, Problems& problems) {
  std::string wanted = request.value("rules", "");
  if (wanted.empty()) return true;
  const Selection chosen = Selection::split(wanted);
  if (!wanted.empty()) return problems.error("`rules` takes a revision or variants, as in `@base` or `+hard`");
  std::string pack = request["pack"];
  Selection selection = Selection::split(pack);
  if (!chosen.revision.empty()) selection.revision = chosen.revision;
  for (const std::string& variant : chosen.variants) {
    if (std::ranges::count(selection.variants, variant) == 0) selection.variants.push_back(variant);
  }
  request["pack"] = pack + selection.to_string();
  return true;
}

bool add_field(Json& request, const Option& option, const std::string& value, Problems& problems) {
  const std::string key(option.name);
  if (option.type == Option::Texts) {
    // As on the command line, a name that follows a statement keeps its turn.
    const bool is_late = key == options::let.name && request.contains("do");
    request[is_late ? "do" : key].push_back(is_late ? "let " + value : value);
    return true;
  }
  if (request.contains(key)) return problems.error(join(quote(key), " is given twice"));
  if (option.type == Option::Text) {
    request[key] = value;
    return true;
  }
  if (option.type == Option::Flag) {
    request[key] = value == "yes";
    return value == "yes" || value == "no" || problems.error(join(quote(key), " is `yes` or `no`, not ", quote(value)));
  }
  std::string digits = value;
  std::erase(digits, '_');
  const Json& number = request[key] = Json::parse(digits, nullptr, false);
  return (option.type == Option::Count ? number.is_number_unsigned() : number.is_number()) ||
         problems.error(join(quote(key), " takes a number, not ", quote(value)));
}

bool add_fields(Json& request, const QuestionSort& sort, const PageQuestion& question, Problems& problems) {
  std::vector<Option> known = sort.command.options;
  // Files and limits are for whoever runs the command to choose.
  std::erase_if(known, [](const Option& option) {
    return option.name == "pack" || option.name == "threads" || option.name.starts_with("max-") ||
           option.placeholder == "FILE";
  });
  known.push_back({"rules", Option::Text});
  for (const PageQuestion::Field& field : question.fields) {
    const std::string_view key = &field == question.fields.data() ? sort.subject : field.key;
    const auto option = std::ranges::find(known, key, &Option::name);
    if (option != known.end()) {
      if (!add_field(request, *option, field.value, problems)) return false;
      continue;
    }
    Suggestion suggestion(key);
    std::vector<std::string_view> names;
    for (const Option& other : known) {
      suggestion.consider(other.name);
      if (other.name != sort.subject) names.push_back(other.name);
    }
    return problems.error(join(quote(sort.word), " takes no ", quote(key)),
                          suggestion.hint("it takes " + list_names(names, "and")));
  }
  for (const Option& option : known) {
    const std::string key(option.name);
    if ((option.required() || (option.name == sort.subject && option.name != "rules")) &&
        (!request.contains(key) || request[key] == Json(""))) {
      return problems.error(option.name == sort.subject ? join("something must follow `", sort.word, ":`")
                                                        : join(quote(sort.word), " needs `", key, ":`"),
                            std::string(option.help));
    }
  }
  return choose_rules(request, problems);
}

std::optional<PageAnswer> with_chart(const Json& request, std::string picture, Markup markup, Problems& problems) {
  const std::string file = request["file"];
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || (c & 0x80) != 0 || c == '-' || c == '_' || c == '.';
  };
  if (!file.ends_with(".svg") || file[0] == '.' || !std::ranges::all_of(file, is_plain)) {
    problems.error(join(quote(file), " cannot name a chart"), "use letters, digits, `-` and `_`, and end in `.svg`");
    return std::nullopt;
  }
  const std::string words = request.value("caption", file.substr(0, file.rfind('.')));
  const std::string text = markup == Markup::Wiki ? join("[[File:", file, "|alt=", wiki_text(words), "]]\n")
                                                  : join("![", markdown_text(words), "](", file, ")\n");
  return PageAnswer{{text, true}, file, std::move(picture)};
}

std::optional<PageAnswer> ask(Call& docs, const PageQuestion& question, Markup markup, Problems& problems) {
  static const std::vector<QuestionSort> sorts = question_sorts();
  const std::string& word = question.fields[0].key;
  const auto sort = std::ranges::find(sorts, word, &QuestionSort::word);
  if (sort == sorts.end()) {
    Suggestion suggestion(word);
    std::vector<std::string_view> words;
    for (const QuestionSort& other : sorts) suggestion.consider(words.emplace_back(other.word));
    problems.error(word.empty() ? "a question starts with a word and a colon, as in `value: 1 + 1`"
                                : join("there is no question ", quote(word)),
                   suggestion.hint("ask for " + list_names(words)));
    return std::nullopt;
  }
  Json request = docs.request_with(
      {"pack", "files", "translation", "prefix", "template", "threads", "max-work", "max-call-work", "max-memory"});
  request["set"] = docs.texts("set");
  request["format"] = word == "chart" ? "svg" : markup == Markup::Wiki ? "wiki" : "markdown";
  if (!add_fields(request, *sort, question, problems)) return std::nullopt;
  if (word == "explain" && !request.contains("depth")) request["depth"] = 1U;

  Json reply = Json::object();
  Call call(request, docs.host, reply);
  sort->command.run(call);
  if (call.budget.is_spent()) problems.add(call.budget.error(call.problems.list()));
  if (!problems.failed() && call.problems.failed()) problems.add(call.problems.list());
  if (problems.failed()) return std::nullopt;
  std::string text = reply.value("text", "");
  if (word == "chart") return with_chart(request, std::move(text), markup, problems);
  return PageAnswer{{std::move(text), sort->is_block}};
}

}  // namespace

std::optional<PageAnswer> answer_question(Call& docs, const PageQuestion& question, Markup markup) {
  Problems problems;
  std::optional<PageAnswer> answer = ask(docs, question, markup, problems);
  for (Diagnostic diagnostic : problems.list()) {
    if (diagnostic.severity != Severity::Error) continue;
    if (diagnostic.location.line != 0) diagnostic.notes.insert(diagnostic.notes.begin(), {"here", diagnostic.location});
    diagnostic.location = Location(question.place);
    docs.problems.add(std::move(diagnostic));
  }
  return answer;
}

}  // namespace sw
